// Bundles the TypeScript host layer into dist/.
import { build } from 'esbuild';

/** @satisfies {import('esbuild').BuildOptions} */
const common = { bundle: true, platform: 'node', target: 'node20', format: 'cjs', packages: 'external' };

const worker = await build({ ...common, entryPoints: ['src/host/intl/worker.ts'], minify: true, write: false });

await build({
  ...common,
  entryPoints: {
    index: 'src/host/index.ts',
    child: 'src/host/process/child-main.ts',
    cli: 'src/host/cli/main.ts',
    bundle: 'src/host/bundle/index.ts',
  },
  outdir: 'dist',
  define: { INTL_WORKER_SOURCE: JSON.stringify(worker.outputFiles[0]?.text) },
});
