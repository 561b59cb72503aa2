import { describe, expect, test } from 'vitest';
import { errorOf, executeCodeNode, output, run } from '../support/api.mjs';

describe("a caller's mistake rejects, naming the option", () => {
  test.each([
    [{ code: 5 }, TypeError, 'code'],
    [{ code: undefined }, TypeError, 'code'],
    [{ timeout: 5 }, TypeError, 'timeout'],
    [{ timeoutMs: -1 }, RangeError, 'timeoutMs'],
    [{ timeoutMs: NaN }, RangeError, 'timeoutMs'],
    [{ timeoutMs: '5' }, TypeError, 'timeoutMs'],
    [{ memoryLimitMb: Infinity }, RangeError, 'memoryLimitMb'],
    [{ maxLogLines: 1.5 }, RangeError, 'maxLogLines'],
    [{ inputs: {}, inputsJson: '{}' }, TypeError, 'inputsJson'],
    [{ inputsJson: {} }, TypeError, 'inputsJson'],
    [{ outputAs: 'text' }, RangeError, 'outputAs'],
    [{ language: 'python' }, RangeError, 'language'],
    [{ globals: new Map() }, TypeError, 'globals'],
    [{ signal: {} }, TypeError, 'signal'],
    [{ timezone: 'Mars/Olympus' }, RangeError, 'timezone'],
    [{ locale: 'not a locale' }, RangeError, 'locale'],
    [{ locale: 'xx' }, RangeError, 'locale'],
    [{ now: new Date(NaN) }, RangeError, 'now'],
    [{ seed: 'a' }, TypeError, 'seed'],
    [{ hostFunctions: { f: 1 } }, TypeError, 'hostFunctions.f'],
    [{ modules: ['fs'] }, RangeError, 'modules[0]'],
    [{ http: {} }, TypeError, 'http.allow'],
    [{ http: { allow: ['https://a.example/v1'] } }, RangeError, 'http.allow[0]'],
    [{ http: { allow: ['https://a.*.example'] } }, RangeError, 'http.allow[0]'],
    [{ http: { allow: [], proxy: 1 } }, TypeError, 'http.proxy'],
    [{ libraries: {} }, TypeError, 'libraries'],
  ])('%o', async (options, type, name) => {
    const error = await run('', options).catch((mistake) => mistake);
    expect(error).toBeInstanceOf(type);
    expect(error.message).toContain(name);
  });

  test('no request', () => expect(executeCodeNode()).rejects.toThrow(TypeError));
});

test('an option that is undefined is not given', async () => {
  expect(await output('return inputs', { inputs: undefined, inputsJson: undefined, timeoutMs: undefined })).toEqual({});
});

describe('inputs', () => {
  const cycle = {};
  cycle.self = cycle;

  test.each([[{ inputs: cycle }], [{ inputs: { n: 1n } }], [{ globals: { cycle } }], [{ globals: { undefined: 1 } }]])(
    'that cannot cross are kind input: %#',
    async (options) => expect(await errorOf(run('', options))).toMatchObject({ kind: 'input' }),
  );

  test.each([null, 0, 'text', [1], { at: new Date(0), gone: undefined }])(
    'cross by the rules of JSON: %o',
    async (inputs) => {
      expect(await output('return inputs', { inputs })).toEqual(JSON.parse(JSON.stringify(inputs)));
    },
  );

  test('as JSON may be text or bytes, saved with a BOM and CRLF', async () => {
    const saved = '\ufeff{\r\n  "имя": "é😀"\r\n}\r\n';
    for (const inputsJson of [saved, Buffer.from(saved), new TextEncoder().encode(`xx${saved}`).subarray(2)]) {
      expect(await output('return inputs', { inputsJson })).toEqual({ имя: 'é😀' });
    }
  });

  test('as bytes are copied at the call', async () => {
    const inputsJson = Buffer.from('[1]');
    const result = output('return inputs', { inputsJson });
    inputsJson.fill(0);
    expect(await result).toEqual([1]);
  });

  test.each([String, Buffer.from])('that are broken give a position, and run nothing', async (form) => {
    const result = await executeCodeNode({
      code: 'console.log(1); function run() {}',
      inputsJson: form('{\n "я": x}'),
    });
    expect(result).toMatchObject({
      error: { kind: 'input', message: expect.stringContaining('line 2 column 7') },
      logs: [],
    });
  });
});

test('a global replaces a built-in one, and the code may declare its own over it', async () => {
  expect(await output('return [URL, Intl, atob]', { globals: { URL: 1, Intl: 2, atob: 3 } })).toEqual([1, 2, 3]);
  const code =
    'const rate = 2; var TextEncoder = 3; class Intl {} function run() { return [rate, TextEncoder, typeof Intl] }';
  expect((await executeCodeNode({ code, globals: { rate: 1 } })).output).toEqual([2, 3, 'function']);
});

test('language decides what f<T>(x) means', async () => {
  const text = 'const f = (x) => x, T = 1; return f<T>(5)';
  expect([await output(text), await output(text, { language: 'javascript' })]).toEqual([5, false]);
});

test('large text crosses whole in each width', async () => {
  for (const unit of ['a', 'é', 'я', '😀', '\ud800', '"\n']) {
    const inputs = [unit.repeat(400_000)];
    expect((await output('return inputs', { inputs, outputAs: 'json' })) === JSON.stringify(inputs)).toBe(true);
  }
});

describe('replaying', () => {
  const draw = 'return [Math.random(), Math.random(), utils.uuid()]';

  test('a seed repeats Math.random and uuid, but never crypto', async () => {
    expect(await output(draw, { seed: 7 })).toEqual(await output(draw, { seed: 7 }));
    expect(await output(draw, { seed: 7 })).not.toEqual(await output(draw, { seed: 8 }));
    const secret = () => output('return require("crypto").randomUUID()', { seed: 7, modules: ['crypto'] });
    expect(await secret()).not.toBe(await secret());
  });

  test('now stops every clock', async () => {
    const text = 'return [Date.now(), Date().slice(4, 15), new Intl.DateTimeFormat("en-GB").format()]';
    expect(await output(text, { now: new Date(864e5), timezone: 'UTC' })).toEqual([864e5, 'Jan 02 1970', '02/01/1970']);
  });

  test('runs in different zones and locales go on at once', async () => {
    const regions = [
      ['Asia/Tokyo', 'ja-JP'],
      ['America/New_York', 'en-US'],
      ['Asia/Kolkata', 'de-DE'],
    ];
    const text = 'for (let i = 0; i < 3e5; i++); const d = new Date(0); return [d.getHours(), d.toLocaleString()]';
    const got = await Promise.all(regions.map(([timezone, locale]) => output(text, { timezone, locale })));
    expect(got).toEqual(
      regions.map(([timeZone, locale], at) => [[9, 19, 5][at], new Date(0).toLocaleString(locale, { timeZone })]),
    );
  });
});
