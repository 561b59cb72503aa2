import { test } from 'vitest';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';

const random = seeded(3);
const ZONES = [
  'UTC',
  'America/New_York',
  'Europe/Moscow',
  'Europe/Dublin',
  'Australia/Lord_Howe',
  'Asia/Kathmandu',
  'Pacific/Apia',
  'America/Sao_Paulo',
  'Africa/Monrovia',
];

const SAMPLES = [
  '2024-03-10T02:30:15.123+05:30',
  '2024-03-10 02:30:15',
  '+012024-03-10T24:00Z',
  '-000001-01',
  'Tue, 05 Mar 2024 14:30:15 GMT+0300 (MSK)',
  '3/5/24 2:30 PM EST',
  '5 March 2024 14:30:15.5 -03',
  'Mar-5-49',
  '2024/13/01',
  '0000-00-00 00:00:00',
  '5 марта 2024',
  '12::',
];
const PIECES = [
  ...'0123456789:-+./,() TZtz\n\0\u202f\u2028_',
  '00',
  '12',
  '24',
  '31',
  '60',
  '2024',
  '0530',
  '1234567890',
  'Jan',
  'september',
  'am',
  'PM',
  'UTC',
  'gmt',
  'PDT',
  'at',
  'я',
];

function mutated(text) {
  const at = random.int(text.length + 1);
  return text.slice(0, at) + random.pick(['', ...PIECES]) + text.slice(at + random.int(3));
}

test.each(['UTC', 'America/New_York'])('generated date strings parse alike in %s', (timezone) => {
  const soup = times(4000, () => random.list(9, () => random.pick(PIECES)).join(''));
  const nearMisses = times(6000, () => random.list(3).reduce(mutated, random.pick(SAMPLES)));
  return expectSameAsV8((text) => Date.parse(text), [...soup, ...nearMisses], { timezone });
});

test.each(ZONES)('local time around every change of offset in %s', (timezone) => {
  const probe = (year) => {
    const offset = (time) => new Date(time).getTimezoneOffset();
    const seen = [];
    for (let week = 0; week < 53; week++) {
      let [low, high] = [Date.UTC(year, 0, 1 + 7 * week), Date.UTC(year, 0, 8 + 7 * week)];
      if (offset(low) === offset(high)) continue;
      while (high - low > 1000) {
        const middle = low + Math.floor((high - low) / 2000) * 1000;
        if (offset(middle) === offset(low)) low = middle;
        else high = middle;
      }
      for (const date of [new Date(low), new Date(high)]) {
        const day = [date.getFullYear(), date.getMonth(), date.getDate()];
        const wallClocks = [-61, -30, -1, 0, 1, 30, 61].map(
          (shift) => +new Date(...day, date.getHours(), date.getMinutes() + shift),
        );
        seen.push([
          date.toString().split(' (')[0],
          date.getDay(),
          wallClocks,
          new Date(date).setHours(0),
          new Date(date).setDate(day[2] + 1),
        ]);
      }
    }
    return seen;
  };
  return expectSameAsV8(probe, [...Array.from({ length: 55 }, (_, at) => 1970 + at), 2037, 2038, 2100, 9999, 200_000], {
    timezone,
  });
});

test.each(ZONES)('any date prints and splits alike in %s', (timezone) => {
  const probe = (time) => {
    const date = new Date(time);
    const fields = 'FullYear Year Month Date Day Hours Minutes Seconds Milliseconds TimezoneOffset'
      .split(' ')
      .map((name) => date[`get${name}`]());
    return [fields, date.toString().split(' (')[0], date.toDateString(), date.toJSON(), date.toUTCString()];
  };
  const instants = times(150, () => Math.round((random.next() - 0.5) * random.pick([1e13, 1e14, 1.728e16])));
  return expectSameAsV8(probe, [0, -1, 8.64e15, -8.64e15, 8.64e15 + 1, ...instants], { timezone });
});

test.each(['UTC', 'America/New_York', 'Europe/Berlin', 'Europe/Moscow', 'Asia/Kolkata', 'Australia/Sydney'])(
  'the name of %s',
  (timezone) =>
    expectSameAsV8((text) => new Date(text).toTimeString(), ['2024-01-15', '2024-07-15', '1995-01-15'], { timezone }),
);

test('constructors and setters take any arguments', () => {
  const probe = ([start, method, args]) => {
    const values = args.map((arg) => (arg === 'undefined' ? undefined : arg));
    const date = new Date(start ?? NaN);
    return [+new Date(...values, 0), Date.UTC(...values), date[method](...values), +date];
  };
  const value = () =>
    random.pick([0, 1, -1, 12, 31, 99, 100, 2024, 1.9, -0.5, 1e5, 1e9, 1e20, '7', 'x', null, true, 'undefined']);
  const setters = 'FullYear Year Month Date Hours Minutes Seconds Milliseconds'.split(' ').map((name) => `set${name}`);
  const calls = times(2000, () => [
    random.pick([null, 1_710_054_000_000]),
    random.pick(setters),
    random.list(5, value),
  ]);
  return expectSameAsV8(probe, calls, { timezone: 'America/New_York' });
});

test("Date keeps the standard's shape", () =>
  expectSameValues([
    '[Date, Date.prototype].map((o) => Object.getOwnPropertyNames(o).sort().map((key) => [key, o[key].length, o[key].name, { ...Object.getOwnPropertyDescriptor(o, key), value: 0 }]))',
    '((Sub) => [new Sub(0) instanceof Sub, +new Sub(5), Object.prototype.toString.call(new Sub(0))])(class extends Date {})',
    '[new Date(new Date(5)), new Date({ valueOf: () => 5 }), new Date(["2024-01-01"]), new Date({ [Symbol.toPrimitive]: (hint) => hint.length }), new Date(null), typeof Date()]',
    '((order) => (new Date(0).setHours(...[1, 2].map((n) => ({ valueOf: () => order.push(n) }))), order))([])',
    'Date.prototype.getHours.call({})',
    'new Date(1n)',
    'new Date.now()',
  ]));
