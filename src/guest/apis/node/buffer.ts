// The `buffer` package, with its common encodings done natively, which also adds `base64url`.
import buffer from 'buffer/index.js';

declare const native: {
  encode(text: string, encoding: string): Uint8Array;
  decode(bytes: Uint8Array, encoding: string): string;
};

const { Buffer } = buffer;
export type BufferType = typeof Buffer;
type Bytes = InstanceType<BufferType>;
type Original = (this: unknown, ...args: unknown[]) => unknown;

const NATIVE_ENCODINGS = new Map([
  ...['utf8', 'base64', 'base64url', 'hex', 'latin1'].map((name) => [name, name] as const),
  ['utf-8', 'utf8'],
  ['binary', 'latin1'],
]);

const nativeName = (encoding: unknown): string | undefined =>
  NATIVE_ENCODINGS.get(`${encoding || 'utf8'}`.toLowerCase());

/** Puts `shortcut` before a method. It gives `undefined` to leave the call to the package. */
function precede(target: object, name: string, shortcut: (this: Bytes, ...args: never[]) => unknown): void {
  const methods = target as Record<string, Original>;
  const original = methods[name]!;
  methods[name] = function (...args) {
    return Reflect.apply(shortcut, this, args) ?? Reflect.apply(original, this, args);
  };
}

function encode(text: unknown, encoding: unknown): Uint8Array | undefined {
  const name = typeof text === 'string' && nativeName(encoding);
  return name ? native.encode(text, name) : undefined;
}

precede(Buffer, 'from', (text: unknown, encoding: unknown) => {
  const bytes = encode(text, encoding);
  return bytes && Object.setPrototypeOf(bytes, Buffer.prototype);
});
precede(Buffer, 'byteLength', (text: unknown, encoding: unknown) => encode(text, encoding)?.length);
precede(Buffer, 'isEncoding', (encoding: unknown) => (encoding && nativeName(encoding) ? true : undefined));
precede(Buffer.prototype, 'toString', function (encoding: unknown, start: number = 0, end: number = Infinity) {
  const name = nativeName(encoding);
  return name && native.decode(this.subarray(Math.max(start, 0), Math.max(end, 0)), name);
});
precede(Buffer.prototype, 'write', function (text: string, ...rest: unknown[]) {
  // The package's own decoder takes both alphabets.
  return nativeName(rest.at(-1)) === 'base64url'
    ? Reflect.apply(this.write, this, [text, ...rest.slice(0, -1), 'base64'])
    : undefined;
});
for (const name of ['equals', 'copy'] as const) {
  precede(Buffer.prototype, name, function (other: unknown, ...rest: unknown[]) {
    if (!(other instanceof Uint8Array) || other instanceof Buffer) return undefined;
    return Reflect.apply(this[name], this, [
      Buffer.from(other.buffer as ArrayBuffer, other.byteOffset, other.length),
      ...rest,
    ]);
  });
}

export default Object.assign(buffer, { atob, btoa });
