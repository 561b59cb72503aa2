// The one execution path, under `executeCodeNode` and both node types.
import { tracingChannel } from 'node:diagnostics_channel';
import { unwatch, watch } from './abort';
import type { Backend, Job } from './backend';
import { jobOf } from './job';
import { addon, ERROR_KINDS } from './native';
import { Run } from './run';
import type { Plan } from './settings';
import { failure, type Settlement } from './settlement';
import { inSteps, type Steps } from './steps';
import { clearTimeout, setTimeout } from './timers';
import type { CodeNodeRequest, CodeNodeResult, RunOptions, RunTrace, SandboxStats } from './types';

/** The name of the `node:diagnostics_channel` tracing channel on which each run is published, as a {@link RunTrace}. */
export const TRACING_CHANNEL = 'code-node-sandbox:run';

const channel = tracingChannel<unknown, RunTrace>(TRACING_CHANNEL);
const channels = [channel.start, channel.end, channel.asyncStart, channel.asyncEnd, channel.error];

/** A checked request, and what its node type adds. */
export interface Task extends CodeNodeRequest {
  nodeId?: string;
  /** Ends the run before it starts. */
  refusal?: Settlement;
  /** May replace a successful settlement's output, or fail it. */
  finish?: (settlement: Settlement) => Steps;
}

function resultOf({ output, error, logs, droppedLogs, stats }: Settlement): CodeNodeResult {
  return error ? { ok: false, error, logs, droppedLogs, stats } : { ok: true, output, logs, droppedLogs, stats };
}

function* finished(steps: Steps, onDone: () => void): Steps {
  yield* steps;
  onDone();
}

export class Runner {
  readonly #backend: Backend;
  readonly #isolation: RunTrace['isolation'];
  readonly #defaults: RunOptions;
  readonly #active = new Set<Run>();
  readonly #totals = Object.fromEntries(['ok', ...ERROR_KINDS].map((kind) => [kind, 0])) as SandboxStats['totals'];
  #closed: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;

  constructor(backend: Backend, isolation: RunTrace['isolation'], defaults: RunOptions) {
    this.#backend = backend;
    this.#isolation = isolation;
    this.#defaults = defaults;
  }

  execute(plan: Plan, task: Task): Promise<CodeNodeResult> {
    if (!channels.some((each) => each.hasSubscribers)) return this.#execute(plan, task);
    const trace = { code: task.code, isolation: this.#isolation, nodeId: task.nodeId, tenant: plan.tenant };
    return channel.tracePromise(() => this.#execute(plan, task), trace) as unknown as Promise<CodeNodeResult>;
  }

  #execute(plan: Plan, task: Task): Promise<CodeNodeResult> {
    return new Promise((resolve) => {
      this.start(plan, task, (settlement) => {
        if (!task.finish || settlement.error) return resolve(this.#counted(settlement));
        inSteps(finished(task.finish(settlement), () => resolve(this.#counted(settlement))));
      });
    });
  }

  #counted(settlement: Settlement): CodeNodeResult {
    this.#totals[settlement.error?.kind ?? 'ok'] += 1;
    return resultOf(settlement);
  }

  #isAborted(task: Task): boolean {
    return this.#closed !== undefined || task.signal?.aborted === true || this.#defaults.signal?.aborted === true;
  }

  #jobOf(plan: Plan, task: Task): Job | Settlement {
    const settings = plan.settingsJson(task.outputAs === 'json');
    const begun = this.#backend.begin?.(settings, task.code);
    let isSubmitted = false;
    try {
      const job = jobOf(plan, settings, task, this.#defaults.globals);
      if ('error' in job) return job;
      // A `toJSON` may have aborted it meanwhile.
      if (this.#isAborted(task)) return failure(addon.abortError());
      isSubmitted = true;
      job.begun = begun;
      return job;
    } finally {
      if (begun !== undefined && !isSubmitted) this.#backend.abort(begun);
    }
  }

  /** Runs without being counted or traced. */
  start(plan: Plan, task: Task, onSettled: (settlement: Settlement) => void): void {
    if (task.refusal) return onSettled(task.refusal);
    if (this.#isAborted(task)) return onSettled(failure(addon.abortError()));
    const job = this.#jobOf(plan, task);
    if ('error' in job) return onSettled(job);
    const ownSignal = task.signal;
    const sharedSignal = this.#defaults.signal;
    const run = new Run(this.#backend, plan, job, task.outputAs === 'json', (ended, settlement) => {
      if (ownSignal) unwatch(ownSignal, ended);
      if (sharedSignal) unwatch(sharedSignal, ended);
      this.#active.delete(ended);
      onSettled(settlement);
      if (this.#active.size === 0) this.#onIdle?.();
    });
    this.#active.add(run);
    if (ownSignal) watch(ownSignal, run);
    if (sharedSignal) watch(sharedSignal, run);
  }

  stats(): SandboxStats {
    return { ...this.#backend.census(), memoryBytes: addon.memoryInUse(), totals: { ...this.#totals } };
  }

  /** A later call with less grace ends the runs sooner. */
  async close(graceMs: number): Promise<void> {
    this.#closed ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#active.size === 0) resolve();
    }).then(() => this.#backend.close());
    const abortAll = (): void => this.#active.forEach((run) => run.abort());
    const timer = graceMs > 0 ? setTimeout(abortAll, graceMs) : void abortAll();
    await this.#closed;
    clearTimeout(timer);
  }
}
