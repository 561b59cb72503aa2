// Random sequences of operations on arrays, which cross between the direct paths and the engine's own.
import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';
import { expectSameWhenTampered, TAMPERINGS } from '../support/tampering.mjs';

const random = seeded(21);

const value = () =>
  random.pick(['0', '1', '2', '2.5', 'NaN', '"a"', '"a" + a.length', 'shared', '[3, [4]]', 'undefined']);
const values = (most = 3) => random.list(most, value).join();
const index = () => random.pick([0, 0, 1, 2, 3, 7, 12]);
const place = () =>
  random.pick([
    index(),
    index(),
    -1,
    -3,
    1.5,
    'a.length',
    'NaN',
    'undefined',
    '"1"',
    '{ valueOf: () => (a.pop(), 1) }',
  ]);

const START = [
  () => `[${values(4)}]`,
  () => `[${values(20)}]`,
  () => `Array.from({ length: ${random.int(40)} }, (_, i) => i)`,
  () => `new Array(${index()})`,
  // Node 20 runs a default constructor's arguments through the iterator, which later versions do not.
  () => `(class Rows extends Array { constructor(length) { super(length) } }).of(${values(6)})`,
  () => '/(a)(b)?(c)/.exec("ac")',
  () => '[1, , 3, , ]',
  () => `Object.assign([${values(8)}], { columns: ['id'] })`,
  () => `Object.assign(new Array(12), { 2: null, 3: false, 5: NaN, 6: ${value()}, 8: undefined })`,
];

const callback = () => {
  const effect = random.pick([
    '0',
    '0',
    '0',
    'a.pop()',
    'a.shift()',
    'a.length < 50 && a.push(9)',
    'delete a[2]',
    'a.length = 1',
  ]);
  return `(x, i) => (${effect}, ${random.pick(['x', 'i % 2', 'i > 2', '[x, i]'])})`;
};

const COMMON = [
  () => `a.push(${values()})`,
  () => 'a.pop()',
  () => 'a.shift()',
  () => `a.unshift(${values()})`,
  () => `a.splice(${place()})`,
  () => `a.splice(${place()}, ${place()}, ${values(5)})`,
  () => `a.slice(${place()}, ${place()})`,
  () => `a = a.concat(${values()})`,
  () => `a = [${value()}, ...a, ...a.slice(0, 2)]`,
  () => `a = a.${random.pick(['map', 'filter', 'flatMap'])}(${callback()})`,
  () => `a.${random.pick(['find', 'findIndex', 'findLast', 'some', 'every', 'forEach'])}(${callback()})`,
  () => `a.${random.pick(['reduce', 'reduceRight'])}(${callback()}, 0)`,
  () => `a.${random.pick(['indexOf', 'includes'])}(${value()}, ${index()})`,
  () => `a.fill(${value()})`,
  () => `a.fill(${value()}, ${index()}, ${index()})`,
  () => `a[${index()}] = ${value()}`,
  () => `a.length = ${index()}`,
  () => `{ for (let i = ${index()}; i >= 0; i--) a[i] = i }`,
  () => `{ for (let i = 0; i < 30; i++) a.push(a.shift(), i), i % 3 || a.unshift(i) }`,
  () => '{ const [x, , y = 5, ...rest] = a; note(show([x, y, rest])) }',
  () => '{ for (const x of a) if (x === 1) a.shift(); else note(show(x)) }',
  () => '{ for (const key in a) note(key) }',
  () => `delete a[${index()}]`,
  () => `[a[${index()}], ${index()} in a]`,
  () => 'JSON.stringify(a)',
  () => 'Array.from(a)',
  () => 'a.flat()',
  () => 'a.reverse()',
  () => 'a.sort((x, y) => show(x).length - show(y).length)',
];

const RARE = [
  () => 'a.extra = 1',
  () => '{ a[5000] = 1; note(Object.keys(a).join()); a.length = 9 }',
  () =>
    `Object.defineProperty(a, ${index()}, { ${random.pick(['', 'value: 4,', 'enumerable: false,'])} writable: true, configurable: true })`,
  () => 'a.constructor = undefined',
  () => 'Object.setPrototypeOf(a, Object.create(Array.prototype))',
  () => `Object.defineProperty(a, ${index()}, { get: () => (note("get"), 7), set() {}, configurable: true })`,
];

/** V8 strays from the standard in what a method leaves behind when it fails half-way, so these end a sequence. */
const LAST = [
  () => '{ Object.defineProperty(a, "length", { writable: false }); a[a.length] = 1 }',
  () => '{ Object.preventExtensions(a); a.push(1) }',
  () => '{ Object.freeze(a); a[0] = 5 }',
  () => 'a.length',
];

const sequence = () => [
  `a = ${random.pick(START)()}`,
  ...random.list(12, () => random.pick(random.int(12) ? COMMON : RARE)()),
  random.pick(LAST)(),
];

const probe = (steps, note) => {
  const show = (shown) => {
    if (!Array.isArray(shown)) return typeof shown === 'object' ? 'object' : String(shown);
    let text = `${Object.getPrototypeOf(shown) === Array.prototype}:${shown.length}[`;
    for (let i = 0; i < shown.length; i++) text += Object.hasOwn(shown, i) ? `${show(shown[i])},` : ',';
    return `${text}]`;
  };
  let body = 'let a; const shared = {};';
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i][0] === '{' ? steps[i] : `note(show(${steps[i]}))`;
    body += `try { ${step} } catch (error) { note(error.name) }`;
  }
  return new Function('note', 'show', `${body} return show(a)`)(note, show);
};

test.each(TAMPERINGS)('arrays behave as on V8 after: %s', (tampering) =>
  expectSameWhenTampered(tampering, probe, times(tampering ? 120 : 1000, sequence)),
);

test.each(['a.unshift(a.pop())', 'a.push(a.shift())', 'a.splice(1, 0, a.pop())'])(
  'a queue takes no more memory the longer it runs: %s',
  async (turn) => {
    const code = `const a = Array.from({ length: 1000 }, (_, i) => i);
      for (let i = 0; i < 999000; i++) ${turn};
      return a.every((value, i) => value === i)`;
    expect(await output(code, { memoryLimitMb: 4 })).toBe(true);
  },
);

test('`Array` takes one number for a length, and a subclass gets its own prototype', () =>
  expectSameAsV8(
    (args) =>
      // oxlint-disable-next-line unicorn/no-new-array -- the constructor is what is tested
      [Array(...args), new Array(...args), new (class extends Array {})(...args)].map((array) => [
        [array.length, Object.keys(array), array.constructor === Array],
        [array.push('last'), (array[0] = 'first'), Object.entries(array)],
      ]),
    [[], [0], [1], [8], [9], [100_000], [-1], [1.5], ['3'], [null], [2, 3]],
  ));
