// For whatever takes a `signal`. It may be an AbortSignal, or any object that behaves as one.

export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
  addEventListener?(type: 'abort', listener: () => void): void;
  removeEventListener?(type: 'abort', listener: () => void): void;
}

/** Gives a function that stops listening. */
export function onAbort(signal: Signal | null | undefined, listener: () => void): () => void {
  signal?.addEventListener?.('abort', listener);
  return () => signal?.removeEventListener?.('abort', listener);
}

/** What Node's own modules reject with. `fetch` rejects with the reason itself. */
export function abortError(signal: Signal): Error {
  const error = new Error('The operation was aborted', { cause: signal.reason });
  return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
}
