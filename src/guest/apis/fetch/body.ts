// What a request and a response have in common: headers, and a body that can be read once. A body is always whole.
import { Buffer } from '../node/globals';
import { viewOf } from '../node/validate';
import type { Blob } from './blob';
import type { FormData } from './form-data';
import type { Forms } from './forms';
import type { Headers } from './headers';

declare const native: Loader;

// Most requests need neither of these.
const forms = (): Forms => native.load('blob');
const searchParams = (text: string): Iterable<[string, string]> =>
  new (native.load<typeof import('node:url')>('url').URLSearchParams)(text);

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Takes the bytes, after which the body counts as used. */
export let consume: (message: Body) => Buffer | null;
/** For a clone. */
export let peek: (message: Body) => Buffer | null;

/** Stands for a stream, enough to pass a body on, discard it, or read it as one chunk. */
class WholeBody {
  readonly #message: Body;

  constructor(message: Body) {
    this.#message = message;
  }

  static bytesOf(body: WholeBody): Buffer {
    return consume(body.#message)!;
  }

  async cancel(): Promise<void> {
    if (!this.#message.bodyUsed) consume(this.#message);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    if (!this.#message.bodyUsed) yield new Uint8Array(consume(this.#message)!);
  }

  getReader(): object {
    const chunks = this[Symbol.asyncIterator]();
    return { read: () => chunks.next(), cancel: () => this.cancel(), releaseLock(): void {} };
  }
}
for (const name of ['pipeTo', 'pipeThrough', 'tee']) {
  Reflect.set(WholeBody.prototype, name, () => {
    throw new Error(`body.${name} is not available in a Code node, where bodies are whole: use arrayBuffer()`);
  });
}

/** The bytes, and the Content-Type that goes with them. */
export function extract(given: unknown): [bytes: Buffer | null, type?: string] {
  if (given == null) return [null];
  if (given instanceof WholeBody) return [WholeBody.bytesOf(given)];
  const view = viewOf(given);
  if (view) return [Buffer.from(view)];
  const tag = tagOf(given);
  if (tag === 'URLSearchParams') return [Buffer.from(`${given}`), 'application/x-www-form-urlencoded;charset=UTF-8'];
  if (tag === 'Blob' || tag === 'File') return [forms().bytesOf(given as Blob), (given as Blob).type];
  if (tag === 'FormData' && given instanceof forms().FormData) {
    const boundary = `----formdata-${forms().randomHex(24)}`;
    return [forms().writeMultipart(given, boundary), `multipart/form-data; boundary=${boundary}`];
  }
  if (typeof given === 'object' && Symbol.asyncIterator in given) {
    throw new TypeError('A body cannot be a stream in a Code node: pass the whole of it');
  }
  return [Buffer.from(`${given}`), 'text/plain;charset=UTF-8'];
}

const textOf = (message: Body): string => {
  const text = consume(message)?.toString() ?? '';
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
};

export class Body {
  readonly #headers: Headers;
  #bytes: Buffer | null;
  #stream: WholeBody | undefined;
  #isUsed = false;

  constructor(headers: Headers, [bytes, type]: ReturnType<typeof extract>) {
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    this.#headers = headers;
    this.#bytes = bytes;
  }

  get headers(): Headers {
    return this.#headers;
  }

  get body(): WholeBody | null {
    return this.#bytes || this.#isUsed ? (this.#stream ??= new WholeBody(this)) : null;
  }

  get bodyUsed(): boolean {
    return this.#isUsed;
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return new Uint8Array(consume(this) ?? []).buffer;
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(consume(this) ?? []);
  }

  async text(): Promise<string> {
    return textOf(this);
  }

  async json(): Promise<unknown> {
    return JSON.parse(textOf(this));
  }

  async blob(): Promise<Blob> {
    const type = this.#headers.get('content-type')?.replace(/\s*;\s*/g, ';') ?? '';
    return new (forms().Blob)([consume(this) ?? ''], { type });
  }

  async formData(): Promise<FormData> {
    const type = this.#headers.get('content-type') ?? '';
    if (/^multipart\/form-data/i.test(type)) return forms().readMultipart(consume(this) ?? Buffer.alloc(0), type);
    if (!/^application\/x-www-form-urlencoded/i.test(type)) {
      throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
    }
    const form = new (forms().FormData)();
    for (const [name, value] of searchParams(textOf(this))) form.append(name, value);
    return form;
  }

  static {
    peek = (message) => {
      if (message.#isUsed) throw new TypeError('Body is unusable: Body has already been read');
      return message.#bytes;
    };
    consume = (message) => {
      const bytes = peek(message);
      message.#isUsed = bytes !== null;
      message.#bytes = null;
      return bytes;
    };
  }
}
