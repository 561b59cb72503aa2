// `inputs` does not go through JSON.stringify, so each of its rules is compared here.
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';
import { seeded, times } from '../support/oracle.mjs';

const random = seeded(9);
const echo = (inputs, options) => output('return inputs', { inputs, outputAs: 'json', ...options });

const TEXTS = ['', 'a', 'word', 'é', 'я', '😀', '\ud800', '\udc00', '"\\', '\n\0', 'long '.repeat(12)];
const KEYS = [
  'id',
  'name',
  'a',
  '__proto__',
  'constructor',
  'toJSON',
  '0',
  '7',
  '-1',
  '',
  'я',
  'a"b',
  'key '.repeat(15),
];
const NUMBERS = [
  0,
  -0,
  -1,
  0.5,
  2 ** 27 - 1,
  2 ** 27,
  -(2 ** 27),
  -(2 ** 27) - 1,
  2 ** 31,
  2 ** 32,
  1e21,
  5e-324,
  NaN,
  -Infinity,
];

class Entity {
  own = 1;
  get computed() {
    return 2;
  }
}

const ODD = [
  undefined,
  () => 1,
  Symbol(),
  new Date(0),
  new Date(NaN),
  new Map([[1, 2]]),
  /a/,
  Object.assign(new Error('hidden'), { code: 1 }),
  new Entity(),
  Buffer.from('ab'),
  new Float32Array([0.1]),
  new URL('http://a'),
  Object(1.5),
  Object('я'),
  Object(false),
  Object(Symbol()),
  Object.assign(Object(1), { valueOf: () => 2 }),
  Object.assign(Object(1), { constructor: Object }),
  Object.assign(() => 1, { toJSON: () => 'function' }),
  Object.assign(Object.create(null), { bare: 1 }),
  Object.assign(Object.create({ inherited: 1 }), { own: 1 }),
  Object.defineProperty({ [Symbol()]: 1 }, 'hidden', { value: 1 }),
  Object.assign(Array(3), { 1: 1, extra: 1 }),
  { toJSON: (key) => [typeof key, key] },
  { toJSON: () => undefined },
  { toJSON: () => new Date(0) },
  { toJSON: () => Object(3) },
  new Proxy([1], {}),
  new Proxy({ a: 1 }, { ownKeys: () => ['b', 'a'] }),
  runInNewContext('({ other: [new Date(0), Object("realm")] })'),
  JSON.rawJSON?.('1e3'),
];

function value(depth) {
  switch (random.int(depth > 0 ? 8 : 4)) {
    case 0:
      return random.pick([true, false, null, ...NUMBERS]);
    case 1:
      return (random.next() - 0.5) * 10 ** random.int(12);
    case 2:
      return random.list(3, () => random.pick(TEXTS)).join('');
    case 3:
      return random.pick(ODD);
    case 4:
      return random.list(5, () => value(depth - 1));
    case 5:
      return Array(4).fill(value(depth - 1));
    default:
      return Object.fromEntries(random.list(4, () => [random.pick(KEYS), value(depth - 1)]));
  }
}

const entries = Array.from({ length: 5000 }, (_, at) => [`k${at}`, { [`u${at}`]: at, same: [{ x: at }] }]);
const dictionaries = [Object.fromEntries(entries), entries, {}];
const asJson = (inputs) => JSON.stringify(JSON.parse(JSON.stringify(inputs) ?? 'null'));

test('generated values arrive as they would through JSON', async () => {
  for (const inputs of [dictionaries, ...ODD.slice(1, -1), ...times(40, () => random.list(60, () => value(4)))]) {
    expect(await echo(inputs)).toBe(asJson(inputs));
  }
  expect(await output('return Object.is(inputs, 0)', { inputs: -0 })).toBe(true);
});

test('maxInputBytes counts the bytes of that JSON exactly', async () => {
  const escapes = '😀\n\ud800'.repeat(3000);
  for (const inputs of [dictionaries, escapes, ...times(150, () => JSON.parse(asJson([value(3)])))]) {
    const size = Buffer.byteLength(JSON.stringify(inputs));
    const [fits, over] = await Promise.all([size, size - 1].map((maxInputBytes) => run('', { inputs, maxInputBytes })));
    expect([fits.error, over.error?.message]).toEqual([
      undefined,
      `The inputs are too large (maxInputBytes is ${size - 1})`,
    ]);
  }
});

test('getters and toJSON run once, in order, and may start other runs', async () => {
  const [calls, inner] = [[], []];
  const step = (name) => (inner.push(echo([name])), calls.push(name));
  const inputs = {
    get first() {
      delete this.gone;
      return { toJSON: () => step('toJSON') };
    },
    gone: 1,
    get last() {
      return step('getter');
    },
  };
  expect([await echo(inputs), await Promise.all(inner)]).toEqual([
    '{"first":1,"last":2}',
    ['["toJSON"]', '["getter"]'],
  ]);
});

test('each element among numbers is read once', async () => {
  const reads = [];
  const list = new Proxy([1, 2.5, 'a', 3, { toJSON: (key) => key }, NaN, undefined, 4], {
    get: (target, key) => (/^\d/.test(String(key)) && reads.push(key), target[key]),
  });
  expect([await echo({ list }), reads.join('')]).toEqual(['{"list":[1,2.5,"a",3,"4",null,null,4]}', '01234567']);
});

test('inputs that are changed after the call arrive as they were', async () => {
  const inputs = { rows: ['a'] };
  const results = [echo(inputs), echo(Object.assign(inputs, { rows: ['b'] }))];
  expect(await Promise.all(results)).toEqual(['{"rows":["a"]}', '{"rows":["b"]}']);
});

test('a small value that would be huge as JSON is refused', async () => {
  const doubled = Array.from({ length: 60 }).reduce((half) => [half, half], 1);
  for (const inputs of [doubled, Array(2 ** 32 - 1)]) {
    expect(await errorOf(run('', { inputs, maxInputBytes: 1e6 }))).toMatchObject({
      kind: 'input',
      message: expect.stringContaining('maxInputBytes'),
    });
  }
});
