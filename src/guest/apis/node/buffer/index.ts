// The `buffer` package, with what it does byte by byte done natively, and what Node has added since.
import port from 'buffer/index.js';
import { coded } from '../../../define';
import { addLazily, refuseMissing } from '../module';
import * as is from '../validate';
import { type Encoding, encodingOf } from './encodings';

declare const native: {
  encode(text: string, encoding: Encoding): Uint8Array;
  decode(bytes: Uint8Array, encoding: Encoding): string;
  utf8Length(text: string): number;
  isUtf8(bytes: Uint8Array): boolean;
  compare(left: Uint8Array, right: Uint8Array): number;
  find(bytes: Uint8Array, wanted: Uint8Array, offset: number): number;
};

const { Buffer, kMaxLength, INSPECT_MAX_BYTES } = port as typeof port & Record<string, number>;
type Bytes = InstanceType<typeof Buffer>;
type Original = (this: unknown, ...args: unknown[]) => unknown;

/** Natives copy what they read, so a search takes a piece at a time, or many searches of one buffer would be quadratic. */
const FIRST_SEARCH_BYTES = 256;

const asBuffer = (bytes: Uint8Array): Bytes => Object.setPrototypeOf(bytes, Buffer.prototype);

function known(encoding: unknown): Encoding {
  const name = encodingOf(encoding || 'utf8');
  if (name) return name;
  throw coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`);
}

function uint8(name: string, value: unknown): Uint8Array {
  return value instanceof Uint8Array ? value : is.wrongType(name, 'an instance of Buffer or Uint8Array', value);
}

/** The bytes from `start` to `end`, which are held within the buffer. */
function range(bytes: Uint8Array, start = 0, end = Infinity): Uint8Array {
  if (start === 0 && end >= bytes.length) return bytes;
  const from = Math.min(Math.max(Math.trunc(start) || 0, 0), bytes.length);
  const to = Math.min(Math.max(Math.trunc(end) || 0, from), bytes.length);
  return new Uint8Array(bytes.buffer, bytes.byteOffset + from, to - from);
}

/** Puts `shortcut` before a method. It gives `undefined` to leave the call to the package. */
function precede(target: object, name: string, shortcut: (this: Bytes, ...args: never[]) => unknown): void {
  const methods = target as Record<string, Original>;
  const original = methods[name]!;
  methods[name] = function (...args) {
    return Reflect.apply(shortcut, this, args) ?? Reflect.apply(original, this, args);
  };
}

precede(Buffer, 'from', (value: unknown, encoding: unknown) => {
  if (typeof value === 'string') return asBuffer(native.encode(value, known(typeof encoding === 'string' && encoding)));
  if (value instanceof Uint8Array) return asBuffer(new Uint8Array(value));
  if (typeof value === 'object' && value) return undefined;
  const expected = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
  const { message } = is.typeError('', expected, value);
  throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', message.replace('""', 'first'));
});
precede(Buffer, 'byteLength', (text: unknown, encoding: unknown) => {
  if (typeof text !== 'string') return undefined;
  const name = encodingOf(encoding) ?? 'utf8';
  if (name.startsWith('base64')) return ((text.length - /={0,2}$/.exec(text.slice(-2))![0].length) * 3) >>> 2;
  return name === 'utf8' ? native.utf8Length(text) : undefined;
});

Object.assign(Buffer, {
  isEncoding: (encoding: unknown): boolean => encodingOf(encoding) !== undefined,
  compare: (left: unknown, right: unknown): number => native.compare(uint8('buf1', left), uint8('buf2', right)),
});

function toString(this: Bytes, encoding?: unknown, start?: number, end?: number): string {
  return native.decode(range(this, start, end), known(encoding));
}

Object.assign(Buffer.prototype, {
  toString,
  toLocaleString: toString,
  equals(this: Bytes, other: unknown): boolean {
    return uint8('otherBuffer', other).length === this.length && native.compare(this, other as Uint8Array) === 0;
  },
});

precede(Buffer.prototype, 'write', function (text: unknown, ...rest: unknown[]) {
  const encoding = known(typeof rest.at(-1) === 'string' && rest.pop());
  const offset = is.integer('offset', rest[0] ?? 0, 0, this.length);
  const room = Math.min(is.integer('length', rest[1] ?? this.length, 0, this.length), this.length - offset);
  const bytes = native.encode(is.string('string', text), encoding);
  let length = Math.min(bytes.length, room);
  // A character is written whole or not at all.
  if (encoding === 'utf16le') length -= length % 2;
  while (encoding === 'utf8' && length < bytes.length && (bytes[length]! & 0xc0) === 0x80) length -= 1;
  this.set(bytes.subarray(0, length), offset);
  return length;
});

precede(Buffer.prototype, 'copy', function (target: unknown, ...rest: number[]) {
  if (target instanceof Buffer) return undefined;
  const { buffer, byteOffset, length } = uint8('target', target);
  return this.copy(asBuffer(new Uint8Array(buffer, byteOffset, length)), ...rest);
});

precede(Buffer.prototype, 'indexOf', function (value: unknown, offset: unknown = 0, encoding?: unknown) {
  if (typeof offset === 'string') return this.indexOf(value as string, 0, offset);
  const wanted = typeof value === 'string' ? native.encode(value, known(encoding)) : value;
  if (!(wanted instanceof Uint8Array) || known(encoding) === 'utf16le') return undefined;
  const given = Math.trunc(Number(offset)) || 0;
  let start = given < 0 ? Math.max(given + this.length, 0) : Math.min(given, this.length);
  for (let step = FIRST_SEARCH_BYTES; start <= this.length; start += step, step *= 2) {
    const place = native.find(range(this, start, start + step + wanted.length), wanted, start);
    if (place >= 0) return place;
  }
  return -1;
});

const buffer = {
  Buffer,
  atob: globalThis.atob,
  btoa: globalThis.btoa,
  isUtf8: (input: unknown): boolean => native.isUtf8(is.bytes('input', input)),
  isAscii: (input: unknown): boolean => is.bytes('input', input).every((byte) => byte < 0x80),
  constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 },
  kMaxLength,
  INSPECT_MAX_BYTES,
};

export default refuseMissing('buffer', addLazily(buffer, 'blob', ['Blob', 'File']));
