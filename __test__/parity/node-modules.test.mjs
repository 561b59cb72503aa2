// The smaller modules, against Node's.
import { test } from 'vitest';
import { expectSameAsNode, expectSameExpressions, expectSameResults } from '../support/modules.mjs';
import { nodeMajor, seeded, times } from '../support/oracle.mjs';

const random = seeded(7);
const textOf = (length, pieces) => random.list(length, () => random.pick(pieces)).join('');

test('buffer', async () => {
  const encodings = ['utf8', 'UTF-8', 'base64', 'base64url', 'hex', 'latin1', 'binary', 'ascii', 'utf16le', 'ucs2'];
  const items = times(1500, () => {
    const from = random.pick(encodings);
    const digits = /base64|hex/.test(from) && ['a', 'b', '0', '9', 'F', 'F', '-', '/', ' ', '\n'];
    return {
      from,
      text: textOf(12, digits || ['a', 'b', 'ab', 'é', 'я', '😀', '\ud800', '\0']),
      to: random.pick(encodings),
      numbers: [random.int(14) - 2, random.int(14) - 2],
      wanted: textOf(2, ['a', 'b', 'é']),
    };
  });
  await expectSameAsNode(({ text, from, to, numbers: [start, end], wanted }) => {
    const bytes = Buffer.from(text, from);
    const target = Buffer.alloc(12);
    return [
      [bytes, bytes.toString(to), bytes.toString(to, start, end), Buffer.byteLength(text, from)],
      [bytes.indexOf(wanted, start), bytes.includes(Buffer.from(wanted)), bytes.indexOf(97, end)],
      [Buffer.compare(bytes, Buffer.from(wanted)), bytes.equals(new Uint8Array(bytes)), bytes.subarray(start, end)],
      [target.write(text.replaceAll('\ud800', ''), Math.abs(start), from), target],
    ];
  }, items);
  await expectSameExpressions('const buffer = require("buffer")', [
    '[buffer.Buffer === Buffer, buffer.Blob === Blob, buffer.isUtf8(Buffer.from([255])), buffer.isAscii(Buffer.from("a"))]',
    '[["a G\\nk=x", "base64"], ["Pz8_YQ", "base64url"], ["6162zz63", "hex"]].map((args) => Buffer.from(...args))',
    '[Buffer.concat([Buffer.alloc(2, "a"), Uint8Array.of(255)], 5), Buffer.from("abcdefgh").readBigInt64BE() + ""]',
    '((bytes) => [bytes.writeBigUint64LE(5n), bytes.readBigUint64BE() + "", bytes])(Buffer.alloc(8))',
    '[Buffer.from({ type: "Buffer", data: [1] }), Buffer.from([257]), Buffer.from(new ArrayBuffer(4), 1, 2)]',
    '((bytes) => [Buffer.from("ab").copy(bytes.subarray(1)), bytes])(new Uint8Array(3))',
    'Buffer.alloc(3000, "a").fill("b", 2500).indexOf("ab", 7)',
    '[Buffer.alloc(4, "Pz8_", "base64url"), Buffer.isEncoding(""), `${Buffer.from("a")}`]',
    'Buffer.from("a", "nope")',
    'Buffer.from(undefined)',
    'Buffer.from(5)',
    'Buffer.from({})',
    'Buffer.alloc(1).writeUInt8(256)',
    '[Buffer.name, Buffer.copyBytesFrom(Uint16Array.of(1, 2, 3), 1, 1)]',
    'Buffer.alloc(-1)',
    'Buffer.concat([Buffer.alloc(1), "a"])',
    '[1, 3, 9].map((length) => Buffer.concat([Buffer.from("ab"), Buffer.from("cd")], length))',
    'Buffer.from("a").toString("nope")',
  ]);
});

test('path', () => {
  const path = () => textOf(6, ['/', '/', '.', '..', 'a', 'b.c', '.d', ' ']);
  return expectSameAsNode(
    ([one, other]) => {
      const { posix } = require('path');
      const unary = ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute', 'parse'];
      return [
        unary.map((name) => posix[name](one)),
        [posix.join(one, other), posix.resolve('/x', one, other), posix.relative(`/${one}`, `/${other}`)],
        [posix.basename(one, '.c'), posix.format({ dir: one, name: 'n', ext: other })],
      ];
    },
    times(2000, () => [path(), path()]),
  );
});

