import { expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';

const random = seeded(5);
const LOCALES =
  `en en-US en-GB en-IN de de-CH de-AT fr fr-CA es es-MX pt-BR pt-PT it nl sv da nb fi is pl cs sk hu ro hr sl sr sr-Latn ru uk be bg kk el tr az lt lv et
  he ar ar-EG fa hi bn ta th vi id ja ko zh zh-TW ka hy de-u-co-phonebk en-u-kn th-u-nu-thai ja-u-ca-japanese xx`.split(
    /\s+/,
  );
const locale = () => random.pick(LOCALES);

const NUMBER_OPTIONS = {
  style: ['decimal', 'percent', 'currency', 'currency', 'unit'],
  currencyDisplay: ['symbol', 'narrowSymbol', 'code', 'name'],
  currencySign: ['accounting'],
  signDisplay: ['auto', 'always', 'exceptZero', 'negative', 'never'],
  minimumFractionDigits: [0, 1, 2, 5],
  maximumFractionDigits: [0, 2, 3, 20],
  useGrouping: [false, true, 'min2', 'always', 0],
};
const RARE_NUMBER_OPTIONS = {
  notation: ['compact', 'scientific'],
  maximumSignificantDigits: [1, 3, 99],
  minimumIntegerDigits: [3],
  roundingMode: ['floor', 'halfEven'],
  trailingZeroDisplay: ['stripIfInteger'],
  numberingSystem: ['latn', 'arab'],
};

test('numbers, over locales and options', () => {
  const probe = ([tag, options, numbers]) => {
    const formatter = new Intl.NumberFormat(tag, options);
    const values = numbers.map(Number);
    return [
      values.map(formatter.format),
      numbers.flatMap((text) => [text, text.slice(0, 9)]).map(formatter.format),
      values[0].toLocaleString(tag, options),
      formatter.formatToParts(values[1]),
      formatter.resolvedOptions(),
    ];
  };
  const number = () => `${(random.next() - 0.3) * 10 ** (random.int(16) - 4)}`;
  const edge = () =>
    random.pick([
      '0',
      '-0',
      '0.5',
      '1.005',
      '999.9995',
      '-0.0001',
      '1000',
      '10000',
      '1e21',
      '1.5e-7',
      '0.285',
      'NaN',
      '-Infinity',
      '1.7976931348623157e308',
    ]);
  const options = () => ({
    currency: random.pick(['USD', 'EUR', 'RUB', 'JPY', 'CHF', 'KWD']),
    unit: 'kilometer-per-hour',
    ...random.options(NUMBER_OPTIONS, 0.4),
    ...random.options(RARE_NUMBER_OPTIONS, 0.04),
  });
  return expectSameAsV8(
    probe,
    times(1000, () => [locale(), options(), [number(), number(), number(), edge(), edge(), edge()]]),
    { messages: true },
  );
});

const DATE_OPTIONS = {
  weekday: ['short', 'long'],
  era: ['short'],
  year: ['numeric', '2-digit'],
  month: ['numeric', '2-digit', 'short', 'long'],
  day: ['numeric'],
  hour: ['numeric', '2-digit'],
  minute: ['2-digit'],
  second: ['numeric'],
  fractionalSecondDigits: [2],
  timeZoneName: ['short', 'longOffset'],
  hour12: [true, false, ''],
  hourCycle: ['h23'],
  timeZone: ['Asia/Tokyo', 'UTC', 'Nowhere'],
  dayPeriod: ['long'],
};

test('dates, over locales and options', () => {
  const probe = ([tag, options, time]) => {
    const attempt = (action) => {
      try {
        return action();
      } catch (error) {
        return error.message;
      }
    };
    const methods = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'].map((name) =>
      attempt(() => new Date(time)[name](tag, options)),
    );
    const formatter = new Intl.DateTimeFormat(tag, options);
    return [
      methods,
      formatter.format(time),
      formatter.formatToParts(new Date(time)),
      formatter.formatRange(time, time + 1e8),
      formatter.resolvedOptions(),
    ];
  };
  const styles = { dateStyle: ['full', 'short'], timeStyle: ['long', 'short'] };
  const options = () => (random.next() < 0.2 ? random.options(styles, 0.6) : random.options(DATE_OPTIONS, 0.15));
  return expectSameAsV8(
    probe,
    times(300, () => [locale(), options(), random.int(2e12)]),
    { timezone: 'Europe/Berlin' },
  );
});

