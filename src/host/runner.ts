// The one execution path, under `executeCodeNode` and both node types.
import { tracingChannel } from 'node:diagnostics_channel';
import { unwatch, watch } from './abort';
import { aborted, type Backend, failure, type Job, messageOf, type Settlement } from './backend';
import type { Plan } from './options';
import { OverLimit, pack } from './pack';
import { knownHostRegion } from './region';
import { Run } from './run';
import type { CodeNodeRequest, CodeNodeResult, ErrorKind, RunOptions, RunTrace, SandboxStats } from './types';

/** The name of the `node:diagnostics_channel` tracing channel on which each run is published, as a {@link RunTrace}. */
export const TRACING_CHANNEL = 'code-node-sandbox:run';

const channel = tracingChannel<unknown, RunTrace>(TRACING_CHANNEL);
const channels = [channel.start, channel.end, channel.asyncStart, channel.asyncEnd, channel.error];

export const ERROR_KINDS: readonly ErrorKind[] = [
  'syntax',
  'entry',
  'runtime',
  'timeout',
  'memory',
  'stack',
  'unsettled',
  'input',
  'output',
  'aborted',
  'overloaded',
  'crashed',
  'internal',
];

/** A checked request, and what its node type adds. */
export interface Task extends CodeNodeRequest {
  nodeId?: string;
  /** Ends the run before it starts. */
  refusal?: Settlement;
  /** May turn a successful output into another, or into a failure. */
  finish?: (settlement: Settlement, output: unknown) => CodeNodeResult;
}

export function resultOf(settlement: Settlement, output: unknown): CodeNodeResult {
  const { error, logs, droppedLogs, stats } = settlement;
  return error ? { ok: false, error, logs, droppedLogs, stats } : { ok: true, output, logs, droppedLogs, stats };
}

export const unserializable = (what: string, error: unknown): Settlement =>
  failure('input', `The ${what} cannot be written as JSON: ${messageOf(error)}`);

/** The job must be submitted at once, since the next one reuses its packed inputs. */
function jobOf(plan: Plan, task: Task, defaultGlobals: RunOptions['globals']): Job | Settlement {
  const { code, inputsJson, inputs = {} } = task;
  const region = knownHostRegion();
  const settings = `${plan.settings},"areInputsPacked":${inputsJson === undefined},"hostRegion":${region ?? null}}`;
  let what = 'globals';
  try {
    const globals = (task.globals ?? defaultGlobals) && JSON.stringify({ ...defaultGlobals, ...task.globals });
    what = 'inputs';
    return { settings, code, globals, inputs: inputsJson ?? pack(inputs, plan.limits) };
  } catch (error) {
    return error instanceof OverLimit
      ? failure('input', `The inputs are ${error.message}`)
      : unserializable(what, error);
  }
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
    const trace = { code: task.code, isolation: this.#isolation, nodeId: task.nodeId };
    return channel.tracePromise(() => this.#execute(plan, task), trace) as unknown as Promise<CodeNodeResult>;
  }

  #execute(plan: Plan, task: Task): Promise<CodeNodeResult> {
    return new Promise((resolve) => {
      this.start(plan, task, (settlement) => {
        const output =
          settlement.error || task.outputAs === 'json'
            ? settlement.json
            : (settlement.parsed ?? JSON.parse(settlement.json));
        const result =
          task.finish && !settlement.error ? task.finish(settlement, output) : resultOf(settlement, output);
        this.#totals[result.ok ? 'ok' : result.error.kind] += 1;
        resolve(result);
      });
    });
  }

  /** Runs without being counted or traced. */
  start(plan: Plan, task: Task, onSettled: (settlement: Settlement) => void): void {
    const signals = [task.signal, this.#defaults.signal].filter((signal) => signal !== undefined);
    const isAborted = (): boolean => this.#closed !== undefined || signals.some((signal) => signal.aborted);
    if (task.refusal || isAborted()) return onSettled(task.refusal ?? aborted());
    const job = jobOf(plan, task, this.#defaults.globals);
    // A `toJSON` may have aborted it.
    if ('error' in job || isAborted()) return onSettled('error' in job ? job : aborted());
    const run = new Run(this.#backend, plan, job, (ended, settlement) => {
      for (const signal of signals) unwatch(signal, ended);
      this.#active.delete(ended);
      onSettled(settlement);
      if (this.#active.size === 0) this.#onIdle?.();
    });
    this.#active.add(run);
    for (const signal of signals) watch(signal, run);
  }

  stats(): SandboxStats {
    const [running, waiting, queued, memoryBytes] = this.#backend.census();
    return { running, waiting, queued, memoryBytes, totals: { ...this.#totals } };
  }

  close(): Promise<void> {
    return (this.#closed ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#active.size === 0) resolve();
      for (const run of this.#active) run.abort();
    }).then(() => this.#backend.close()));
  }
}
