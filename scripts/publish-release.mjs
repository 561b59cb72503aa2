// Publishes the tarballs that pack-release.mjs has made, from the folder that is its argument. It skips those that are
// published already, so it can be run again after a failure.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: publish-release.mjs FOLDER');

const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
const tag = version.includes('-') ? 'next' : 'latest';

// The main package goes last, so that nobody installs it before its binaries are there.
for (const each of [...readdirSync('npm').map((platform) => `${name}-${platform}`), name]) {
  const known = spawnSync('npm', ['view', `${each}@${version}`, 'version'], { encoding: 'utf8' });
  if (known.stdout.trim() === version) console.log(`${each}@${version} is published already`);
  else execFileSync('npm', ['publish', resolve(folder, `${each}-${version}.tgz`), '--tag', tag], { stdio: 'inherit' });
}
