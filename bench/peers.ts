// Each way of running a Code node, as a function from `{ code, inputs }` to its output. Every one gives the code a
// fresh global object with dayjs and its plugins, and passes data as JSON.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import ivm from 'isolated-vm';
import { getQuickJS } from 'quickjs-emscripten';
import { api, type CodeNodeRequest, type Sandbox } from './api.ts';

export type Runner = (request: CodeNodeRequest) => Promise<unknown>;

const require = createRequire(import.meta.url);
export const sourceOf = (path: string): string => readFileSync(require.resolve(path), 'utf8');

const PLUGINS = `utc timezone customParseFormat isoWeek duration relativeTime isBetween isSameOrBefore isSameOrAfter
  advancedFormat localizedFormat quarterOfYear weekOfYear minMax`.split(/\s+/);

const PRELUDE = [
  sourceOf('dayjs/dayjs.min.js'),
  ...PLUGINS.map((name) => `${sourceOf(`dayjs/plugin/${name}.js`)};dayjs.extend(dayjs_plugin_${name})`),
  'globalThis.__utils = { dayjs }',
].join(';\n');

const script = (code: string): string => `${code}\n;JSON.stringify(run(JSON.parse(__inputs), __utils))`;

export const ours =
  (sandbox: Pick<Sandbox, 'executeCodeNode'> = api): Runner =>
  async (request) =>
    api.unwrap(await sandbox.executeCodeNode(request));

async function inContext(
  isolate: ivm.Isolate,
  prelude: ivm.Script,
  { code, inputs }: CodeNodeRequest,
): Promise<unknown> {
  const context = await isolate.createContext();
  try {
    await prelude.run(context);
    await context.global.set('__inputs', JSON.stringify(inputs));
    return JSON.parse(await context.eval(script(code), { timeout: 30_000 }));
  } finally {
    context.release();
  }
}

export function freshIsolate(library = ''): Runner {
  const source = `${PRELUDE};\n${library}`;
  const { cachedData } = new ivm.Isolate().compileScriptSync(source, { produceCachedData: true }) as ivm.Script &
    ivm.CachedDataResult;
  return async (request) => {
    const isolate = new ivm.Isolate({ memoryLimit: 128 });
    try {
      return await inContext(isolate, await isolate.compileScript(source, { cachedData }), request);
    } finally {
      isolate.dispose();
    }
  };
}

export function sharedIsolate(): Runner {
  const isolate = new ivm.Isolate({ memoryLimit: 1024 });
  const prelude = isolate.compileScriptSync(PRELUDE);
  return (request) => inContext(isolate, prelude, request);
}

export async function quickJsEmscripten(): Promise<Runner> {
  const engine = await getQuickJS();
  return async ({ code, inputs }) => {
    const context = engine.newContext();
    try {
      context.unwrapResult(context.evalCode(PRELUDE)).dispose();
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
    const prelude = new vm.Script(workerData);
    parentPort.on('message', ([code, __inputs]) => {
      const context = vm.createContext({ __inputs });
      prelude.runInContext(context);
      parentPort.postMessage(vm.runInContext(code, context, { timeout: 30000 }));
    });`;
  const worker = new Worker(main, { eval: true, workerData: PRELUDE, execArgv: ['--input-type=commonjs'] });
  worker.unref();
  return async ({ code, inputs }) => {
    worker.postMessage([script(code), JSON.stringify(inputs)]);
    return JSON.parse((await once(worker, 'message'))[0]);
  };
}
