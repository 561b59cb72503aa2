// Node's `timers/promises`.
import { abortError, onAbort, type Signal } from '../fetch/on-abort';
import { refuseMissing } from '../node/module';
import type { Timers } from '.';

declare const native: Loader;

const timers = { ...native.load<Timers>('timers') };

type Options = { signal?: Signal };

async function wait<T>(start: (done: () => void) => unknown, value: T, { signal }: Options = {}): Promise<T> {
  if (signal?.aborted) throw abortError(signal);
  return new Promise((resolve, reject) => {
    const timer = start(() => {
      stopListening();
      resolve(value);
    });
    const stopListening = onAbort(signal, () => {
      timers.clearTimeout(timer);
      reject(abortError(signal!));
    });
  });
}

const setTimeout = (delay?: unknown, value?: unknown, options?: Options) =>
  wait((done) => timers.setTimeout(done, delay), value, options);

const setImmediate = (value?: unknown, options?: Options) => wait(timers.setImmediate, value, options);

/** Ticks that pass while the loop's body is busy are not lost. */
async function* setInterval(delay?: unknown, value?: unknown, options?: Options): AsyncGenerator<unknown> {
  let ticks = 0;
  let wake = (): void => {};
  const interval = timers.setInterval(() => (ticks++, wake()), delay);
  try {
    for (; ; ticks--) {
      if (ticks === 0 || options?.signal?.aborted) await wait((done) => (wake = done), undefined, options);
      yield value;
    }
  } finally {
    timers.clearInterval(interval);
  }
}

const scheduler = {
  wait: (delay?: unknown, options?: Options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

export default refuseMissing('timers/promises', { setTimeout, setImmediate, setInterval, scheduler });
