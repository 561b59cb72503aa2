// Joins types/guest/ into one declaration file. An editor in a browser has no node_modules, so the declarations of dayjs
// and axios go into it too.
import { readdirSync, readFileSync } from 'node:fs';

/** @type {(path: string) => string} */
const read = (path) => readFileSync(path, 'utf8');

/** @type {(path: string) => string} */
const fromDayjs = (path) =>
  read(`node_modules/${path}.d.ts`)
    .replace(/^(\/\/\/|import |export =|export as |declare const plugin).*\n/gm, '')
    .replace(/^declare module 'dayjs' \{$([^]*?)^\}/m, '$1')
    .replace(/^declare /gm, '');

function dayjs() {
  const plugins = read('src/guest/apis/dayjs/index.ts').match(/dayjs\/plugin\/\w+/g) ?? [];
  const extensions = plugins.map((plugin) => `namespace dayjs {\n${fromDayjs(plugin)}}\n`);
  return `declare namespace CodeNode {\n${fromDayjs('dayjs/locale/types')}${fromDayjs('dayjs/index')}${extensions.join('')}}\n`;
}

const axios = () =>
  `declare module 'axios' {\n${read('node_modules/axios/index.d.ts').replace(/^(export )?declare /gm, '$1')}}\n`;

/**
 * Makes one of Node's modules known to `require`, and to `import` with `node:` before it.
 * @type {(name: string) => string}
 */
const bothNames = (name) => `declare module 'node:${name}' {
  import all = require('${name}');
  export = all;
}
declare namespace CodeNode {
  interface Modules extends Record<'${name}' | 'node:${name}', typeof import('${name}')> {}
}
`;

export function guestTypes() {
  const own = readdirSync('types/guest')
    .sort()
    .map((file) => read(`types/guest/${file}`));
  const ofNode = own.join('').match(/(?<=^declare module ')(?!dayjs|form-data)[^']+/gm) ?? [];
  return [...own, ...ofNode.map(bothNames), dayjs(), axios()].join('\n');
}
