import { coded, defineInterface } from '../../define';

declare const native: {
  encode(text: string): Uint8Array;
  encodingOf(label: string): string | undefined;
  decode(
    decoder: number,
    encoding: string,
    bytes: Uint8Array,
    fatal: boolean,
    ignoreBOM: boolean,
    stream: unknown,
  ): string | undefined;
};

const wrongType = (message: string): Error => coded(TypeError, 'ERR_INVALID_ARG_TYPE', message);

class TextEncoder {
  get encoding(): string {
    return 'utf-8';
  }

  encode(input: unknown = ''): Uint8Array {
    return native.encode(`${input}`);
  }

  encodeInto(source: string, target: Uint8Array): { read: number; written: number } {
    if (typeof source !== 'string') throw wrongType('The "src" argument must be of type string');
    if (!(target instanceof Uint8Array)) throw wrongType('The "dest" argument must be an instance of Uint8Array');
    const bytes = native.encode(source.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    while (written < bytes.length && (bytes[written]! & 0xc0) === 0x80) written -= 1;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    return { read: native.decode(0, 'utf-8', fitting, false, true, false)!.length, written };
  }
}

let decoders = 0;

class TextDecoder {
  readonly #number = ++decoders;
  readonly #encoding: string;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;

  constructor(label: unknown = 'utf-8', options: { fatal?: unknown; ignoreBOM?: unknown } | null = null) {
    const encoding = native.encodingOf(`${label}`);
    if (!encoding) throw coded(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding(): string {
    return this.#encoding;
  }

  get fatal(): boolean {
    return this.#fatal;
  }

  get ignoreBOM(): boolean {
    return this.#ignoreBOM;
  }

  decode(input: unknown = new Uint8Array(), options: { stream?: unknown } | null = null): string {
    const text = native.decode(
      this.#number,
      this.#encoding,
      bytesOf(input),
      this.#fatal,
      this.#ignoreBOM,
      options?.stream,
    );
    if (text !== undefined) return text;
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw coded(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}

function bytesOf(input: unknown): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw wrongType('The "input" argument must be an instance of ArrayBuffer or ArrayBufferView');
}

defineInterface(TextEncoder, 'TextEncoder');
defineInterface(TextDecoder, 'TextDecoder');

export default { TextEncoder, TextDecoder };
