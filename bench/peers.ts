// Each way of running a Code node, as a function from `{ code, inputs }` to its output. Every one gives the code a
// fresh global object and passes data as JSON. The peers load dayjs and its plugins only for code that mentions it.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import ivm from 'isolated-vm';
import { getQuickJS } from 'quickjs-emscripten';
import { api, type CodeNodeRequest, type Sandbox } from './api.ts';

export type Runner = (request: CodeNodeRequest) => Promise<unknown>;

/** The libraries are those that the package's own tests use. */
const sourceOf = (path: string): string => readFileSync(new URL(`../node_modules/${path}`, import.meta.url), 'utf8');

const PLUGINS = `utc timezone customParseFormat isoWeek duration relativeTime isBetween isSameOrBefore isSameOrAfter
  advancedFormat localizedFormat quarterOfYear weekOfYear minMax`.split(/\s+/);

const DAYJS = [
  sourceOf('dayjs/dayjs.min.js'),
  ...PLUGINS.map((name) => `${sourceOf(`dayjs/plugin/${name}.js`)};dayjs.extend(dayjs_plugin_${name})`),
].join(';\n');

/** UMD bundles, by the global that each defines. */
const LIBRARIES = {
  _: 'lodash/lodash.min.js',
  Papa: 'papaparse/papaparse.min.js',
  fxp: 'fast-xml-parser/lib/fxp.min.js',
  marked: 'marked/lib/marked.umd.js',
  jsyaml: 'js-yaml/dist/browser/js-yaml.umd.min.js',
  luxon: 'luxon/build/global/luxon.min.js',
  jsonata: 'jsonata/jsonata.min.js',
  Decimal: 'decimal.js/decimal.js',
  Handlebars: 'handlebars/dist/handlebars.min.js',
  CryptoJS: 'crypto-js/crypto-js.js',
};
export type Library = keyof typeof LIBRARIES;
export const librarySource = (library: Library): string => sourceOf(LIBRARIES[library]);

const usesDayjs = (code: string): boolean => code.includes('dayjs');

function script(code: string): string {
  const call = `run(JSON.parse(__inputs), { dayjs: globalThis.dayjs })`;
  return `${code}\n;${code.startsWith('async') ? `${call}.then(JSON.stringify)` : `JSON.stringify(${call})`}`;
}

export const ours =
  (sandbox: Pick<Sandbox, 'executeCodeNode'> = api): Runner =>
  async (request) =>
    api.unwrap(await sandbox.executeCodeNode(request));

async function inContext(
  isolate: ivm.Isolate,
  preludes: ivm.Script[],
  { code, inputs }: CodeNodeRequest,
): Promise<unknown> {
  const context = await isolate.createContext();
  try {
    for (const prelude of preludes) await prelude.run(context);
    context.global.setSync('__inputs', JSON.stringify(inputs));
    return JSON.parse(await context.eval(script(code), { timeout: 30_000, promise: true }));
  } finally {
    context.release();
  }
}

/** Compiles `source` once, and gives a function that loads it into an isolate from V8's cached data. */
function cached(source: string): (isolate: ivm.Isolate) => Promise<ivm.Script> {
  const compiler = new ivm.Isolate();
  const { cachedData } = compiler.compileScriptSync(source, { produceCachedData: true }) as ivm.Script &
    ivm.CachedDataResult;
  compiler.dispose();
  return (isolate) => isolate.compileScript(source, { cachedData });
}

export function freshIsolate(library?: Library): Runner {
  const loadDayjs = cached(DAYJS);
  const loadLibrary = library && cached(librarySource(library));
  return async (request) => {
    const isolate = new ivm.Isolate({ memoryLimit: 128 });
    try {
      const preludes = [];
      if (usesDayjs(request.code)) preludes.push(await loadDayjs(isolate));
      if (loadLibrary) preludes.push(await loadLibrary(isolate));
      return await inContext(isolate, preludes, request);
    } finally {
      isolate.dispose();
    }
  };
}

export function sharedIsolate(): Runner {
  const isolate = new ivm.Isolate({ memoryLimit: 1024 });
  const dayjs = isolate.compileScriptSync(DAYJS);
  return (request) => inContext(isolate, usesDayjs(request.code) ? [dayjs] : [], request);
}

export async function quickJsEmscripten(): Promise<Runner> {
  const engine = await getQuickJS();
  return async ({ code, inputs }) => {
    const context = engine.newContext();
    try {
      if (usesDayjs(code)) context.unwrapResult(context.evalCode(DAYJS)).dispose();
      context.newString(JSON.stringify(inputs)).consume((json) => context.setProp(context.global, '__inputs', json));
      return JSON.parse(context.unwrapResult(context.evalCode(script(code))).consume(context.getString));
    } finally {
      context.dispose();
    }
  };
}

/** One long-lived Worker and a new `vm` context for each call. It is no security boundary. */
export function workerWithVm(): Runner {
  const main = `const { parentPort, workerData } = require('node:worker_threads'), vm = require('node:vm');
    const dayjs = new vm.Script(workerData);
    parentPort.on('message', ([code, __inputs, usesDayjs]) => {
      const context = vm.createContext({ __inputs });
      if (usesDayjs) dayjs.runInContext(context);
      parentPort.postMessage(vm.runInContext(code, context, { timeout: 30000 }));
    });`;
  const worker = new Worker(main, { eval: true, workerData: DAYJS, execArgv: ['--input-type=commonjs'] });
  worker.unref();
  return async ({ code, inputs }) => {
    worker.postMessage([script(code), JSON.stringify(inputs), usesDayjs(code)]);
    return JSON.parse((await once(worker, 'message'))[0]);
  };
}
