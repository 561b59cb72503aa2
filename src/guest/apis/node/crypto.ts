// The part of Node's `crypto` that signing and checking webhooks needs.
import { coded } from '../../define';
import type { BufferType } from './buffer';

declare const native: Loader & {
  start(algorithm: string, key?: Uint8Array): number;
  update(handle: number, bytes: Uint8Array): void;
  copy(handle: number): number;
  finish(handle: number): Uint8Array;
  randomBytes(size: number): Uint8Array;
  randomUUID(): string;
  equal(left: Uint8Array, right: Uint8Array): boolean;
};

type Bytes = InstanceType<BufferType>;
type Callback<T> = (error: null, result: T) => void;

const { Buffer } = native.load<{ Buffer: BufferType }>('node/buffer');

const toBuffer = (bytes: Uint8Array): Bytes => Object.setPrototypeOf(bytes, Buffer.prototype);

function binary(name: string, value: unknown, accepted = 'an instance of Buffer, TypedArray, or DataView'): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  const received = value == null ? value : `type ${typeof value}`;
  throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${accepted}. Received ${received}`);
}

function textOrBinary(name: string, value: unknown, encoding?: string): Uint8Array {
  if (typeof value === 'string') return Buffer.from(value, encoding && Buffer.isEncoding(encoding) ? encoding : 'utf8');
  return binary(name, value, 'of type string or an instance of Buffer, TypedArray, or DataView');
}

function integer(name: string, value: unknown, min: number, max: number): number {
  if (!Number.isSafeInteger(value))
    throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be a safe integer`);
  if ((value as number) >= min && (value as number) <= max) return value as number;
  const message = `The value of "${name}" is out of range. It must be >= ${min} && <= ${max}. Received ${value}`;
  throw coded(RangeError, 'ERR_OUT_OF_RANGE', message);
}

function deliver<T>(result: T, callback?: Callback<T>): T | undefined {
  if (!callback) return result;
  void Promise.resolve().then(() => callback(null, result));
  return undefined;
}

class Hash {
  readonly #handle: number;

  constructor(handle: number) {
    this.#handle = handle;
  }

  update(data: unknown, encoding?: string): this {
    native.update(this.#handle, textOrBinary('data', data, encoding));
    return this;
  }

  copy(): Hash {
    return new Hash(native.copy(this.#handle));
  }

  digest(encoding?: string): Bytes | string {
    const digest = toBuffer(native.finish(this.#handle));
    return encoding && Buffer.isEncoding(encoding) ? digest.toString(encoding) : digest;
  }
}

const RANDOM_INT_RANGE = 2 ** 48;

const members = {
  createHash: (algorithm: string): Hash => new Hash(native.start(algorithm)),
  createHmac: (algorithm: string, key: unknown, options?: { encoding?: string }): Hash =>
    new Hash(native.start(algorithm, textOrBinary('key', key, options?.encoding))),
  randomUUID: (): string => native.randomUUID(),
  randomBytes: (size: unknown, callback?: Callback<Bytes>): Bytes | undefined =>
    deliver(toBuffer(native.randomBytes(integer('size', size, 0, 2 ** 31 - 1))), callback),

  randomInt(...args: unknown[]): number | undefined {
    const callback = typeof args.at(-1) === 'function' ? (args.pop() as Callback<number>) : undefined;
    if (args[1] === undefined) args.unshift(0);
    const min = integer('min', args[0], -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    const range = integer('max', args[1], min + 1, min + RANDOM_INT_RANGE - 1) - min;
    // Draws past the last whole multiple of the range would favour small results.
    for (;;) {
      const draw = native.randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0);
      if (draw < RANDOM_INT_RANGE - (RANDOM_INT_RANGE % range)) return deliver(min + (draw % range), callback);
    }
  },

  timingSafeEqual(left: unknown, right: unknown): boolean {
    const [first, second] = [binary('buf1', left), binary('buf2', right)];
    if (first.length === second.length) return native.equal(first, second);
    throw coded(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  },
};

/** What `await`, `JSON.stringify` and compiled imports look for on any object. */
const PROBED = ['then', 'toJSON', '__esModule', 'default'];

export default new Proxy(members, {
  get(target, key) {
    if (typeof key === 'symbol' || key in target || PROBED.includes(key)) return Reflect.get(target, key);
    throw new Error(`crypto.${key} is not available in a Code node. It has ${Object.keys(members).join(', ')}`);
  },
});
