// Reads a formatter's pattern off its output, for src/guest/builtins/intl/date_pattern.rs to write dates without asking.

/** One part of the output. `texts` has its text for each value of its field, and `digits` says how many are written. */
interface Part {
  type: string;
  texts: string[];
  digits?: number;
}

/** For each type of part that is looked up in a table: the table's size, and the index for a date. */
const TABLES: Record<string, [size: number, indexOf: (date: Date) => number]> = {
  literal: [1, () => 0],
  era: [1, () => 0],
  month: [12, (date) => date.getUTCMonth()],
  day: [31, (date) => date.getUTCDate() - 1],
  weekday: [7, (date) => date.getUTCDay()],
  hour: [24, (date) => date.getUTCHours()],
  dayPeriod: [24, (date) => date.getUTCHours()],
  minute: [60, (date) => date.getUTCMinutes()],
  second: [60, (date) => date.getUTCSeconds()],
};

/** Each value of each field at least twice. Some languages have a word for noon and midnight that lasts a moment. */
const SAMPLES = [
  ...Array.from({ length: 124 }, (_, n) =>
    Date.UTC(1950 + n, n % 12, 1 + (n % 31), n % 24, n % 60, (n * 7) % 60, n * 8),
  ),
  Date.UTC(2024, 0, 31, 12),
  Date.UTC(9999, 11, 31, 23, 59, 59, 999),
].map((time) => new Date(time));

/** Notes the text that `part` has on `date`. False if the part can't be what explains it. */
function learn(part: Part, text: string, date: Date): boolean {
  const table = TABLES[part.type];
  if (table) return (part.texts[table[1](date)] ??= text) === text;
  part.digits ??= text.length;
  if (part.type === 'year') return `${date.getUTCFullYear()}`.slice(-part.digits) === text;
  if (part.type === 'fractionalSecond') return date.toISOString().slice(20, 20 + part.digits) === text;
  return part.type === 'timeZoneName';
}

/** `inUtc` is the same formatter in UTC, where a sample's fields are known. */
export function datePattern(formatter: Intl.DateTimeFormat, inUtc: Intl.DateTimeFormat): object | null {
  const { calendar, timeZone, timeZoneName } = formatter.resolvedOptions();
  // A generic name depends on how near the zone's next summer time is.
  if (calendar !== 'gregory' || timeZoneName?.endsWith('Generic')) return null;
  const parts: Part[] = formatter.formatToParts(0).map(({ type }) => ({ type, texts: [] }));
  const explains = (date: Date): boolean => {
    const written = inUtc.formatToParts(date);
    return (
      written.length === parts.length &&
      written.every(({ type, value }, index) => parts[index]!.type === type && learn(parts[index]!, value, date))
    );
  };
  const isWhole = ({ type, texts }: Part): boolean => Object.keys(texts).length === (TABLES[type]?.[0] ?? 0);
  if (!SAMPLES.every(explains) || !parts.every(isWhole)) return null;
  // V8 turns narrow no-break spaces into plain ones, in `format` alone.
  const keepsNarrowSpaces = SAMPLES.slice(0, 24).some((date) => inUtc.format(date).includes('\u202f'));
  return { timeZone, parts, keepsNarrowSpaces };
}