test('querystring', () => {
  const query = () =>
    textOf(10, ['a', 'b', '=', '=', '&', '&', ';', '+', '%20', '%C3%A9', '%E9', '%', 'é', '__proto__']);
  const value = () => random.pick([query(), 1.5, 1e21, true, null, {}, [], [1, query()], "!'()*~"]);
  return expectSameAsNode(
    ({ text, object, rest }) => {
      const { parse, stringify, escape, unescape } = require('querystring');
      return [parse(text, ...rest), stringify(object, ...rest), escape(text), unescape(text)];
    },
    times(2000, () => ({
      text: query(),
      object: Object.fromEntries(random.list(3, () => [query(), value()])),
      rest: random.pick([[], [], [';', '=='], [';', ':'], [null, null, { maxKeys: 2 }]]),
    })),
  );
});

test('url', async () => {
  const url = () =>
    [
      ['https://', 'HTTP://u:p%40@', 'ftp://', '//', '', 'mailto:'],
      ['example.com', 'A.b:8080', 'bücher.de', '[::1]:80'],
      ['', '/', '/a b/../c', "/it's"],
      ['', '?', '?a=1&a=2&b[c]=d+e'],
      ['', '#x y'],
    ].map(random.pick);
  await expectSameAsNode(
    ({ text, relative, parseQuery }) => {
      const { parse, format, resolve } = require('url');
      return [parse(text, parseQuery), format(parse(text)), resolve(text, relative)];
    },
    times(400, () => ({
      text: url().join(''),
      relative: random.pick(['x', '../y?z', '/w', '#h', 'https://other.test']),
      parseQuery: random.int(2) === 0,
    })),
  );
  await expectSameExpressions('const url = require("node:url")', [
    'url.format({ protocol: "https", hostname: "a.test", pathname: "b", query: { c: [1, 2], d: "e f" } })',
    'url.format(new URL("https://u:p@a.test/?b#c"), { auth: false, fragment: false })',
    '[url.URL === URL, url.URLSearchParams === URLSearchParams, url.domainToASCII("bücher.de")]',
    '[url.domainToUnicode("xn--bcher-kva.de"), url.fileURLToPath("file:///a%20b"), url.pathToFileURL("/a/../b c#%?/")]',
    'url.urlToHttpOptions(new URL("https://u%40:p@[::1]:81/a?b#c"))',
    'url.fileURLToPath("https://a.test")',
    'url.parse(undefined)',
    'require("path").join("a", 1)',
  ]);
});

test('events', () =>
  expectSameResults(
    'const Emitter = require("events"), emitter = new (class extends Emitter.EventEmitter {})(), seen = []',
    [
      `emitter.on('a', (x) => seen.push(x)).once('a', () => seen.push('once')).prependListener('a', () => seen.push(0));
    return [emitter.emit('a', 1), emitter.emit('a', 2), emitter.emit('b'), seen, emitter.eventNames(), emitter.constructor.other]`,
      'emitter.emit("error", new RangeError())',
      'emitter.on(Emitter.errorMonitor, (x) => seen.push(x)); try { emitter.emit("error", "a") } catch (e) { return [seen, e.code, e.message] }',
      'emitter.on("a", 1)',
      'setTimeout(() => emitter.emit("a", 1, 2)); return [await Emitter.once(emitter, "a"), emitter.eventNames()]',
      'setTimeout(() => emitter.emit("error", new RangeError())); await Emitter.once(emitter, "a")',
      'await Emitter.once(emitter, "a", { signal: AbortSignal.timeout(1) })',
      `const events = Emitter.on(emitter, 'a');
    emitter.emit('a', 1);
    setTimeout(() => emitter.emit('a', 2));
    for await (const [value] of events) if (seen.push(value) === 2) break;
    return [seen, emitter.listenerCount('a')]`,
    ],
  ));

