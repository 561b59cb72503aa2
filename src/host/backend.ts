// What the one execution path needs from wherever runs execute: this process's threads, or child processes.
import type { Census, Details, ReportedError, RunStats, Service } from './addon';
import type { Limits } from './types';

export interface Job {
  /** The JSON of the addon's `Settings`. */
  settings: string;
  code: string;
  /** A packed value, or JSON. */
  inputs: string | Uint8Array;
  areInputsJson: boolean;
  /** A packed object. */
  globals: Uint8Array | undefined;
  /** What {@link Backend.begin} gave. */
  begun?: number;
}

/** How a run ended, as the addon reports it. */
export interface Ending {
  /** A packed value, or JSON text. */
  output: string | Uint8Array;
  stats: RunStats;
  details: Details | null;
  /** For an ending that is not trusted: deals with whoever sent it, and gives the run's error. */
  onMalformed?: (reason: string) => ReportedError;
}

/**
 * A call's packed result; the message and the packed properties of its error; or the JSON that answers a question. No
 * bytes stand for `undefined`.
 */
export type Reply = { result: Uint8Array } | { rejection: string; properties: Uint8Array } | { answer: string };

/** No method throws, and none is called before `submit` has returned. */
export interface Listener {
  readonly limits: Limits;
  readonly outputsJson: boolean;
  readonly watchesLogs: boolean;
  readonly tenant: string | undefined;
  ended(ending: Ending): void;
  /** These follow the `first` lines that it has. Any others were those of an attempt that was given up. */
  logged(first: number, lines: string[], times: number[]): void;
  called(call: number, service: Service, payload: string | Uint8Array): void;
}

/** Whatever bytes a method is given, it has copied them by the time that it returns. */
export interface Backend {
  /** Called before a request is checked, so that a thread can wake meanwhile. */
  expectRun?(): void;
  /** Called before it is packed. If this gives an id, that must be aborted or be the job's `begun`. */
  begin?(settings: string, code: string): number | undefined;
  /** Gives the run's id. */
  submit(job: Job, listener: Listener): number;
  reply(run: number, call: number, reply: Reply): void;
  abort(run: number): void;
  census(): Census;
  /** Called once no run is left. */
  close(): Promise<void>;
}

/** The ending of a run that failed outside the addon. */
export function endingWith(error: ReportedError): Ending {
  return { output: '', stats: { durationMs: 0, queuedMs: 0, cpuMs: 0, peakMemoryBytes: 0 }, details: { error } };
}

// oxlint-disable-next-line no-control-regex -- the range is all of Latin-1
const WIDE = /[^\0-\xff]/;

/** Whether a string needs UTF-16. V8 answers without a scan for one that it stores as Latin-1. */
export const isWide = (text: string): boolean => WIDE.test(text);

export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as { message?: unknown } | undefined)?.message;
    return typeof message === 'string' ? message : String(thrown);
  } catch {
    return 'An error that cannot be turned into text';
  }
}
