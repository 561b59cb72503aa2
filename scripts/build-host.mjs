// Bundles the TypeScript host layer into dist/, or into the folder that is given.
import { build } from 'esbuild';

/** @satisfies {import('esbuild').BuildOptions} */
const common = { bundle: true, platform: 'node', target: 'node20', format: 'cjs', packages: 'external' };

/** @type {(options: import('esbuild').BuildOptions) => Promise<string>} */
const asLiteral = async (options) =>
  JSON.stringify((await build({ ...options, bundle: true, minify: true, write: false })).outputFiles[0]?.text);

/**
 * `code-node-sandbox/n8n` shares the package's one sandbox and addon with its caller.
 * @type {import('esbuild').Plugin}
 */
const sharedIndex = {
  name: 'shared-index',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/index$/ }, ({ importer }) =>
      /n8n.index\.ts$/.test(importer) ? { path: './index.js', external: true } : undefined,
    ),
};

await build({
  ...common,
  entryPoints: {
    index: 'src/host/index.ts',
    child: 'src/host/process/child-main.ts',
    cli: 'src/host/cli/main.ts',
    bundle: 'src/host/bundle/index.ts',
    n8n: 'src/host/n8n/index.ts',
  },
  outdir: process.argv[2] ?? 'dist',
  plugins: [sharedIndex],
  define: {
    INTL_WORKER_SOURCE: await asLiteral({ ...common, entryPoints: ['src/host/intl/worker.ts'] }),
    N8N_GUEST_SOURCE: await asLiteral({ entryPoints: ['src/host/n8n/guest/index.ts'], format: 'iife' }),
  },
});
