// A few locales' date patterns have the year that the week belongs to, where the calendar's year was meant. V8 has no name
// for that part, and aborts the process when it is asked for the parts. So such a pattern is first told by its text.
import { changesOf, DAY } from '../changes';
import { remembering } from '../remembering';
import { glyphsOf } from './number-pattern';

const HOUR = DAY / 24;
/** Long before any calendar's present era. */
const ANCIENT = -3e14;

/** The first and the last day of years that start on various weekdays, and end in various digits. */
const yearsOf = remembering((calendar) => {
  const { format } = new Intl.DateTimeFormat('en', { calendar, timeZone: 'UTC', year: 'numeric' });
  return Array.from({ length: 12 }, (_, count) => {
    const start = Date.UTC(1932 + count * 9, 5);
    const [, first, next] = changesOf(format, { start, end: start + 800 * DAY, step: 300 * DAY, grain: DAY });
    return [first![0], next![0] - DAY] as const;
  });
}, 32);

/** Whether the years in the two texts differ, for the first and the last day of any year. */
function yearsDiffer(inUtc: Intl.DateTimeFormat, textsOf: (first: number, last: number) => string[]): boolean {
  const { calendar, numberingSystem } = inUtc.resolvedOptions();
  const glyphs = glyphsOf(numberingSystem) ?? [];
  const yearsIn = (text: string): number[] => {
    const ascii = glyphs.reduce((rest, glyph, digit) => rest.replaceAll(glyph, `${digit}`), text);
    // On the hour, no other field is that large.
    return Array.from(ascii.match(/\d+/g) ?? [], Number).filter((number) => number > 31);
  };
  return yearsOf(calendar).some(([first, last]) => {
    const [early, late] = textsOf(first, last).map(yearsIn);
    // The first day's week can belong to the year before, and the last day's to the year after.
    return early!.some((year, index) => [year + 1, year + 2].includes(late![index]!));
  });
}

export const hasWeekYear = (inUtc: Intl.DateTimeFormat): boolean =>
  yearsDiffer(inUtc, (first, last) => [inUtc.format(first), inUtc.format(last)]);

/** A range has a pattern for each field in which its ends can first differ. */
export function rangeHasWeekYear(inUtc: Intl.DateTimeFormat): boolean {
  const withinYear = (length: number): boolean =>
    yearsDiffer(inUtc, (first, last) => {
      const start = last - Math.floor(length / DAY) * DAY;
      return [inUtc.formatRange(first, first + length), inUtc.formatRange(start, start + length)];
    });
  const from = (other: (first: number) => number): boolean =>
    yearsDiffer(inUtc, (first, last) => [first, last].map((day) => inUtc.formatRange(other(first), day)));
  return (
    [0, 60_000, HOUR, 13 * HOUR, DAY, 40 * DAY].some(withinYear) ||
    [() => ANCIENT, (first: number) => first - 500 * DAY, (first: number) => first + 500 * DAY].some(from)
  );
}
