// Bundles the guest's TypeScript halves, with the npm packages that they use, for build.rs to embed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const MODULES = {
  prelude: 'prelude.ts',
  dayjs: 'apis/dayjs/index.ts',
  intl: 'builtins/intl/index.ts',
  url: 'apis/url/index.ts',
  encoding: 'apis/encoding/index.ts',
  clone: 'apis/clone/index.ts',
  buffer: 'apis/node/buffer.ts',
  crypto: 'apis/node/crypto.ts',
  axios: 'apis/node/axios.ts',
};

const [outDir = '.'] = process.argv.slice(2);
const resolveDir = fileURLToPath(new URL('../src/guest', import.meta.url));

for (const [name, entry] of Object.entries(MODULES)) {
  const { outputFiles } = await build({
    stdin: { contents: `import value from './${entry}'; moduleValue = value;`, resolveDir },
    bundle: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2024',
    minifySyntax: true,
    minifyWhitespace: true,
    legalComments: 'none',
    write: false,
  });
  const body = outputFiles[0]?.text;
  writeFileSync(
    join(outDir, `${name}.js`),
    `(function (native) { 'use strict'; let moduleValue; ${body}return moduleValue })`,
  );
}

const localeDir = dirname(createRequire(import.meta.url).resolve('dayjs/locale/en.js'));
const locales = readdirSync(localeDir)
  .filter((file) => file.endsWith('.js'))
  .map((file) => `("${basename(file, '.js')}", r###"${readFileSync(join(localeDir, file), 'utf8')}"###)`);
writeFileSync(join(outDir, 'dayjs_locales.rs'), `&[${locales.join(',\n')}]`);
