// Writes the two declaration files: index.d.ts for the host, and dist/guest.d.ts for the guest.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { generateDtsBundle } from 'dts-bundle-generator';

const entry = { filePath: 'src/host/index.ts', output: { noBanner: true, exportReferencedTypes: false } };
const host = generateDtsBundle([entry], { preferredConfigPath: 'tsconfig.json' }).join('');
writeFileSync('index.d.ts', `// Generated from src/host by \`npm run build\`.\n\n${host.replaceAll('\t', '  ')}`);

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
mkdirSync('dist', { recursive: true });
writeFileSync(
  'dist/guest.d.ts',
  `${readFileSync('types/guest.d.ts', 'utf8')}\ndeclare namespace CodeNode {\n${dayjs.join('')}}\n`,
);
