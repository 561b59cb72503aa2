import { createRequire } from 'node:module';
import { test } from 'vitest';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const require = createRequire(import.meta.url);
const PLUGINS =
  `utc timezone customParseFormat isoWeek duration relativeTime isBetween isSameOrBefore isSameOrAfter advancedFormat
  localizedFormat quarterOfYear weekOfYear minMax`.split(/\s+/);
const LOCALES = ['en', 'ru', 'de', 'pt-br', 'ja', 'ar'];

const dayjs = require('dayjs');
for (const name of PLUGINS) dayjs.extend(require(`dayjs/plugin/${name}`));
for (const name of LOCALES) require(`dayjs/locale/${name}`);
globalThis.__utils = { dayjs };

const random = seeded(7);
const unit = () =>
  random.pick([
    'year',
    'M',
    'months',
    'quarter',
    'week',
    'isoWeek',
    'day',
    'date',
    'D',
    'Hours',
    'minute',
    's',
    'd',
    'constructor',
    'ms',
    'nope',
    null,
  ]);
const amount = () => random.pick([0, 1, -1, 2, 11, 31, 1.5, -400, '3', null]);
const step = () =>
  random.pick([
    [random.pick(['add', 'subtract']), amount(), unit()],
    ['add', amount(), random.pick(['month', 'days', 'w'])],
    [random.pick(['date', 'day', 'hour', 'millisecond']), amount()],
    ['set', unit(), amount()],
    [random.pick(['startOf', 'endOf']), unit()],
    [random.pick(['utc', 'local', 'clone'])],
    ['utcOffset', random.pick([0, 180, -9.5])],
    ['tz', random.pick(['Asia/Tokyo', 'Europe/Berlin'])],
    ['locale', random.pick(LOCALES)],
  ]);

test.each(['UTC', 'America/New_York'])('chains of calls give what dayjs gives on V8, in %s', (timezone) => {
  const probe = ([start, steps, template]) => {
    const date = steps.reduce((so, [method, ...args]) => so[method](...args), __utils.dayjs(start));
    return [
      date.format(template ?? undefined),
      `${+date}`,
      date.isValid(),
      date.daysInMonth(),
      [date.isBefore('2024-01-31'), date.isAfter('2023-11-05', 'day'), date.isSame(date.clone())],
      date.diff('2020-02-29', 'month', true),
      Object.entries(date),
    ];
  };
  const start = () =>
    random.pick([
      random.int(2e12),
      '2024-01-31',
      '2024-03-10 02:30',
      '2024-03-09 02:30',
      '2023-11-05T05:30:00Z',
      '0099-12-31T00:00:00Z',
      'nope',
      null,
    ]);
  const template = () =>
    random.pick([null, '', 'YYYY-MM-DD HH:mm:ss Z', 'D MMMM YY, dddd h a', '[at] H:m ZZ', 'SSS', 'LLL', 'Do Q k X']);
  return expectSameAsV8(
    probe,
    [
      [
        '2024-01-31',
        [
          ['set', 'year', 31],
          ['tz', 'Asia/Tokyo'],
        ],
        null,
      ],
      ...times(1500, () => [start(), random.list(4, step), template()]),
    ],
    { timezone },
  );
});

test("a guest's plugin sees the methods that dayjs adds days with", () => {
  const probe = (name) => {
    const { prototype } = __utils.dayjs;
    const original = prototype[name];
    const date = __utils.dayjs('2024-01-31');
    let calls = 0;
    prototype[name] = function (...args) {
      calls++;
      return original.apply(this, args);
    };
    const later = date.add(3, 'day');
    prototype[name] = original;
    return [later.format(), calls];
  };
  return expectSameAsV8(probe, ['set', '$set', '$g', 'date', 'clone'], { timezone: 'UTC' });
});
