// `--now`. `Date.parse` guesses at what it cannot read, and knows only this machine's zone.
import { InvalidArgumentError } from 'commander';
import { unwrap } from '../execution-error';
import { createSandbox } from '../sandbox';

/** Milliseconds since 1970, or a date and time that still lack their zone. */
export type Time = number | { local: string };

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i;
/** A year, perhaps with further fields of two digits, or a count of seconds. As milliseconds, most would be in 1970. */
const AMBIGUOUS_NUMBER = /^((19|20)\d\d(\d\d){0,5}|\d{9,10})$/;
const EXAMPLES = 'Write 2026-03-09, 2026-03-09T10:00 or 2026-03-09T10:00:00Z';

export function parseTime(text: string): Time {
  if (AMBIGUOUS_NUMBER.test(text)) {
    throw new InvalidArgumentError(`A number means milliseconds, and this looks like a date or seconds. ${EXAMPLES}.`);
  }
  if (/^-?\d+$/.test(text)) return Number(text);

  const [, date, minute = '00:00', second = ':00', offset] = ISO_TIME.exec(text) ?? [];
  if (!date) throw new InvalidArgumentError(`It is not an ISO time. ${EXAMPLES}.`);
  const local = `${date}T${minute}${second}`;
  const time = Date.parse(local + (offset ?? 'Z').toUpperCase());
  const isInCalendar = !Number.isNaN(time) && new Date(`${local}Z`).toISOString().startsWith(`${date}T${minute}`);
  if (!isInCalendar) throw new InvalidArgumentError('There is no such date or time.');
  return offset ? time : { local };
}

/** A guest's own `Date` reads a local time, so `--now 2026-03-09T10:00` is what its clock will show. */
const READ_LOCAL_TIME = `function run(local) {
  const date = new Date(local);
  const shown = new Date(date - date.getTimezoneOffset() * 60000);
  return { time: date.getTime(), exists: Math.abs(shown - new Date(local + 'Z')) < 60000 };
}`;

export async function inZone(now: Time, timezone: string | undefined): Promise<number> {
  if (typeof now === 'number') return now;
  const request = { code: READ_LOCAL_TIME, inputs: now.local, timezone };
  const { time, exists } = unwrap(await createSandbox().executeCodeNode<{ time: number; exists: boolean }>(request));
  // Where the clocks change at midnight, a day begins at one o'clock.
  if (exists || now.local.endsWith('T00:00:00')) return time;
  throw new Error(`--now: the clocks of ${timezone ?? "this machine's zone"} skip ${now.local}`);
}
