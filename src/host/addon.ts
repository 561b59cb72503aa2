// Generated from the Rust source by `npm run build`. The addon itself is loaded by native.ts.

/** The children of one JavaScript thread. A Worker that is terminated waits for none, which would leave zombies. */
export declare class Children {
  /** Those that are left when the thread ends are killed and waited for. */
  constructor()
  invite(): Invitation
  noteStarted(row: number, pid: number): void
  /** For a child that has ended, or could not be started. */
  delete(row: number): void
}

/** One kind of thing that a JavaScript thread holds. It is given back when the thread ends. */
export declare class Holding {
  /** A brief one is freed whatever any run does. */
  constructor(isBrief: boolean)
  set(bytes: number): void
}

/** A string that is made a piece at a time, from Latin-1 or from UTF-16. */
export declare class LongText {
  constructor(units: number, isWide: boolean)
  push(bytes: Uint8Array): void
  /** V8 is given the text where it lies. */
  finish(): string
}

export declare class Port {
  /** Hands the events that have come to the listeners. Unless the caller will poll again, later ones wake it. */
  collect(willPollAgain: boolean): Collected
  /**
   * Tells that a run is about to be submitted, so that a thread wakes while its request is being prepared. True if
   * all were asleep, and then the run is worth a `begin`.
   */
  expectRun(): boolean
  /**
   * Sets the sandbox and the settings of the runs that are submitted from now on. Most runs have those of the last, and
   * so do not pay for reading them. `settings` is the JSON of `Settings`.
   */
  configure(sandbox: SandboxState, settings: string): void
  /**
   * Has a thread get the code ready while the inputs are being packed. If this gives an id, pass that to `submit` or to
   * `abort` before the event loop turns.
   */
  begin(code: string, isCodeWide: boolean): number | null
  /** Gives the run's id. The caller must `collect` soon, since it is not woken until it has. */
  submit(code: string, inputs: string | Uint8Array, extras?: Extras | undefined | null, begun?: number | undefined | null): number
  /** Fulfils a call with a packed value, or with no bytes for `undefined`. */
  fulfil(run: number, call: number, result: Uint8Array): void
  /** Rejects a call with an error's message and, unless there are no bytes, its packed properties. */
  reject(run: number, call: number, message: string, properties: Uint8Array): void
  /** Answers a question with JSON text. */
  answer(run: number, question: number, json: string, isWide: boolean): void
  /** Answers a question with the error that it caused. */
  decline(run: number, question: number, error: string): void
  /** `usableMemory` is what the process may use, in bytes. */
  constructor(listeners: Listeners, usableMemory: number)
  /** The port on which an Intl thread gets the questions of the runs of the port with this id. */
  static forIntl(listeners: Listeners, id: number): Port
  get id(): number
  openSandbox(libraries: Array<LibrarySource>): SandboxState
  /** Drops the idle slots that hold its libraries. */
  closeSandbox(sandbox: SandboxState): void
  census(sandbox: SandboxState): Census
  /** Three numbers for each admitted run in the process: its id, and its `cpuMs` and `peakMemoryBytes` so far. */
  progress(): Array<number>
  abort(run: number): void
  abortAll(): void
  /** Tells the runs that wait for the Intl thread that it is gone. */
  loseIntlQuestions(reason: string): void
}

/** What a sandbox's runs share. */
export declare class SandboxState {}

/** The error of a run that was aborted. */
export declare function abortError(): ReportedError

/** A sandbox's runs by their state. */
export interface Census {
  running: number
  waiting: number
  queued: number
}

/** Gives the text in a child's bytes if it is JSON. Another thread does the work, and makes none of its values. */
export declare function checkedJson(bytes: Uint8Array, isWide: boolean): Promise<string | null>

/** Each takes its arguments from the stack, unless it says that words follow it. */
export enum CloneOp {
  /** From the host: comes first. Its detail is 1 if some object will be referred to by its number. */
  Start = 0,
  /** The object whose number follows. */
  Reference = 1,
  /** An empty object or, with a detail of 1, an empty array. */
  Shell = 2,
  /** The next operation, which joins values, puts them in the shell whose number follows. */
  Fill = 3,
  /** From a length: an array with holes or with other keys, which takes its members as a dictionary does. */
  SparseArray = 4,
  /** From hexadecimal text. */
  BigInt = 5,
  /** From a primitive. */
  Boxed = 6,
  /** From a time. */
  Date = 7,
  /** From a source and flags. */
  RegExp = 8,
  /** An empty Map or, with a detail of 1, an empty Set. */
  Collection = 9,
  /** Adds a key and a value to the Map before them or, with a detail of 1, a value to the Set. */
  Add = 10,
  /** An error of the `ErrorClass` in the detail. */
  Error = 11,
  /** Gives the error before it the value of the `ErrorField` in the detail. */
  ErrorField = 12,
  /** Its length follows, then its greatest length or all ones, and then its bytes. */
  ArrayBuffer = 13,
  /** A view of the `ViewType` in the detail, from a buffer, an offset, and a length unless it follows the buffer's. */
  View = 14,
}

