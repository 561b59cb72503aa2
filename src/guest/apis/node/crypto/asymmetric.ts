// Signatures, and encryption with RSA.
import type { Buffer } from '../globals';
import * as is from '../validate';
import { Digester, startHash } from './hashes';
import { handleOf } from './key-object';
import { asBuffer, decoded, digestName, encoded, fail, rust, unavailable } from './native';
import type { Handle, SignatureOptions } from './native';

export const constants = Object.freeze({
  RSA_PKCS1_PADDING: 1,
  RSA_NO_PADDING: 3,
  RSA_PKCS1_OAEP_PADDING: 4,
  RSA_PKCS1_PSS_PADDING: 6,
  RSA_PSS_SALTLEN_DIGEST: -1,
  RSA_PSS_SALTLEN_MAX_SIGN: -2,
  RSA_PSS_SALTLEN_AUTO: -2,
});

/** These come in the same object as the key. */
interface Options {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  oaepHash?: string;
  oaepLabel?: unknown;
  encoding?: string;
}

const isEdwards = (key: Handle): boolean => rust.describeKey(key).kind === 'Ed25519';

function signatureOptions(given: unknown, key: Handle, hash: string, isSigning: boolean): SignatureOptions {
  const { padding = constants.RSA_PKCS1_PADDING, saltLength: asked = -2, dsaEncoding = 'der' } = given as Options;
  const { kind, bits } = rust.describeKey(key);
  const isPss = kind === 'RSA' && padding === constants.RSA_PKCS1_PSS_PADDING;
  if (kind === 'RSA' && !isPss && padding !== constants.RSA_PKCS1_PADDING) is.wrongValue('options.padding', padding);
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') is.wrongValue('options.dsaEncoding', dsaEncoding);

  const isDer = dsaEncoding === 'der';
  if (!isPss) return { isPss, isDer, saltLength: undefined };

  const digestBytes = rust.digestSize(hash)!;
  const longest = Math.ceil((bits - 1) / 8) - digestBytes - 2;
  const saltLength =
    asked === constants.RSA_PSS_SALTLEN_DIGEST ? digestBytes : is.integer('options.saltLength', asked, -3);
  if (saltLength < 0) return { isPss, isDer, saltLength: isSigning ? longest : undefined };
  if (isSigning && saltLength > longest)
    fail('ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_KEY_SIZE', 'data too large for key size');
  return { isPss, isDer, saltLength };
}

function signWith(key: Handle, options: unknown, hash: string, input: is.Data): Uint8Array {
  const signature = rust.sign(key, hash, input, signatureOptions(options, key, hash, true));
  return signature ?? fail('ERR_OSSL_RSA_DIGEST_TOO_BIG_FOR_RSA_KEY', 'digest too big for rsa key');
}

const verifyWith = (key: Handle, options: unknown, hash: string, input: is.Data, signature: is.Data): boolean =>
  rust.verify(key, hash, input, signatureOptions(options, key, hash, false), signature);

/** Ed25519 needs the whole message, so it has only the functions `sign` and `verify`. */
function forDigests(key: Handle): Handle {
  return isEdwards(key) ? fail('ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported crypto operation') : key;
}

export class Sign extends Digester {
  readonly #hash: string;

  constructor(algorithm: unknown) {
    super(startHash(algorithm));
    this.#hash = algorithm as string;
  }

  sign(key: unknown, encoding?: unknown): Buffer | string {
    if (!key) fail('ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
    return encoded(signWith(forDigests(handleOf(key, 'private')), key, this.#hash, Digester.finish(this)), encoding);
  }
}

export class Verify extends Digester {
  readonly #hash: string;

  constructor(algorithm: unknown) {
    super(startHash(algorithm));
    this.#hash = algorithm as string;
  }

  verify(key: unknown, given: unknown, encoding?: unknown): boolean {
    const signature = decoded('signature', given, encoding);
    return verifyWith(forDigests(handleOf(key, 'public')), key, this.#hash, Digester.finish(this), signature);
  }
}

/** The hash's name, and what the key is to sign. */
function toBeSigned(key: Handle, algorithm: unknown, message: unknown): [string, is.Data] {
  const input = is.data('data', message);
  if (isEdwards(key)) {
    return algorithm == null ? ['', input] : fail('ERR_OSSL_INVALID_DIGEST', 'invalid digest: Ed25519 takes null');
  }
  const hash = digestName('algorithm', algorithm ?? 'sha256');
  return [hash, Digester.finish(new Digester(startHash(hash)).update(input))];
}

export function sign(algorithm: unknown, message: unknown, given: unknown): Buffer {
  if (!given) fail('ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
  const key = handleOf(given, 'private');
  return asBuffer(signWith(key, given, ...toBeSigned(key, algorithm, message)));
}

export function verify(algorithm: unknown, message: unknown, given: unknown, signature: unknown): boolean {
  const key = handleOf(given, 'public');
  return verifyWith(key, given, ...toBeSigned(key, algorithm, message), is.bytes('signature', signature));
}

function withRsa(operation: typeof rust.rsaEncrypt, key: Handle, options: unknown, input: unknown) {
  const {
    padding = constants.RSA_PKCS1_OAEP_PADDING,
    oaepHash = 'sha1',
    oaepLabel = '',
    encoding,
  } = options as Options;
  const isOaep = padding === constants.RSA_PKCS1_OAEP_PADDING;
  if (!isOaep && padding !== constants.RSA_PKCS1_PADDING) unavailable(`The padding ${padding}`, 'OAEP and PKCS #1');
  if (rust.describeKey(key).kind !== 'RSA') {
    fail('ERR_OSSL_EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE', 'operation not supported for this keytype');
  }
  const hash = isOaep ? digestName('key.oaepHash', oaepHash) : undefined;
  return operation(key, decoded('buffer', input, encoding), hash, decoded('key.oaepLabel', oaepLabel, encoding));
}

export const publicEncrypt = (key: unknown, input: unknown): Buffer =>
  asBuffer(
    withRsa(rust.rsaEncrypt, handleOf(key, 'public'), key, input) ??
      fail('ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_KEY_SIZE', 'error:0200006E:rsa routines::data too large for key size'),
  );

export const privateDecrypt = (key: unknown, input: unknown): Buffer =>
  asBuffer(
    withRsa(rust.rsaDecrypt, handleOf(key, 'private'), key, input) ??
      fail('ERR_OSSL_RSA_OAEP_DECODING_ERROR', 'error:02000079:rsa routines::oaep decoding error'),
  );
