// One test for each row of the table in docs/differences.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { body, executeCodeNode, root } from '../support/api.mjs';

const fails = (name, message = '') => expect.objectContaining({ name, message: expect.stringContaining(message) });
const refused = expect.objectContaining({ kind: 'syntax' });
const groups = (count) => `return new RegExp('(a)'.repeat(${count})).test('a'.repeat(300))`;

/** For each subject, pairs of a function's body and its output or error. */
const ROWS = {
  'Capture groups in one regular expression': [
    [groups(254), true],
    [groups(255), fails('SyntaxError')],
  ],
  'A group that repeats millions of times in one match': [
    ['return /^(?:(a)|b)*$/.test("a".repeat(1e7))', true],
    ['/^(?:(a)|.)*$/.test("a".repeat(1e7))', expect.objectContaining({ kind: 'memory' }), { memoryLimitMb: 32 }],
  ],
  'Size of a BigInt': [
    ['return (1n << 1000000n) > 0n', true],
    ['return (1n << 1100000n) > 0n', fails('RangeError')],
  ],
  'Size of one `Intl` call': [
    ['new Intl.ListFormat().format(Array(2e4).fill("word"))', fails('RangeError', '65536')],
    ['Intl.getCanonicalLocales(Array(257).fill("en"))', fails('RangeError', '256')],
    [
      'const text = "x".repeat(7e4); return [[...new Intl.Segmenter().segment(text)].length, text.localeCompare(text + 1)]',
      [7e4, -1],
    ],
  ],
  'Size of a URL': [['new URL("http://a/" + "x".repeat(2 ** 20))', fails('RangeError', '1048576')]],
  'Memory for the same data': [
    ['return Array(1e6).fill(0).length', 1e6, { memoryLimitMb: 32 }],
    ['return Array(3e6).fill(0).length', expect.objectContaining({ kind: 'memory' }), { memoryLimitMb: 32 }],
  ],
  'Assigning to a call, as in `if (f() = 1)`': [['if (false) String() = 1', refused]],
  'Wording of uncommon errors': [
    ['new Proxy(1, {})', fails('TypeError', 'not an object')],
    ['eval("inputs.a()")', fails('TypeError', '(intermediate value) is not a function')],
  ],
  'Frames in `stack` and for `Error.prepareStackTrace`': [
    [
      'const inner = async () => { await 0; return [0].map(function each() { return new Error().stack })[0] }; return (await inner()).match(/(?<=at )\\S+/g)',
      ['each', 'inner'],
    ],
  ],
  'How often an uncommon operation asks': [
    ['let count = 0; ({})[{ toString: () => ++count }]++; return count', 1],
    ['let count = 0; new Proxy([1], { has: () => ++count }).toReversed(); return count', 1],
  ],
  '`for await` over a synchronous iterator whose `next` throws': [
    [
      `let isClosed = false;
      const iterator = { next() { throw 1 }, return: () => ({ done: (isClosed = true) }) };
      try { for await (const item of { [Symbol.iterator]: () => iterator }); } catch {}
      return isClosed`,
      false,
    ],
  ],
  '`Array.fromAsync` after a rejection': [
    [
      'let closed = 0; const it = { next: () => Promise.reject(), return: () => closed++ }; await Array.fromAsync({ [Symbol.asyncIterator]: () => it }).catch(() => {}); return closed',
      0,
    ],
  ],
  'An empty match with the flag `u` or `v`': [['return /\\B/u.exec("a𐐨aaa").index', 4]],
  'Case in a class with the flag `v`': [
    ['return [/(?i:a)[b]/v.test("aB"), /(?-i:a)[b]/iv.test("aB"), /[\\q{a}]/iv.test("A")]', [false, true, true]],
  ],
  'Three or more plain words as alternatives': [
    ['return /(?<=(b|ab|c))$/.exec("ab")[1]', 'b'],
    ['return /ſa|sb|sc/i.test("sb")', true],
    ['return /(?-i:bz|c|d|e)+x/i.test("Cx")', false],
  ],
  'The parts of a date whose pattern has the year of the week': [
    ...['formatToParts(0)', 'formatRangeToParts(0, 1e12)'].map((call) => [
      `new Intl.DateTimeFormat('gd', { year: 'numeric', month: 'short' }).${call}`,
      fails('RangeError', 'not available'),
    ]),
    [`new Intl.DateTimeFormat('my-u-ca-buddhist').formatToParts(0)`, fails('RangeError', 'not available')],
  ],
  '`RegExp.leftContext` and its like, after `split`': [['"a b".split(/\\s*/); return RegExp.leftContext', 'a b']],
  '`Symbol.split` and its like, added to `String.prototype`': [
    ['String.prototype[Symbol.split] = () => 1; return "a".split("a")', ['', '']],
  ],
  'A private method after `?.`, in parentheses: `(o?.#m)()`': [
    ['class A { #m() { return typeof this } call(o) { return (o?.#m)() } } return new A().call(new A())', 'undefined'],
  ],
  "A nested function's `eval` that assigns to a parameter": [
    ['function f(a, read = () => a) { return () => eval("a = 3, read()") } return f(1)()', 1],
  ],
  'Names that sloppy code gets by accident': [
    ['return Function("return typeof anonymous")()', 'function'],
    ['{ { function f() {} } let f } return typeof f', 'function'],
  ],
  '`WeakRef` and `FinalizationRegistry`': [
    [
      'const weak = new WeakRef({ id: 1 }); await host.wait(); return weak.deref()',
      { id: 1 },
      { hostFunctions: { wait() {} } },
    ],
  ],
  '`caller` and `arguments` of a function': [
    ['function f() { return typeof f.caller + typeof f.arguments } return f()', 'undefinedundefined'],
  ],
  "The zone's name in `Date#toString`": [
    [
      'return String(new Date(2001, 4, 1))',
      expect.stringContaining('GMT+0700 (Almaty Summer Time)'),
      { timezone: 'Asia/Almaty', locale: 'en' },
    ],
  ],
  "A Date's setter whose argument changes that date in its `valueOf`": [
    ['const date = new Date(0); return date.setUTCHours({ valueOf: () => (date.setTime(1e12), 1) })', 3_600_000],
  ],
  '`Math.sin` and `Math.cos` past 1.6 million': [['return Math.sin(3643175.4007935636)', 0.7133562172149875]],
  "A Date's `toLocale…` where `Intl.DateTimeFormat` disagrees": [
    [
      `const options = { month: 'long', day: 'numeric', timeZoneName: 'longOffset', hour12: true, timeZone: 'UTC' };
      const time = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
      return new Date(0).toLocaleTimeString('ja', options) === new Intl.DateTimeFormat('ja', { ...options, ...time }).format(0)`,
      true,
    ],
  ],
  'Globals that load on first use': [
    [
      'const look = () => "value" in Object.getOwnPropertyDescriptor(globalThis, "Int" + "l"); return [look(), typeof Intl, look()]',
      [false, 'object', true],
    ],
  ],
  'Newer built-ins': [
    [
      'return [DOMException, Math.sumPrecise, new Map().getOrInsert, new Uint8Array().toBase64, Iterator.zip].every(Boolean)',
      true,
    ],
  ],
  'TypeScript that needs a runtime library': [
    ['@sealed class A {}', refused],
    ['class A { accessor b = 1 }', refused],
    ['} namespace N { export let a = 1 } {', refused],
  ],
  '`a < b > (c)`': [
    ['const a = String, b = 1, c = 2; return a < b > (c)', '2'],
    ['const a = String, b = 1, c = 2; return a < b > (c)', false, { language: 'javascript' }],
  ],
};

test('the rows are those of the page', () => {
  const [table] = readFileSync(join(root, 'docs/differences.md'), 'utf8').split('\n## ');
  expect(table.match(/(?<=^\| ).*?(?= \|)/gm).slice(2)).toEqual(Object.keys(ROWS));
});

test.each(Object.entries(ROWS))('%s', async (_, pairs) => {
  for (const [text, wanted, options] of pairs) {
    const result = await executeCodeNode({ code: body(text), ...options });
    expect(result.ok ? result.output : result.error, text).toEqual(wanted);
  }
});
