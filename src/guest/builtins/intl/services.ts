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

/** A missing end of a range is the helper's to refuse. */
const given = (convert: (value: unknown) => unknown) => (value: unknown) =>
  value === undefined ? value : convert(value);

function remote(methods: string, ...converters: ((value: unknown) => unknown)[]): Record<string, Operation> {
  const operation = (method: string): Operation => {
    return (handle, ...args) => intl.call(handle, method, ...converters.map((convert, index) => convert(args[index])));
  };
  return Object.fromEntries(methods.split(' ').map((method) => [method, operation(method)]));
}

const SERVICES: Record<string, Record<string, Operation>> = {
  Collator: { compare: intl.compare },
  NumberFormat: {
    format: intl.formatNumber,
    ...remote('formatToParts', toDigits),
    ...remote('formatRange formatRangeToParts', given(toDigits), given(toDigits)),
  },
  DateTimeFormat: {
    ...remote('format formatToParts', toTime),
    ...remote('formatRange formatRangeToParts', given(toNumber), given(toNumber)),
  },
  PluralRules: { ...remote('select', toNumber), ...remote('selectRange', given(toNumber), given(toNumber)) },
  RelativeTimeFormat: remote('format formatToParts', toNumber, toText),
  ListFormat: remote('format formatToParts', toList),
  DurationFormat: remote('format formatToParts', toDuration),
  DisplayNames: remote('of', toText),
  Segmenter: { segment: (handle, text) => segmentsOf(handle, toText(text)) },
};

const CALLABLE_WITHOUT_NEW = ['Collator', 'NumberFormat', 'DateTimeFormat'];

interface State {
  handle: number;
  bound?: unknown;
}

export function defineService(name: string, members: Members): { prototype: object } | undefined {
  if (!SERVICES[name]) return undefined;
  const operations: Record<string, Operation> = { ...SERVICES[name], resolvedOptions: intl.resolved };
  const states = new WeakMap<object, State>();

  function Service(this: object, locales?: unknown, options?: unknown): object {
    if (!new.target && !CALLABLE_WITHOUT_NEW.includes(name))
      throw new TypeError(`Constructor Intl.${name} requires 'new'`);
    const instance = new.target ? this : Object.create(Service.prototype);
    states.set(instance, { handle: intl.open(name, locales, options) });
    return instance;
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
    return function (this: object, ...args) {
      const state = states.get(this);
      if (!state) throw incompatible(`${name}.prototype.${member}`);
      if (members[member] !== null) return operation(state.handle, ...args);
      // `format` and `compare` are getters for a bound function.
      return (state.bound ??= Object.defineProperties(operation.bind(undefined, state.handle), {
        name: { value: '' },
        length: { value: member === 'compare' ? 2 : 1 },
      }));
    };
  });
  return Service;
}
