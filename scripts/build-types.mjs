// Writes the declaration files: index.d.ts and dist/bundle.d.ts for the host, and dist/guest.d.ts for the guest.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { generateDtsBundle } from 'dts-bundle-generator';

const entries = ['src/host/index.ts', 'src/host/bundle/index.ts'].map((filePath) => ({
  filePath,
  output: { noBanner: true, exportReferencedTypes: false },
}));
const [host = '', bundle = ''] = generateDtsBundle(entries, { preferredConfigPath: 'tsconfig.json' });
mkdirSync('dist', { recursive: true });
writeFileSync('index.d.ts', `// Generated from src/host by \`npm run build\`.\n\n${host.replaceAll('\t', '  ')}`);
writeFileSync('dist/bundle.d.ts', bundle);

/**
 * An editor in a browser has no node_modules, so dayjs's modules become one namespace in the same file.
 * @param {string} path
 */
const inlined = (path) =>
  readFileSync(createRequire(import.meta.url).resolve(`${path}.d.ts`), 'utf8')
    .replace(/^(\/\/\/|import |export =|export as |declare const plugin).*\n/gm, '')
    .replace(/^declare module 'dayjs' \{$([^]*?)^\}/m, '$1')
    .replace(/^declare /gm, '');

const plugins = readFileSync('src/guest/apis/dayjs/index.ts', 'utf8').match(/dayjs\/plugin\/\w+/g) ?? [];
const dayjs = [
  inlined('dayjs/locale/types'),
  inlined('dayjs/index'),
  ...plugins.map((plugin) => `namespace dayjs {\n${inlined(plugin)}}\n`),
];
writeFileSync(
  'dist/guest.d.ts',
  `${readFileSync('types/guest.d.ts', 'utf8')}\ndeclare namespace CodeNode {\n${dayjs.join('')}}\n`,
);
