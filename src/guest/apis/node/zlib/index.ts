// Node's `zlib`, for whole buffers.
import { coded } from '../../../define';
import { Buffer } from '../globals';
import { deliver, refuseMissing } from '../module';
import * as is from '../validate';

type Result = Uint8Array | [code: string, message: string];
declare const native: {
  deflate(input: is.Data, options: object): Result;
  inflate(input: is.Data, options: object): Result;
  crc32(input: is.Data, start: number): number;
};

type Options = Record<string, unknown>;

const constants = Object.freeze({
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_BLOCK: 5,
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_NEED_DICT: 2,
  Z_STREAM_ERROR: -2,
  Z_DATA_ERROR: -3,
  Z_BUF_ERROR: -5,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0,
  Z_FILTERED: 1,
  Z_HUFFMAN_ONLY: 2,
  Z_RLE: 3,
  Z_FIXED: 4,
  Z_MIN_WINDOWBITS: 8,
  Z_MAX_WINDOWBITS: 15,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_MEMLEVEL: 1,
  Z_MAX_MEMLEVEL: 9,
  Z_DEFAULT_MEMLEVEL: 8,
});

/** Each function's direction, and how zlib is told of its header through `windowBits`. */
const FORMATS: Record<string, ['deflate' | 'inflate', (bits: number) => number]> = {
  gzip: ['deflate', (bits) => bits + 16],
  gunzip: ['inflate', (bits) => bits + 16],
  deflate: ['deflate', (bits) => bits],
  inflate: ['inflate', (bits) => bits],
  deflateRaw: ['deflate', (bits) => -bits],
  inflateRaw: ['inflate', (bits) => -bits],
  unzip: ['inflate', (bits) => bits + 32],
};

function errorOf(code: string, message: string, maxLength: number): Error {
  if (code === 'ERR_BUFFER_TOO_LARGE') {
    return coded(RangeError, code, `Cannot create a Buffer larger than ${maxLength} bytes`);
  }
  return Object.assign(new Error(message), { errno: constants[code as keyof typeof constants], code });
}

/** Checks the arguments at once, and gives the work to do. */
function prepare(format: string, given: unknown, options: Options | null | undefined): () => Buffer {
  const [direction, withHeader] = FORMATS[format]!;
  const option = (name: string, usual: number, min: number, max: number): number =>
    options?.[name] === undefined ? usual : is.integer(`options.${name}`, options[name], min, max);
  if (options?.info) is.wrongValue('options.info', options.info, 'is not available in a Code node');
  const input = is.data('buffer', given);
  const bits = direction === 'inflate' && !options?.windowBits ? 15 : option('windowBits', 15, 8, 15);
  const settings = {
    windowBits: withHeader(Math.max(bits, 9)),
    level: option('level', -1, -1, 9),
    memLevel: option('memLevel', 8, 1, 9),
    strategy: option('strategy', 0, 0, 4),
    dictionary: options?.dictionary === undefined ? '' : is.bytes('options.dictionary', options.dictionary),
    maxOutputLength: option('maxOutputLength', Number.MAX_SAFE_INTEGER, 1, Number.MAX_SAFE_INTEGER),
    mustEnd: option('finishFlush', constants.Z_FINISH, 0, 5) === constants.Z_FINISH,
  };
  if (direction === 'deflate' && !settings.mustEnd) {
    is.wrongValue('options.finishFlush', options?.finishFlush, 'is not available in a Code node for compressing');
  }
  return () => {
    const result = native[direction](input, settings);
    if (Array.isArray(result)) throw errorOf(...result, settings.maxOutputLength);
    return Object.setPrototypeOf(result, Buffer.prototype);
  };
}

const zlib: Record<string, unknown> = {};
for (const format of Object.keys(FORMATS)) {
  zlib[format] = (input: unknown, options: unknown, callback: unknown): void => {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    deliver(is.callable('callback', callback), prepare(format, input, options as Options));
  };
  zlib[`${format}Sync`] = (input: unknown, options?: Options): Buffer => prepare(format, input, options)();
}
zlib.crc32 = (input: unknown, start = 0): number =>
  native.crc32(is.data('data', input), is.integer('value', start, 0, 2 ** 32 - 1));
zlib.constants = constants;

export default refuseMissing('zlib', zlib);
