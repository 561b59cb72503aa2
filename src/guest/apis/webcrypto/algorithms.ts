// The algorithms that Web Crypto has here, and what their keys may be used for.
import { viewOf } from '../node/validate';

/** An algorithm as the guest gave it, with its name in the standard's letter case. */
export interface Algorithm {
  name: string;
  [parameter: string]: unknown;
}

const CIPHER = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const SIGNATURE = ['sign', 'verify'];
const DERIVATION = ['deriveKey', 'deriveBits'];

export const USAGES: Record<string, string[]> = {
  'AES-CBC': CIPHER,
  'AES-CTR': CIPHER,
  'AES-GCM': CIPHER,
  'RSA-OAEP': CIPHER,
  HMAC: SIGNATURE,
  'RSASSA-PKCS1-v1_5': SIGNATURE,
  'RSA-PSS': SIGNATURE,
  ECDSA: SIGNATURE,
  Ed25519: SIGNATURE,
  PBKDF2: DERIVATION,
  HKDF: DERIVATION,
};
export const PUBLIC_USAGES = ['encrypt', 'wrapKey', 'verify'];

const HASHES = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512'];

export function fail(name: string, message: string): never {
  throw new DOMException(message, name);
}

/** What Node's module throws becomes the standard's error. */
export function failingAs<T>(name: 'OperationError' | 'DataError', action: () => T): T {
  try {
    return action();
  } catch (error) {
    const message = name === 'DataError' ? 'Invalid keyData' : 'The operation failed for an operation-specific reason';
    throw Object.assign(new DOMException(message, name), { cause: error });
  }
}

function among(names: string[], given: unknown): Algorithm {
  const parameters = (typeof given === 'object' && given ? given : { name: given }) as Algorithm;
  const asked = `${required(parameters, 'name')}`;
  const name = names.find((each) => each.toUpperCase() === asked.toUpperCase());
  if (name) return { ...parameters, name };
  fail('NotSupportedError', `Unrecognized algorithm name ${asked}. For this, a Code node has ${names.join(', ')}`);
}

/** With a usage, only an algorithm that has it. */
export function algorithmOf(given: unknown, usage?: string): Algorithm {
  const names = Object.keys(USAGES).filter((name) => !usage || USAGES[name]!.includes(usage));
  return among(names, given);
}

export const hashName = (given: unknown): string => among(HASHES, given).name;

export function required(algorithm: Algorithm, name: string): unknown {
  if (algorithm[name] !== undefined) return algorithm[name];
  throw new TypeError(`Failed to normalize algorithm: '${name}' is required.`);
}

export function bytesOf(name: string, given: unknown): Uint8Array {
  const bytes = viewOf(given);
  if (bytes) return bytes;
  throw new TypeError(`'${name}' is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
}

export const arrayBufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;