/** What `collect` has handed over. */
export enum Collected {
  Nothing = 0,
  All = 1,
  /** Its time ran out, and the caller must `collect` again. */
  Part = 2,
}

/** The bytes that all runs may hold together, unless `totalMemoryMb` says otherwise. */
export declare function defaultBudget(usableMemory: number): number

/** The default of each limit, as JSON. */
export declare function defaultLimits(): string

/** What few results have. */
export interface Details {
  error?: ReportedError
  /** A CommonJS run returned a plain object with a `json` or `binary` key. */
  isItem?: boolean
  droppedLogs?: number
}

/** An error with any other name crosses as an `Error`. */
export enum ErrorClass {
  Error = 0,
  EvalError = 1,
  RangeError = 2,
  ReferenceError = 3,
  SyntaxError = 4,
  TypeError = 5,
  URIError = 6,
}

export enum ErrorField {
  Message = 0,
  Cause = 1,
  /** Only to the host, whose own stacks would show a guest its files. */
  Stack = 2,
}

export type ErrorKind = 'syntax' | 'entry' | 'runtime' | 'timeout' | 'memory' | 'stack' | 'unsettled' | 'input' | 'output' | 'aborted' | 'overloaded' | 'crashed' | 'internal'

/** What few requests have. Node-API cannot say whether a string fits Latin-1, so the caller does. */
export interface Extras {
  isCodeWide?: boolean
  /** Inputs are packed unless this is given. */
  inputsJson?: JsonEncoding
  /** A packed object. */
  globals?: Uint8Array
}

export type Form = 'script' | 'commonjs' | 'body' | 'prelude'

/** What a child needs to share its parent's budget. */
export interface Invitation {
  /** For `joinBudget`. It also names the child. */
  row: number
  /** Its standard input. */
  descriptor: number
}

export type JitMode = 'off' | 'on' | 'exhaustive' | 'speculative'

/** Makes this child's runs count against its parent's budget. */
export declare function joinBudget(row: number): void

/** A string has one of the first two, and bytes have the third. */
export enum JsonEncoding {
  Latin1 = 0,
  Utf16 = 1,
  Utf8 = 2,
}

export type Language = 'either' | 'javascript' | 'typescript'

export interface LibrarySource {
  name: string
  source: string
}

/** The bounds on one run. Each refusal names the option and its value. */
export interface Limits {
  /** Time spent running or waiting for the host. Time spent waiting for a thread does not count. Default 30,000. */
  timeoutMs: number
  /** Processor time, as in `stats.cpuMs`. Waiting does not count. Default: no limit. */
  cpuLimitMs?: number
  /** Time for the top level of a `core.code` file, within `timeoutMs`. Default 5,000. */
  topLevelTimeoutMs: number
  /** Time spent waiting for a thread, before and between slices. Default 30,000. */
  maxQueueMs: number
  /** Memory in MiB, including the native work done for the guest. It also bounds the output in the host's heap. Default 256. */
  memoryLimitMb: number
  /** At least this many plain calls can nest before a RangeError. Default 10,000, at most 30,000. */
  callDepth: number
  /** The size of the code as UTF-8. Default 1 MiB. */
  maxSourceBytes: number
  /** The size of the inputs, and of the globals, as JSON. Default 32 MiB. */
  maxInputBytes: number
  /** The size of the output as JSON. Default 32 MiB. */
  maxOutputBytes: number
  /** How deeply inputs, the output and a host call's data may nest. Default 1,000. */
  maxJsonDepth: number
  /** Later console lines are dropped. Default 1,000. */
  maxLogLines: number
  /** A longer console line is cut. Default 64 KiB. */
  maxLogLineBytes: number
  /** Console lines past this total are dropped. Default 4 MiB. */
  maxLogBytes: number
  /** Calls of host functions, synchronous or not, and HTTP requests, together. Default 100,000. */
  maxHostCalls: number
  /** The size of one host call's arguments, and of its result, as JSON. Default 32 MiB. */
  maxHostCallBytes: number
  /** Runs in the process that may wait to start. Past it, a run of the tenant that has most is refused. Default 10,000. */
  maxQueuedRuns: number
  /** Memory in MiB for all runs together, in this process and its children. Default: half of what the process may use. */
  totalMemoryMb?: number
}

/** Those who are told of a port's events. None of them may throw. */
export interface Listeners {
  /** Events have come, and no `collect` was expected. */
  wake: () => void
  /**
   * A run has ended. Its output is JSON text or a packed value, and is empty if the run failed. The numbers are
   * its `RunStats`.
   */
  settled: (run: number, output: string | Uint8Array, details: Details | null, durationMs: number, queuedMs: number, cpuMs: number, peakMemoryBytes: number) => void
  /** A run has asked a question, or made a call. A call has a name and an argument, packed or in a JSON array. */
  called: (run: number, call: number, service: Service, payload: string | Uint8Array) => void
  /** A run has logged these lines, after the `first` lines that the listener has already. Any others are void. */
  logged?: (run: number, first: number, lines: string[], times: number[]) => void
  /** A run will not be started again, and so may have effects from now on. */
  admitted?: (run: number) => void
  /** A question is waiting for an Intl thread that is not there. */
  intlWanted?: () => void
}

