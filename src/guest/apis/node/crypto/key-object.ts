// Key objects, and the many ways in which a function can be given a key.
import { defineTag } from '../../../define';
import { Buffer } from '../globals';
import * as is from '../validate';
import { exportKey, importKey, type KeyOptions, toJwk } from './key-formats';
import { decoded, fail, type Handle, type KeyKind, rust } from './native';

type KeyType = 'secret' | 'public' | 'private';

export const CURVES: Partial<Record<KeyKind, string>> = { 'P-256': 'prime256v1', 'P-384': 'secp384r1' };

let materialOf: (key: KeyObject) => Uint8Array | Handle;

export class KeyObject {
  readonly #type: KeyType;
  readonly #material: Uint8Array | Handle;

  constructor(type: KeyType, material: Uint8Array | Handle) {
    this.#type = type;
    this.#material = material;
  }

  static from(key: unknown): KeyObject {
    return (!(key instanceof KeyObject) && keyObjectOf(key)) || is.wrongType('key', 'an instance of CryptoKey', key);
  }

  get type(): KeyType {
    return this.#type;
  }

  get symmetricKeySize(): number | undefined {
    return this.#material instanceof Uint8Array ? this.#material.length : undefined;
  }

  get asymmetricKeyType(): string | undefined {
    if (this.#material instanceof Uint8Array) return undefined;
    const { kind } = rust.describeKey(this.#material);
    return kind in CURVES ? 'ec' : kind.toLowerCase();
  }

  get asymmetricKeyDetails(): object | undefined {
    if (this.#material instanceof Uint8Array) return undefined;
    const { kind, bits } = rust.describeKey(this.#material);
    if (kind !== 'RSA') return kind in CURVES ? { namedCurve: CURVES[kind] } : {};
    const exponent = Buffer.from(rust.keyParts(this.#material, false)[1]!);
    return { modulusLength: bits, publicExponent: BigInt(`0x${exponent.toString('hex')}`) };
  }

  export(options?: KeyOptions): unknown {
    if (!(this.#material instanceof Uint8Array)) {
      if (typeof options !== 'object' || !options) is.wrongType('options', 'of type object', options);
      const isPrivate = this.#type === 'private';
      return options.format === 'jwk'
        ? toJwk(this.#material, isPrivate)
        : exportKey(this.#material, isPrivate, options);
    }
    const secret = Buffer.from(this.#material);
    if (options?.format === 'jwk') return { kty: 'oct', k: secret.toString('base64url') };
    return (options?.format ?? 'buffer') === 'buffer' ? secret : is.wrongValue('options.format', options?.format);
  }

  equals(other: unknown): boolean {
    if (!(other instanceof KeyObject)) is.wrongType('otherKeyObject', 'an instance of KeyObject', other);
    return this.#type === other.#type && rust.equal(this.#identity(), other.#identity());
  }

  #identity(): Uint8Array {
    return this.#material instanceof Uint8Array ? this.#material : rust.writeKey('spki', this.#material)!;
  }

  static {
    materialOf = (key) => key.#material;
  }
}
defineTag(KeyObject.prototype, 'KeyObject');

function keyObjectOf(key: unknown): KeyObject | undefined {
  if (key instanceof KeyObject) return key;
  if (typeof key !== 'object' || Object.prototype.toString.call(key) !== '[object CryptoKey]') return undefined;
  return rust.load<{ keyObjectOf(key: unknown): KeyObject }>('webcrypto').keyObjectOf(key);
}

const wrongKeyType = ({ type }: KeyObject, expected: string): never =>
  fail('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', `Invalid key object type ${type}, expected ${expected}.`, TypeError);

export function secretOf(name: string, given: unknown, encoding?: unknown): is.Data {
  const key = keyObjectOf(given);
  if (key) return key.type === 'secret' ? (materialOf(key) as Uint8Array) : wrongKeyType(key, 'secret');
  if (typeof given === 'string' || is.viewOf(given)) return decoded(name, given, encoding);
  const expected =
    'of type string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey';
  return is.wrongType(name, expected, given);
}

/** Takes a key object, PEM, or `{ key, format, ... }`. A private key also serves as its public one. */
export function handleOf(given: unknown, needed: 'public' | 'private'): Handle {
  const isBare = typeof given !== 'object' || !given || keyObjectOf(given) || is.viewOf(given);
  const options = (isBare ? { key: given } : given) as KeyOptions;
  const key = keyObjectOf(options.key);
  if (!key) return importKey(options, needed === 'private');
  if (key.type === 'private' || key.type === needed) return materialOf(key) as Handle;
  return wrongKeyType(key, needed === 'private' ? needed : 'private or public');
}

export const createPrivateKey = (key: unknown): KeyObject => new KeyObject('private', handleOf(key, 'private'));
export const createPublicKey = (key: unknown): KeyObject => new KeyObject('public', handleOf(key, 'public'));
export const createSecretKey = (key: unknown, encoding?: unknown): KeyObject =>
  new KeyObject('secret', new Uint8Array(Buffer.from(decoded('key', key, encoding))));