const VALUES = `[1, -0, NaN, 'it\\'s', 5n, null, undefined, Symbol.for('s'), [1, , 3], [1, undefined, 3], [[[[1]]]], {}, Object.create(null),
  { a: 1, b: { c: 2 } }, { b: { c: 2 }, a: 1 }, { a: 1, [Symbol.for('s')]: 2 }, new (class Point { x = 1 })(), { x: 1 }, new Date(0), new Date(1), /a/g, /a/,
  new Map([[{ k: 1 }, 1], ['b', [2]]]), new Map([['b', [2]], [{ k: 1 }, 1]]), new Map([['b', [3]], [{ k: 1 }, 1]]), new Set([{}, 1]), new Set([{}, {}]),
  Buffer.from('ab'), Uint8Array.of(97, 98), Uint8Array.of(97, 99), Float64Array.of(0), Object(1), Object(2), Object('ab'), function named() {}, class A {},
  async () => {}, Array.from({ length: 120 }, (_, i) => i), ((o) => (o.self = o))({}), { get a() { return 1 } }, 'long text '.repeat(20)]`;

test('util', () =>
  expectSameExpressions(`const util = require("util"), values = () => ${VALUES}`, [
    // Node 20 puts a symbol key in brackets.
    'values().map((value) => util.inspect(value).replace("[Symbol(s)]", "Symbol(s)"))',
    'values().map((value) => util.inspect(value, { depth: null, compact: false }).replace("[Symbol(s)]", "Symbol(s)"))',
    '["%s", "%d", "%i", "%f", "%O", "%%", "%c"].map((mark) => values().map((value) => util.format(`a ${mark} b`, value, 1).replace("[Symbol(s)]", "Symbol(s)")))',
    '[new URL("https://a.test/?b=1"), Buffer.alloc(51), Buffer.alloc(0)].map((value) => util.inspect(value))',
    'typeof util.inspect(require("path"))',
    'util.format("%j %s", { a: [1] })',
    'util.inspect({ [util.inspect.custom]: () => "mine" })',
    'util.inspect(new RangeError("wrong")).split("\\n")[0]',
    'values().map((left) => values().map((right) => +util.isDeepStrictEqual(left, right)).join(""))',
    '[[new Error("a"), new Error("a")], [new Error("a"), new Error("b")]].map((pair) => util.isDeepStrictEqual(...pair))',
    // Some releases of Node 20 take any two URLs for equal.
    ...(nodeMajor >= 24 ? ['util.isDeepStrictEqual(new URL("a:b"), new URL("a:c"))'] : []),
    `['Date', 'RegExp', 'Map', 'Set', 'Promise', 'Proxy', 'TypedArray', 'Uint8Array', 'BoxedPrimitive', 'NativeError', 'AsyncFunction', 'GeneratorObject', 'MapIterator', 'AnyArrayBuffer'].map((name) =>
      [...values(), Promise.resolve(), new Proxy({}, {}), new Error(), (function* () {})(), new Map().keys(), new ArrayBuffer(1)].map((value) => +require('util/types')['is' + name](value)).join(''))`,
    'util.promisify(function (a, done) { done(null, a + this.b) }).call({ b: 1 }, 2)',
    'util.promisify((done) => done(new RangeError()))()',
    'util.promisify(setTimeout)(1, "late")',
    'util.promisify(1)',
    'new Promise((resolve) => util.callbackify(async (a) => a)(1, (...args) => resolve(args)))',
    '[util.TextEncoder === TextEncoder, new util.TextDecoder().decode(Buffer.from("я"))]',
  ]));

test('dayjs, with its plugins and locales', () =>
  expectSameResults('const dayjs = require("dayjs")', [
    `dayjs.extend(require('dayjs/plugin/utc'));
    dayjs.extend(require('dayjs/plugin/dayOfYear.js'));
    require('dayjs/locale/de');
    return [dayjs.utc('2024-03-05').dayOfYear(), dayjs.utc('2024-03-05').locale('de').format('MMMM')]`,
    'require("dayjs/plugin/nope")',
  ]));
