// Writes the declaration files: index.d.ts and dist/bundle.d.ts for the host, and dist/guest.d.ts for the guest.
import { mkdirSync, writeFileSync } from 'node:fs';
import { generateDtsBundle } from 'dts-bundle-generator';
import { guestTypes } from './guest-types.mjs';

const entries = ['src/host/index.ts', 'src/host/bundle/index.ts'].map((filePath) => ({
  filePath,
  output: { noBanner: true, exportReferencedTypes: false },
}));
const [host = '', bundle = ''] = generateDtsBundle(entries, { preferredConfigPath: 'tsconfig.json' });
mkdirSync('dist', { recursive: true });
writeFileSync('index.d.ts', `// Generated from src/host by \`npm run build\`.\n\n${host.replaceAll('\t', '  ')}`);
writeFileSync('dist/bundle.d.ts', bundle);
writeFileSync('dist/guest.d.ts', guestTypes());
