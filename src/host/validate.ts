// Checks of a caller's arguments. Each gives the value to keep, or throws an error that names the option.
import { inspect } from 'node:util';

export type Check<T = unknown> = (value: unknown, name: string) => T;

function complaint(name: string, expected: string, value: unknown): string {
  return `${name} must be ${expected}, not ${inspect(value, { depth: 0, maxStringLength: 60, maxArrayLength: 5, breakLength: Infinity })}`;
}

export function wrongType(name: string, expected: string, value: unknown): never {
  throw new TypeError(complaint(name, expected, value));
}

export function outOfRange(name: string, expected: string, value: unknown): never {
  throw new RangeError(complaint(name, expected, value));
}

export const string: Check<string> = (value, name) =>
  typeof value === 'string' ? value : wrongType(name, 'a string', value);

export const callable: Check = (value, name) =>
  typeof value === 'function' ? value : wrongType(name, 'a function', value);

/** A Map or an array would pass for an object, and then lose its entries. */
export const record: Check<Record<string, unknown>> = (value, name) =>
  typeof value === 'object' && value !== null && !(Symbol.iterator in value)
    ? (value as Record<string, unknown>)
    : wrongType(name, 'an object', value);

export function number(isValid: (value: number) => boolean, expected: string): Check<number> {
  return (value, name) => {
    if (typeof value !== 'number') wrongType(name, 'a number', value);
    return isValid(value) ? value : outOfRange(name, expected, value);
  };
}

export const between = (min: number, max: number): Check<number> =>
  number((value) => value >= min && value <= max, `from ${min} to ${max}`);

export const integer = (min: number, max: number): Check<number> =>
  number((value) => Number.isInteger(value) && value >= min && value <= max, `an integer from ${min} to ${max}`);

export function oneOf<T extends string>(...choices: T[]): Check<T> {
  const expected = choices.map((choice) => `'${choice}'`).join(' or ');
  return (value, name) =>
    choices.includes(string(value, name) as T) ? (value as T) : outOfRange(name, expected, value);
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value, name) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => check(item, `${name}[${index}]`))
      : wrongType(name, 'an array', value);
}

export function recordOf<T>(check: Check<T>): Check<Record<string, T>> {
  return (value, name) =>
    Object.fromEntries(Object.entries(record(value, name)).map(([key, item]) => [key, check(item, `${name}.${key}`)]));
}

/** The fields that are not `undefined`, each checked. One that has no check is a mistake, often of spelling. */
export function fields<T>(value: unknown, name: string, checks: ReadonlyMap<string, Check>, prefix = ''): T {
  const given = record(value, name);
  const checked: Record<string, unknown> = {};
  for (const key of Object.keys(given)) {
    const check = checks.get(key);
    if (!check) throw new TypeError(`Unknown option ${prefix}${key}`);
    if (given[key] !== undefined) checked[key] = check(given[key], prefix + key);
  }
  return checked as T;
}
