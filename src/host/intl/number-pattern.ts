// Reads a formatter's pattern off its output, for src/guest/builtins/intl/number_pattern.rs to write numbers itself.

/** The resolved options under which a number's text depends on nothing but the pattern. */
const PLAIN: Record<string, unknown[]> = {
  numberingSystem: ['latn'],
  notation: ['standard'],
  style: ['decimal', 'percent', 'currency'],
  currencyDisplay: [undefined, 'symbol', 'narrowSymbol', 'code'],
  minimumIntegerDigits: [1],
  maximumSignificantDigits: [undefined],
  roundingMode: ['halfExpand'],
  roundingIncrement: [1],
  roundingPriority: ['auto'],
  trailingZeroDisplay: ['auto'],
};

const DIGIT_PARTS = ['integer', 'group', 'decimal', 'fraction'];

export function numberPattern(formatter: Intl.NumberFormat): object | undefined {
  const options = formatter.resolvedOptions();
  if (!Object.entries(PLAIN).every(([key, values]) => values.includes(Reflect.get(options, key)))) return undefined;
  const shift = options.style === 'percent' ? 2 : 0;
  const partsOf = (value: number): Intl.NumberFormatPart[] => formatter.formatToParts(value / 10 ** shift);
  const textsOf = (value: number, type: string): string[] =>
    partsOf(value).flatMap((part) => (part.type === type ? [part.value] : []));
  const affixes = (value: number): string[] => {
    const parts = partsOf(value);
    const isDigits = parts.map((part) => DIGIT_PARTS.includes(part.type));
    const sides = [parts.slice(0, isDigits.indexOf(true)), parts.slice(isDigits.lastIndexOf(true) + 1)];
    return sides.map((side) => side.map((part) => part.value).join(''));
  };
  const sample = 111_111_111_111.5;
  const groups = textsOf(sample, 'integer').map((group) => group.length);
  const firstGrouped = [1, 2, 3, 4, 5, 6, 7].find((digits) => textsOf(10 ** (digits - 1), 'group').length > 0);
  return {
    positive: affixes(sample),
    negative: affixes(-sample),
    zero: affixes(0),
    negativeZero: affixes(-0),
    group: textsOf(sample, 'group')[0] ?? '',
    decimal: textsOf(sample, 'decimal')[0] ?? '',
    groupSizes: [groups.at(-1), groups.at(-2) ?? 1],
    minDigitsToGroup: firstGrouped ?? Number.MAX_SAFE_INTEGER,
    minFractionDigits: options.minimumFractionDigits,
    maxFractionDigits: options.maximumFractionDigits,
    shift,
  };
}
