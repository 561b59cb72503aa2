// Makes the release build of the addon. With GCC on Linux it is profile-guided: a first addon counts its branches while it runs
// training/, and the second is optimized by those counts. CONTRIBUTING.md has the reasons.
//
// That covers the engine's C. It covers the Rust too if LLVM_PROFDATA names that program, for rustc's version of LLVM.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

const { CARGO_TARGET_DIR = 'target', LLVM_PROFDATA, RUSTFLAGS = '' } = process.env;
/** A package of its own for the first addon. It lies in the project, where it finds node_modules. */
const TRAINEE = resolve('target/trainee');
const PROFILES = resolve(CARGO_TARGET_DIR, 'profiles');

/** @typedef {Record<string, string>} Environment */

/** @type {(args: string[], env?: Environment) => void} */
function node(args, env) {
  execFileSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, ...env } });
}

/** @type {(args: string[], env?: Environment) => void} */
function build(args, env) {
  node(['node_modules/@napi-rs/cli/dist/cli.js', 'build', '--platform', '--release', '--binary-only', ...args], env);
  node(['scripts/build-addon-types.mjs']);
}

/** @type {(flag: string) => Environment} */
const forRust = (flag) => (LLVM_PROFDATA ? { RUSTFLAGS: `${RUSTFLAGS} ${flag}` } : {});

/**
 * A profile's name changes with what it was made from, so that a build with nothing new does not train again.
 * @type {(compilers: string) => string}
 */
function profileName(compilers) {
  const folders = ['quickjs', 'scripts/training', ...(LLVM_PROFDATA ? ['src'] : [])];
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256').update(compilers);
  for (const path of ['Cargo.toml', 'Cargo.lock', ...paths.sort()]) {
    if (statSync(path).isFile()) hash.update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

/** @type {(profile: string) => void} */
function train(profile) {
  for (const folder of [TRAINEE, PROFILES]) rmSync(folder, { recursive: true, force: true });
  const counts = join(PROFILES, 'unfinished');
  mkdirSync(counts, { recursive: true });

  // Where only the C is counted, optimizing the Rust would be minutes wasted.
  const cargoArgs = LLVM_PROFDATA ? [] : ['--', '--config', 'profile.release.package.code-node-sandbox.opt-level=0'];
  build(['--output-dir', TRAINEE, ...cargoArgs], { ENGINE_COUNTERS: '1', ...forRust('-Cprofile-generate') });
  node(['scripts/build-host.mjs', join(TRAINEE, 'dist')]);

  // GCC's counters name their file after the object's whole path, of which this keeps only the last part.
  const forGcc = { GCOV_PREFIX: counts, GCOV_PREFIX_STRIP: '999' };
  const rawCounts = join(counts, 'rust.profraw');
  node(['scripts/training/main.mjs', TRAINEE], { ...forGcc, LLVM_PROFILE_FILE: rawCounts });
  if (!readdirSync(counts).some((file) => file.endsWith('.gcda'))) throw new Error('The engine has counted nothing');
  // A function that never ran is left out, and so is optimized as usual, and not as a cold one.
  if (LLVM_PROFDATA) execFileSync(LLVM_PROFDATA, ['merge', '--sparse', '-o', join(counts, 'rust.profdata'), rawCounts]);
  renameSync(counts, profile);
}

/**
 * What makes the second build use the counts, or nothing where there can be none.
 * @type {() => Environment}
 */
function profiled() {
  if (process.platform !== 'linux') return {};
  const compilers = execSync('${CC:-cc} --version && echo "$CFLAGS" && rustc -vV', { encoding: 'utf8' });
  if (!compilers.includes('Free Software Foundation')) {
    if (LLVM_PROFDATA)
      throw new Error('LLVM_PROFDATA asks for a profile-guided build, which needs GCC as the C compiler');
    return {};
  }
  const profile = join(PROFILES, profileName(compilers));
  try {
    if (!existsSync(profile)) train(profile);
  } catch (error) {
    // The first addon may be for another processor, or too slow under emulation. An install must not fail for that.
    if (LLVM_PROFDATA) throw error;
    console.warn(`The training failed, so this build has no profile and is a little slower. ${error}`);
    return {};
  }
  return { ENGINE_PROFILE: profile, ...forRust(`-Cprofile-use=${join(profile, 'rust.profdata')}`) };
}

build([], profiled());