test('collation, over locales, options and scripts', () => {
  const alphabets = [
    'aAbBcChHdDzZ',
    'aäåæeéèêoöøõuüßsšçñlłiıİI',
    'еЕёЁиИйЙяґгіїєәғ',
    'a 1 2 10 02-_.,$€',
    'αάΑωςσ',
    'あアぁかがー亜一中文張李가나각',
    'اأبپیيאבकखकाกเขไ',
    'e\u0301\u0323😀❤\ud800',
  ];
  const words = () => {
    const letters = [...random.pick(alphabets), ...random.pick(alphabets)];
    return Array.from({ length: 30 }, () => random.list(4, () => random.pick(letters)).join(''));
  };
  const options = {
    sensitivity: ['base', 'accent', 'case', 'variant'],
    numeric: [true],
    caseFirst: ['upper', 'lower'],
    ignorePunctuation: [true, false],
  };
  const probe = ([tag, given, list]) => {
    const { compare } = new Intl.Collator(tag, given);
    return list.sort(compare).map((word, at) => [word, word.localeCompare(list[at - 1], tag, given)]);
  };
  return expectSameAsV8(
    probe,
    times(600, () => [
      locale(),
      { ...random.options(options, 0.25), ...random.options({ usage: ['search'] }, 0.03) },
      words(),
    ]),
  );
});

test('Latin-1 text is collated as in V8, with and without a table for ASCII', () => {
  const tags =
    'de de-AT en en-GB en-US-posix es fi fr fr-CA id it nl pl pt ru sv uk de-u-co-phonebk es-u-co-trad cs da';
  const latin1 = Array.from({ length: 256 }, (_, unit) => String.fromCharCode(unit));
  const letter = () => random.pick(random.pick(['aAcChHlLvVwW', 'aAcChHlLvVwW', latin1.slice(32, 127), latin1]));
  return expectSameAsV8(
    ([tag, sensitivity, words]) =>
      words.map((one) => words.map((other) => one.localeCompare(other, tag, { sensitivity }))),
    times(400, () => [
      random.pick(tags.split(' ')),
      random.pick(['base', 'accent', 'case', 'variant']),
      Array.from({ length: 16 }, () => random.list(3, letter).join('')),
    ]),
  );
});

test('the other services, in each locale', () => {
  const probe = (tag) => [
    [0, 1, 2, 5, 21, 1.5].map((count) =>
      ['cardinal', 'ordinal'].map((type) => new Intl.PluralRules(tag, { type }).select(count)),
    ),
    new Intl.RelativeTimeFormat(tag, { numeric: 'auto' }).formatToParts(-1, 'days'),
    new Intl.RelativeTimeFormat(tag).format(-0, 'hour'),
    new Intl.ListFormat(tag, { type: 'disjunction' }).format(new Set(['a', 'b', 'c'])),
    ['DE', 'QQ'].map((code) => new Intl.DisplayNames(tag, { type: 'region', fallback: 'none' }).of(code)),
    new Intl.NumberFormat(tag).formatRange(1, 10n ** 20n),
    new Intl.NumberFormat(tag, { maximumFractionDigits: 20 }).format('0.12345678901234567891'),
    Intl.DurationFormat && new Intl.DurationFormat(tag, { style: 'long' }).format({ hours: 1, minutes: 2 }),
    ((it) => [
      `${it.maximize()}`,
      it.language,
      it.region,
      it.numeric,
      it.hourCycle,
      it.weekInfo,
      (1e4).toLocaleString(it),
    ])(new Intl.Locale(tag, { hourCycle: 'h23' })),
    ['Iİıi ά ΟΔΟΣ'.toLocaleLowerCase(tag), 'Iİıi ά'.toLocaleUpperCase(tag), [1e4, null, [5e4]].toLocaleString(tag)],
  ];
  return expectSameAsV8(probe, LOCALES);
});

