// What the one execution path needs from wherever runs execute: this process's threads, or child processes.
import type { Census } from './native';
import type { CodeNodeError, ErrorKind, Limits, RunStats } from './types';

/** What a run can ask for. The numbers are those of `Service` in src/run/mailbox.rs. */
export const Service = { hostFunction: 1, http: 2, region: 3, intl: 4, startIntl: 5, started: 6 } as const;

export interface Job {
  /** The JSON of `Settings` in src/run/request.rs. */
  settings: string;
  code: string;
  inputs: string | Uint8Array;
  globals: string | undefined;
}

export interface Settlement {
  /** The output as JSON, if there is no error. */
  json: string;
  /** Its value, if checking it has already parsed it. */
  parsed?: unknown;
  error: CodeNodeError | undefined;
  /** A `core.code` result sets its item's `json` or `binary` itself. */
  isItem: boolean;
  logs: string[];
  droppedLogs: number;
  stats: RunStats;
}

/** Neither method throws, and neither is called before `submit` has returned. */
export interface Listener {
  readonly limits: Limits;
  settled(settlement: Settlement): void;
  called(call: number, service: number, payload: string): void;
}

export interface Backend {
  /** Gives the run's id. */
  submit(job: Job, listener: Listener): number;
  reply(run: number, call: number, service: number, isDone: boolean, text: string): void;
  abort(run: number): void;
  census(): Census;
  /** Called once no run is left. */
  close(): Promise<void>;
}

type ErrorDetails = Omit<CodeNodeError, 'code' | 'message' | 'retryable'>;

export function codeNodeError(message: string, { kind, ...details }: ErrorDetails): CodeNodeError {
  return { code: 'CODE_EXECUTION_FAILED', kind, message, retryable: kind === 'overloaded', ...details };
}

/** A failure that the host layer saw itself. */
export function failure(kind: ErrorKind, message: string, details?: Partial<ErrorDetails>): Settlement {
  const stats = { durationMs: 0, queuedMs: 0, cpuMs: 0, peakMemoryBytes: 0 };
  return {
    json: '',
    error: codeNodeError(message, { kind, ...details }),
    isItem: false,
    logs: [],
    droppedLogs: 0,
    stats,
  };
}

export const aborted = (): Settlement => failure('aborted', 'The run was aborted');

/** From the form in which the addon reports it. */
export function settlementOf(text: string, details: string | null, logs: string | null, stats: RunStats): Settlement {
  const rare: { error?: ErrorDetails; isItem?: boolean; droppedLogs?: number } = details ? JSON.parse(details) : {};
  return {
    json: rare.error ? '' : text,
    error: rare.error ? codeNodeError(text, rare.error) : undefined,
    isItem: rare.isItem === true,
    logs: logs ? JSON.parse(`[${logs}]`) : [],
    droppedLogs: rare.droppedLogs ?? 0,
    stats,
  };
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
