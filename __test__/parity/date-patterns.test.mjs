import { test } from 'vitest';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const random = seeded(24);
const LOCALES = 'en-US en-GB de fr ca ru pl ja zh-TW ko ar-EG he th hi fa tr fi pt-BR en-u-ca-japanese'.split(' ');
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
  timeZoneName: ['short', 'long', 'longOffset', 'longGeneric'],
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
