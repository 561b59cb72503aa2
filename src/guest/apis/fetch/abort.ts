// `AbortController` and `AbortSignal`.
import { defineInterface } from '../../define';
import * as is from '../node/validate';
import type { Timers } from '../timers';

declare const native: Loader;

type Listener = ((event: object) => void) | { handleEvent(event: object): void };

const KEY = Symbol('key');

let abort: (signal: AbortSignal, reason: unknown) => void;

class AbortSignal {
  onabort: Listener | null = null;
  readonly #listeners = new Set<Listener>();
  #aborted = false;
  #reason: unknown;

  constructor(key: unknown) {
    if (key !== KEY) throw new TypeError('Illegal constructor');
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal(KEY);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: unknown): AbortSignal {
    const signal = new AbortSignal(KEY);
    const expire = (): void =>
      abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    native.load<Timers>('timers').setTimeout(expire, is.integer('delay', delay, 0, 2 ** 32 - 1));
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal(KEY);
    for (const source of sources) {
      if (source.#aborted) abort(signal, source.#reason);
      else source.#listeners.add(() => abort(signal, source.#reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return this.#aborted;
  }

  get reason(): unknown {
    return this.#reason;
  }

  throwIfAborted(): void {
    if (this.#aborted) throw this.#reason;
  }

  addEventListener(type: unknown, listener: Listener | null, options?: { signal?: AbortSignal }): void {
    if (type !== 'abort' || !listener || options?.signal?.aborted) return;
    this.#listeners.add(listener);
    options?.signal?.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  removeEventListener(type: unknown, listener: Listener): void {
    if (type === 'abort') this.#listeners.delete(listener);
  }

  #notify(listener: Listener): void {
    const event = { type: 'abort', target: this, currentTarget: this };
    try {
      if (typeof listener === 'function') listener.call(this, event);
      else listener.handleEvent(event);
    } catch (error) {
      // As on Node, this is an uncaught error, and the other listeners still run.
      void Promise.reject(error);
    }
  }

  static {
    abort = (signal, reason = new DOMException('This operation was aborted', 'AbortError')) => {
      if (signal.#aborted) return;
      signal.#aborted = true;
      signal.#reason = reason;
      if (signal.onabort) signal.#notify(signal.onabort);
      for (const listener of signal.#listeners) signal.#notify(listener);
      signal.#listeners.clear();
    };
  }
}
defineInterface(AbortSignal, 'AbortSignal');

class AbortController {
  readonly #signal = new AbortSignal(KEY);

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason?: unknown): void {
    abort(this.#signal, reason);
  }
}
defineInterface(AbortController, 'AbortController');

export default { AbortController, AbortSignal };
