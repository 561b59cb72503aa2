/** The bounds on one run. Each refusal names the option and its value. */
export interface Limits {
  /** Time spent running or waiting for the host. Time spent waiting for a thread does not count. Default 30,000. */
  timeoutMs: number;
  /** Time for the top level of a `core.code` file, within `timeoutMs`. Default 5,000. */
  topLevelTimeoutMs: number;
  /** Time spent waiting for a thread, before and between slices. Default 30,000. */
  maxQueueMs: number;
  /** Memory in MiB, including the native work done for the guest. Default 128. */
  memoryLimitMb: number;
  /** At least this many plain calls can nest before a RangeError. Default 10,000, at most 30,000. */
  callDepth: number;
  /** The size of the code as UTF-8. Default 1 MiB. */
  maxSourceBytes: number;
  /** The size of the inputs, and of the globals, as JSON. Default 32 MiB. */
  maxInputBytes: number;
  /** The size of the output as JSON. Default 32 MiB. */
  maxOutputBytes: number;
  /** How deeply inputs, the output and a host call's data may nest. Default 1,000. */
  maxJsonDepth: number;
  /** Later console lines are dropped. Default 1,000. */
  maxLogLines: number;
  /** A longer console line is cut. Default 64 KiB. */
  maxLogLineBytes: number;
  /** Console lines past this total are dropped. Default 4 MiB. */
  maxLogBytes: number;
  /** Calls of host functions and HTTP requests, together. Default 1,000. */
  maxHostCalls: number;
  /** The size of one host call's arguments, and of its result, as JSON. Default 32 MiB. */
  maxHostCallBytes: number;
  /** A run is refused if this many in the process are already waiting to start. Default 10,000. */
  maxQueuedRuns: number;
  /** Memory in MiB for all runs in the process together. Default: half of what the process may use. */
  totalMemoryMb: number;
}

/** The `this` of a host function. */
export interface HostCallContext {
  /** Aborted when the run that made the call ends, for whatever reason. */
  readonly signal: AbortSignal;
}

/** Its arguments come from the guest as JSON, so check them. Its result, which may be a promise, goes back as JSON. */
// oxlint-disable-next-line typescript/no-explicit-any -- a function may declare the arguments that it expects
export type HostFunction = (this: HostCallContext, ...args: any[]) => unknown;

export type ModuleName =
  | 'crypto'
  | 'zlib'
  | 'axios'
  | 'form-data'
  | 'buffer'
  | 'querystring'
  | 'url'
  | 'path'
  | 'events'
  | 'timers/promises'
  | 'dayjs'
  | 'util';

export type ApiName = 'timers' | 'fetch' | 'Buffer' | 'crypto';

export interface HttpOptions {
  /** Origins such as `https://api.example.com`. Every URL and every redirect must have one of them. */
  allow: readonly string[];
  /** The size of a response's body after decompression. Default 16 MiB. */
  maxResponseBytes?: number;
  /** Default 10. */
  maxRedirects?: number;
}

/** What every function takes, and what a sandbox holds defaults for. */
export interface RunOptions extends Partial<Limits> {
  /** JSON values, each made a global of the guest. They are added to the sandbox's. */
  globals?: Record<string, unknown>;
  /** By default either is accepted, and `f<T>(x)` is read as TypeScript. */
  language?: 'javascript' | 'typescript';
  /** Ends the run, queued or running, as `aborted`. */
  signal?: AbortSignal;
  /** An IANA name. Default: the host process's zone. */
  timezone?: string;
  /** A BCP 47 tag. Default: the host process's locale. */
  locale?: string;
  /** Stops the guest's clock at this time. */
  now?: Date | number;
  /** Makes `Math.random` and `uuid` repeat. It never affects `crypto`. */
  seed?: number;
  /** Functions that the guest calls as `await host.name(...)`. */
  hostFunctions?: Record<string, HostFunction>;
  /** Gives the guest a `require` for these modules. */
  modules?: readonly ModuleName[];
  /** Defines these APIs' globals, such as `setTimeout` for `'timers'`. */
  apis?: readonly ApiName[];
  /** Lets the guest's `axios` reach these origins, through the host. */
  http?: HttpOptions;
}