test('text of any length is segmented', () => {
  const probe = ([granularity, text]) => {
    const segments = new Intl.Segmenter('en', { granularity }).segment(text);
    return [Array.from(segments, ({ index, isWordLike }) => [index, isWordLike]), segments.containing(3000)?.segment];
  };
  const text = () =>
    random
      .list(2500, () => random.pick(['word ', "can't ", '3.14', '. Next', '👨‍👩‍👧', '🇩🇪', 'я\u0301', '\r\n', '日本語']))
      .join('');
  return expectSameAsV8(
    probe,
    ['grapheme', 'word', 'sentence'].flatMap((granularity) => [
      [granularity, text()],
      [granularity, `${'a'.repeat(5000)} b`],
    ]),
  );
});

test("Intl keeps the standard's shape, and refuses what V8 refuses", () =>
  expectSameValues([
    'Object.getOwnPropertyNames(Intl).sort().map((name) => [name, Intl[name].name, Intl[name].length, Object.getOwnPropertyNames(Intl[name].prototype ?? {}).sort()])',
    '((Sub) => [new Sub("de").format(1.5), new Sub() instanceof Sub, `${new Sub()}`, Intl.NumberFormat() instanceof Intl.NumberFormat])(class extends Intl.NumberFormat {})',
    '((it) => [it.format === it.format, it.format.length, Object.keys(it), it.resolvedOptions() !== it.resolvedOptions()])(new Intl.NumberFormat())',
    '[Intl.getCanonicalLocales(["EN-us", "en-US"]), Intl.Collator.supportedLocalesOf(["xx", "de"]), Intl.supportedValuesOf("timeZone").length]',
    '(5).toLocaleString("en", Object.create({ minimumFractionDigits: { valueOf: () => 2, toString: () => "3" } }))',
    'new Intl.NumberFormat("en_US")',
    'new Intl.NumberFormat([5])',
    'new Intl.NumberFormat(null)',
    'new Intl.NumberFormat("en", null)',
    'new Intl.ListFormat("en", 5)',
    'Intl.PluralRules()',
    'new Intl.DisplayNames("en")',
    'new Intl.DateTimeFormat().format(NaN)',
    'new Intl.ListFormat().format([1])',
    'new Intl.Locale("")',
    'Intl.NumberFormat.prototype.formatToParts.call({})',
    '"a".localeCompare("b", "bad tag")',
    '"a".toLocaleUpperCase("bad tag")',
    'Intl.supportedValuesOf("x")',
  ]));

test("an unsupported locale falls back to the run's", async () => {
  expect(await output('return [(1.5).toLocaleString("xx"), "i".toLocaleUpperCase()]', { locale: 'tr' })).toEqual([
    '1,5',
    'İ',
  ]);
});

test('arguments are bounded', async () => {
  expect(await errorOf(run('new Intl.ListFormat().format(["a".repeat(1e5)])'))).toMatchObject({ name: 'RangeError' });
  expect(await errorOf(run('new Intl.Collator({ length: 1e15 })'))).toMatchObject({ name: 'RangeError' });
});

test('a guest that makes formatters without end outlasts the helper thread', async () => {
  const text =
    'let n = 0; for (let i = 0; i < 5000; i++) n += new Intl.PluralRules("en-x-" + i).select(1).length; return n';
  expect(await output(text)).toBe(15_000);
});
