// Writes THIRD-PARTY-LICENSES.txt, for the crates and npm packages that are compiled into the addon.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleGuest } from './guest-bundles.mjs';

/**
 * @typedef {{ name: string, version: string, license: string, authors?: string[], folder: string }} Package
 * @typedef {Package & { id: string, source: string | null, manifest_path: string, targets: { kind: string[] }[] }} Crate
 * @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Dependent
 */

/** @returns {Package[]} */
function crates() {
  const args = ['metadata', '--format-version=1', '--locked'];
  /** @type {{ packages: Crate[], resolve: { root: string, nodes: Dependent[] } }} */
  const { packages, resolve } = JSON.parse(execFileSync('cargo', args, { encoding: 'utf8', maxBuffer: 2 ** 28 }));
  const macros = packages.filter(({ targets }) => targets[0]?.kind.includes('proc-macro')).map(({ id }) => id);
  const linked = new Set([resolve.root]);
  for (const id of linked) {
    for (const { pkg, dep_kinds: kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      if (kinds.some(({ kind }) => kind === null) && !macros.includes(pkg)) linked.add(pkg);
    }
  }
  return packages
    .filter(({ id, source }) => linked.has(id) && source !== null)
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @returns {Promise<Package[]>} */
async function npmPackages() {
  const bundled = (await bundleGuest()).flatMap(({ packages }) => packages);
  // scripts/bundle-guest.mjs takes a table from this one.
  const folders = [...new Set([...bundled, 'node_modules/mime-db'])].sort();
  return folders.map((folder) => ({ ...JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')), folder }));
}

/**
 * C and C++ that a crate vendors, such as QuickJS, keeps its licence one folder down.
 * @type {(folder: string, depth?: number) => string[]}
 */
function licenseTexts(folder, depth = 1) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? licenseTexts(path, depth - 1) : [];
    return /^(licen[cs]e|copying|notice)/i.test(entry.name) ? [readFileSync(path, 'utf8').trim()] : [];
  });
}

const index = [];
const usersByText = new Map();
for (const { name, version, license, authors = [], folder } of [...crates(), ...(await npmPackages())]) {
  index.push(`${name} ${version}: ${license}${authors.length > 0 ? `, by ${authors.join(', ')}` : ''}`);
  for (const text of licenseTexts(folder)) usersByText.set(text, (usersByText.get(text) ?? new Set()).add(name));
}

const sections = [
  `The addon contains this software. Its licences follow.\n\n${index.join('\n')}`,
  ...[...usersByText].map(([text, users]) => `${[...users].join(', ')}\n\n${text}`),
];
writeFileSync('THIRD-PARTY-LICENSES.txt', `${sections.join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
