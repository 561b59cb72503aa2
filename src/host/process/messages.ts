// Checks what a child says. Its guests may have taken it over, so each function throws at anything out of place.
import { Service, type Settlement, settlementOf } from '../backend';
import type { Census } from '../native';
import { ERROR_KINDS } from '../runner';
import type { CodeNodeError, Limits } from '../types';
import * as is from '../validate';
import type { Field } from './frames';

/** For an error's name, message, stack and frame, which the addon bounds. */
const ERROR_BYTES = 32 * 2 ** 20;

export const amount = is.between(0, Number.MAX_SAFE_INTEGER);
const textOrNull = (value: unknown, name: string): string | null => (value === null ? null : is.string(value, name));

const kind = is.oneOf(...ERROR_KINDS.filter((each) => each !== 'crashed'));
const ERROR = new Map<string, is.Check>([
  ['code', is.oneOf('CODE_EXECUTION_FAILED')],
  ['retryable', (value) => value],
  ['kind', kind],
  ...['message', 'name', 'stack', 'frame'].map((key) => [key, is.string] as const),
  ...['line', 'column'].map((key) => [key, amount] as const),
]);

/** The largest frame that a run with these limits can cause. A character takes two bytes, and six if it is escaped. */
export function maxFrameBytes(limits: Limits): number {
  const logBytes = 12 * limits.maxLogBytes + 6 * limits.maxLogLines;
  return Math.max(2 * limits.maxOutputBytes, 2 * limits.maxHostCallBytes, ERROR_BYTES) + logBytes + 1024;
}

export function readSettlement([text, details, logs, ...numbers]: Field[], limits: Limits): Settlement {
  const [durationMs, queuedMs, cpuMs, peakMemoryBytes] = readCensus(numbers);
  const stats = { durationMs, queuedMs, cpuMs, peakMemoryBytes };
  const settlement = settlementOf(
    is.string(text, 'text'),
    textOrNull(details, 'details'),
    textOrNull(logs, 'logs'),
    stats,
  );
  amount(settlement.droppedLogs, 'droppedLogs');
  is.between(0, limits.maxLogLines)(settlement.logs.length, 'the count of logs');
  is.between(0, limits.maxLogBytes)(
    settlement.logs.reduce((sum, line) => sum + is.string(line, 'a log').length, 0),
    'the size of the logs',
  );
  if (settlement.error) {
    const error = is.fields<CodeNodeError>(settlement.error, 'error', ERROR);
    settlement.error = { ...error, retryable: kind(error.kind, 'kind') === 'overloaded' };
  } else {
    is.between(0, limits.maxOutputBytes)(settlement.json.length, 'the size of the output');
    settlement.parsed = JSON.parse(settlement.json);
  }
  return settlement;
}

const SERVICES: unknown[] = [Service.hostFunction, Service.http, Service.region, Service.started];

export function readCall(
  [call, service, payload]: Field[],
  limits: Limits,
): [call: number, service: number, payload: string] {
  if (!SERVICES.includes(service)) is.outOfRange('service', 'one that the parent serves', service);
  is.between(0, limits.maxHostCallBytes)(is.string(payload, 'payload').length, 'the size of a call');
  return [amount(call, 'call'), service as number, payload as string];
}

/** Any four amounts. */
export function readCensus(fields: Field[]): Census {
  return [0, 1, 2, 3].map((index) => amount(fields[index], 'an amount')) as Census;
}
