// The `buffer` package, with what it does byte by byte done natively, and what Node has added since.
import port from 'buffer/index.js';
import { coded } from '../../../define';
import { addErrorCodes, addLazily, refuseMissing, restoreNames } from '../module';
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

/** Takes what `new Uint8Array` takes. It is quicker than changing a new array's prototype, as the package does. */
const create = (...args: unknown[]): Bytes => Reflect.construct(Uint8Array, args, Buffer) as Bytes;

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
  const first = Math.min(Math.max(Math.trunc(start) || 0, 0), bytes.length);
  const to = Math.min(Math.max(Math.trunc(end) || 0, first), bytes.length);
  return new Uint8Array(bytes.buffer, bytes.byteOffset + first, to - first);
}

/** Puts `shortcut` before a method. It gives `undefined` to leave the call to the package. */
function precede(target: object, name: string, shortcut: (this: Bytes, ...args: never[]) => unknown): void {
  const methods = target as Record<string, Original>;
  const original = methods[name]!;
  methods[name] = function (...args) {
    return Reflect.apply(shortcut, this, args) ?? Reflect.apply(original, this, args);
  };
}

restoreNames({ Buffer });
addErrorCodes(Buffer, ['from', 'byteLength']);
addErrorCodes(
  Buffer.prototype,
  Object.keys(Buffer.prototype).filter((name) => /^(?:read|write)./.test(name)),
);

for (const name of ['readBigUInt64BE', 'readBigUInt64LE', 'writeBigUInt64BE', 'writeBigUInt64LE']) {
  Reflect.set(Buffer.prototype, name.replace('UInt', 'Uint'), Reflect.get(Buffer.prototype, name));
}

const { from: slowFrom, alloc: slowAlloc } = Buffer;

function from(value: unknown, encodingOrOffset?: unknown, length?: number): Bytes {
  if (typeof value === 'string') {
    return asBuffer(native.encode(value, typeof encodingOrOffset === 'string' ? known(encodingOrOffset) : 'utf8'));
  }
  if (value instanceof Uint8Array) return create(value);
  if (typeof value === 'object' && value) return slowFrom(value as ArrayBuffer, encodingOrOffset as number, length);
  const expected = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
  const { message } = is.typeError('', expected, value);
  throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', message.replace('""', 'first'));
}

function alloc(size: unknown, fill?: string, encoding?: string): Bytes {
  const length = is.integer('size', typeof size === 'number' && size > 0 ? Math.trunc(size) : size, 0);
  return fill === undefined ? create(length) : slowAlloc(length, fill, encoding);
}

function concat(list: unknown, totalLength?: unknown): Bytes {
  if (!Array.isArray(list)) is.wrongType('list', 'an instance of Array', list);
  let length = 0;
  for (let index = 0; index < list.length; index++) {
    length += (list[index] instanceof Uint8Array ? list[index] : uint8(`list[${index}]`, list[index])).length;
  }
  const joined = create(totalLength === undefined || list.length === 0 ? length : is.integer('length', totalLength, 0));
  for (let index = 0, at = 0; index < list.length && at < joined.length; at += list[index++].length) {
    joined.set(range(list[index], 0, joined.length - at), at);
  }
  return joined;
}

precede(Buffer, 'byteLength', (text: unknown, encoding: unknown) => {
  if (typeof text !== 'string') return undefined;
  const name = encodingOf(encoding) ?? 'utf8';
  if (name.startsWith('base64')) return ((text.length - /={0,2}$/.exec(text.slice(-2))![0].length) * 3) >>> 2;
  return name === 'utf8' ? native.utf8Length(text) : undefined;
});

Object.assign(Buffer, {
  from,
  alloc,
  allocUnsafe: (size: unknown): Bytes => alloc(size),
  concat,
  copyBytesFrom: (view: Uint8Array, offset = 0, length = Infinity): Bytes =>
    create(is.bytes('view', view.subarray(offset, offset + length))),
  isEncoding: (encoding: unknown): boolean => encodingOf(encoding) !== undefined,
  compare: (left: unknown, right: unknown): number => native.compare(uint8('buf1', left), uint8('buf2', right)),
});

function toString(this: Bytes, encoding?: unknown, start?: number, end?: number): string {
  return native.decode(range(this, start, end), known(encoding));
}

/** A negative place counts from the end. */
function placeIn(length: number, given: number): number {
  const place = Math.trunc(given) || 0;
  return place < 0 ? Math.max(length + place, 0) : Math.min(place, length);
}

function subarray(this: Bytes, start = 0, end = Infinity): Bytes {
  const first = placeIn(this.length, start);
  return create(this.buffer, this.byteOffset + first, Math.max(placeIn(this.length, end) - first, 0));
}

Object.assign(Buffer.prototype, {
  subarray,
  slice: subarray,
  toString,
  toLocaleString: toString,
  [Symbol.for('nodejs.util.inspect.custom')](this: Bytes): string {
    const rest = this.length - INSPECT_MAX_BYTES!;
    const shown = this.toString('hex', 0, INSPECT_MAX_BYTES).replace(/..(?!$)/g, '$& ');
    return `<Buffer ${shown}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : ''}>`;
  },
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
  return this.copy(create(buffer, byteOffset, length), ...rest);
});

precede(Buffer.prototype, 'indexOf', function (value: unknown, offset: unknown = 0, encoding?: unknown) {
  if (typeof offset === 'string') return this.indexOf(value as string, 0, offset);
  const wanted = typeof value === 'string' ? native.encode(value, known(encoding)) : value;
  if (!(wanted instanceof Uint8Array) || known(encoding) === 'utf16le') return undefined;
  let start = placeIn(this.length, Number(offset));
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
