// Runs guests in a small pool of child processes, and replaces those that die or have served their number of runs.
import { performance } from 'node:perf_hooks';
import { type Census, Refusal, type ReportedError } from '../addon';
import { type Backend, type Ending, endingWith, type Job, type Listener, messageOf, type Reply } from '../backend';
import { allStaysWithin, overBudget, usableMemory } from '../held-bytes';
import { addon } from '../native';
import { clearInterval, KeepAlive, setInterval } from '../timers';
import type { Limits } from '../types';
import { checkLock, Child, type ChildEvents, crash } from './child';
import { Draft, encode, TICK_MS, ToChild } from './frames';
import { jobFields, replyFields } from './messages';
import { PendingRun } from './pending-run';
import { type Line, WaitingRuns } from './waiting-runs';

const MAX_BACK_OFF_MS = 5000;
/** After this many children in a row have died before they were ready, waiting runs are failed, not kept. */
const MAX_FAILED_STARTS = 4;
/** A sandbox that has had no run for this long ends its children, so one that is dropped unclosed keeps nothing. */
const MAX_IDLE_MS = 60_000;
/** The cause of an exit that the parent wanted, and that lost no run. */
const RETIRED = 'retired';

/** A run that was in a child when it died, and has not yet shown that it was not the cause. */
const isOnTrial = (run: PendingRun): boolean => run.isSuspect && !run.isStarted;

/** Suspects go one to a child, so that a run that kills its child at once takes no other with it twice. */
const canTake = (child: Child, run: PendingRun): boolean =>
  child.canTake(run) && !(run.isSuspect && [...child.runs.values()].some(isOnTrial));

const tooManyRuns = (limits: Limits): ReportedError => addon.refusal(Refusal.TooManyRuns, limits.maxQueuedRuns);

export class ProcessBackend implements Backend {
  readonly #libraries: Buffer | undefined;
  readonly #size: number;
  readonly #maxRuns: number;
  readonly #memory = usableMemory();
  readonly #children = new Set<Child>();
  readonly #keepAlive = new KeepAlive();
  readonly #queue = new WaitingRuns();
  #lastId = 0;
  /** How many runs have not ended. */
  #active = 0;
  /** Absent while the sandbox has no children and wants none. */
  #ticker: NodeJS.Timeout | undefined;
  #idleTicks = 0;
  #recentDeaths = 0;
  #failedStarts = 0;
  #nextStart = 0;
  #isClosed = false;

  constructor(libraries: Record<string, string>, size = 2, maxRuns = 100_000) {
    this.#size = size;
    this.#maxRuns = maxRuns;
    if (Object.keys(libraries).length > 0) this.#libraries = encode([ToChild.libraries, JSON.stringify(libraries)]);
    checkLock();
    this.#wake();
    this.#startChild();
  }

