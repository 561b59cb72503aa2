// Plurals, relative times and numbers are written on the run's thread, in patterns that are read off the host's Intl.
import { test } from 'vitest';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const random = seeded(57);
/** Between them they have every kind of plural rule, and several kinds of digits and of groups. */
const LOCALES =
  `en en-IN es fr it pt pt-PT pt-AO de-CH da is ru uk be pl cs sl sr-Latn mk lt lv ro cy ga gd br kw mt he ar ar-EG fa
  hi bn mr si ka az kk sq hu fil ja my ff-Adlm zh-u-nu-hanidec xx`.split(/\s+/);
const DIGITS = {
  minimumFractionDigits: [0, 1, 2, 4],
  maximumFractionDigits: [0, 2, 5, 20],
  roundingMode: 'ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven'.split(' '),
};
const RARE_DIGITS = {
  minimumSignificantDigits: [1, 3],
  maximumSignificantDigits: [1, 3, 21],
  minimumIntegerDigits: [2],
  roundingPriority: ['lessPrecision', 'morePrecision'],
  roundingIncrement: [5],
  trailingZeroDisplay: ['stripIfInteger'],
  notation: ['compact'],
};
const digits = () => ({ ...random.options(DIGITS), ...random.options(RARE_DIGITS, 0.08) });

const EDGES =
  '0 0.0004 0.0005 0.5 0.9995 0.005 0.995 0.996 1.004 1.005 1.006 2.004 9.9996 999.5 1e15 1e21 1e-7 5e-324 NaN Infinity'.split(
    ' ',
  );
/** As text, since JSON has no negative zero. */
function number() {
  const magnitude = random.pick([
    () => random.int(4),
    () => random.int(130),
    () => random.int(1e7),
    () => random.int(30) * 10 ** random.int(19),
    () => random.int(300) / 10 ** random.int(5),
    () => (random.int(3000) * 10 + 5) / 10 ** (1 + random.int(4)),
    () => random.next() * 10 ** random.int(8),
    () => random.pick(EDGES),
  ])();
  return `${random.pick(['', '', '-'])}${magnitude}`;
}

const cases = (count, options) =>
  times(count, () => [random.pick(LOCALES), options(), Array.from({ length: 40 }, number)]);

test('plural rules choose as V8 does', () => {
  const probe = ([locale, options, numbers]) => {
    const rules = new Intl.PluralRules(locale, options);
    return numbers.map((text) => rules.select(text));
  };
  return expectSameAsV8(
    probe,
    cases(400, () => ({ type: random.pick(['cardinal', 'ordinal']), ...digits() })),
  );
});

test('one formatter writes many relative times as V8 does', () => {
  const probe = ([locale, { unit, ...options }, numbers]) => {
    const formatter = new Intl.RelativeTimeFormat(locale, options);
    return numbers.map((text) => {
      try {
        return [formatter.format(text, unit), formatter.formatToParts(Number(text), unit)];
      } catch (error) {
        return `${error}`;
      }
    });
  };
  const options = () => ({
    unit: random.pick('second minutes hour day days weeks month quarter years century s'.split(' ')),
    ...random.options({ style: ['short', 'narrow'], numeric: ['auto'] }, 0.5),
  });
  return expectSameAsV8(probe, cases(200, options));
});

test('one formatter writes many numbers as V8 does', () => {
  const probe = ([locale, options, numbers]) => {
    const formatter = new Intl.NumberFormat(locale, options);
    return numbers.map((text) => [formatter.format(Number(text)), formatter.formatToParts(Number(text))]);
  };
  const options = () => ({
    style: random.pick(['decimal', 'percent', 'currency', 'currency', 'unit', 'unit']),
    currency: random.pick(['USD', 'EUR', 'JPY', 'KWD']),
    unit: random.pick(['day', 'hour', 'meter', 'percent', 'celsius', 'mile-per-hour', 'liter-per-day']),
    ...random.options({ currencyDisplay: ['name', 'name', 'code'], unitDisplay: ['long', 'long', 'narrow'] }, 0.7),
    ...random.options({ signDisplay: ['always', 'exceptZero', 'negative'], currencySign: ['accounting'] }, 0.2),
    ...random.options({ useGrouping: [false, 'min2', 'always'] }, 0.2),
    ...digits(),
  });
  return expectSameAsV8(probe, cases(250, options));
});
