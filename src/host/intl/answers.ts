// Answers a guest's Intl question, which is `spec \n method \n arguments` (see src/guest/builtins/intl).
import { remembering } from '../remembering';
import { ZONE_QUERIES } from '../zones';
import { datePattern, months, zoneNames } from './date-pattern';
import { numberPattern, relativePattern, selectionOf } from './number-pattern';
import { pluralSamples } from './plurals';
import { hasWeekYear, rangeHasWeekYear } from './week-years';

type Options = Record<string, unknown>;
type Spec = [service: string, locales: string[], options: Options, defaultTimeZone?: string];
type Formatter = Record<string, (...args: unknown[]) => unknown>;
type Constructor = (new (locales: string[], options: Options) => Formatter) & Formatter;

const MAX_CACHED = 256;
/** V8 does not see the memory that ICU holds for a dropped formatter. Ending the thread is what frees it for sure. */
const MAX_MADE = 2048;

const constructors = Intl as unknown as Record<string, Constructor>;
const formatters = new Map<string, Formatter>();
let made = 0;

export const hasMadeTooMany = (): boolean => made > MAX_MADE;

const DATE_FIELDS = ['weekday', 'year', 'month', 'day', 'dateStyle'];
const TIME_FIELDS = ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits', 'timeStyle'];
const DEFAULT_DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const DEFAULT_TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };

/** The options with which DateTimeFormat formats as this method of Date does. */
function optionsOfDateMethod(method: string, locales: string[], options: Options): Options {
  // The method itself says what it refuses.
  (new Date(0) as unknown as Formatter)[method]!(locales, options);
  const lacks = (fields: string[]): boolean => fields.every((field) => options[field] === undefined);
  if (method === 'toLocaleDateString') return lacks(DATE_FIELDS) ? { ...options, ...DEFAULT_DATE } : options;
  if (method === 'toLocaleTimeString') return lacks(TIME_FIELDS) ? { ...options, ...DEFAULT_TIME } : options;
  return lacks(DATE_FIELDS) && lacks(TIME_FIELDS) ? { ...options, ...DEFAULT_DATE, ...DEFAULT_TIME } : options;
}

function formatterOf(spec: string): Formatter {
  let formatter = formatters.get(spec);
  if (formatter) return formatter;
  const [service, locales, given, timeZone]: Spec = JSON.parse(spec);
  const [name, dateMethod] = service.split(':');
  const options = timeZone && given !== null ? { ...given, timeZone } : given;
  made += 1;
  formatter = new constructors[name!]!(
    locales,
    dateMethod ? optionsOfDateMethod(dateMethod, locales, options) : options,
  );
  if (formatters.size >= MAX_CACHED) formatters.delete(formatters.keys().next().value!);
  formatters.set(spec, formatter);
  return formatter;
}

/** ICU4X's built-in data has no search or POSIX collations, and differs from ICU's in the alternative ones. */
function collationOf({ usage, collation, ...rest }: Intl.ResolvedCollatorOptions): object | undefined {
  return usage === 'sort' && collation === 'default' && !rest.locale.includes('-va-posix') ? rest : undefined;
}

function describe(formatter: Formatter, [, , options]: Spec): object {
  return {
    resolved: formatter.resolvedOptions!(),
    pattern: formatter instanceof Intl.NumberFormat ? numberPattern(formatter) : undefined,
    collation: formatter instanceof Intl.Collator ? collationOf(formatter.resolvedOptions()) : undefined,
    selection: formatter instanceof Intl.PluralRules ? selectionOf(formatter, options) : undefined,
  };
}

/** The spec of a date formatter, with another time zone. */
function inUtc(spec: string): string {
  const [service, locales, options]: Spec = JSON.parse(spec);
  return JSON.stringify([service, locales, options, 'UTC']);
}

const dateFormatterOf = (spec: string): Intl.DateTimeFormat => formatterOf(spec) as unknown as Intl.DateTimeFormat;

/** For each method of a date formatter that gives parts: whether calling it with this spec would abort the process. */
const IS_FATAL: Record<string, (spec: string) => boolean> = {
  formatToParts: remembering((spec) => hasWeekYear(dateFormatterOf(inUtc(spec))), MAX_CACHED),
  formatRangeToParts: remembering((spec) => rangeHasWeekYear(dateFormatterOf(inUtc(spec))), MAX_CACHED),
};

function membersOf(prototype: object): Record<string, number | null> {
  const members = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(
    ([name]) => name !== 'constructor',
  );
  return Object.fromEntries(members.map(([name, member]) => [name, member.get ? null : member.value.length]));
}

const QUERIES: Record<string, (...args: never[]) => unknown> = {
  inventory() {
    const names = Object.getOwnPropertyNames(Intl).filter((name) => constructors[name]!.prototype);
    return Object.fromEntries(names.map((name) => [name, membersOf(constructors[name]!.prototype)]));
  },
  getCanonicalLocales: Intl.getCanonicalLocales,
  supportedValuesOf: Intl.supportedValuesOf,
  supportedLocalesOf: (service: string, locales: string[], localeMatcher?: string) =>
    constructors[service]!.supportedLocalesOf!(locales, { localeMatcher }),
  locale: (tag: string, options: Options) => new Intl.Locale(tag, options).toString(),
  localeMember(tag: string, name: string) {
    const locale = new Intl.Locale(tag);
    const member: unknown = Reflect.get(locale, name);
    const value: unknown = typeof member === 'function' ? member.call(locale) : member;
    return value instanceof Intl.Locale ? value.toString() : value;
  },
  hasOwnCaseRules: (tag: string) => ['az', 'el', 'lt', 'tr'].includes(new Intl.Locale(tag).language),
  changeCase: (method: 'toLocaleLowerCase' | 'toLocaleUpperCase', text: string, tag: string) => text[method](tag),
  pluralSamples,
  ...ZONE_QUERIES,
};

function revive(argument: unknown): unknown {
  if (typeof argument !== 'object' || argument === null) return argument;
  if ('$undefined' in argument) return undefined;
  if ('$bigint' in argument) return BigInt(argument.$bigint as string);
  return '$number' in argument ? Number(argument.$number) : argument;
}

export function answer(question: string): unknown {
  const [spec, method, json] = question.split('\n') as [string, string, string];
  const args = (JSON.parse(json) as unknown[]).map(revive);
  if (!spec) return QUERIES[method]!(...(args as never[]));
  const formatter = formatterOf(spec);
  if (method === 'describe') return describe(formatter, JSON.parse(spec));
  if (method === 'datePattern') return datePattern(dateFormatterOf(spec), dateFormatterOf(inUtc(spec)));
  if (method === 'months') return months(dateFormatterOf(inUtc(spec)), args as number[]);
  if (method === 'zoneNames') return zoneNames(dateFormatterOf(spec), args as number[]);
  if (method === 'relativePattern' && formatter instanceof Intl.RelativeTimeFormat)
    return relativePattern(formatter, args[0] as Intl.RelativeTimeFormatUnit);
  if (formatter instanceof Intl.DateTimeFormat && IS_FATAL[method]?.(spec))
    throw new RangeError(`${method} is not available for these options in this locale`);
  const result = formatter[method]!(...args);
  if (method !== 'segment') return result;
  return Array.from(result as Intl.Segments, ({ segment, isWordLike }) =>
    isWordLike === undefined ? [segment.length] : [segment.length, isWordLike],
  );
}