  submit(job: Job, listener: Listener): number {
    const run = new PendingRun(++this.#lastId, listener);
    this.#active += 1;
    this.#keepAlive.set(true);
    const refusal = this.#accept(run, job);
    if (refusal) {
      // This does not count as use, so a child that claims the whole budget for nothing is soon retired as idle.
      this.#refuse(run, refusal);
    } else {
      this.#wake();
      this.#dispatch();
    }
    return run.id;
  }

  reply(run: number, call: number, reply: Reply): void {
    this.#childOf(run)?.send(encode(replyFields(run, call, reply)));
  }

  abort(id: number): void {
    const queued = this.#queue.get(id);
    if (queued) return this.#end(this.#dequeue(queued), endingWith(addon.abortError()));
    const child = this.#childOf(id);
    if (!child) return;
    child.runs.get(id)!.isAborted = true;
    child.send(encode([ToChild.abort, id]));
  }

  /** A child's figures are those of its last heartbeat, fitted to the runs that it has now. */
  census(): Census {
    const total = { running: 0, waiting: 0, queued: this.#queue.size };
    for (const { census, runs } of this.#children) {
      const waiting = Math.min(census.waiting, runs.size);
      // A child that had nothing queued has surely begun a run that came since.
      const running = Math.min(Math.max(census.running, census.queued === 0 ? 1 : 0), runs.size - waiting);
      total.running += running;
      total.waiting += waiting;
      total.queued += runs.size - running - waiting;
    }
    return total;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    await Promise.all([...this.#children].map((child) => child.stop()));
  }

  /** Queues the run, or says why not. Another tenant that has filled the queue or the budget loses a run instead. */
  #accept(run: PendingRun, job: Job): ReportedError | undefined {
    const { limits } = run.listener;
    const own = this.#queue.lineOf(run);
    const isFull = this.#queue.size >= limits.maxQueuedRuns;
    if (isFull && !this.#refuseLargest(({ runs }) => runs.size, own.runs.size + 1, tooManyRuns))
      return tooManyRuns(limits);
    // A request that is refused is never copied.
    const request = new Draft([ToChild.submit, run.id, ...jobFields(job)]);
    const makeRoom = (): boolean => this.#refuseLargest(({ bytes }) => bytes, own.bytes + request.size, overBudget);
    while (!run.tryToKeep(request)) {
      if (!makeRoom()) return overBudget(limits);
    }
    // The child cannot refuse what waits here. It needs room to read the request, to copy it and to run it.
    while (!allStaysWithin(1, 3 * request.size, limits)) {
      if (!makeRoom()) break;
    }
    this.#queue.add(run);
    return undefined;
  }

  /** Refuses the last run of a tenant that has more than `amount` by this measure. Tells whether there was one. */
  #refuseLargest(measure: (line: Line) => number, amount: number, reason: (limits: Limits) => ReportedError): boolean {
    const other = this.#queue.lastOfLargest(measure, amount);
    if (other) this.#refuse(this.#dequeue(other), reason(other.listener.limits));
    return other !== undefined;
  }

  #refuse(run: PendingRun, reason: ReportedError): void {
    run.dropFrame();
    queueMicrotask(() => this.#end(run, endingWith(reason)));
  }

  #dequeue(run: PendingRun): PendingRun {
    this.#queue.delete(run);
    const now = performance.now();
    run.waitedMs += now - run.since;
    run.since = now;
    return run;
  }

  #childOf(run: number): Child | undefined {
    for (const child of this.#children) if (child.runs.has(run)) return child;
    return undefined;
  }

  /** The children that have not served their number of runs. */
  #serving(): Child[] {
    return [...this.#children].filter((child) => child.runsTaken < this.#maxRuns);
  }

  /** Children that have served their number of runs may still be finishing them, so there is room for as many again. */
  #startChild(): void {
    if (this.#isClosed || this.#children.size >= 2 * this.#size || performance.now() < this.#nextStart) return;
    try {
      this.#children.add(new Child(this.#memory, this.#libraries, this.#events));
    } catch (error) {
      this.#nextStart = Infinity;
      queueMicrotask(() => this.#recover(undefined, 1, messageOf(error)));
    }
  }

  /** Gives each queued run to the child that has the fewest. */
  #dispatch(): void {
    for (const run of this.#queue.firsts()) {
      const serving = this.#serving();
      const [child] = serving.filter((each) => canTake(each, run)).sort((a, b) => a.runs.size - b.runs.size);
      const isAnyIdle = child?.runs.size === 0;
      const isAnyStarting = serving.some((each) => !each.isReady);
      if (serving.length < this.#size && !isAnyIdle && !isAnyStarting) this.#startChild();
      if (!serving.some((each) => each.isReading)) return;
      if (!child) continue;
      child.take(this.#dequeue(run));
      if (child.runsTaken === this.#maxRuns) this.#startChild();
    }
  }

  #end(run: PendingRun, ending: Ending): void {
    this.#active -= 1;
    this.#keepAlive.set(this.#active > 0);
    run.dropFrame();
    ending.stats.queuedMs += run.waitedMs;
    run.listener.ended(ending);
  }

  #wake(): void {
    this.#idleTicks = 0;
    if (this.#ticker) return;
    this.#ticker = setInterval(() => this.#tick(), TICK_MS);
    // Early Node 20's mock of `setInterval` gives a number.
    this.#ticker.unref?.();
  }

  #retireAll(): void {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
    for (const child of this.#children) child.kill(RETIRED);
  }

  #tick(): void {
    this.#idleTicks = this.#active > 0 ? 0 : this.#idleTicks + 1;
    if (this.#idleTicks * TICK_MS >= MAX_IDLE_MS) return this.#retireAll();
    const now = performance.now();
    for (const child of this.#children) child.tick();
    for (const run of this.#queue.all()) {
      const { maxQueueMs } = run.listener.limits;
      if (run.waitedMs + now - run.since <= maxQueueMs) continue;
      const message = `The run waited too long for a process (maxQueueMs is ${maxQueueMs} ms)`;
      this.#end(this.#dequeue(run), endingWith({ kind: 'overloaded', message }));
    }
    if (this.#serving().length === 0 && this.#failedStarts === 0) this.#startChild();
    this.#dispatch();
  }

  readonly #events: ChildEvents = {
    available: () => this.#dispatch(),

    ended: (run, ending) => {
      this.#recentDeaths = 0;
      this.#failedStarts = 0;
      this.#end(run, ending);
      for (const child of this.#children) {
        if (child.runsTaken >= this.#maxRuns && child.runs.size === 0) child.kill(RETIRED);
      }
      this.#dispatch();
    },

    exited: (child, exitCode, cause) => {
      this.#children.delete(child);
      if (cause === RETIRED) this.#dispatch();
      else this.#recover(child, exitCode, cause);
    },
  };

  /** After a child has died, or could not be started at all. Its runs that have had no effects go first in the queue. */
  #recover(child: Child | undefined, exitCode: number, cause: string): void {
    if (this.#isClosed) return;
    const now = performance.now();
    this.#nextStart = now + Math.min(MAX_BACK_OFF_MS, 50 * (2 ** this.#recentDeaths++ - 1));
    this.#failedStarts = child?.isReady ? 0 : this.#failedStarts + 1;
    const lost: PendingRun[] = [];
    const waiting = this.#queue.all();
    for (const run of waiting) this.#queue.delete(run);
    for (const run of child?.runs.values() ?? []) {
      if (run.isAborted || run.isStarted || run.isSuspect) lost.push(run);
      else this.#queue.add(Object.assign(run, { isSuspect: true }));
    }
    for (const run of waiting) this.#queue.add(run);
    if (this.#failedStarts >= MAX_FAILED_STARTS) lost.push(...waiting.map((run) => this.#dequeue(run)));
    for (const run of lost) {
      const ending = endingWith(run.isAborted ? addon.abortError() : crash(exitCode, cause));
      Object.assign(ending.stats, run.used, { durationMs: Math.max(0, now - run.since) });
      this.#end(run, ending);
    }
    this.#dispatch();
  }
}
