import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, nodeMajor, seeded, times } from '../support/oracle.mjs';

const random = seeded(2);
const PIECES = [
  'a',
  'text ',
  'é',
  'я',
  '😀',
  '\ud800',
  '\udc00',
  '"',
  '\\',
  '\n',
  '\0',
  '\x7f',
  '\u2028',
  '/',
  'longer than a word',
];
const KEYS = [
  'id',
  'name',
  'a',
  'ab',
  '__proto__',
  'toJSON',
  '0',
  '1',
  '4294967294',
  '4294967295',
  '-1',
  '',
  'я',
  'é',
  'Ã©',
  'a"b',
];
const NUMBERS =
  '0 -0 1 -1 0.1 1e21 1E-7 1e400 5e-324 2147483648 -2147483648 9007199254740993 0.30000000000000004 123456789012345.6 1.0'.split(
    ' ',
  );

const space = () => random.pick(['', '', '', ' ', '\r\n\t']);
const escapeSome = (json) =>
  json.replace(/[bя/]/g, (char) =>
    random.next() < 0.2 ? `\\u${char.charCodeAt().toString(16).padStart(4, '0')}` : char,
  );

function document(depth) {
  const join = (items) => items.map((item) => space() + item + space()).join();
  switch (random.int(depth > 0 ? 8 : 4)) {
    case 0:
      return random.pick(['true', 'false', 'null', ...NUMBERS]);
    case 1:
      return ((random.next() - 0.5) * 10 ** random.int(18)).toFixed(random.int(12));
    case 2:
    case 3:
      return escapeSome(JSON.stringify(random.list(4, () => random.pick(PIECES)).join('')));
    case 4:
      return `[${join(random.list(5, () => document(depth - 1)))}]`;
    case 5:
      return `[${Array(4).fill(document(depth - 1))}]`;
    default:
      return `{${join(random.list(4, () => `${escapeSome(JSON.stringify(random.pick(KEYS)))}${space()}:${document(depth - 1)}`))}}`;
  }
}

function damaged(text) {
  const at = random.int(text.length + 1);
  return (
    text.slice(0, at) +
    random.pick(['', ',', '"', '\\', '}', ']', '0', '-', '.', 'e', 'x', '\n', 'я', '\\u12']) +
    text.slice(at + random.pick([0, 1, 1e9]))
  );
}

test('documents cross the boundary as JSON.parse and JSON.stringify have them', async () => {
  for (const inputsJson of times(20, () => `[${Array.from({ length: 50 }, () => document(4))}]`)) {
    const wanted = JSON.stringify(JSON.parse(inputsJson));
    for (const form of [inputsJson, Buffer.from(inputsJson)]) {
      expect(await output('return inputs', { inputsJson: form, outputAs: 'json' })).toBe(wanted);
    }
  }
});

test("the guest's JSON.parse accepts and refuses what V8's does", () => {
  // Only a long text has its keys remembered.
  const texts = times(4000, (index) => ' '.repeat(index % 2 ? 1024 : 0) + damaged(document(3)));
  // Node 22 added the line and column to the messages.
  return expectSameAsV8((text) => JSON.stringify(JSON.parse(text)), texts, { messages: nodeMajor >= 24 });
});

test('objects that were read can be changed like any others', () => {
  const probe = (text) => {
    const rows = JSON.parse(`[${Array(4).fill(`{"a":1,"b":${text},"c":3}`)}]`.padEnd(1024));
    delete rows[1].a;
    rows[2].d = 4;
    Object.defineProperty(rows[3], 'c', { enumerable: false });
    return [rows, JSON.parse(JSON.stringify(rows)), Object.freeze(rows[0])];
  };
  return expectSameAsV8(
    probe,
    times(100, () => document(2)),
  );
});

test('dictionaries, and more key sequences than are remembered, read rightly', async () => {
  const entries = Array.from({ length: 6000 }, (_, at) => [`k${at}`, { [`u${at}`]: at, same: [{ x: at }] }]);
  const inputsJson = JSON.stringify([Object.fromEntries(entries), entries]);
  expect(await output('return inputs', { inputsJson, outputAs: 'json' })).toBe(inputsJson);
});

test('JSON.stringify with replacers and indents', () => {
  const probe = ([text, replacer, indent]) => {
    const replacers = [
      null,
      ['a', 0, 'id', 'a', new String('name')],
      (key, value) => (typeof value === 'number' ? undefined : key === 'a' ? [key] : value),
    ];
    return JSON.stringify(JSON.parse(text), replacers[replacer], indent);
  };
  return expectSameAsV8(
    probe,
    times(600, () => [document(3), random.int(3), random.pick([null, 2, 99, -1, '\t', 'я'.repeat(12)])]),
  );
});

test('JSON.stringify on values that run code', () =>
  expectSameValues(
    [
      '[new Number(1), Object.assign(new String("a"), { toString: () => "b" }), new Boolean(0), Object(Symbol()), new Date(NaN)]',
      '[new Proxy([1], {}), new Proxy({ a: 1 }, { ownKeys: () => ["b", "a"] }), new Proxy(() => 1, {}), new Uint8Array(2), (function () { return arguments })(1)]',
      '{ toJSON: (key) => [key, { a: { toJSON: (key) => key } }, { toJSON: (key) => typeof key }] }',
      '((o) => [{ a: 0, b: 0, c: 0 }, Object.assign(o, { a: { toJSON() { delete o.b; o.c = 9; o.d = 1 } }, b: 2, c: 3 })])({})',
      '((a) => (a.push({ toJSON() { a.length = 1 } }, 2), a))([])',
      '[{}, Object.setPrototypeOf(new Uint8Array(1), Object.prototype), Object.setPrototypeOf([1], Object.prototype)]',
      '{ b: 1, 2: 1, 1: 1, get g() { return this.b }, [Symbol()]: 1 }',
      '((a) => ((a.b = { c: [{ d: { e: a } }] }), a))({})',
      '((a) => ((a[0] = a), { a }))([])',
      '{ n: 1n }',
    ].map((value) => `JSON.stringify(${value})`),
    { messages: true },
  ));
