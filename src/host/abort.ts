// However many runs share a signal, it has one listener of ours, and none once they have ended.

export interface Abortable {
  abort(): void;
}

const watched = new WeakMap<AbortSignal, { runs: Set<Abortable>; listener: () => void }>();

export function watch(signal: AbortSignal, run: Abortable): void {
  let entry = watched.get(signal);
  if (!entry) {
    const runs = new Set<Abortable>();
    entry = { runs, listener: () => runs.forEach((each) => each.abort()) };
    watched.set(signal, entry);
    signal.addEventListener('abort', entry.listener);
  }
  entry.runs.add(run);
}

export function unwatch(signal: AbortSignal, run: Abortable): void {
  const entry = watched.get(signal);
  if (!entry?.runs.delete(run) || entry.runs.size > 0) return;
  watched.delete(signal);
  signal.removeEventListener('abort', entry.listener);
}
