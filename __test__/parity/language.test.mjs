import { test } from 'vitest';
import { expectSameAsV8, expectSameValues, nodeMajor, seeded, times } from '../support/oracle.mjs';

const random = seeded(4);

test("sort makes V8's comparisons, in V8's order", () => {
  const probe = ([values, style, type]) => {
    let trace = 0;
    const styles = [
      (a, b) => a - b,
      (a, b) => (a < b ? -1 : 0),
      (a, b) => (a > b ? 1 : -1),
      (a, b) => a > b,
      () => (trace % 3) - 1,
      (a, b) => (trace % 17 ? a - b : b - a),
    ];
    const comparator = (a, b) => {
      trace = (trace * 31 + a * 7 + b) % 1_000_003;
      return styles[style](a, b);
    };
    return [[...globalThis[type].from(values)[style % 2 ? 'sort' : 'toSorted'](comparator)], trace];
  };
  const stretch = () => {
    const [start, step] = [random.int(500), random.pick([0, 1, -1, 3, null])];
    return random.list(random.pick([5, 40, 250]), (_, at) =>
      step === null ? random.int(500) : Math.abs(start + at * step),
    );
  };
  return expectSameAsV8(
    probe,
    times(400, () => [random.list(8, stretch).flat(), random.int(6), random.pick(['Array', 'Array', 'Int32Array'])]),
  );
});

