// Reads a formatter's pattern off its output, for src/guest/builtins/intl/date_pattern.rs to write dates without asking.
import { changesOf, DAY } from '../changes';
import { remembering } from '../remembering';
import { SAMPLE_EVERY, zoneNameIn } from '../zones';
import { glyphsOf } from './number-pattern';
import { hasWeekYear } from './week-years';

/** One part of the output. `texts` has its text for each value of its field, and `digits` says how many are written. */
interface Part {
  type: string;
  /** What decides its text. */
  field: string;
  texts: string[];
  digits?: number;
}

const dayFormatterOf = remembering(
  (calendar) => new Intl.DateTimeFormat('en', { calendar, timeZone: 'UTC', day: 'numeric' }),
  8,
);

/** Counts from zero. */
function dayOfMonth(date: Date, calendar: string): number {
  return (calendar === 'gregory' ? date.getUTCDate() : parseInt(dayFormatterOf(calendar).format(date))) - 1;
}

/** For each type of part that is looked up in a table: the index for a date. */
const INDICES: Record<string, (date: Date, calendar: string) => number> = {
  literal: () => 0,
  era: () => 0,
  month: (date) => date.getUTCMonth(),
  day: dayOfMonth,
  weekday: (date) => date.getUTCDay(),
  hour: (date) => date.getUTCHours(),
  dayPeriod: (date) => date.getUTCHours(),
  minute: (date) => date.getUTCMinutes(),
  second: (date) => date.getUTCSeconds(),
};

/** In a calendar that is not Gregorian, `months` gives the parts of these types. */
const OF_THE_MONTH = ['era', 'year', 'relatedYear', 'yearName', 'month'];

function ownField(type: string): string {
  if (OF_THE_MONTH.includes(type)) return 'ownMonth';
  return type === 'day' ? 'ownDay' : type;
}

/** ICU starts a month of these by the moon's age, at times in the middle of a day. */
const LUNAR_CALENDARS = ['islamic', 'islamic-rgsa'];

/** Each value of each field at least twice. Some languages have a word for noon and midnight that lasts a moment. */
const SAMPLES = [
  ...Array.from({ length: 124 }, (_, n) =>
    Date.UTC(1950 + n, n % 12, 1 + (n % 31), n % 24, n % 60, (n * 7) % 60, n * 8),
  ),
  Date.UTC(2024, 0, 31, 12),
].map((time) => new Date(time));
const FAR_DATES = [Date.UTC(1001, 0, 1), Date.UTC(9999, 11, 31, 23, 59, 59, 999)].map((time) => new Date(time));
/** In a row, so that they have each day of any calendar's month. */
const DAYS = Array.from({ length: 92 }, (_, n) => new Date(Date.UTC(2024, 2, 20 + n)));

/** Notes the text that `part` has on `date`. False if the part can't be what explains it. */
function learn(part: Part, text: string, date: Date, options: Intl.ResolvedDateTimeFormatOptions): boolean {
  if (part.field === 'ownMonth') return true;
  const indexOf = INDICES[part.type];
  if (indexOf) return (part.texts[indexOf(date, options.calendar)] ??= text) === text;
  const glyphs = glyphsOf(options.numberingSystem);
  const digits = glyphs ? Array.from(text, (glyph) => glyphs.indexOf(glyph)).join('') : text;
  part.digits ??= digits.length;
  if (part.type === 'year') return `${date.getUTCFullYear()}`.slice(-part.digits) === digits;
  if (part.type === 'fractionalSecond') return date.toISOString().slice(20, 20 + part.digits) === digits;
  return part.type === 'timeZoneName';
}

/** `inUtc` is the same formatter in UTC, where a sample's fields are known. */
export function datePattern(formatter: Intl.DateTimeFormat, inUtc: Intl.DateTimeFormat): object | null {
  const options = formatter.resolvedOptions();
  if (LUNAR_CALENDARS.includes(options.calendar) || hasWeekYear(inUtc)) return null;
  const isGregorian = options.calendar === 'gregory';
  const parts: Part[] = formatter
    .formatToParts(0)
    .map(({ type }) => ({ type, field: isGregorian ? type : ownField(type), texts: [] }));
  const explains = (date: Date): boolean => {
    const written = inUtc.formatToParts(date);
    return (
      written.length === parts.length &&
      written.every(({ type, value }, at) => parts[at]!.type === type && learn(parts[at]!, value, date, options))
    );
  };
  if (![...SAMPLES, ...(isGregorian ? FAR_DATES : DAYS)].every(explains)) return null;
  // V8 turns narrow no-break spaces into plain ones, in `format` alone.
  const keepsNarrowSpaces = SAMPLES.slice(0, 24).some((date) => inUtc.format(date).includes('\u202f'));
  const glyphs = glyphsOf(options.numberingSystem);
  return { timeZone: options.timeZone, parts, glyphs, keepsNarrowSpaces };
}

/** The months of the formatter's calendar between two midnights, each with the time from which it holds. */
export function months(inUtc: Intl.DateTimeFormat, [start, end]: number[]): [number, object][] {
  const { calendar } = inUtc.resolvedOptions();
  const monthAt = (time: number): string =>
    JSON.stringify({
      firstDay: time / DAY - dayOfMonth(new Date(time), calendar),
      texts: inUtc.formatToParts(time).map(({ type, value }) => (OF_THE_MONTH.includes(type) ? value : null)),
    });
  const changes = changesOf(monthAt, { start: start!, end: end!, step: 32 * DAY, grain: DAY });
  return changes.map(([time, month]) => [time, JSON.parse(month)]);
}

/** The zone's names from the first of `bounds` to the last. Its offset changes at the others. */
export function zoneNames(formatter: Intl.DateTimeFormat, bounds: number[]): [number, string | undefined][] {
  // A generic name also depends on how near summer time is, in this zone and in others.
  const step = formatter.resolvedOptions().timeZoneName?.endsWith('Generic') ? SAMPLE_EVERY : 60 * DAY;
  const nameAt = (time: number): string | undefined => zoneNameIn(formatter, time);
  return bounds.slice(1).flatMap((end, index) => changesOf(nameAt, { start: bounds[index]!, end, step, grain: 1 }));
}