export interface CodeNodeRequest extends RunOptions {
  /** JavaScript or TypeScript with an entry function, which is called as `fn(inputs, utils)`. */
  code: string;
  /** Any value, by the rules of `JSON.stringify`. Default `{}`. */
  inputs?: unknown;
  /** Instead of `inputs`, for a host that already holds JSON. Bytes are UTF-8. */
  inputsJson?: string | Uint8Array;
  /** With `'json'`, `output` is the JSON text. */
  outputAs?: 'value' | 'json';
}

export type ErrorKind =
  | 'syntax'
  | 'entry'
  | 'runtime'
  | 'timeout'
  | 'memory'
  | 'stack'
  | 'unsettled'
  | 'input'
  | 'output'
  | 'aborted'
  | 'overloaded'
  | 'crashed'
  | 'internal';

export interface CodeNodeError {
  code: 'CODE_EXECUTION_FAILED';
  kind: ErrorKind;
  /** The thrown value's `message` if that is a string, or else the value as a string. */
  message: string;
  /** The same request may succeed later. True for `overloaded` alone. */
  retryable: boolean;
  /** The thrown error's name, such as `TypeError`. */
  name?: string;
  /** Has the guest's frames only. */
  stack?: string;
  /** From 1, in the source as it was typed. */
  line?: number;
  /** From 1, in UTF-16 units. */
  column?: number;
  /** The lines around the error, with a caret. */
  frame?: string;
  /** For `crashed`: the child process's exit code, or 128 plus the signal that ended it. */
  exitCode?: number;
}

export interface RunStats {
  /** What counted against `timeoutMs`. */
  durationMs: number;
  /** Time spent waiting for a thread or a slot. */
  queuedMs: number;
  /** Processor time. */
  cpuMs: number;
  /** The most that counted against `memoryLimitMb`. */
  peakMemoryBytes: number;
}

export type CodeNodeResult<T = unknown> = ({ ok: true; output: T } | { ok: false; error: CodeNodeError }) & {
  /** The console's lines, such as `[warn] no email`, however the run ended. */
  logs: string[];
  /** How many lines were dropped at the log limits. */
  droppedLogs: number;
  stats: RunStats;
};

export interface ExecuteCodeNode {
  (request: CodeNodeRequest & { outputAs: 'json' }): Promise<CodeNodeResult<string>>;
  <T = unknown>(request: CodeNodeRequest): Promise<CodeNodeResult<T>>;
}

export interface SandboxOptions extends RunOptions {
  /** CommonJS or UMD bundles by the name of their global. Each is evaluated ahead, and is fresh in every run. */
  libraries?: Record<string, string>;
  /** `'process'` runs guests in locked-down child processes. Default `'thread'`. */
  isolation?: 'thread' | 'process';
  /** With process isolation, the most children that serve at once. Default 2. */
  processes?: number;
  /** With process isolation, a child is replaced after this many runs. Default 100,000. */
  maxRunsPerProcess?: number;
}

export interface SandboxStats {
  /** Runs that have a thread now. */
  running: number;
  /** Runs that wait for the host. */
  waiting: number;
  /** Runs that wait for a thread. */
  queued: number;
  /** What all runs and idle slots hold: in this process, or in the sandbox's children. */
  memoryBytes: number;
  /** The runs that have ended, by how. */
  totals: Record<'ok' | ErrorKind, number>;
}

/** What the tracing channel's subscribers get. */
export interface RunTrace {
  code: string;
  isolation: 'thread' | 'process';
  /** The node's id, for a run of `handleCodeNode`. */
  nodeId?: string;
  /** Set from `asyncStart` on. */
  result?: CodeNodeResult;
}
