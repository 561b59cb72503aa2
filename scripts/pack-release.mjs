// Packs a release: the main package without a binary, and a package for each platform's binary.
// The arguments are the folder that has every binary, the folder for the tarballs, and the GitHub repository.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const [binaries, destination, repositoryName] = process.argv.slice(2);
if (!binaries || !destination || !repositoryName) throw new Error('Usage: pack-release.mjs BINARIES OUT OWNER/NAME');

const LICENSES = ['LICENSE', 'THIRD-PARTY-LICENSES.txt'];
// npm checks this against the repository that it is published from.
const repository = { type: 'git', url: `git+https://github.com/${repositoryName}.git` };
const out = resolve(destination);

/** @type {(folder: string) => Record<string, unknown> & { name: string, version: string, main: string, files: string[] }} */
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** @type {(manifest: object, files: [from: string, to: string][]) => void} */
function pack(manifest, files) {
  const stage = mkdtempSync(join(tmpdir(), 'code-node-pack-'));
  for (const [from, to] of files) cpSync(from, join(stage, to), { recursive: true });
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify({ ...manifest, repository }, undefined, 2)}\n`);
  execFileSync('npm', ['pack', '--loglevel=warn', '--pack-destination', out], { cwd: stage, stdio: 'inherit' });
  rmSync(stage, { recursive: true });
}

/** @type {(name: string) => [string, string]} */
const inPlace = (name) => [name, name];

mkdirSync(out, { recursive: true });
const main = manifestIn('.');
/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const platform of readdirSync('npm')) {
  const folder = join('npm', platform);
  const manifest = manifestIn(folder);
  if (manifest.version !== main.version) throw new Error(`${folder} has another version: run \`npx napi version\``);
  optionalDependencies[manifest.name] = manifest.version;
  pack({ ...manifest, files: [...manifest.files, ...LICENSES] }, [
    [join(binaries, manifest.main), manifest.main],
    [join(folder, 'README.md'), 'README.md'],
    ...LICENSES.map(inPlace),
  ]);
}

const files = main.files.filter((pattern) => pattern !== '*.node');
pack(
  { ...main, files, optionalDependencies, scripts: undefined, devDependencies: undefined },
  [...files, 'README.md', 'LICENSE'].map(inPlace),
);
