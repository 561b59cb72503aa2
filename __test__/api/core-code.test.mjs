import { describe, expect, test, vi } from 'vitest';
import { api, executeCoreCode, run } from '../support/api.mjs';

const execute = (code, params, options) => executeCoreCode({ code, ...params }, { echo: false, ...options });
const resultOf = async (...args) => (await execute(...args)).json.result;
const failureOf = (...args) => execute(...args).then(expect.unreachable, (error) => error);

test('the descriptor', () => {
  expect(api.coreCodeNode).toMatchObject({ typeId: 'core.code', kind: 'Action', trace: 'CHAIN', credentials: [] });
  expect(api.coreCodeNode.properties.map(({ name, required }) => [name, required])).toEqual([
    ['code', true],
    ['codeType', false],
    ['codeParams', false],
    ['globalParams', false],
  ]);
});

test('the default code greets', async () => {
  expect(await executeCoreCode({ codeParams: { a: 1 } })).toEqual({
    __kind: 'json',
    json: { result: { hello: 'world', args: { a: 1 } }, logs: [] },
  });
});

test.each([
  ['export default (args) => [args.n, rate]', [1, 2]],
  ['module.exports = async function (args) { return args }', { n: 1 }],
  ['exports.default = () => "compiled"', 'compiled'],
  ['export default { a: 1 }', { a: 1 }],
  ['exports.a = this === exports', { a: true }],
  ['module.exports = 5; return; throw 1', 5],
  ['const module = 1; export default function main(args: { n: number }) { return args.n + module }', 2],
  ['module.exports = () => {}', null],
  ['module.exports = () => new (class { json = 1 })()', { json: 1 }],
])('%s', async (code, result) =>
  expect(await resultOf(code, { codeParams: { n: 1 }, globalParams: { rate: 2 } })).toEqual(result),
);

test('py code runs as JavaScript, and says so when it does not parse', async () => {
  expect(await resultOf('module.exports = 1', { codeType: 'py' })).toBe(1);
  const error = await failureOf('def main(args):\n  return 1', { codeType: 'py' });
  expect([error.kind, error.message]).toEqual(['syntax', expect.stringContaining('Python is not executed')]);
});

test('require has three modules', async () => {
  const code = 'module.exports = ["crypto", "node:buffer", "axios", "node:axios"].map((name) => typeof require(name))';
  expect(await resultOf(code)).toEqual(['object', 'object', 'function', 'function']);
  expect((await failureOf('require("node:fs")')).message).toContain("'node:fs'");
  expect((await failureOf('require("axios")', {}, { modules: ['crypto'] })).message).toContain("'axios'");
});

test('the top level has its own deadline, which does not bind the entry', async () => {
  const error = await failureOf('for (;;);', {}, { topLevelTimeoutMs: 30 });
  expect([error.kind, error.message]).toEqual(['timeout', expect.stringContaining('topLevelTimeoutMs')]);
  const slow = 'module.exports = () => { for (const end = Date.now() + 600; Date.now() < end; ); return 1 }';
  expect(await resultOf(slow, {}, { topLevelTimeoutMs: 300 })).toBe(1);
});

test('by default the top level has 5 s', async () =>
  expect((await failureOf('for (;;);')).message).toContain('5000 ms'));

test('console lines are recorded, and echoed as one harmless line each', async () => {
  const code = 'console.log("a\\nb\\x1b[2J"); module.exports = 1';
  const echo = vi.fn();
  expect((await execute(code, {}, { echo })).json.logs).toEqual(['[log] a\nb\x1b[2J']);
  expect(echo.mock.calls).toEqual([['[user] [log] a\\nb\\u001b[2J']]);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await execute(code);
  await executeCoreCode({ code });
  expect(log.mock.calls).toEqual(echo.mock.calls);
  log.mockRestore();
});

describe('an item', () => {
  const itemOf = (value) => execute(`module.exports = () => (${value})`);

  test('sets its own json', async () => {
    expect(await itemOf('{ json: { a: 1 }, other: 2 }')).toStrictEqual({ __kind: 'json', json: { a: 1 } });
    expect(await itemOf('{ json: undefined }')).toStrictEqual({ __kind: 'json', json: {} });
  });

  test('keeps the fields of its binary entries, and gets their sizes', async () => {
    const item = await itemOf(
      '{ binary: { a: { data: "aGk=", mimeType: "t/p", fileName: "f" }, b: { data: "", mimeType: "t/p", fileSize: 9 } } }',
    );
    expect(item).toEqual({
      __kind: 'json',
      json: {},
      binary: {
        a: { data: 'aGk=', mimeType: 't/p', fileName: 'f', fileSize: 2 },
        b: { data: '', mimeType: 't/p', fileSize: 9 },
      },
    });
  });

  test.each(['{ mimeType: "t/p" }', '{ data: "not base64!", mimeType: "t/p" }', '{ data: "aGk=" }', 'null'])(
    'fails for the entry %s',
    (entry) =>
      expect(itemOf(`{ binary: { report: ${entry} } }`)).rejects.toMatchObject({
        kind: 'output',
        message: expect.stringContaining('binary.report'),
      }),
  );
});

test("a failure has the guest's message, stack and logs, as unwrap's does", async () => {
  const text = 'console.log(1);\nthrow new TypeError("no")';
  const unwrapped = await run(text)
    .then(api.unwrap)
    .catch((error) => error);
  for (const error of [await failureOf(`export default function run() { ${text} }`), unwrapped]) {
    expect(error).toBeInstanceOf(api.CodeExecutionError);
    expect(error).toMatchObject({
      message: 'no',
      kind: 'runtime',
      logs: ['[log] 1'],
      stack: 'TypeError: no\n    at run (code.js:2:7)',
    });
  }
});