test("comparators that subtract, and those that only seem to, give V8's order and effects", () => {
  const probe = ([source, numbers, odd]) => {
    let reads = 0;
    const c = { n: 1 };
    const oddities = {
      none: (row) => row,
      text: (row) => ({ ...row, n: `${row.n}` }),
      missing: () => ({}),
      null: () => null,
      undefined: () => undefined,
      inherited: (row) => Object.create(row),
      getter: (row) => Object.defineProperty(row, 'n', { get: () => reads++ % 9 }),
      valueOf: (row) => ({ ...row, n: { valueOf: () => reads++ % 9 } }),
      proxy: (row) => new Proxy(row, new Proxy({}, { get: () => void reads++ })),
    };
    const rows = numbers.map(Number).map((n, id) => {
      if (!/[.[]/.test(source)) return n;
      const row = { id, n, m: id % 5, 1: n, 0.5: -n, 'a é': n, '\ud800': n, '\ufffd': -n, in: { n, pair: [id, n] } };
      return id % 17 === 3 ? oddities[odd](row) : row;
    });
    const comparator = new Function('c', 'count', `return ${source}`)(c, () => void reads++);
    return [rows.sort(comparator).map((row) => `${row?.id ?? row}`), reads];
  };
  const sources = [
    '(a, b) => a - b',
    '(a, b) => b - a',
    '(a, b) => a.n - b.n',
    '(b, a) => a.n - b.n',
    '(a, b) => ((b.in).n - (a.in.n))',
    '(a, b) => { return b.in.pair[1] - a.in.pair[1]; }',
    'function a(a, b) { "use strict"; return a["a é"] - b["a é"] }',
    '(a, b) => a[1] - b["1"]',
    '(a, b) => a[.5] - b[5e-1]',
    '(a, b) => a["\\ud800"] - b["\\ud800"]',
    "eval(\"(a, b) => a['\\ud800'] - b['\\ud800']\")",
    '(a, b) => a.n - b.m',
    '(a, b) => a.n - a.n',
    '(a, b) => a.n - c.n',
    '(a, b) => a.n + b.n',
    '(a, b) => a?.n - b?.n',
    '(a, b) => a.m - b.m || b.n - a.n',
    '(a, b) => b.n - a.n || (a.m - b.m || b.id - a.id)',
    '(a, b) => a.m - b.m && b.n - a.n',
    '(a, b) => a.m - b.m ?? b.n - a.n',
    '(a, b) => a.m - b.m || count()',
    '(a, b) => { a.n - b.n }',
    '(a, b) => { return\na.n - b.n }',
    '(a, b) => { count(); return a.n - b.n }',
    '(a, b, d = count()) => a.n - b.n',
    '(a, b, ...[d = count()]) => a.n - b.n',
    '({ n: a }, { n: b }) => a - b',
    'async (a, b) => a - b',
    'function* (a, b) { return a.n - b.n }',
    'function (a, a) { return a.n - a.n }',
    '((a, b) => a.n - b.n).bind(null, c)',
    'Object.defineProperty(((a, b) => a.n - b.n).bind(), "name", { get: count })',
    'Object.assign((a, b) => a.n - b.n, { toString: () => "(a, b) => b.n - a.n" })',
    'new Proxy((a, b) => a.n - b.n, new Proxy({}, { get: count }))',
  ];
  const odd = 'none none none text missing null undefined inherited getter valueOf proxy'.split(' ');
  const numbers = (edges) =>
    random.list(150, () =>
      random.next() < edges ? random.pick(['NaN', 'Infinity', '-Infinity', '-0']) : random.int(60) / 4,
    );
  return expectSameAsV8(
    probe,
    times(900, (index) => [sources[index % sources.length], numbers(random.pick([0, 0.1])), random.pick(odd)]),
  );
});

test("sort keeps the standard's behaviour", () =>
  expectSameValues([
    '((a) => [a.sort(), Object.keys(a)])([3, , undefined, 10, , "я", null, "é"])',
    '((a) => [a, Object.keys(a)])([3, , 1].toSorted())',
    'Array.prototype.sort.call({ length: 3, 0: "b", 2: "a", other: 1 })',
    '((a) => { try { a.sort(() => { throw 1 }) } catch {} return a })([2, 1])',
    '((a) => a.sort((x, y) => ((a.length = 0), x - y)))([3, 2, 1])',
    '[2, 1].sort(null)',
    '[2, 1].sort(() => 1n)',
    'Object.freeze([2, 1]).sort()',
    '[Symbol(), Symbol()].sort()',
    'Uint8Array.prototype.sort.call([], () => 0)',
    '[[].sort, [].toSorted, Uint8Array.prototype.sort, /a/.exec, JSON.parse, JSON.stringify, Math.hypot, Promise.any, (1).toString, "".localeCompare].map((f) => [f.name, f.length, "prototype" in f])',
  ]));

// On arm64 V8 itself rounds differently, and we give its answers on x64 everywhere.
const onX64 = test.runIf(process.arch === 'x64');

onX64("Math has V8's last digits", () => {
  // Before Node 24, V8 had a pow of its own.
  const names =
    `acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 sin sinh sqrt tan tanh${nodeMajor >= 24 ? ' pow' : ''}`.split(
      ' ',
    );
  const edges = [
    '0',
    '-0',
    '1',
    '-1',
    'NaN',
    'Infinity',
    '-Infinity',
    '5e-324',
    '1.7976931348623157e308',
    '710',
    '1000',
    `${Math.PI}`,
    '1.0000001',
  ];
  const value = () => `${(random.next() - 0.3) * random.pick([1, 1, 3, 30, 720, 1e-5, 1e-12, 1e6, 1e9, 1e200])}`;
  const calls = names.flatMap((name) =>
    [...edges, ...times(100, String), ...times(1000, value)].map((first) => [name, first, value()]),
  );
  calls.push(['atan2', '651489.08', '-1.63e-13']);
  return expectSameAsV8(
    ([name, first, second]) => ((result) => [`${result}`, 1 / result > 0])(Math[name](+first, +second)),
    calls,
  );
});

test.runIf(nodeMajor >= 24 && process.platform === 'linux')('squares and roots by ** are exact', () =>
  expectSameAsV8(
    (x) => [x ** 2, x ** 0.5, Math.pow(x, 2), `${(-x / 0) ** 0.5}`],
    [95.97, 2921, ...times(3000, () => random.int(1e6) / 100)],
  ),
);

onX64('parseInt rounds alike in every radix', () => {
  const text = () =>
    random.pick(['', ' -', '+00', '0x']) +
    random.list(40, () => random.int(random.pick([3, 3, 36])).toString(36)).join('');
  const radix = () => random.pick([random.int(38), 36, 36, '36', 2 ** 32 + 7, null]);
  return expectSameAsV8(
    ([digits, base]) => `${parseInt(digits, base)} ${Number.parseInt === parseInt}`,
    times(3000, () => [text(), radix()]),
  );
});

test('splice and unshift change long arrays alike', () => {
  const probe = ([length, oddity, calls]) => {
    const array = Array.from({ length }, (_, at) => ({ at }));
    if (oddity === 'subclass') Object.setPrototypeOf(array, class extends Array {}.prototype);
    if (oddity === 'hole') delete array[3];
    if (oddity === 'longer') array.length += 2;
    if (oddity === 'closed') Object.preventExtensions(array);
    return [calls.map(([method, ...args]) => array[method](...args)), Object.entries(array), array.length];
  };
  const place = () => random.pick([0, 1, -1, random.int(160) - 80, random.int(40), 2.5, '3', null]);
  const items = () => random.list(3, () => random.int(9));
  const call = () =>
    random.pick([
      ['splice', place(), place(), ...items()],
      ['splice', place()],
      ['unshift', ...items()],
    ]);
  return expectSameAsV8(
    probe,
    times(400, () => [
      random.int(70),
      random.pick([0, 0, 0, 'subclass', 'hole', 'longer', 'closed']),
      random.list(4, call),
    ]),
  );
});

test('numbers print alike in every radix and precision', () => {
  const probe = ([number, radix, digits]) => [
    number.toString(radix),
    number.toFixed(digits),
    number.toPrecision(digits + 1),
    number.toExponential(digits),
  ];
  const number = () =>
    random.pick([random.int(1000) / 8, (random.next() - 0.5) * 10 ** (random.int(60) - 30), 1 - 2 ** -53]);
  return expectSameAsV8(
    probe,
    times(3000, () => [number(), 2 + random.int(35), random.int(20)]),
  );
});

test('RegExp.$1 and its relatives', () => {
  const uses = [
    '/(b)(x)?(c)/.test("abcd")',
    '"a1b2".replace(/(\\d)/g, "")',
    '"a1b2".match(/[a-z](\\d)/g)',
    '"a,b;c".split(/([,;])/)',
    '"ab".search(/(?<=a)(b)/)',
    '[..."a1b2".matchAll(/(\\d)/g)]',
    '/(a)/.exec("a").fill(0), /(z)/.test("a")',
    '/(a)/.test("a"), RegExp.input = 5, RegExp.$1 = 7',
    '/😀/u.test("a😀")',
  ];
  const read =
    '["$1", "$2", "$3", "$9", "input", "$_", "lastMatch", "$&", "lastParen", "leftContext", "rightContext"].map((key) => RegExp[key])';
  return expectSameValues([...uses.map((use) => `(${use}, ${read})`), '"a1b2".replace(/(\\d)/g, () => RegExp.$1 * 2)']);
});

test("common errors have V8's wording", () =>
  expectSameValues(
    [
      'undefined.a',
      'null[0]',
      'undefined.a = 1',
      '[].reduce((a) => a)',
      'new Array(-1)',
      'decodeURIComponent("%")',
      'decodeURIComponent("%ff")',
      'new Date(NaN).toISOString()',
      'Object.keys(null)',
      '{ x; let x }',
      '`${Symbol()}`',
      '1n + 1',
      '1n / 0n',
      '`${Object.create(null)}`',
      '"x".repeat(2 ** 30)',
      '(1).toString(1)',
      'missing',
    ],
    { messages: true },
  ));

test("an error's stack is the property that it is on V8", () =>
  expectSameValues([
    'new (class extends Error { constructor() { super("m"); this.name = "V" } })().stack.split("\\n")[0]',
    'new (class V extends Error { constructor() { super("m"); Error.captureStackTrace(this, V); this.name = "V" } })().stack.split("\\n")[0]',
    '((e) => (e.stack, (e.message = "later"), e.stack.split("\\n")[0]))(new Error("first"))',
    '((e) => ((e.stack = 5), [e, e.stack, Object.getOwnPropertyNames(e), "stack" in Error.prototype]))(new Error("m", { cause: 1 }))',
    '((o) => (Error.captureStackTrace(o), [o, o.stack.split("\\n")[0]]))({ message: "m" })',
    'Object.freeze(new TypeError("m")).stack.split("\\n")[0]',
    '(() => { try { null.x } catch (e) { return Object.getOwnPropertyNames(e) } })()',
  ]));
