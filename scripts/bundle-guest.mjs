// Bundles the guest's TypeScript halves, with the npm packages that they use, for build.rs to embed.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';

const MODULES = {
  prelude: 'prelude.ts',
  dayjs: 'apis/dayjs/index.ts',
  intl: 'builtins/intl/index.ts',
  url: 'apis/url/index.ts',
  encoding: 'apis/encoding/index.ts',
  clone: 'apis/clone/index.ts',
  'node/buffer': 'apis/node/buffer.ts',
  'node/crypto': 'apis/node/crypto.ts',
  'node/axios': 'apis/node/axios.ts',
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
  mkdirSync(dirname(join(outDir, name)), { recursive: true });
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

const { code } = await transform(readFileSync(join(resolveDir, 'catalog.ts')), { loader: 'ts' });
/** @type {typeof import('../src/guest/catalog')} */
const catalog = await import(`data:text/javascript,${encodeURIComponent(code)}`);
/** @type {(names: string[]) => string} */
const slice = (names) => `&${JSON.stringify(names)}`;
/** @type {Record<string, import('../src/guest/catalog').Module>} */
const requirable = catalog.MODULES;
const modules = Object.entries(requirable).map(
  ([name, { members, subpaths = [] }]) =>
    `Module { name: "${name}", members: ${members ? `Some(${slice(members)})` : 'None'}, subpaths: ${slice(subpaths)} }`,
);
const globals = Object.entries(catalog.APIS).flatMap(([api, bundles]) =>
  Object.entries(bundles).flatMap(([bundle, names]) =>
    names.map((name) => `Global { name: "${name}", api: "${api}", bundle: "${bundle}" }`),
  ),
);
writeFileSync(
  join(outDir, 'catalog.rs'),
  `pub const MODULES: &[Module] = &[${modules.join(',\n')}];
pub const GLOBALS: &[Global] = &[${globals.join(',\n')}];
const PROBED: &[&str] = ${slice(catalog.PROBED)};`,
);
