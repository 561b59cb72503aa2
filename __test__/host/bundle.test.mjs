import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { root } from '../support/api.mjs';
import { node, tempDir } from '../support/node.mjs';

const { bundlePackage } = createRequire(import.meta.url)('code-node-sandbox/bundle');

/** A folder with these files in its node_modules. */
function installed(files) {
  const folder = tempDir();
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, 'node_modules', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** What the bundle exports, given a `require` that has only these modules. */
function evaluate(bundle, modules = {}) {
  const module = { exports: {} };
  const require = (name) => modules[name] ?? expect.unreachable(`${name} was required`);
  new Function('exports', 'require', 'module', bundle)(module.exports, require, module);
  return module.exports;
}

test('a bundle has the package, its dependencies and its JSON, with their names', async () => {
  const from = installed({
    '@shop/tax/index.js': 'exports.rate = require("rates").de; exports.Fault = require("./fault")',
    '@shop/tax/fault.js': 'class TaxFault { static make() { return new TaxFault() } }; module.exports = TaxFault',
    'rates/index.json': { de: 19 },
  });
  const tax = evaluate(await bundlePackage('@shop/tax', { from }));
  expect([tax.rate, tax.Fault.name]).toEqual([19, 'TaxFault']);
  expect(evaluate(await bundlePackage('@shop/tax/fault', { from: pathToFileURL(from) })).name).toBe('TaxFault');
});

test('a package that can only be imported is bundled too', async () => {
  const from = installed({
    'modern/package.json': { type: 'module', exports: { import: './main.js' } },
    'modern/main.js': 'export default 1; export const mode = process.env.PATH ?? process.env.NODE_ENV',
  });
  expect({ ...evaluate(await bundlePackage('modern', { from })) }).toEqual({ default: 1, mode: 'production' });
});

test("Node's modules are left to the sandbox, and one that the package can do without may be missing", async () => {
  const from = installed({
    'signer/package.json': { browser: { crypto: false, fs: false } },
    'signer/index.js': `module.exports = [require('crypto'), require('fs'), require('buffer'), require('shared'),
      require('string_decoder')]`,
    'buffer/index.js': 'module.exports = "a stand-in"',
    'string_decoder/index.js': 'module.exports = "a stand-in"',
  });
  const bundle = await bundlePackage('signer', { from, external: ['shared'] });
  const modules = { buffer: 'buffer', shared: 'shared' };
  expect(evaluate(bundle, modules)).toEqual([{}, {}, 'buffer', 'shared', 'a stand-in']);
  expect(evaluate(bundle, { ...modules, crypto: 'crypto' })[0]).toBe('crypto');
});

test.each([
  ['absent', {}, /Cannot bundle absent from .*no such package/],
  ['incomplete', {}, /incomplete.index\.js: Could not resolve "absent"/],
  ['../secret', {}, /name must be an npm package's name/],
  [7, {}, /name must be a string/],
  ['incomplete', { form: '.' }, /Unknown option form/],
])('bundlePackage(%j, %j) rejects with the cause', async (name, options, cause) => {
  const from = installed({ 'incomplete/index.js': 'require("absent")' });
  await expect(bundlePackage(name, { from, ...options })).rejects.toThrow(cause);
});

test('without esbuild it says what to install', async () => {
  const copy = join(tempDir(), 'bundle.js');
  cpSync(join(root, 'dist/bundle.js'), copy);
  const script = `require(${JSON.stringify(copy)}).bundlePackage('lodash').catch((error) => console.log(error.message))`;
  expect((await node(['-e', script], { env: { NODE_PATH: '' } })).stdout).toContain('npm install esbuild');
});

test('a backend that has bundled this package is told first to mark it as external', async () => {
  const outfile = join(tempDir(), 'backend.js');
  await build({ entryPoints: [join(root, 'dist/index.js')], bundle: true, platform: 'node', outfile });
  const { stderr } = await node([outfile], { env: { NODE_PATH: '' } });
  expect(stderr).toMatch(/Error: code-node-sandbox has no binary for \S+ If you bundle[^]*? as external/);
});
