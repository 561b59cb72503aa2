// The `events` package, which is Node's EventEmitter, with the functions that Node has added since.
import EventEmitter from 'events/events.js';
import { coded } from '../../define';
import { abortError, onAbort, type Signal } from '../fetch/on-abort';
import { addErrorCodes, refuseMissing, restoreNames } from './module';

declare const native: Loader;

type Listener = (...args: unknown[]) => void;
type Source = EventEmitter | EventTarget;

/** Gives a function that stops listening. Failures and an abort go to `fail`. */
function listen(source: Source, name: string, signal: Signal | undefined, take: Listener, fail: Listener): () => void {
  const stops = [onAbort(signal, () => fail(abortError(signal!)))];
  if ('on' in source) {
    source.on(name, take);
    if (name !== 'error') source.on('error', fail);
    stops.push(() => source.off(name, take).off('error', fail));
  } else {
    source.addEventListener(name, take);
    stops.push(() => source.removeEventListener(name, take));
  }
  return () => stops.forEach((stop) => stop());
}

async function once(source: Source, name: string, { signal }: { signal?: Signal } = {}): Promise<unknown[]> {
  if (signal?.aborted) throw abortError(signal);
  return new Promise((resolve, reject) => {
    const stop = listen(
      source,
      name,
      signal,
      (...args) => (stop(), resolve(args)),
      (error) => (stop(), reject(error)),
    );
  });
}

function on(source: Source, name: string, { signal, close = [] }: { signal?: Signal; close?: string[] } = {}) {
  if (signal?.aborted) throw abortError(signal);
  let queue: unknown[][] = [];
  let ending: { error?: unknown } | undefined;
  let wake = (): void => {};
  const end = (how: { error?: unknown }): void => {
    ending = how;
    stop();
    wake();
  };
  // It listens from this call on, not from the first step of the iteration.
  const stop = listen(
    source,
    name,
    signal,
    (...args) => (queue.push(args), wake()),
    (error) => end({ error }),
  );
  for (const closing of close) (source as EventEmitter).once(closing, () => end({}));

  return (async function* () {
    try {
      while (queue.length > 0 || !ending) {
        if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        const events = queue;
        queue = [];
        yield* events;
      }
      if ('error' in ending) throw ending.error;
    } finally {
      stop();
    }
  })();
}

const errorMonitor = Symbol('events.errorMonitor');
const { emit } = EventEmitter.prototype;

EventEmitter.prototype.emit = function (this: EventEmitter, name: string | symbol, ...args: unknown[]): boolean {
  if (name !== 'error') return emit.call(this, name, ...args);
  emit.call(this, errorMonitor, ...args);
  const [context] = args;
  if (context instanceof Error || this.listenerCount(name) > 0) return emit.call(this, name, ...args);
  const shown = native.load<typeof import('node:util')>('inspect').inspect(context);
  throw Object.assign(coded(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context });
};

restoreNames({ EventEmitter });
addErrorCodes(EventEmitter.prototype, ['on', 'addListener', 'prependListener', 'once', 'off', 'removeListener']);

Object.assign(EventEmitter, {
  errorMonitor,
  once,
  on,
  getEventListeners: (emitter: EventEmitter, name: string) => emitter.listeners(name),
  setMaxListeners(count: number, ...emitters: Partial<EventEmitter>[]): void {
    if (emitters.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const emitter of emitters) emitter.setMaxListeners?.(count);
  },
});

export default refuseMissing('events', EventEmitter);
