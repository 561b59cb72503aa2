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

export default Object.assign(buffer, { atob, btoa });
