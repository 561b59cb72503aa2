// Runs guests in a small pool of child processes, and replaces those that die or have served their number of runs.
import { performance } from 'node:perf_hooks';
import { clearInterval, setInterval } from 'node:timers';
import { aborted, type Backend, failure, type Job, type Listener, messageOf, type Settlement } from '../backend';
import { overBudget, usableMemory } from '../held-bytes';
import type { Census } from '../native';
import { checkLock, Child, type ChildEvents, type Entry } from './child';
import { encode, TICK_MS, ToChild } from './frames';

const MAX_BACK_OFF_MS = 5000;
/** After this many children in a row have died before they were ready, waiting runs are failed, not kept. */
const MAX_FAILED_STARTS = 4;

export class ProcessBackend implements Backend {
  readonly #libraries: Buffer | undefined;
  readonly #size: number;
  readonly #maxRuns: number;
  readonly #memory = usableMemory();
  readonly #children = new Set<Child>();
  /** The runs that no child has yet, oldest first. */
  #queue = new Map<number, Entry>();
  #queuedBytes = 0;
  #lastId = 0;
  #active = 0;
  /** Keeps the process alive while there are runs. */
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS).unref();
  #recentDeaths = 0;
  #failedStarts = 0;
  #nextStart = 0;
  #isClosed = false;

  constructor(libraries: Record<string, string>, size = 2, maxRuns = 100_000) {
    this.#size = size;
    this.#maxRuns = maxRuns;
    if (Object.keys(libraries).length > 0) this.#libraries = encode([ToChild.libraries, JSON.stringify(libraries)]);
    try {
      checkLock();
    } catch (error) {
      clearInterval(this.#ticker);
      throw error;
    }
    this.#startChild();
  }

  submit({ settings, code, inputs, globals }: Job, listener: Listener): number {
    const id = ++this.#lastId;
    const frame = encode([
      ToChild.submit,
      id,
      `{"reportStart":true,${settings.slice(1)}`,
      code,
      inputs,
      globals ?? null,
    ]);
    const entry = {
      id,
      frame,
      listener,
      since: performance.now(),
      waitedMs: 0,
      ticks: 0,
      isStarted: false,
      isSuspect: false,
      isAborted: false,
    };
    if (this.#active++ === 0) this.#ticker.ref();
    const refusal = this.#refusal(entry);
    if (refusal) {
      queueMicrotask(() => this.#settle(entry, failure('overloaded', refusal)));
    } else {
      this.#enqueue(entry);
      this.#dispatch();
    }
    return id;
  }

  reply(run: number, call: number, service: number, isDone: boolean, text: string): void {
    this.#childOf(run)?.send(encode([ToChild.reply, run, call, service, Number(isDone), text]));
  }

  abort(run: number): void {
    const [queued, child] = [this.#queue.get(run), this.#childOf(run)];
    if (queued) this.#settle(this.#dequeue(queued), aborted());
    if (child) child.runs.get(run)!.isAborted = true;
    child?.send(encode([ToChild.abort, run]));
  }

  /** A child's figures are those of its last heartbeat. */
  census(): Census {
    let [running, waiting, memory, held] = [0, 0, this.#queuedBytes, this.#queue.size];
    for (const { census, runs } of this.#children) {
      const childWaiting = Math.min(census[1], runs.size);
      running += Math.min(Math.max(census[0], census[2] === 0 ? 1 : 0), runs.size - childWaiting);
      [waiting, memory, held] = [waiting + childWaiting, memory + census[3], held + runs.size];
    }
    return [running, waiting, held - running - waiting, memory];
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    await Promise.all([...this.#children].map((child) => child.stop()));
  }

  #refusal({ frame, listener }: Entry): string | undefined {
    const { maxQueuedRuns } = listener.limits;
    if (this.#queue.size >= maxQueuedRuns)
      return `Too many runs are waiting to start (maxQueuedRuns is ${maxQueuedRuns})`;
    return overBudget(this.#queuedBytes + frame.length, listener.limits);
  }

  #enqueue(entry: Entry): void {
    this.#queue.set(entry.id, entry);
    this.#queuedBytes += entry.frame.length;
  }

  #dequeue(entry: Entry): Entry {
    this.#queue.delete(entry.id);
    this.#queuedBytes -= entry.frame.length;
    const now = performance.now();
    [entry.waitedMs, entry.since] = [entry.waitedMs + now - entry.since, now];
    return entry;
  }

  #childOf(run: number): Child | undefined {
    for (const child of this.#children) if (child.runs.has(run)) return child;
    return undefined;
  }

  #serving(): Child[] {
    return [...this.#children].filter((child) => child.runsTaken < this.#maxRuns);
  }

  /** Children that have served their number of runs may still be finishing them, so there is room for as many again. */
  #startChild(): void {
    if (this.#isClosed || this.#children.size >= 2 * this.#size || performance.now() < this.#nextStart) return;
    try {
      this.#children.add(new Child(Math.floor(this.#memory / this.#size), this.#libraries, this.#events));
    } catch (error) {
      this.#nextStart = Infinity;
      queueMicrotask(() => this.#recover(undefined, 1, messageOf(error)));
    }
  }

  /** Suspects go one at a time, so that a run that kills its child at once takes no other with it twice. */
  #dispatch(): void {
    const isOnTrial = (entry: Entry): boolean => entry.isSuspect && !entry.isStarted;
    for (const entry of this.#queue.values()) {
      const serving = this.#serving();
      const fits = (child: Child): boolean =>
        child.canTakeRun && !(entry.isSuspect && [...child.runs.values()].some(isOnTrial));
      const [child] = serving.filter(fits).sort((left, right) => left.runs.size - right.runs.size);
      if (serving.length < this.#size && !(child?.runs.size === 0) && serving.every((each) => each.isReady))
        this.#startChild();
      if (!child) return;
      child.take(this.#dequeue(entry));
      if (child.runsTaken === this.#maxRuns) this.#startChild();
    }
  }

  #settle(entry: Entry, settlement: Settlement): void {
    if (--this.#active === 0) this.#ticker.unref();
    settlement.stats.queuedMs += entry.waitedMs;
    entry.listener.settled(settlement);
  }

  #tick(): void {
    const now = performance.now();
    for (const child of this.#children) child.tick();
    for (const entry of this.#queue.values()) {
      const { maxQueueMs } = entry.listener.limits;
      if (entry.waitedMs + now - entry.since <= maxQueueMs) continue;
      const message = `The run waited too long for a process (maxQueueMs is ${maxQueueMs} ms)`;
      this.#settle(this.#dequeue(entry), failure('overloaded', message));
    }
    if (this.#serving().length === 0 && this.#failedStarts === 0) this.#startChild();
    this.#dispatch();
  }

  readonly #events: ChildEvents = {
    available: () => this.#dispatch(),

    settled: (entry, settlement) => {
      [this.#recentDeaths, this.#failedStarts] = [0, 0];
      this.#settle(entry, settlement);
      for (const child of this.#children) {
        if (child.runsTaken >= this.#maxRuns && child.runs.size === 0) child.kill('recycled');
      }
      this.#dispatch();
    },

    exited: (child, exitCode, cause) => {
      this.#children.delete(child);
      if (cause === 'recycled') this.#dispatch();
      else this.#recover(child, exitCode, cause);
    },
  };

  /** After a child has died, or could not be started at all. */
  #recover(child: Child | undefined, exitCode: number, cause: string): void {
    if (this.#isClosed) return;
    const now = performance.now();
    this.#nextStart = now + Math.min(MAX_BACK_OFF_MS, 50 * (2 ** this.#recentDeaths++ - 1));
    this.#failedStarts = child?.isReady ? 0 : this.#failedStarts + 1;
    const lost: Entry[] = [];
    const waiting = [...this.#queue.values()];
    this.#queue = new Map();
    for (const entry of child?.runs.values() ?? []) {
      if (entry.isAborted || entry.isStarted || entry.isSuspect) lost.push(entry);
      else this.#enqueue(Object.assign(entry, { isSuspect: true }));
    }
    for (const entry of waiting) this.#queue.set(entry.id, entry);
    if (this.#failedStarts >= MAX_FAILED_STARTS) lost.push(...waiting.map((entry) => this.#dequeue(entry)));
    const message = `The sandbox's process exited with code ${exitCode}${cause && ` (${cause})`}`;
    for (const entry of lost) {
      const settlement = entry.isAborted ? aborted() : failure('crashed', message, { exitCode });
      settlement.stats.durationMs = Math.max(0, now - entry.since);
      this.#settle(entry, settlement);
    }
    this.#dispatch();
  }
}