/** Takes files, sockets and new processes away from this process, for good. */
export declare function lockDown(): void

/** What all runs, the host layer and idle slots hold, in this process and its children. */
export declare function memoryInUse(): number

/** The operations of a packed value. */
export enum Op {
  Null = 0,
  Boolean = 1,
  Int = 2,
  Float = 3,
  Latin1 = 4,
  Utf16 = 5,
  /** Joins as many values as the operand says. */
  Array = 6,
  /** From the host: makes the next key sequence, from the operand's sequence and a string. */
  Key = 7,
  /** Joins a value for each key of the operand's sequence. Sequence 0 has no keys. */
  Object = 8,
  /** The same, for an object that has entries to come. */
  Dictionary = 9,
  /** Adds a value, and the key that follows it, to the dictionary before them. */
  Entry = 10,
  /** To the host: makes the next key sequence, from a string that holds its keys as a JSON array. */
  Keys = 11,
  /** Stands for a member that JSON leaves out. In a clone it is `undefined`. */
  Absent = 12,
  /** To the host: starts an array of the operand's length, whose elements come in batches. */
  LongArray = 13,
  /** To the host: adds as many values as the operand says to the long array before them. */
  Elements = 14,
  /** The operand has a `CloneOp` in its low four bits, and that operation's detail in the others. */
  Clone = 15,
}

/** The bounds that let the host read any one operation quickly. */
export enum OpLimit {
  /** The most values that `Array` or `Elements` joins. */
  Elements = 16384,
  /** The longest string that `Keys` takes. */
  KeysLength = 8192,
  /** The most keys in it. */
  KeyCount = 1000,
}

/** The error for a limit that the host layer has applied, given the option's value. */
export declare function refusal(refusal: Refusal, limit: number): ReportedError

/** The limits that the host layer applies too. Their messages are here so that both sides say the same. */
export enum Refusal {
  SourceTooLarge = 0,
  InputsTooLarge = 1,
  InputsTooDeep = 2,
  TooManyCalls = 3,
  ResultTooLarge = 4,
  ResultTooDeep = 5,
  TooManyRuns = 6,
  OverBudget = 7,
}

export interface Region {
  timezone: string
  locale: string
}

export interface ReportedError {
  kind: ErrorKind
  message: string
  name?: string
  stack?: string
  advice?: string
  line?: number
  column?: number
  frame?: string
  /** The JSON of an object with the thrown value's `data` and `cause`. */
  dataAndCause?: string
}

/** Replaces this process with `program`, without its descriptors past stderr and unable to set up an io_uring. */
export declare function restartClean(program: string, args: Array<string>): void

export interface RunStats {
  /** What counted against `timeoutMs`. */
  durationMs: number
  /** Time spent waiting for a thread or a slot. */
  queuedMs: number
  /** Processor time, with what the thread for `Intl` has done for the run. It is what counts against `cpuLimitMs`. */
  cpuMs: number
  /** The most that counted against `memoryLimitMb`. */
  peakMemoryBytes: number
}

/** Whose rules a value crosses by. */
export type Serialization = 'json' | 'clone'

/** What a run can ask of the host. */
export enum Service {
  HostFunction = 0,
  Http = 1,
  Region = 2,
  Intl = 3,
  Zone = 4,
  SyncFunction = 5,
  /** Reads more of a response, or cancels a request. It does not count as a call. */
  HttpFollowUp = 6,
}

/** They cross as JSON, which src/host/settings.ts makes from options that have been validated. */
export interface Settings {
  /** The output is wanted as JSON text, and not as a packed value. */
  outputsJson: boolean
  serialization: Serialization
  language: Language
  form: Form
  entry?: string
  prelude?: string
  /** Report on the code without running it. Holds the globals that the host would define. */
  check?: Array<string>
  /** For a check: each name that the host refuses, and what it says to do instead. */
  refusedNames: [string, string][]
  limits: Limits
  timezone?: string
  locale?: string
  /** Absent until some run has needed it, since finding it out costs the host milliseconds. */
  hostRegion?: Region
  now?: number
  seed?: number
  hostFunctions?: Array<string>
  syncFunctions: Array<string>
  /** The host has an `onLog`, and wants the lines while the run goes on. */
  watchesLogs: boolean
  modules?: Array<string>
  apis: Array<string>
  jit: JitMode
  tenant?: string
}

/** The version of the package that this binary was built for. */
export declare const VERSION: string

/** All but the last are in the engine's order. */
export enum ViewType {
  Uint8ClampedArray = 0,
  Int8Array = 1,
  Uint8Array = 2,
  Int16Array = 3,
  Uint16Array = 4,
  Int32Array = 5,
  Uint32Array = 6,
  BigInt64Array = 7,
  BigUint64Array = 8,
  Float16Array = 9,
  Float32Array = 10,
  Float64Array = 11,
  DataView = 12,
  Buffer = 13,
}
