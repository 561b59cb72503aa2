// Hashes and HMACs.
import { type Encoding, encodingOf } from '../buffer/encodings';
import { Buffer } from '../globals';
import * as is from '../validate';
import { secretOf } from './key-object';
import { asBuffer, decoded, encoded, fail, type Handle, invalidDigest, rust } from './native';

export const HASHES =
  'md5 ripemd160 sha1 sha224 sha256 sha3-224 sha3-256 sha3-384 sha3-512 sha384 sha512 sha512-224 sha512-256'.split(' ');

/** An HMAC if there is a key. */
export function startHash(algorithm: unknown, key?: is.Data): Handle {
  return rust.startHash(is.string('algorithm', algorithm), key) ?? invalidDigest(algorithm);
}

let handleOf: (digester: Digester) => Handle;

/** What hashes, HMACs and signatures share. Node's are streams, of which these keep `write` and `end`. */
export class Digester {
  #running: Handle | undefined;

  constructor(running: Handle) {
    this.#running = running;
  }

  update(input: unknown, encoding?: unknown): this {
    rust.updateHash(handleOf(this), decoded('data', input, encoding));
    return this;
  }

  write(input: unknown, encoding?: unknown): boolean {
    this.update(input, encoding);
    return true;
  }

  end(input?: unknown, encoding?: unknown): this {
    return input == null || typeof input === 'function' ? this : this.update(input, encoding);
  }

  static finish(digester: Digester, encoding?: Encoding): is.Data {
    const digest = rust.finishHash(handleOf(digester), encoding);
    digester.#running = undefined;
    return digest;
  }

  static {
    handleOf = (digester) => digester.#running ?? fail('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
  }
}

class Readable extends Digester {
  #encoding: unknown;

  digest(encoding?: unknown): Buffer | string {
    const digest = Digester.finish(this, encodingOf(encoding));
    return typeof digest === 'string' ? digest : asBuffer(digest);
  }

  setEncoding(encoding: unknown): this {
    this.#encoding = encoding;
    return this;
  }

  read(): Buffer | string {
    return this.digest(this.#encoding);
  }
}

export class Hash extends Readable {
  copy(): Hash {
    return new Hash(rust.copyHash(handleOf(this)));
  }
}

export class Hmac extends Readable {
  #isDone = false;

  /** Node's gives nothing the second time, where a hash throws. */
  override digest(encoding?: unknown): Buffer | string {
    if (this.#isDone) return encoded(new Uint8Array(), encoding);
    this.#isDone = true;
    return super.digest(encoding);
  }
}

export function createHash(algorithm: unknown): Hash {
  const running = rust.startHash(is.string('algorithm', algorithm));
  if (running) return new Hash(running);
  throw new Error(`Digest method not supported: ${algorithm}. A Code node has ${HASHES.join(', ')}`);
}

export const createHmac = (algorithm: unknown, key: unknown, options?: { encoding?: unknown }): Hmac =>
  new Hmac(startHash(algorithm, secretOf('key', key, options?.encoding)));

export function hash(algorithm: unknown, input: unknown, encoding: unknown = 'hex'): Buffer | string {
  if (encoding !== 'buffer' && !Buffer.isEncoding(encoding as string)) is.wrongValue('outputEncoding', encoding);
  return createHash(algorithm).update(input).digest(encoding);
}
