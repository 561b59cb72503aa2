// Reads a time zone's rules off the host's own Intl, for src/guest/zone.rs. So a step agrees with its backend.
import { changesOf, DAY } from './changes';
import { remembering } from './remembering';

/** Intl cannot list a zone's changes, so it is sampled. The shortest period in the IANA database lasted about four days. */
export const SAMPLE_EVERY = 2 * DAY;

/** The time at which an offset comes into force, and that offset east of UTC. Both are in milliseconds. */
type Change = [time: number, offset: number];

/** With no field at all, a formatter would write the whole date, which takes longer. */
const formatterOf = remembering(
  (timeZone) => new Intl.DateTimeFormat('en', { timeZone, second: 'numeric', timeZoneName: 'longOffset' }),
  32,
);

/** Gives text such as `GMT-00:44:30`, or `GMT` alone. */
function offsetNameAt(zone: string, time: number): string {
  const text = formatterOf(zone).format(time);
  return text.slice(text.indexOf('GMT'));
}

function offsetAt(zone: string, time: number): number {
  const name = offsetNameAt(zone, time);
  const [hours = 0, minutes = 0, seconds = 0] = name.slice('GMT+'.length).split(':').map(Number);
  return (name.startsWith('GMT+') ? 1000 : -1000) * (hours * 3600 + minutes * 60 + seconds);
}

/** The offset at `start`, and each change of it before `end`. */
function offsetChanges(zone: string, start: number, end: number): Change[] {
  const changes = changesOf((time) => offsetNameAt(zone, time), { start, end, step: SAMPLE_EVERY, grain: 1000 });
  return changes.map(([time]) => [time, offsetAt(zone, time)]);
}

/** Times that are four weeks apart, for a year back or ahead. Morocco's standard time lasts only five. */
const yearFrom = (time: number, direction: 1 | -1): number[] =>
  Array.from({ length: 14 }, (_, count) => time + direction * count * 28 * DAY);

/** Intl does not say, so this looks for a lower offset both in the year before and in the year after. */
function isSummerTime(zone: string, time: number): boolean {
  const offset = offsetAt(zone, time);
  return ([1, -1] as const).every((side) => yearFrom(time, side).some((other) => offsetAt(zone, other) < offset));
}

export const zoneNameIn = (formatter: Intl.DateTimeFormat, time: number): string | undefined =>
  formatter.formatToParts(time).find((part) => part.type === 'timeZoneName')?.value;

/** `Date#toString` gives any date the name that the zone has today, in its summer or standard form. */
function nameInDateString(timeZone: string, locale: string, time: number): string | undefined {
  const isSummer = isSummerTime(timeZone, time);
  const recent = yearFrom(Date.now(), -1).find((other) => isSummerTime(timeZone, other) === isSummer);
  // With no field it would write the year too, whose part can be fatal to V8 (see intl/week-years.ts).
  const formatter = new Intl.DateTimeFormat(locale, { timeZone, second: 'numeric', timeZoneName: 'long' });
  return zoneNameIn(formatter, recent ?? time);
}

export const ZONE_QUERIES = { offsetChanges, nameInDateString };

/**
 * Answers a question about a run's own zone, which has the form of one for the Intl thread. That thread takes long to start
 * and may be forbidden, so `Date` does without it. Runs that start together ask the same before any has the answer.
 */
export const answerAboutZone = remembering((question) => {
  const [, name, json] = question.split('\n') as [string, keyof typeof ZONE_QUERIES, string];
  return JSON.stringify(Reflect.apply(ZONE_QUERIES[name], undefined, JSON.parse(json)));
}, 32);
