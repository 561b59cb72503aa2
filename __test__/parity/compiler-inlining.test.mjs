// Functions that are compiled into their callers, against V8.
import { describe, expect, test } from 'vitest';
import { eventually, isForced } from '../support/probe.mjs';
import { errorOf, output, run } from '../support/api.mjs';
import { expectSameWhenCompiled } from '../support/compiled.mjs';

const expectSameWhenInlined = (definitions, probe, cases) =>
  expectSameWhenCompiled(`(() => { ${definitions}; return ${probe} })()`, cases, { inlines: true });

describe('a helper meets values that it was not compiled for', () => {
  const cases = `(only) => only ? [[3, 4]] : [3, 0, -0, 0.5, 2 ** 31 - 1, 'a', '', null, undefined, 5n, [1], { x: 1 }]
    .flatMap((a, _, all) => all.map((b) => [a, b]))`;
  test.each([
    '(a, b) => a * a + b',
    '(a, b) => (a < b ? a : b)',
    '(a, b) => ({ a, sum: a + b, list: [b] })',
    '(a, b) => { const made = { a }, list = [made, b]; return list[1] - made.a }',
    "(a, b) => { a = a + 1; b ??= 'none'; return [a, b] }",
    '(a, b, c = a + 1, d) => [b, c, d]',
    '(a) => a',
    '(a, b) => { const [one, other] = [b, a]; return one + other }',
    '(a, b) => { if (a === 0) throw new RangeError(); if (b === 0) return late; let late = 1; return late }',
    '(a, b) => Math.max(twice(a), twice(twice(b)))',
    '(a, b) => offset + a + b',
  ])('%s', (helper) =>
    expectSameWhenInlined(
      `let offset = 1; const twice = (x) => x + x, helper = ${helper}`,
      `(a, b) => [[a], (offset = b), helper(a, b), helper(b, a, {})] // ${helper}\n`,
      cases,
    ),
  );
});

test('what a helper changes on a rare path, it changes once', () =>
  expectSameWhenInlined(
    `let count = 0;
    const notes = [], counted = { valueOf: () => ++count };
    const helper = (way, a) => {
      if (way === 1) count++;
      if (way === 2) notes.push(a);
      return (way === 3 ? counted : 1) * a;
    }`,
    '(way, a) => [helper(way, a), count, notes.length]',
    "(only) => (only ? [[0, 2]] : [1, 2, 3].flatMap((way) => [2, 0.5, 'a'].map((a) => [way, a])))",
  ));

test('a loop that has never come to its end', () =>
  expectSameWhenCompiled(
    `(() => {
      const throwing = Object.defineProperty([1], 0, { get() { throw new RangeError() } });
      const sum = (list) => { if (!list) return 0; let total = 0; for (const item of list) total += item; return total };
      const subject = (list) => { const pair = [list, list]; let total = 0; ${'total += pair.length;'.repeat(6)} return total + sum(list) };
      return Object.assign((list) => (list ? subject(list) : subject(null) + subject(throwing)), { subject });
    })()`,
    '() => [[null], [[1, 2, 3]]]',
  ));

test('a call that reaches another function runs that one', () =>
  expectSameWhenInlined(
    `const adder = (amount) => (o) => o.a + amount;
    const all = [adder(1), adder('closure'), (o) => o.b + 1, ((amount) => (o) => o.b + amount)(1), adder(2).bind(), class {},
      new Proxy(adder(3), {}), async (o) => o.a, function* () {}, Object.keys, {}, undefined]`,
    '(index) => all[index]({ a: 1, b: 20 })',
    '() => Array.from({ length: 12 }, (_, index) => [index])',
  ));

test('functions that differ only in a name or a constant are told apart', () =>
  expectSameWhenInlined(
    `const all = [(o) => o.a + 'x', (o) => o.b + 'x', (o) => o.a + 'y']`,
    "(index) => (all[index] ?? Function('o', 'return o.b + \"' + index + '\"'))({ a: 'a', b: 'b' })",
    '() => [0, 1, 2, 3, 4, 0].map((index) => [index])',
  ));

describe('`this` in a method', () => {
  test.each(['', "'use strict';"])('with the directive "%s"', (directive) =>
    expectSameWhenInlined(
      `function kind() { ${directive} return [typeof this, this?.a] }
      Object.defineProperty(Object.prototype, 'kind', { value: kind })`,
      `(o) => (o === null ? kind() : o.kind()) // ${directive}\n`,
      "() => [[{ a: 1 }], [{ b: 1, a: 2 }], ['text'], [5], [null]]",
    ),
  );
});

test('getters and private fields', () =>
  expectSameWhenInlined(
    `class Box { #size; constructor(size) { this.#size = size } get size() { return this.#size } get area() { return this.size * this.size } }
    class Flat extends Box { get size() { return 0.5 } }
    const all = [new Box(2), new Box('3'), new Flat(2), Object.create(Box.prototype), { area: 7 }, { get area() { return 8 } }]`,
    '(index) => all[index].area',
    '() => [0, 1, 2, 3, 4, 5].map((index) => [index])',
  ));

test("an error's stack has the helpers that it was thrown in", async () => {
  const code = `
    const city = (row) =>
      row.address.city;
    const isHome = (row) => city(row) === 'a';
    const mark = (row) => (isHome(row) ? 1 : 0);
    for (let turn = 0; turn < 5000; turn++) mark({ address: { city: 'a' } });
    if (inputs.mustBeCompiled && !$compiler.isCompiled(mark)) return;
    mark({});`;
  const wanted = await errorOf(run(code, { jit: false }));
  expect(wanted.stack).toMatch(/city[^]*isHome[^]*mark/);
  const compiled = await eventually(
    'it was compiled',
    async () => (await run(code, { inputs: { mustBeCompiled: true } })).error,
  );
  expect(compiled).toEqual(wanted);
});

test.skipIf(isForced).each([
  [400, true],
  [600, false],
])('after %i calls that cannot be inlined, whether the next one still is: %s', async (count, isInlined) => {
  const code = `let notes = 0;
    const note = () => notes++, twice = (x) => x + x;
    const many = (x) => { ${'note();'.repeat(count)} return twice(x) };
    for (let turn = 0; turn < 200; turn++) (note(), twice(turn));
    for (let turn = 0; turn < 200; turn++) many(turn);
    return $compiler.isCompiled(many) && JSON.parse($compiler(many));`;
  const events = await eventually('it was compiled', () => output(code));
  expect('inlined' in events).toBe(isInlined);
});
