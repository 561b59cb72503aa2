// What compiled loops keep in registers from turn to turn, against V8.
import { expect, test } from 'vitest';
import { eventually, isForced } from '../support/probe.mjs';
import { output } from '../support/api.mjs';
import { expectSameWhenCompiled } from '../support/compiled.mjs';
import { seeded, times } from '../support/oracle.mjs';

const random = seeded(53);

const CONSTANTS = [0, 1, -1, 5, 31, -33, 511, 65_599, 2 ** 22, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1];

function expression(depth) {
  if (depth === 0) return random.pick(['h', 'h', 'g', 'c', 'c', `(${random.pick(CONSTANTS)})`]);
  const [left, right] = [expression(depth - 1), expression(random.int(depth))];
  const product = `${left} * (${random.pick(CONSTANTS)})`;
  const sums = [`${left} + ${right}`, `${left} - ${right}`];
  return `(${random.pick([...sums, ...sums, product, `${left} >>> 0`, `${left} << 7`, `${left} ^ ${right}`])})`;
}

function statement() {
  const update = `${random.pick(['h', 'h', 'g'])} ${random.pick(['=', '=', '+=', '-=', '^=', '>>>='])} ${expression(2)};`;
  return random.pick([
    update,
    update,
    `if (c & 1) ${update}`,
    `if (h < 0) { ${update} continue }`,
    `h = [g, h, ${expression(1)}].at(c % 3);`,
    `g = h + (c & 2 ? (h = ${expression(1)}) : 1);`,
  ]);
}

function hash() {
  const loop = random.pick([
    'for (let i = 0; i < text.length; i++) { const c = text.charCodeAt(i) << 23;',
    'for (const character of text) { const c = character.charCodeAt(0) * 9999;',
  ]);
  const capture = random.pick(['', '', '', 'text.replace(/!/, () => (g = 0.5));']);
  const body = [statement(), ...random.list(3, statement), capture].join(' ');
  return `(text, h) => { let g = 7; ${loop} ${body} } return [h, g] }`;
}

const STARTS = '0, -0, -1, 0.5, 2166136261, 2 ** 44, 2 ** 44 + 1, -(2 ** 53), 2 ** 63, NaN, Infinity, true, null';
const hashCases = `(only) => only ? [['a hash of a text', 5381]] :
  [${STARTS}].flatMap((start) => ['', '\\0\\0', 'one! two', 'ÿя😀'.repeat(30)].map((text) => [text, start]))`;

test.each(times(40, hash))('sums and products beyond an int are exact: %s', (probe) =>
  expectSameWhenCompiled(probe, hashCases),
);

test('a sum that outgrows what a loop carries goes on as a float', async () => {
  const code = `function sum() { let h = 0; for (let i = 0; i < 300000; i++) h = h + (i * 511 >>> 0) + 2147483647; return h }
    return [sum(), JSON.parse($compiler(sum))]`;
  let wanted = 0;
  for (let index = 0; index < 300_000; index++) wanted += index * 511 + 2_147_483_647;
  await eventually('its code was made again', async () => {
    const [sum, events] = await output(code);
    expect(sum).toBe(wanted);
    return events['compiled Osr'] + (events['compiled Call'] ?? 0) > 1 || isForced;
  });
});

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(' ');

test.skipIf(isForced).each([
  ['a product that only a float holds', '(s) => { let t = 0; if (s > 0) t = s * 1000000; return t + 1 }'],
  ['such a product in a loop', '(s) => { let t = 0; for (let i = 0; i < 2; i++) t = s * 1000000; return t }'],
  ['a sum beside a fraction', '(s) => { let t = 0.5; if (s & 1) t = s + s; return t + 1 }'],
  [
    'many sums where many jumps meet',
    `(s) => { ${numbered(70, (n) => `let v${n} = 0.5;`)}
      switch (s % 70) { ${numbered(70, (n) => `case ${n}: v${n} = s + s; break;`)} } return v0 }`,
  ],
])('%s is compiled, and guards no range', (_, f) =>
  eventually('it was compiled', async () => {
    const [isCompiled, events] = await output(`const f = ${f}; for (let i = 0; i < 3000; i++) f(1700000000 + i);
      return [$compiler.isCompiled(f), JSON.parse($compiler(f))]`);
    expect(Object.keys(events).filter((event) => /refused|GuardFailed/.test(event))).toEqual([]);
    return isCompiled;
  }),
);

const TEXTS = `['', 'a', 'aÿ', 'я😀\\ud800b\\udc00', 'long '.repeat(70) + 'я', ('long '.repeat(70) + '!').slice(3), ['x'], new String('ab'), 5]`;
const ITERATORS = 'const own = Object.getPrototypeOf(""[Symbol.iterator]()), { next } = own;';

test.each([
  '(text) => { const all = []; for (const c of text) all.push(c); return all }',
  '(text) => { const [first, , third = 3, ...rest] = text; return [first, third, rest] }',
  '(text) => { for (const c of text) if (c > "a") return c }',
  '(text) => [...(function* () { yield* text })(), ...text]',
  `(text) => { ${ITERATORS} const seen = [];
    for (const c of text) { own.return = function () { seen.push(...this); return {} }; break }
    delete own.return; return seen }`,
  `(text) => { ${ITERATORS} const seen = [];
    if (text.length > 2) own.next = function () { seen.push('next'); return next.call(this) };
    try { for (const c of text) seen.push(c) } finally { own.next = next } return seen }`,
  `(text) => { const { [Symbol.iterator]: own } = String.prototype, seen = [];
    if (text.length > 2) String.prototype[Symbol.iterator] = () => ['other'].values();
    try { for (const c of text) seen.push(c) } finally { String.prototype[Symbol.iterator] = own } return seen }`,
])('a string is walked as its iterator would: %s', async (probe) => {
  for (const first of ["'ab'", "'яю'"]) {
    await expectSameWhenCompiled(
      `${probe} // ${first}\n`,
      `(only) => [${first}, ...(only ? [] : ${TEXTS})].map((a) => [a])`,
    );
  }
});
