import { createHash, createHmac } from 'node:crypto';
import lodash from 'lodash';
import { describe, expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';
import { seeded, times } from '../support/oracle.mjs';

describe('__utils', () => {
  test("groupBy, keyBy and uniqBy give lodash's results", async () => {
    const random = seeded(1);
    const values = ['a', 1, '1', null, true, 'constructor', '__proto__', 'toString'];
    const row = () =>
      random.pick([null, { k: random.pick(values), a: { b: [random.pick(values)] } }, { 'a.b': 2 }, {}]);
    const inputs = times(200, () => [
      random.pick(['groupBy', 'keyBy', 'uniqBy']),
      random.list(8, row),
      random.pick(['k', 'a.b', 'a.b.0', 'a.b[0]', 'x.y']),
    ]);
    const got = await output('return inputs.map(([name, rows, key]) => utils[name](rows, key))', {
      inputs,
      outputAs: 'json',
    });
    expect(got).toBe(JSON.stringify(inputs.map(([name, rows, key]) => lodash[name](rows, key))));
  });

  test('pick and omit treat awkward keys as data', async () => {
    const text = 'return [utils.pick(inputs, "__proto__", "constructor"), utils.omit([inputs, null], ["a"])]';
    const got = await output(text, { inputsJson: '{"__proto__":1,"a":2}', outputAs: 'json' });
    expect(got).toBe('[{"__proto__":1},[{"__proto__":1},{}]]');
  });

  test.each(['md5', 'SHA-1', 'sha256', 'Sha-384', 'SHA512'])('hash and hmac with %s', async (name) => {
    const [text, key, plain] = ['é я 😀 \ud800', 'k'.repeat(200), name.replace('-', '')];
    expect(
      await output('return [utils.hash(inputs[0], inputs[2]), utils.hmac(...inputs)]', { inputs: [text, key, name] }),
    ).toEqual([createHash(plain).update(text).digest('hex'), createHmac(plain, key).update(text).digest('hex')]);
  });

  test.each([
    'hash({})',
    'hash()',
    'hmac("a")',
    'base64Encode(null)',
    'base64Decode("a b")',
    'base64Decode("a")',
    'base64Decode("/w==")',
    'base64Decode("YQ=a")',
  ])('%s throws', async (call) =>
    expect(await errorOf(run(`utils.${call}`))).toMatchObject({ name: 'TypeError', line: 1 }),
  );

  test('base64Decode takes line breaks', async () => {
    expect(await output('return utils.base64Decode("0J/RgNC4\\r\\n0LLQtdGC\\n")')).toBe('Привет');
  });

  test('dayjs loads when it is reached by a name that the source does not show', async () => {
    const text =
      'return utils["day" + "js"](0).utc().locale("pt-br").format("MMMM") + new globalThis["U" + "RL"]("http://a")';
    expect(await output(text)).toBe('janeirohttp://a/');
  });

  test('an unknown dayjs locale leaves the current one', async () => {
    expect(await output('return [utils.dayjs.locale("nope"), utils.dayjs.locale("de-CH")]')).toEqual(['en', 'de-ch']);
  });
});

describe('console', () => {
  test.each([
    ['', '[log] '],
    ['1n, { n: 1n }, -1.5, Symbol("s")', '[log] 1n {"n":1n} -1.5 Symbol(s)'],
    ['new Map([["a", { b: 1 }]]), [new Set([1, undefined])]', '[log] Map(1) {"a" => {"b":1}} [Set(2) {1, undefined}]'],
    ['(() => { const o = { a: 1 }; o.o = o; return o })()', '[log] {"a":1,"o":"[Circular]"}'],
    [
      '{ error: new RangeError("r") }, /a/g, run, new Date(0)',
      '[log] {"error":"RangeError: r"} /a/g [Function: run] "1970-01-01T00:00:00.000Z"',
    ],
    ['"a\\n\\ud800"', '[log] a\n\ud800'],
    ['{ toJSON() { throw 1 } }, 2', '[log] [unreadable] 2'],
  ])('log(%s)', async (args, line) => expect((await run(`JSON = null; console.log(${args})`)).logs).toEqual([line]));

  test('every method exists', async () => {
    const inputs = Object.keys(console).filter(
      (name) => typeof console[name] === 'function' && !/^[A-Z_]|^create|^context/.test(name),
    );
    expect(await output('inputs.forEach((name) => console[name]("a")); return 1', { inputs })).toBe(1);
  });

  test('a long line is cut, and lines past the total are dropped', async () => {
    const { logs, droppedLogs } = await run('for (let i = 0; i < 100; i++) console.log("я".repeat(1e5))');
    expect(Buffer.byteLength(logs[0])).toBeLessThanOrEqual(65_536);
    expect(logs[0]).toMatch(/^\[log\] я{32000,}\.\.\. \[cut\]$/);
    expect([logs.length, droppedLogs]).toEqual([64, 36]);
  });

  test('a value without end costs one line', async () => {
    const { ok, logs } = await run(
      'let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; console.log(a, new Array(4e9))',
    );
    expect([ok, logs.length]).toEqual([true, 1]);
  });
});

describe('isolation', () => {
  const look = `return [Object.getOwnPropertyNames(globalThis).length, [3, 1].sort(), RegExp.$1, utils.dayjs(0).utc().format('MMMM'),
    typeof utils.pick, JSON.stringify({}), Error.stackTraceLimit, new URL('http://a').href, Symbol.keyFor(Symbol.for('x'))]`;
  const wreck = `/(a)/.test('a'); utils.dayjs.locale('ru'); new URL('http://a'); Error.stackTraceLimit = 0; Object.prototype.toJSON = () => 1;
    for (const target of [utils, URL.prototype, Array.prototype, JSON, Symbol, globalThis]) {
      for (const key of Reflect.ownKeys(target)) if (key !== 'Reflect') Reflect.deleteProperty(target, key);
    }`;

  test.each(['', 'for (;;);', 'const a = []; for (let i = 0; ; i++) a[i] = [i]'])(
    'a wrecking run leaves no trace: %j',
    async (ending) => {
      const before = await output(look);
      await run(`try { ${wreck} } catch {} ${ending}`, { timeoutMs: 200, memoryLimitMb: 8 });
      expect(await output(look)).toEqual(before);
    },
  );

  test('random numbers differ between runs and between slots', async () => {
    const draw = () => output('for (let i = 0; i < 2e5; i++); return [Math.random(), utils.uuid()]');
    const drawn = [await draw(), await draw(), ...(await Promise.all(Array.from({ length: 8 }, draw)))];
    expect(new Set(drawn.flat()).size).toBe(20);
  });

  test("the engine's own local time and shared memory cannot be reached", async () => {
    const text =
      'return [new Date().constructor === Date, Object.getPrototypeOf(Date) === Function.prototype, typeof InternalError]';
    expect(await output(text)).toEqual([true, true, 'undefined']);
  });
});

test('an async result does not depend on Promise.prototype.then, and a subclass keeps its own', async () => {
  expect(await output('Promise.prototype.then = null; return 1')).toBe(1);
  const code = 'function run() { return new (class extends Promise { then(resolve) { resolve(2) } })(() => {}) }';
  expect(await output('', { code })).toBe(2);
});

test('a key that is no name, path or function is refused', async () => {
  expect(await output('try { utils.groupBy([{}], ["a", "b"]) } catch (error) { return error.name }')).toBe('TypeError');
});
