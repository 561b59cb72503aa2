// Tells esbuild where a bundle starts, and what the sandbox will supply.
import { isBuiltin } from 'node:module';
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from 'esbuild';
import { type Module, MODULES } from '../../guest/catalog';

export const ENTRY = 'package-entry';
const OPTIONAL = 'optional-module';
/** Marks a look-up that a plugin makes itself, which must go to esbuild's own resolver. */
const OWN = Symbol('own look-up');

/** Those that a host can grant, and that no bundled copy can stand in for. A package may need its own version of dayjs. */
const GRANTABLE = new Set(
  Object.entries<Module>(MODULES).flatMap(([name, { subpaths = [] }]) => (name === 'dayjs' ? [] : [name, ...subpaths])),
);

type LookUp = Pick<OnResolveArgs, 'path' | 'kind' | 'resolveDir'> & { importer?: string };

async function findFile(build: PluginBuild, { path, kind, resolveDir, importer }: LookUp): Promise<string | undefined> {
  const found = await build.resolve(path, { kind, resolveDir, importer, pluginData: OWN });
  return found.errors.length === 0 ? found.path : undefined;
}

/** Starts from the file that `require` would load or, for a package that can only be imported, that `import` would. */
export function packageEntry(name: string, resolveDir: string): Plugin {
  return {
    name: ENTRY,
    setup(build) {
      build.onResolve({ filter: /^package-entry$/ }, ({ kind }) =>
        kind === 'entry-point' ? { path: name, namespace: ENTRY } : undefined,
      );
      build.onLoad({ filter: /^/, namespace: ENTRY }, async () => {
        const file =
          (await findFile(build, { path: name, kind: 'require-call', resolveDir })) ??
          (await findFile(build, { path: name, kind: 'import-statement', resolveDir }));
        if (file === undefined) return { errors: [{ text: 'no such package is installed there' }] };
        return { contents: `module.exports = require(${JSON.stringify(file)});`, resolveDir };
      });
    },
  };
}

/** Leaves a `require` in place for the host's `external` packages, and for Node's own modules. */
export function sandboxModules(external: readonly string[]): Plugin {
  const resolveModule = async (build: PluginBuild, args: OnResolveArgs): Promise<OnResolveResult | undefined> => {
    const { path, namespace, pluginData } = args;
    if (pluginData === OWN) return undefined;
    if (namespace === OPTIONAL || external.includes(path)) return { path, external: true };
    const isGrantable = GRANTABLE.has(path.replace(/^node:/, ''));
    if (!isGrantable && !isBuiltin(path)) return undefined;

    const file = await findFile(build, args);
    // An installed stand-in, such as the package `string_decoder`, is better than a `require` that must fail.
    if (!isGrantable && file !== undefined) return undefined;
    // esbuild answers with the name itself if the package's `browser` field says that it can do without the module.
    return file === path ? { path, namespace: OPTIONAL } : { path, external: true };
  };
  return {
    name: 'sandbox-modules',
    setup(build) {
      build.onResolve({ filter: /^[\w@]/ }, (args) => resolveModule(build, args));
      build.onLoad({ filter: /^/, namespace: OPTIONAL }, ({ path }) => ({
        contents: `try { module.exports = require(${JSON.stringify(path)}); } catch {}`,
      }));
    },
  };
}
