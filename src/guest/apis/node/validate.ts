// Checks of arguments, with Node's codes and wording.
import { coded } from '../../define';
import type { Callback } from './module';

function show(value: unknown): string {
  if (typeof value === 'string') return `'${value.length > 28 ? `${value.slice(0, 25)}...` : value}'`;
  return typeof value === 'bigint' ? `${value}n` : String(value);
}

function describe(value: unknown): string {
  if (value == null) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  return `type ${typeof value} (${show(value)})`;
}

const roleOf = (name: string): string => (name.includes('.') ? 'property' : 'argument');

export function typeError(name: string, expected: string, value: unknown): Error {
  const message = `The "${name}" ${roleOf(name)} must be ${expected}. Received ${describe(value)}`;
  return coded(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function wrongType(name: string, expected: string, value: unknown): never {
  throw typeError(name, expected, value);
}

export function wrongValue(name: string, value: unknown, reason = 'is invalid'): never {
  throw coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${roleOf(name)} '${name}' ${reason}. Received ${show(value)}`);
}

export function outOfRange(name: string, expected: string, value: unknown): never {
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${show(value)}`;
  throw coded(RangeError, 'ERR_OUT_OF_RANGE', message);
}

export function string(name: string, value: unknown): string {
  return typeof value === 'string' ? value : wrongType(name, 'of type string', value);
}

export function callable(name: string, value: unknown): Callback {
  return typeof value === 'function' ? (value as Callback) : wrongType(name, 'of type function', value);
}

export function integer(name: string, value: unknown, min: number, max = 2 ** 31 - 1): number {
  if (typeof value !== 'number') wrongType(name, 'of type number', value);
  if (!Number.isInteger(value)) outOfRange(name, 'an integer', value);
  return value >= min && value <= max ? value : outOfRange(name, `>= ${min} && <= ${max}`, value);
}

/** The bytes of an ArrayBuffer or of any view, not copied. */
export function viewOf(value: unknown): Uint8Array | undefined {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

export function bytes(name: string, value: unknown): Uint8Array {
  return viewOf(value) ?? wrongType(name, 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', value);
}

/** What natives take as data. They read a string as UTF-8. */
export type Data = string | Uint8Array;

export function data(name: string, value: unknown): Data {
  if (typeof value === 'string') return value;
  return viewOf(value) ?? wrongType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', value);
}
