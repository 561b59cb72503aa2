// Outputs and host calls do not go through JSON either, unless they are small. What arrives must be what JSON would bring.
import { isDeepStrictEqual } from 'node:util';
import { runInThisContext } from 'node:vm';
import { expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';
import { seeded, times } from '../support/oracle.mjs';

const random = seeded(21);
const many = (count, element) => `Array.from({ length: ${count} }, (_, n) => (${element}))`;
const keyed = (count, key) => `Object.fromEntries(${many(count, `[${key}, n]`)})`;

const TEXTS = ['', 'a', 'twelve units', 'thirteen unit', 'é', 'я', '😀', '\ud800', '"\\\n\0', 'long я '.repeat(9)];
const KEYS = [
  'id',
  'name',
  '__proto__',
  'constructor',
  'toString',
  '0',
  '7',
  '1000',
  '4294967294',
  '1a',
  '-1',
  '',
  'я"',
];
const LEAVES = [
  ...TEXTS.map((text) => JSON.stringify(text)),
  ...'true false null 0 -0 -1 0.5 2**27-1 2**27 -(2**27) -(2**27)-1 2**31 1e21 5e-324 NaN -Infinity'.split(' '),
  'undefined',
  '() => 1',
  'Symbol()',
  'new Date(0)',
  'new Map([[1, 2]])',
  'new Float32Array([0.1])',
  'Object(1.5)',
  'Object("я")',
  'Object(Symbol())',
  '[, 1, ,]',
  '[1, 2.5]',
  '{ get a() { return 1 }, b: undefined }',
  '{ get a() { delete this.b; return 1 }, b: 2 }',
  '{ toJSON: (key) => [typeof key, key] }',
  '{ toJSON() {} }',
  'new Proxy([1], {})',
  'new Proxy({ a: 1, b: 2 }, { ownKeys: () => ["b", "a"] })',
  'Object.assign(Object.create({ inherited: 1 }), { own: 1 })',
  'Object.freeze({ id: 1 })',
];

function expression(depth) {
  const choice = random.int(depth > 0 ? 5 : 2);
  if (choice < 2) return random.pick(LEAVES);
  if (choice === 2) return `[${random.list(5, () => expression(depth - 1))}]`;
  return `{ ${random.list(5, () => `[${JSON.stringify(random.pick(KEYS))}]: ${expression(depth - 1)}`)} }`;
}

const LARGE = [
  many(40_000, 'n % 7 ? n + 0.5 : undefined'),
  many(16_384, '"t" + n'),
  `[${many(16_385, 'n')}, [${many(32_768, '[n]')}]]`,
  '[{ a: "x".repeat(12e5) + "я", b: "é".repeat(12e5) }, 1]',
  keyed(30, '"k" + n'),
  keyed(5000, '"k" + n'),
  keyed(5000, 'n * 977'),
  keyed(20, '"long".repeat(200) + n'),
  many(17_000, '{ ["own" + n]: { n } }'),
  `Array(1e4).fill(Object.fromEntries(${many(100, '["k" + n, n ? undefined : 1]')}))`,
];

const generated = times(40, () => `[${random.list(40, () => expression(4))}]`);
const jsonOf = (source) => JSON.stringify(runInThisContext(`(${source})`)) ?? 'null';

test('a value arrives as it would through JSON, as an output and through a host function', async () => {
  const hostFunctions = { echo: (value) => value };
  for (const source of [...LEAVES, ...LARGE, ...generated]) {
    const json = jsonOf(source);
    const arrived = await output(`return ${source}`);
    expect(JSON.stringify(arrived)).toBe(json);
    // Also tells a hole from null, and an own `__proto__` from a prototype.
    if (json.length < 10_000) expect(isDeepStrictEqual(arrived, JSON.parse(json))).toBe(true);
    const echoed = await output(`return host.echo([${source}])`, { hostFunctions, outputAs: 'json' });
    expect(echoed).toBe(jsonOf(`[${source}]`));
  }
});

test('the size limit is that of the JSON, to the byte', async () => {
  for (const source of [...LARGE, ...generated]) {
    const bytes = Buffer.byteLength(jsonOf(source));
    expect((await run(`return ${source}`, { maxOutputBytes: bytes })).ok).toBe(true);
    expect(await errorOf(run(`return ${source}`, { maxOutputBytes: bytes - 1 }))).toMatchObject({ kind: 'output' });
  }
});

test('getters are called as often as JSON.stringify calls them, whatever the size of the output', async () => {
  const text = `let calls = 0;
    return [{ get a() { return ++calls } }, { get toJSON() { calls++ } }, "x".repeat(inputs), { toJSON: () => calls }]`;
  for (const inputs of [1, 1e4]) expect((await output(text, { inputs })).at(-1)).toBe(3);
});

test("a key reaches no setter of the host's", async () => {
  // oxlint-disable-next-line no-extend-native -- as a library might
  Object.defineProperty(Object.prototype, 'trapped', {
    set() {
      expect.unreachable();
    },
    configurable: true,
  });
  try {
    const arrived = await output(
      `return [${many(500, '{ trapped: n }')}, { ...${keyed(2000, '"k" + n')}, trapped: 1 }]`,
    );
    expect([arrived[0][499].trapped, arrived[1].trapped]).toEqual([499, 1]);
  } finally {
    delete Object.prototype.trapped;
  }
});
