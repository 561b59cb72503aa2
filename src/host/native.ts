// Finds and loads the addon.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { name, version } from '../../package.json';
import type { ErrorKind } from './addon';

export type Addon = typeof import('./addon');

function libc(): string {
  const isMusl = existsSync('/proc/self/maps') && readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-');
  return isMusl ? 'musl' : 'gnu';
}

const abi = process.platform === 'linux' ? `-${libc()}` : process.platform === 'win32' ? '-msvc' : '';

/** As napi-rs names platforms. */
export const platform = `${process.platform}-${process.arch}${abi}`;

const load = createRequire(__filename);

function findAddon(): string {
  const local = join(__dirname, '..', `${name}.${platform}.node`);
  if (existsSync(local)) return local;
  try {
    return load.resolve(`${name}-${platform}`);
  } catch (cause) {
    throw new Error(
      `${name} has no binary for ${platform}. If you bundle your backend, as esbuild, webpack and Next.js do, mark ` +
        `${name} as external, and keep it in node_modules. Otherwise: on Linux (x64, arm64), macOS and Windows x64 the ` +
        `binary comes in the optional dependency ${name}-${platform}, so install again on this platform, without ` +
        `--omit=optional. Elsewhere, install ${name} from its git repository, which builds it with Rust.`,
      { cause },
    );
  }
}

export const addonPath = findAddon();
export const addon: Addon = load(addonPath);

if (addon.VERSION !== version) {
  throw new Error(`${name} ${version} found a binary of version ${addon.VERSION} at ${addonPath}: install it again`);
}

/** The addon has an object for each enum, though the types show a union for one of strings. */
export const ERROR_KINDS = Object.getOwnPropertyNames(Reflect.get(addon, 'ErrorKind')).map(
  (kind) => kind.toLowerCase() as ErrorKind,
);
