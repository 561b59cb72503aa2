import { expect, test } from 'vitest';
import { body, checkCode, sandboxWith } from '../support/api.mjs';

const warningsOf = async (...args) =>
  (await checkCode(...args)).diagnostics.filter(({ severity }) => severity === 'warning');

test('names the entry, and runs nothing', async () => {
  expect(await checkCode('for (;;); function a() {} function run() {}')).toEqual({
    ok: true,
    entry: 'run',
    diagnostics: [],
  });
  expect((await checkCode('export default (a: number) => a')).entry).toBe('default');
});

test.each([
  ['function run() {\n  return { a: 1 b: 2 };\n}', 2, 17],
  ['function run() {\n  let a;\n  let a;\n}', 3, 7],
  ['\nimport fs from "fs";\nfunction run() {}', 2, 1],
])('gives the position of an error in %j', async (code, line, column) => {
  expect(await checkCode(code)).toMatchObject({
    ok: false,
    diagnostics: [{ severity: 'error', line, column, frame: expect.stringContaining('^') }],
  });
});

test.each(['fetch', 'setTimeout', 'require', '$input', '$json'])(
  'warns of %s, unless the code has its own',
  async (name) => {
    expect(await checkCode(body(`${name}()`))).toMatchObject({
      ok: true,
      diagnostics: [{ severity: 'warning', message: expect.stringContaining(name) }],
    });
    expect(await warningsOf(body(`const ${name} = () => 1; ${name}()`))).toEqual([]);
  },
);

test('warns when another function than `const run` would be the entry', async () => {
  const result = await checkCode('function helper() {}\nconst run = () => 1');
  expect(result).toMatchObject({ ok: true, entry: 'helper', diagnostics: [{ severity: 'warning', line: 2 }] });
});

test('knows what the run will be given', async () => {
  expect(await warningsOf(body('require("crypto"); $json.a'), { modules: ['crypto'], globals: { $json: {} } })).toEqual(
    [],
  );
  expect(await checkCode('module.exports = require("crypto"); return', { form: 'commonjs' })).toMatchObject({
    ok: true,
    diagnostics: [],
  });
  expect((await sandboxWith({ libraries: { $: '' } }).checkCode(body('$()'))).diagnostics).toEqual([]);
});

test.each([`${'('.repeat(5e5)}1`, 'x'.repeat(2 ** 20 + 1)])(
  'source that cannot be checked is an error: %#',
  async (code) => {
    expect(await checkCode(code)).toMatchObject({ ok: false, diagnostics: [{ severity: 'error' }] });
  },
);

test('a small maxOutputBytes does not bound the report', async () => {
  expect(await checkCode('function run() { fetch() }', { maxOutputBytes: 10 })).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'absent-global' }],
  });
});
