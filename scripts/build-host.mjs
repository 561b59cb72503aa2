// Bundles the TypeScript host layer into dist/, and writes index.d.ts from it.
import { writeFileSync } from 'node:fs';
import { generateDtsBundle } from 'dts-bundle-generator';
import { build } from 'esbuild';

const common = { bundle: true, platform: 'node', target: 'node20', format: 'cjs', packages: 'external' };

const worker = await build({ ...common, entryPoints: ['src/host/intl/worker.ts'], minify: true, write: false });

await build({
  ...common,
  entryPoints: { index: 'src/host/index.ts', child: 'src/host/process/child-main.ts', cli: 'src/host/cli/main.ts' },
  outdir: 'dist',
  define: { INTL_WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
});

if (!process.argv.includes('--no-types')) {
  const entry = { filePath: 'src/host/index.ts', output: { noBanner: true, exportReferencedTypes: false } };
  const [types] = generateDtsBundle([entry], { preferredConfigPath: 'tsconfig.json' });
  writeFileSync('index.d.ts', `// Generated from src/host by \`npm run build\`.\n\n${types.replaceAll('\t', '  ')}`);
}
