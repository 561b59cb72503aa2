// Installs the package into empty folders, from its tarball and from its git URL, and uses it as a backend would.
// The arguments are the Node binaries to try it on. The git install takes what is committed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const nodes = process.argv.length > 2 ? process.argv.slice(2) : [process.execPath];
const scratch = mkdtempSync(join(tmpdir(), 'code-node-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** @type {(cwd: string, program: string, ...args: string[]) => string} */
const exec = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', input: '' });

/** @type {(name: string, ...args: string[]) => string} */
function install(name, ...args) {
  const app = join(scratch, name);
  cpSync(join(root, '__test__/install'), app, { recursive: true });
  writeFileSync(join(app, 'package.json'), '{ "private": true }');
  exec(app, 'npm', 'install', '--no-audit', '--no-fund', ...args);
  return app;
}

/** @type {(app: string) => void} */
function use(app) {
  exec(app, process.execPath, join(root, 'node_modules/typescript/bin/tsc'));
  const bundle = { entryPoints: ['module.mjs'], outfile: 'bundle.mjs', bundle: true, external: ['code-node-sandbox'] };
  buildSync({ ...bundle, absWorkingDir: app, platform: 'node', format: 'esm' });
  for (const node of nodes) {
    for (const main of ['commonjs.cjs', 'module.mjs', 'built/typed.mjs', 'bundle.mjs']) {
      assert.equal(exec(app, node, main), '1.234,5 1.234,5\n', `${main} on ${node}`);
    }
    assert.equal(exec(app, node, 'node_modules/.bin/code-node-sandbox', 'run', 'step.ts'), '"2024-02-29"\n');
    console.log(`${app} works on Node ${exec(app, node, '--version').trim()}`);
  }
}

exec(root, 'npm', 'pack', '--ignore-scripts', '--loglevel=warn', '--pack-destination', scratch);
const tarball = join(scratch, readdirSync(scratch).join());
const fromTarball = install('tarball', '--ignore-scripts', tarball);
use(fromTarball);

// As published: the binary is in its platform's package, and without that the error says what to do.
const installed = join(fromTarball, 'node_modules/code-node-sandbox');
const binary = readdirSync(installed)
  .filter((file) => file.endsWith('.node'))
  .join();
const platform = binary.replace(/^code-node-sandbox\.|\.node$/g, '');
rmSync(join(installed, binary));
assert.throws(
  () => execFileSync(process.execPath, ['commonjs.cjs'], { cwd: fromTarball, stdio: 'pipe' }),
  /no binary for .*--omit=optional/,
);
mkdirSync(`${installed}-${platform}`);
cpSync(join(root, 'npm', platform), `${installed}-${platform}`, { recursive: true });
cpSync(join(root, binary), join(`${installed}-${platform}`, binary));
use(fromTarball);

// The clone builds itself, and finds most of the crates already compiled.
process.env.CARGO_TARGET_DIR ??= join(root, 'target');
use(install('git', `git+${pathToFileURL(root)}`));
