// Intl's formatters. Arguments are converted here, where the guest's `valueOf` and getters can run, and cross as data.
import { defineMembers, incompatible, intl, type Members, type Method } from './native';
import { segmentsOf } from './segments';

/** Takes the formatter's handle first. */
type Operation = (handle: number, ...args: unknown[]) => unknown;

const { now } = Date;

const toText = (value: unknown): string => `${value}`;
const toNumber = (value: unknown): number => +(value as number);
const toTime = (value: unknown): number => (value === undefined ? now() : toNumber(value));

/** Strings and BigInts keep all their digits. */
function toDigits(value: unknown): unknown {
  const primitive = Object(value) === value ? (value as object).valueOf() : value;
  return typeof primitive === 'string' || typeof primitive === 'bigint' ? primitive : toNumber(primitive);
}

function toList(list: unknown): string[] {
  const items: string[] = [];
  for (const item of (list === undefined ? [] : list) as Iterable<unknown>) {
    if (typeof item !== 'string') throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
    items.push(item);
  }
  return items;
}

const DURATION_UNITS = 'days hours microseconds milliseconds minutes months nanoseconds seconds weeks years'.split(' ');

function toDuration(duration: unknown): unknown {
  if (Object(duration) !== duration) return typeof duration === 'string' ? duration : null;
  const given = DURATION_UNITS.map((unit) => [unit, (duration as Record<string, unknown>)[unit]] as const);
  return Object.fromEntries(
    given.filter(([, value]) => value !== undefined).map(([unit, value]) => [unit, `${toNumber(value)}`]),
  );
}

const given = (convert: (value: unknown) => unknown) => (value: unknown) =>
  value === undefined ? value : convert(value);

function remote(methods: string, convert: (value: unknown) => unknown): Record<string, Operation> {
  const operation = (method: string): Operation => {
    return (handle, value) => intl.call(handle, method, convert(value));
  };
  return Object.fromEntries(methods.split(' ').map((method) => [method, operation(method)]));
}

/** A missing end of a range is the helper's to refuse, and then neither end is converted. */
function remoteRange(methods: string, convert: (value: unknown) => unknown): Record<string, Operation> {
  const operation = (method: string): Operation => {
    return (handle, start, end) => {
      const ends = [start, end];
      return intl.call(handle, method, ...ends.map(ends.includes(undefined) ? given(() => 0) : convert));
    };
  };
  return Object.fromEntries(methods.split(' ').map((method) => [method, operation(method)]));
}

const SERVICES: Record<string, Record<string, Operation>> = {
  Collator: { compare: intl.compare },
  NumberFormat: {
    format: intl.formatNumber,
    formatToParts: intl.formatNumberToParts,
    ...remoteRange('formatRange formatRangeToParts', toDigits),
  },
  DateTimeFormat: {
    format: (handle, date) => intl.formatDate(handle, toTime(date)),
    formatToParts: (handle, date) => intl.formatDateToParts(handle, toTime(date)),
    ...remoteRange('formatRange formatRangeToParts', toNumber),
  },
  PluralRules: { select: intl.select, ...remoteRange('selectRange', toNumber) },
  RelativeTimeFormat: { format: intl.formatRelative, formatToParts: intl.formatRelativeToParts },
  ListFormat: remote('format formatToParts', toList),
  DurationFormat: remote('format formatToParts', toDuration),
  DisplayNames: remote('of', toText),
  Segmenter: { segment: (handle, text) => segmentsOf(handle, toText(text)) },
};

const CALLABLE_WITHOUT_NEW = ['Collator', 'NumberFormat', 'DateTimeFormat'];

/** `Intl.NumberFormat.call(this)` was once the way to subclass. It leaves the real formatter under this key. */
const LEGACY_KEY = Symbol('IntlLegacyConstructedSymbol');
const LEGACY_SERVICES = ['NumberFormat', 'DateTimeFormat'];
const LEGACY_MEMBERS = ['format', 'resolvedOptions'];

interface State {
  handle: number;
  bound?: unknown;
}

export function defineService(name: string, members: Members): { prototype: object } | undefined {
  if (!SERVICES[name]) return undefined;
  const operations: Record<string, Operation> = { ...SERVICES[name], resolvedOptions: intl.resolved };
  const states = new WeakMap<object, State>();
  const isLegacyInstance = (value: unknown): boolean =>
    LEGACY_SERVICES.includes(name) && Object.prototype.isPrototypeOf.call(Service.prototype, value as object);

  function Service(this: object, locales?: unknown, options?: unknown): object {
    if (!new.target && !CALLABLE_WITHOUT_NEW.includes(name))
      throw new TypeError(`Constructor Intl.${name} requires 'new'`);
    const instance = new.target ? this : Object.create(Service.prototype);
    states.set(instance, { handle: intl.open(name, locales, options) });
    if (new.target || !isLegacyInstance(this)) return instance;
    return Object.defineProperty(this, LEGACY_KEY, { value: instance });
  }
  Object.defineProperties(Service, { name: { value: name }, length: { value: name === 'DisplayNames' ? 2 : 0 } });

  defineMembers(Service, { supportedLocalesOf: 1 }, () => (locales, options) => {
    const tags = intl.localeList(locales);
    const matcher = options === undefined ? undefined : (options as { localeMatcher?: unknown }).localeMatcher;
    return intl.query('supportedLocalesOf', name, tags, given(toText)(matcher));
  });

  defineMembers(Service.prototype, members, (member): Method | undefined => {
    const operation = operations[member];
    if (!operation) return undefined;
    const wrappedState = (receiver: object): State | undefined =>
      LEGACY_MEMBERS.includes(member) && isLegacyInstance(receiver)
        ? states.get(Reflect.get(receiver, LEGACY_KEY))
        : undefined;
    return function (this: object, first, second) {
      const state = states.get(this) ?? wrappedState(this);
      if (!state) throw incompatible(`${name}.prototype.${member}`);
      if (members[member] !== null) return operation(state.handle, first, second);
      // `format` and `compare` are getters for a bound function.
      return (state.bound ??= Object.defineProperties(operation.bind(undefined, state.handle), {
        name: { value: '' },
        length: { value: member === 'compare' ? 2 : 1 },
      }));
    };
  });
  return Service;
}
