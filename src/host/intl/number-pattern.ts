// Reads a formatter's pattern off its output, for src/guest/builtins/intl/number_pattern.rs to write numbers itself.
import { remembering } from '../remembering';
import { CATEGORIES, pluralRulesOf, SAMPLES } from './plurals';

type Options = Partial<Omit<Intl.ResolvedNumberFormatOptions, 'style'>> & { locale: string; style?: string };
type PartsOf = (value: number) => { type: string; value: string }[];
type Form = [type: string, text: string][];

/** The options under which a number's digits depend on nothing but the rounding. */
const PLAIN: Record<string, unknown> = {
  notation: 'standard',
  minimumIntegerDigits: 1,
  roundingIncrement: 1,
  roundingPriority: 'auto',
  trailingZeroDisplay: 'auto',
};

const DIGIT_PARTS = ['integer', 'group', 'decimal', 'fraction'];
const LARGE = 111_111_111_111.5;
/** None of them rounds to zero. */
const COUNTS = SAMPLES.map(Number).filter((count) => count >= 1);

/** A numbering system's ten digits, or null for ASCII's. */
export const glyphsOf = remembering((numberingSystem) => {
  if (numberingSystem === 'latn') return null;
  const formatter = new Intl.NumberFormat('en', { numberingSystem });
  return Array.from({ length: 10 }, (_, digit) => formatter.format(digit));
}, 8);

function roundingOf(options: Options): { precision: object; mode: string; shift: number } | undefined {
  if (Object.entries(PLAIN).some(([key, value]) => (Reflect.get(options, key) ?? value) !== value)) return undefined;
  return {
    precision: options.maximumSignificantDigits
      ? { significant: [options.minimumSignificantDigits, options.maximumSignificantDigits] }
      : { fraction: [options.minimumFractionDigits, options.maximumFractionDigits] },
    mode: options.roundingMode ?? 'halfExpand',
    shift: options.style === 'percent' ? 2 : 0,
  };
}

/** The parts, with one in place of all the digits. */
function formOf(parts: ReturnType<PartsOf>): Form {
  const first = parts.findIndex(({ type }) => DIGIT_PARTS.includes(type));
  return parts.flatMap(({ type, value }, index): Form => {
    if (index === first) return [['digits', '']];
    return DIGIT_PARTS.includes(type) ? [] : [[type, value]];
  });
}

/** For each plural category, the form that the first and the last of its values have in common. */
function pluralForms(partsOf: PartsOf, rules: Intl.PluralRules, values: number[]): (Form | null)[] {
  const categories = values.map((value): string => rules.select(value));
  return CATEGORIES.map((category) => {
    if (!categories.includes(category)) return null;
    const ends = [categories.indexOf(category), categories.lastIndexOf(category)];
    const [first, last] = ends.map((index) => formOf(partsOf(values[index]!)));
    return JSON.stringify(first) === JSON.stringify(last) ? first! : null;
  });
}

/** With `hasPlurals`, the text around a number depends on its plural category. */
function patternOf(options: Options, hasPlurals: boolean, format: PartsOf): object | undefined {
  const rounding = roundingOf(options);
  if (!rounding) return undefined;
  const partsOf: PartsOf = (value) => format(value / 10 ** rounding.shift);
  const textsOf = (value: number, type: string): string[] =>
    partsOf(value).flatMap((part) => (part.type === type ? [part.value] : []));
  const rules = hasPlurals ? pluralRulesOf(options.locale, options) : undefined;
  const formsOf = (values: number[]): (Form | null)[] =>
    rules ? pluralForms(partsOf, rules, values) : [formOf(partsOf(values[0]!))];
  const groups = textsOf(LARGE, 'integer').map((group) => [...group].length);
  const firstGrouped = [1, 2, 3, 4, 5, 6, 7].find((digits) => textsOf(10 ** (digits - 1), 'group').length > 0);
  return {
    rounding,
    plurals: rules && { locale: rules.resolvedOptions().locale, type: 'cardinal' },
    positive: formsOf(COUNTS),
    negative: formsOf(COUNTS.map((count) => -count)),
    zero: formsOf([0]),
    negativeZero: formsOf([-0]),
    glyphs: glyphsOf(options.numberingSystem!),
    group: textsOf(LARGE, 'group')[0] ?? '',
    decimal: textsOf(5.5, 'decimal')[0] ?? textsOf(0.5, 'decimal')[0] ?? '',
    groupSizes: [groups.at(-1), groups.at(-2) ?? 1],
    minDigitsToGroup: firstGrouped ?? Number.MAX_SAFE_INTEGER,
  };
}

export function numberPattern(formatter: Intl.NumberFormat): object | undefined {
  const options = formatter.resolvedOptions();
  const hasPlurals = options.style === 'unit' || options.currencyDisplay === 'name';
  return patternOf(options, hasPlurals, (value) => formatter.formatToParts(value));
}

export function relativePattern(formatter: Intl.RelativeTimeFormat, unit: Intl.RelativeTimeFormatUnit): object {
  const resolved = formatter.resolvedOptions();
  const wordless = new Intl.RelativeTimeFormat(resolved.locale, { ...resolved, numeric: 'always' });
  // A word also stands for the counts that are very near its own, where no numeric form could be the same.
  const hasWord = (count: number): boolean =>
    [count - 0.004, count + 0.004].some((near) => formatter.format(near, unit) !== wordless.format(near, unit));
  const digits = { minimumFractionDigits: 0, maximumFractionDigits: 3, roundingMode: 'halfEven' } as const;
  return {
    words: [-2, -1, 0, 1, 2].filter(hasWord).map((count) => [count, formatter.format(count, unit)]),
    numeric: patternOf({ ...resolved, ...digits }, true, (value) => wordless.formatToParts(value, unit)),
  };
}

/** How plural rules round and choose. Node 20 obeys `roundingPriority`, but leaves it out of the resolved options. */
export function selectionOf(rules: Intl.PluralRules, { roundingPriority }: Partial<Options>): object | undefined {
  const resolved = rules.resolvedOptions();
  const rounding = roundingOf({ roundingPriority, ...resolved });
  return rounding && { rounding, plurals: { locale: resolved.locale, type: resolved.type } };
}
