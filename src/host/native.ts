// Finds and loads the addon. The types mirror src/lib.rs and src/port.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { name, version } from '../../package.json';

export type OnSettled = (
  run: number,
  text: string,
  details: string | null,
  logs: string | null,
  durationMs: number,
  queuedMs: number,
  cpuMs: number,
  peakMemoryBytes: number,
) => void;
export type OnCall = (run: number, call: number, service: number, payload: string) => void;
export type Libraries = { readonly external: unique symbol };
export type Census = [running: number, waiting: number, queued: number, memoryBytes: number];

export interface Port {
  readonly id: number;
  submit(
    sandbox: number,
    settings: string,
    code: string,
    inputs: string | Uint8Array,
    wide: number,
    globals: string | undefined,
    libraries: Libraries | undefined,
  ): number;
  collect(onSettled: OnSettled, onCall: OnCall, willPollAgain: boolean): number;
  reply(run: number, call: number, isAnswer: boolean, isDone: boolean, text: string, isWide: boolean): void;
  abort(run: number): void;
  abortAll(): void;
  loseIntlQuestions(reason: string): void;
  census(sandbox: number): Census;
  addLibraries(names: string[], sources: string[]): Libraries;
  forgetLibraries(libraries: Libraries): void;
}

export interface Addon {
  VERSION: string;
  Port: { new (wake: () => void, usableMemory: number): Port; forIntl(wake: () => void, id: number): Port };
  defaultLimits(): string;
  knowsTimeZone(name: string): boolean;
  restartClean(program: string, args: string[]): void;
  lockDown(): void;
}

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
      `${name} has no binary for ${platform}. On Linux (x64, arm64), macOS and Windows x64 it comes in the optional ` +
        `dependency ${name}-${platform}: install again on this platform, without --omit=optional. If you bundle, ` +
        `mark ${name} as external. Elsewhere, install it from its git repository, which builds it with Rust.`,
      { cause },
    );
  }
}

export const addonPath = findAddon();
export const addon: Addon = load(addonPath);

if (addon.VERSION !== version) {
  throw new Error(`${name} ${version} found a binary of version ${addon.VERSION} at ${addonPath}: install it again`);
}
