// Writes src/host/addon.ts from what napi's macros noted during the addon's last compilation (see build.rs).
import { writeFileSync } from 'node:fs';
import { generateTypeDef } from '@napi-rs/cli';

const { dts } = await generateTypeDef({
  typeDefDir: 'target/addon-types',
  cwd: '.',
  constEnum: false,
  dtsHeader: '// Generated from the Rust source by `npm run build`. The addon itself is loaded by native.ts.\n\n',
});
if (!dts) throw new Error('Compile the addon first');

const source = dts
  // Real enums, so that the bundler writes their numbers in place.
  .replaceAll('export declare enum', 'export enum')
  // A usize is only ever in a struct that crosses as JSON.
  .replaceAll('bigint', 'number');
writeFileSync('src/host/addon.ts', source);
