// Random sequences of operations on objects. Each runs several times, since shapes are remembered when they come again.
import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';
import { expectSameWhenTampered, TAMPERINGS } from '../support/tampering.mjs';

const random = seeded(22);

const key = () =>
  random.pick([
    '"a"',
    '"b"',
    '"c"',
    '"d"',
    '"e"',
    '"f"',
    '"a"',
    '"b"',
    '"e"',
    '2',
    '"20"[0]',
    '0',
    '"4294967294"',
    'symbol',
    '"__proto__"',
  ]);
const value = () => random.pick(['1', '"text" + turn', '[turn]', 'undefined']);
const literal = () => `{ ${random.list(6, () => `[${key()}]: ${value()}`).join()} }`;
const name = () => random.pick(['a', 'b']);

const START = [
  literal,
  literal,
  literal,
  () => 'Object.create(null)',
  () => `Object.create(${literal()})`,
  () => 'new (class { a = 1; #hidden = 2; e = 3 })()',
  () => '{ a: 1, get b() { note("get b"); return 2 }, set e(value) { note("set e") }, f: 3 }',
  () => `Object.fromEntries(Array.from({ length: ${random.pick([9, 40, 255, 260])} }, (_, i) => ["k" + i, i]))`,
];

const COMMON = [
  () => `${name()}[${key()}] = ${value()}`,
  () => `note(delete ${name()}[${key()}])`,
  () => `delete ${name()}.k3`,
  () => `${name()} = { ...${name()} }`,
  () => `${name()} = { ...${name()}, [${key()}]: ${value()} }`,
  () => `${name()} = { e: 0, ...a, ...b }`,
  () => `{ const { a: first, [${key()}]: second, ...rest } = ${name()}; ${name()} = rest }`,
  () => `Object.assign(${name()}, ${name()}, ${literal()})`,
  () => `${name()} = Object.assign({}, ${name()})`,
  () => `${name()} = Object.fromEntries(Object.entries(${name()}))`,
  () => `note(JSON.stringify(Object.${random.pick(['keys', 'values', 'entries'])}(${name()})))`,
  () => `for (const key in ${name()}) note(key)`,
  () => `for (const key in a) { note(key); delete a[${key()}] }`,
  () => `note(JSON.stringify(${name()}))`,
  () => `note(${name()} instanceof Object)`,
];

const RARE = [
  () => `Object.${random.pick(['freeze', 'seal', 'preventExtensions'])}(${name()})`,
  () =>
    `Object.defineProperty(${name()}, ${key()}, { value: 5, ${random.pick(['writable', 'enumerable', 'configurable'])}: true })`,
  () => `Object.setPrototypeOf(${name()}, { f: "above" })`,
];

const sequence = () => [
  `a = ${random.pick(START)()}`,
  `b = ${random.pick([...START, () => `new Proxy(${literal()}, {})`])()}`,
  ...random.list(10, () => random.pick(random.int(10) ? COMMON : RARE)()),
];

const probe = (steps, note) => {
  let body = 'let a, b; const symbol = Symbol();';
  for (let i = 0; i < steps.length; i++) body += `try { ${steps[i]} } catch (error) { note(error.name) }`;
  const run = new Function('note', 'turn', `${body} return { a, b }`);
  const show = (object) =>
    Reflect.ownKeys(object).reduce(
      (text, own) => text + String(own) + JSON.stringify(Object.getOwnPropertyDescriptor(object, own)),
      '',
    );
  // Earlier results are looked at last, to see that later ones left their shapes alone.
  const results = [run(note, 0), run(note, 1), run(note, 2), run(note, 3)];
  return results.reduce((text, { a, b }) => `${text}${show(a)}/${show(b)}/`, '');
};

const RELEVANT = TAMPERINGS.filter((tampering) => !/Array|own\.next/.test(tampering));

test.each(RELEVANT)('objects behave as on V8 after: %s', (tampering) =>
  expectSameWhenTampered(tampering, probe, times(tampering ? 80 : 400, sequence)),
);

test('objects keep their keys while remembered shapes are forgotten and collected', async () => {
  const wrong = await output(
    `
    const rows = [];
    for (let i = 0; i < 60000; i++) {
      const row = { ['a' + (i >> 2)]: i, b: i, ['c' + (i % 7)]: i };
      delete row.b;
      row.self = row;
      if (i % 100 === 0) rows.push([i, row]);
    }
    return rows.filter(([i, row]) => Object.keys(row).join() !== 'a' + (i >> 2) + ',c' + (i % 7) + ',self' || row['c' + (i % 7)] !== i).length`,
    { memoryLimitMb: 8 },
  );
  expect(wrong).toBe(0);
});

test('a remembered shape does not keep its prototype against the memory limit', async () => {
  const code = `let total = 0;
    for (let i = 0; i < 200; i++) {
      const prototype = { data: new Array(20000).fill(i) };
      for (let n = 0; n < 4; n++) total += Object.assign(Object.create(prototype), { n }).n;
    }
    return total`;
  expect(await output(code, { memoryLimitMb: 8 })).toBe(1200);
});

