// In every image: removes what a guest must not have, and defines what loads on first use. Exports `__utils`.
import { defineHidden } from './define';
import { fromAsync } from './builtins/from-async';
import { groupBy, keyBy, omit, pick, uniqBy } from './apis/utils/collections';

declare const native: Loader;

const { defineProperty } = Reflect;

// Atomics could block a thread on a lock, and the engine lets no `catch` see an InternalError. A bare V8 has none of
// the rest.
for (const key of [
  'Atomics',
  'SharedArrayBuffer',
  'InternalError',
  'performance',
  'queueMicrotask',
  Symbol.toStringTag,
]) {
  Reflect.deleteProperty(globalThis, key);
}
for (const key of ['fileName', 'lineNumber', 'columnNumber']) Reflect.deleteProperty(Function.prototype, key);

function defineLazy(target: object, name: string, module: string, enumerable: boolean): void {
  const set = (value: unknown): void => {
    defineProperty(target, name, { __proto__: null, value, writable: true } as PropertyDescriptor);
  };
  const get = (): unknown => {
    const value = native.load<Record<string, unknown>>(module)[name];
    set(value);
    return value;
  };
  defineProperty(target, name, { get, set, enumerable, configurable: true });
}

const lazyGlobals = {
  Intl: 'intl',
  URL: 'url',
  URLSearchParams: 'url',
  TextEncoder: 'encoding',
  TextDecoder: 'encoding',
  structuredClone: 'clone',
};
for (const [name, module] of Object.entries(lazyGlobals)) defineLazy(globalThis, name, module, false);

defineHidden(Array, 'fromAsync', fromAsync);

const utils = { pick, omit, groupBy, keyBy, uniqBy };
defineLazy(utils, 'dayjs', 'dayjs', true);
defineHidden(globalThis, '__utils', utils);

export default utils;
