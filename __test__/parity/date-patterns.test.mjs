import { test } from 'vitest';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const random = seeded(24);
const LOCALES = 'en-US en-GB de fr ca ru pl ja zh-TW ko ar-EG he th hi fa tr fi pt-BR bn ff-Adlm'.split(' ');
const ZONES = 'UTC Europe/Amsterdam America/New_York Asia/Kolkata Australia/Lord_Howe Europe/Istanbul'.split(' ');
const FIELDS = {
  weekday: ['long', 'short'],
  era: ['short'],
  year: ['numeric', '2-digit'],
  month: ['numeric', '2-digit', 'long', 'short'],
  day: ['numeric', '2-digit'],
  dayPeriod: ['long'],
  hour: ['numeric', '2-digit'],
  minute: ['2-digit'],
  second: ['2-digit'],
  fractionalSecondDigits: [1, 3],
  timeZoneName: ['short', 'long', 'longOffset', 'shortGeneric', 'longGeneric'],
  hourCycle: ['h11', 'h12', 'h23', 'h24'],
};
const STYLES = { dateStyle: ['full', 'long', 'medium', 'short'], timeStyle: ['full', 'long', 'medium', 'short'] };
/** Noon, the ends of summer time in Europe and New York, and dates that only the host can write. */
const EDGES = [1704110400000, 1729990799999, 1729990800000, 1730613600000, 0, -0.5, -1e12, -7e13, 4e14, 8.64e15];

test('one formatter writes many dates as V8 does', async () => {
  const moment = () => (random.next() < 0.3 ? random.pick(EDGES) : random.int(3.4e12) - 1.4e12);
  const cases = times(120, () => [
    random.pick(LOCALES),
    { ...(random.next() < 0.3 ? random.options(STYLES, 0.7) : random.options(FIELDS)), timeZone: random.pick(ZONES) },
    times(25, moment).slice(0, 25),
  ]);
  await expectSameAsV8(([locale, options, moments]) => {
    const formatter = new Intl.DateTimeFormat(locale, options);
    return moments.map((time) => [formatter.format(time), formatter.formatToParts(time)]);
  }, cases);
});

test('each calendar has the days that it has in V8', () => {
  // The second moment is near the start of a Japanese era, in the middle of a month.
  const around = () => random.pick([random.int(6.4e12) - 2.3e12, 600e9]);
  const cases = times(2, () =>
    Intl.supportedValuesOf('calendar').map((calendar) => [
      random.pick(['en', 'de', 'he', 'ja', 'fa', 'th', 'zh', 'ar-EG']),
      { calendar, dateStyle: random.pick(STYLES.dateStyle), timeStyle: 'short', timeZone: random.pick(ZONES) },
      around(),
    ]),
  );
  const probe = ([locale, options, start]) => {
    const { format } = new Intl.DateTimeFormat(locale, options);
    return Array.from({ length: 120 }, (_, count) => format(start + count * 17 * 3.6e6));
  };
  return expectSameAsV8(probe, cases.flat());
});

test('a zone has the names that it has in V8, also near their changes', () => {
  const zones = 'America/Mexico_City America/Indiana/Knox America/Asuncion Europe/Chisinau Europe/Moscow Africa/Cairo';
  const cases = times(24, () => [
    random.pick(['en', 'en-GB', 'es-MX', 'ru']),
    { timeZone: random.pick(zones.split(' ')), timeZoneName: random.pick(FIELDS.timeZoneName), hour: 'numeric' },
    random.int(480_000) * 3.6e6,
  ]);
  const probe = ([locale, options, start]) => {
    const { format } = new Intl.DateTimeFormat(locale, options);
    return Array.from({ length: 1500 }, (_, count) => format(start + count * 7 * 3.6e6 - (count % 2))).join();
  };
  return expectSameAsV8(probe, cases);
});

test('a pattern whose parts would abort V8 is still written', () =>
  expectSameAsV8(
    ([locale, options]) => [1e12, 1735603200000].map((time) => new Date(time).toLocaleDateString(locale, options)),
    [
      ['gd', { year: 'numeric', month: 'short', timeZone: 'UTC' }],
      ['ksh', { year: '2-digit', month: 'numeric', timeZone: 'UTC' }],
      ['gl', { calendar: 'buddhist', dateStyle: 'full', timeZone: 'UTC' }],
    ],
  ));