test('closures have the properties that V8 gives them', () =>
  expectSameWhenTampered(
    '',
    (source) => {
      const make = new Function(`'use strict'; const made = ${source}; return made`);
      const [first, second] = [make(), make()];
      delete first.name;
      const shown = JSON.stringify(Object.getOwnPropertyDescriptors(second));
      return `${shown} ${Object.hasOwn(first, 'name')} ${first.prototype && first.prototype === second.prototype}`;
    },
    [
      '(a, b) => 1',
      'function (a) {}',
      'function named() {}',
      'async (a) => 1',
      'function* (a, b = 1) {}',
      '({ m(a) {} }).m',
    ],
  ));

test('structuredClone copies plain data, and keeps what is shared shared', () => {
  const cloneWeb = (steps) => {
    const made = [{}];
    for (const [kind, holder, member, place] of steps) {
      const fresh = [{}, [], new Date(place), 'text', made[member % made.length], new Map(), Object.freeze({ a: 1 })][
        kind
      ];
      const target = made[holder % made.length];
      if (Array.isArray(target)) target.push(fresh);
      else target[['a', 'b', 7, 'c', 'd', 'e'][place]] = fresh;
      if (kind < 2) made.push(fresh);
    }
    const root = made[0];
    made.length = 0;
    // Objects are numbered as they are met, so a copy that shared one with its source would show.
    const seen = new Map();
    const show = (shown) => {
      if (typeof shown !== 'object') return shown;
      if (seen.has(shown)) return `#${seen.get(shown)}`;
      seen.set(shown, seen.size);
      return [
        shown.constructor.name,
        shown.getTime?.(),
        Object.entries(shown).map(([own, inner]) => [own, show(inner)]),
      ];
    };
    return show([structuredClone(root), root]);
  };
  const step = () => [random.int(random.int(30) ? 5 : 7), random.int(9), random.int(9), random.int(6)];
  return expectSameAsV8(
    cloneWeb,
    times(500, () => random.list(20, step)),
  );
});

test('integer keys are listed in order', () => {
  const index = (bits) => random.int(2 ** bits);
  const lists = times(100, () => {
    const bits = random.pick([7, 12, 20, 31, 32]);
    return random.list(300, () => index(bits));
  });
  return expectSameAsV8((keys) => Object.keys(Object.fromEntries(keys.map((each) => [each, 0]))), lists);
});

test('an object with indexes and names is listed in order, however it was filled', () => {
  const keys = ['0', '1', '7', '20', '2147483648', '4294967294', '4294967295', '-1', '01', 'a', 'b'];
  const list = ([added, deleted]) => {
    const object = {};
    for (const each of added) object[each] = each + '!';
    delete object[deleted];
    return [Object.keys(object), Object.values(object), Object.entries(object)];
  };
  const inOrder = () => keys.filter(() => random.int(2));
  const anyOrder = () => random.list(5, () => random.pick(keys));
  return expectSameAsV8(
    list,
    times(600, (turn) => [turn % 2 ? inOrder() : anyOrder(), random.pick(keys)]),
  );
});

test('Object.prototype.toString names each class, however often it is asked', () =>
  expectSameAsV8(
    (tag) => {
      const samples = [
        {},
        [],
        1,
        '',
        true,
        /a/,
        new Date(),
        new Error(),
        () => {},
        new Map(),
        (function () {
          return arguments;
        })(),
      ];
      samples[0][Symbol.toStringTag] = tag;
      return samples.map((sample) => Object.prototype.toString.call(sample));
    },
    [null, 'Own', null],
  ));

test('`instanceof` finds `Symbol.hasInstance` wherever it is inherited from', () => {
  const own = '{ [Symbol.hasInstance]: { value: (value) => value === 1 } }';
  const constructors = [
    'Object',
    'class extends Array {}',
    'Array.bind()',
    `Object.defineProperties(function () {}, ${own})`,
    `class extends Object.defineProperties(function () {}, ${own}) {}`,
    `Object.defineProperties(function () {}, ${own}).bind()`,
    `Object.setPrototypeOf(function () {}, Object.create(Function.prototype, ${own}))`,
    'Object.setPrototypeOf(function () {}, new Proxy(Function.prototype, { get: () => () => true }))',
    'Object.setPrototypeOf(function () {}, null)',
    'Object.create(Function.prototype)',
    '{}',
  ];
  return expectSameAsV8('(source) => [1, [], {}].map((value) => value instanceof eval(`(${source})`))', constructors);
});

test('objects are freed however deep they nest', async () => {
  const code = `for (let round = 0; round < 8; round++) {
    let nested = null;
    for (let level = 0; level < 100000; level++) nested = level % 2 ? [nested, "a" + level] : { nested };
  }
  return 1`;
  expect(await output(code, { memoryLimitMb: 48 })).toBe(1);
});
