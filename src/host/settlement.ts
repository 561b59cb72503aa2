// Turns a run's ending into values, within what they may take in the host's heap.
import type { ReportedError } from './addon';
import { type Ending, endingWith, messageOf } from './backend';
import { MIB, overBudget, Tally } from './held-bytes';
import type { Steps } from './steps';
import type { CodeNodeError, Limits, RunStats } from './types';
import { Malformed, unpack } from './unpack';

export interface Settlement {
  output: unknown;
  error: CodeNodeError | undefined;
  /** A `core.code` result sets its item's `json` or `binary` itself. */
  isItem: boolean;
  logs: string[];
  droppedLogs: number;
  stats: RunStats;
}

/** The most that a line takes in the heap beyond its units. */
const LOG_LINE_OVERHEAD = 32;

/** The packed outputs that are waiting for their turn to be read. */
const unread = new Tally();

export function codeNodeError({ kind, message, ...details }: ReportedError): CodeNodeError {
  return { code: 'CODE_EXECUTION_FAILED', kind, message, retryable: kind === 'overloaded', ...details };
}

/** A failure that the host layer saw itself. */
export function failure(error: ReportedError): Settlement {
  const { stats } = endingWith(error);
  return { output: undefined, error: codeNodeError(error), isItem: false, logs: [], droppedLogs: 0, stats };
}

class Refused extends Error {
  constructor(readonly error: ReportedError) {
    super(error.message);
  }
}

/** Gives a `reserve` for {@link unpack} that throws the error once the total has passed `maxBytes`. */
function atMost(maxBytes: number, error: () => Error): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total > maxBytes) throw error();
  };
}

function* readLogs(packed: Uint8Array, { maxLogLines, maxLogBytes }: Limits): Steps<string[]> {
  const tooMany = (): Error => new Malformed('logs beyond their limits');
  const lines = yield* unpack(packed, atMost(2 * maxLogBytes + LOG_LINE_OVERHEAD * maxLogLines, tooMany));
  let units = 0;
  for (const line of lines) units += typeof line === 'string' ? line.length : Infinity;
  if (lines.length > maxLogLines || units > maxLogBytes) throw tooMany();
  return lines as string[];
}

function* readOutput(packed: Uint8Array, limits: Limits): Steps<unknown> {
  const { memoryLimitMb } = limits;
  const tooLarge = (): Error => {
    const message = `The output would take too much of the host's memory (memoryLimitMb is ${memoryLimitMb} MiB)`;
    return new Refused({ kind: 'output', message });
  };
  // A small one is read at once, so it waits for nothing and large ones cannot lock it out.
  const waitingBytes = packed.length > MIB ? packed.length : 0;
  if (waitingBytes > 0 && !unread.tryToAdd(waitingBytes, limits)) throw new Refused(overBudget(limits));
  try {
    const values = yield* unpack(packed, atMost(memoryLimitMb * MIB, tooLarge));
    if (values.length !== 1) throw new Malformed('an output that is not one value');
    return values[0];
  } finally {
    unread.remove(waitingBytes);
  }
}

/** What can be had without reading anything that is packed. */
export function begin({ output, stats, details }: Ending, outputsJson: boolean): Settlement {
  const error = details?.error && codeNodeError(details.error);
  return {
    output: error || typeof output !== 'string' ? undefined : outputsJson ? output : JSON.parse(output),
    error,
    isItem: details?.isItem === true,
    logs: [],
    droppedLogs: details?.droppedLogs ?? 0,
    stats,
  };
}

/** Whether {@link complete} has anything to add. */
export const hasPackedParts = ({ output, details }: Ending): boolean =>
  typeof output !== 'string' || details?.logs !== undefined;

/** Adds the logs and a packed output, or the error that they lead to. */
export function* complete(settlement: Settlement, ending: Ending, limits: Limits): Steps {
  const { output, details, onMalformed } = ending;
  try {
    if (details?.logs) settlement.logs = yield* readLogs(details.logs, limits);
    if (typeof output !== 'string' && !settlement.error) settlement.output = yield* readOutput(output, limits);
  } catch (thrown) {
    const message = messageOf(thrown);
    const error = thrown instanceof Refused ? thrown.error : onMalformed?.(message);
    settlement.error = codeNodeError(
      error ?? { kind: 'internal', message: `The result could not be read: ${message}` },
    );
  }
}
