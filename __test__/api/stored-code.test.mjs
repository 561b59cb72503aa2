import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { transform } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { api, isolation, root } from '../support/api.mjs';
import { bundleAll, realRequire } from '../support/packages.mjs';
import { openParams } from '../support/stored-params.mjs';

const folder = join(root, '__test__/stored');
const files = readdirSync(folder, { recursive: true }).filter((file) => /\.[jt]s$/.test(file));
/** All others must succeed, or a broken file would pass by failing alike on both sides. */
const MEANT_TO_FAIL = /reject-duplicate/;

const { params, close } = await openParams();
const sandbox = api.createSandbox({ isolation, libraries: await bundleAll(), http: { allow: [params.api] } });
afterAll(() => Promise.all([sandbox.close(), close()]));

/** As a runner on plain Node does it: compiled to CommonJS, with the real `require`. */
async function inNode(code) {
  const compiled = await transform(code, { loader: 'ts', format: 'cjs', supported: { 'dynamic-import': false } });
  const module = { exports: {} };
  compileFunction(compiled.code, ['exports', 'require', 'module'])(module.exports, realRequire, module);
  const entry = module.exports.default ?? module.exports;
  const result = JSON.parse(JSON.stringify(typeof entry === 'function' ? await entry(structuredClone(params)) : entry));
  return result.json ? { __kind: 'json', ...result } : { __kind: 'json', json: { result, logs: [] } };
}

test.each(files)("%s gives Node's answer, and no warning", async (file) => {
  const code = readFileSync(join(folder, file), 'utf8');
  expect((await sandbox.checkCode(code, { form: 'commonjs' })).diagnostics).toEqual([]);
  const inSandbox = () => sandbox.executeCoreCode({ code, codeParams: params });
  if (MEANT_TO_FAIL.test(file)) {
    const { name, message } = await inNode(code).then(expect.unreachable, (error) => error);
    await expect(inSandbox()).rejects.toMatchObject({ details: { name, message } });
  } else {
    expect(await inSandbox()).toEqual(await inNode(code));
  }
});
