import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, nodeMajor, seeded, times } from '../support/oracle.mjs';

const random = seeded(6);
const join = (pieces, maxLength) => random.list(maxLength, () => random.pick(pieces)).join('');

const PIECES = [
  '/',
  '/',
  '..',
  '.',
  '%2e',
  '?',
  '#',
  '&',
  '=',
  ':',
  '@',
  ' ',
  '\\',
  'a',
  'B',
  'я',
  '😀',
  '\ud800',
  '%',
  '%41',
  '+',
  '80',
  '\t',
  '"',
  "'",
  '{',
];
const HOSTS = ['example.com', 'ПРИМЕР.рф', 'u:p@h:8080', '0x7f.1', '[::1]:443', 'a b', ''];
const url = () =>
  random.pick(['https://', 'http://', 'ws:', 'ftp://', 'app://', '//', '']) +
  random.pick(HOSTS) +
  random.pick(['/', '?', '#']) +
  join(PIECES, 7);

test('URLs parse and change alike', () => {
  const probe = ([input, base, part, value]) => {
    const parsed = new URL(input, base ?? undefined);
    const read = () =>
      [
        'href',
        'origin',
        'protocol',
        'username',
        'password',
        'host',
        'hostname',
        'port',
        'pathname',
        'search',
        'hash',
      ].map((key) => parsed[key]);
    const before = read();
    parsed[part] = value;
    return [before, read()];
  };
  const parts = ['username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash', 'protocol'];
  const change = () => [random.pick(parts), random.pick(['https', 'other.example', '443', join(PIECES, 3)])];
  return expectSameAsV8(
    probe,
    times(nodeMajor >= 24 ? 3000 : 300, () => [
      url(),
      random.pick([null, 'https://base.example/x/y?q#h']),
      ...change(),
    ]),
  );
});

test('search parameters stay in step with their URL', () => {
  const probe = ([query, steps]) => {
    const parsed = new URL(`https://a.example/?${query}`);
    return steps.map(([method, ...args]) => [
      parsed.searchParams[method](...args),
      parsed.href,
      [...parsed.searchParams],
      parsed.searchParams.size,
    ]);
  };
  const word = () => random.pick(['a', 'b', '', 'я ', '~*+&', 5, null]);
  const step = () => [
    random.pick(['append', 'set', 'delete', 'get', 'getAll', 'has', 'sort', 'toString']),
    ...random.list(2, word),
  ];
  return expectSameAsV8(
    probe,
    times(1000, () => [join(['a', 'b', '=', '&', '+', '%D1%8F', '%2B', '?'], 9), random.list(4, step)]),
  );
});

test('TextDecoder, whole and as a stream', () => {
  const probe = ([label, options, bytes, cut]) => {
    const decoder = new TextDecoder(label, options);
    const parts = [
      decoder.decode(Uint8Array.from(bytes.slice(0, cut)), { stream: true }),
      decoder.decode(Uint8Array.from(bytes.slice(cut))),
    ];
    return [decoder.encoding, parts.join(''), new TextDecoder(label, options).decode(Uint8Array.from(bytes).buffer)];
  };
  const bytes = () =>
    random.list(5, () => random.pick([[0x41], [0xd1, 0x8f], [0xf0, 0x9f, 0x98, 0x80], [0xff], [0xe2, 0x82]])).flat();
  const calls = times(1000, () => [
    random.pick(['utf-8', 'UTF8', 'windows-1251', 'koi8-r', 'nope']),
    random.options({ fatal: [true] }),
    bytes(),
    random.int(6),
  ]);
  return expectSameAsV8(probe, calls);
});

test('the rest', () =>
  expectSameValues([
    '[{ a: 1, b: [2, 3] }, [["a", 1]], new Map([["k", "v"]]), "?a=%zz&&b", new URLSearchParams("x=1"), undefined].map((init) => `${new URLSearchParams(init)}`)',
    'new URLSearchParams([["a"]])',
    '[URL.canParse("x"), URL.canParse("x", "http://a"), JSON.stringify([new URL("http://a")]), Object.prototype.toString.call(new URL("http://a")), Object.keys(new URL("http://a"))]',
    '(() => { try { new URL("x") } catch (e) { return [e.name, e.message, e.code, e.input] } })()',
    '((u) => ((u.search = "?z=1"), u.searchParams.get("z")))(((u) => (u.searchParams.append("a", 1), u))(new URL("http://a")))',
    '[[...new TextEncoder().encode("é😀\\ud800")], [0, 1, 2, 5, 6].map((size) => new TextEncoder().encodeInto("é😀", new Uint8Array(size)))]',
    '[false, true].map((ignoreBOM) => new TextDecoder("utf-8", { ignoreBOM }).decode(new Uint8Array([239, 187, 191, 65])))',
    '[new TextDecoder("utf-16le").decode(new Uint16Array([0xfeff, 0x44f])), new TextDecoder().decode()]',
    'new TextDecoder().decode("text")',
    '[btoa("é\\0"), btoa(null), atob(" Y Q\\n"), atob("6Q==")]',
    'btoa("я")',
    'atob("a")',
    'atob("YQ=")',
    'atob("_w")',
    '((c) => [Object.keys(c), c.length, c.x])(structuredClone(Object.assign([1, , 3], { x: 1 })))',
    '((c) => [c.constructor.name, c.message, c.cause, Object.keys(c)])(structuredClone(Object.assign(new RangeError("m", { cause: [1] }), { extra: 1 })))',
    '((b) => ((c) => [c[0].buffer === c[1].buffer, c[0].buffer !== b, c[1].byteOffset, [...c[0]]])(structuredClone([new Uint8Array(b).fill(7), new DataView(b, 1)])))(new ArrayBuffer(2))',
    '((c) => [`${c[0]}`, c[0].lastIndex, typeof c[1], [...c[2]], c[3].constructor.name, c[3].g])(structuredClone([Object.assign(/a/gi, { lastIndex: 1 }), Object(1n), new Set([{}]), Object.assign(new (class A {})(), { g: 1 })]))',
    'JSON.stringify(structuredClone(JSON.parse(\'{"__proto__":1}\')))',
    '((b) => [structuredClone(b, { transfer: [b] }).byteLength, b.byteLength])(new ArrayBuffer(2))',
    'structuredClone({ f() {} })',
    'structuredClone(Symbol())',
    'structuredClone(new WeakMap())',
    'structuredClone(new Proxy({}, {}))',
    'structuredClone(Promise.resolve())',
  ]));

test('a URL keeps a change to its parameters when writing them back has thrown', async () => {
  const code = `const url = new URL('http://a/?a=1');
    url.searchParams.append('b', '2');
    url.searchParams.toString = () => { throw new Error() };
    try { url.href } catch { delete url.searchParams.toString }
    return url.href`;
  expect(await output(code)).toBe('http://a/?a=1&b=2');
});
