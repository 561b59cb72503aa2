// PBKDF2, scrypt and HKDF. Each function here checks its arguments, and gives the work to do.
import type { Buffer } from '../globals';
import * as is from '../validate';
import { secretOf } from './key-object';
import { asBuffer, digestName, fail, lengthOf, rust } from './native';

const SCRYPT_MAX_MEMORY = 32 * 2 ** 20;
const HKDF_MAX_INFO_BYTES = 1024;
const HKDF_MAX_BLOCKS = 255;

export function pbkdf2(...[password, salt, iterations, keylen, digest]: unknown[]): () => Buffer {
  const hash = digestName('digest', digest);
  const inputs = [is.data('password', password), is.data('salt', salt)] as const;
  const rounds = is.integer('iterations', iterations, 1);
  const length = is.integer('keylen', keylen, 0);
  return () => asBuffer(rust.pbkdf2(hash, ...inputs, rounds, length));
}

export function scrypt(...[password, salt, keylen, given]: unknown[]): () => Buffer {
  const inputs = [is.data('password', password), is.data('salt', salt)] as const;
  const length = is.integer('keylen', keylen, 0);
  const options = (given ?? {}) as Record<string, unknown>;
  const option = (name: string, alias: string, usual: number): number =>
    is.integer(name, options[name] ?? options[alias] ?? 0, 0, Number.MAX_SAFE_INTEGER) || usual;
  const cost = option('N', 'cost', 16_384);
  const blockSize = option('r', 'blockSize', 8);
  const lanes = option('p', 'parallelization', 1);
  const logCost = Math.round(Math.log2(cost));

  const refuse = (reason = ''): never =>
    fail('ERR_CRYPTO_INVALID_SCRYPT_PARAMS', `Invalid scrypt params${reason}`, RangeError);
  if (cost < 2 || 2 ** logCost !== cost || logCost >= 16 * blockSize || blockSize * lanes >= 2 ** 30) refuse();
  if (128 * blockSize * (cost + 2 + lanes) > option('maxmem', 'maxmem', SCRYPT_MAX_MEMORY)) {
    refuse(': memory limit exceeded');
  }
  return () => asBuffer(rust.scrypt(...inputs, logCost, blockSize, lanes, length) ?? refuse());
}

export function hkdf(...[digest, key, salt, info, keylen]: unknown[]): () => ArrayBufferLike {
  const hash = digestName('digest', digest);
  const inputs = [secretOf('ikm', key), is.data('salt', salt), is.data('info', info)] as const;
  const length = is.integer('length', keylen, 0);
  if (lengthOf(inputs[2]) > HKDF_MAX_INFO_BYTES) is.outOfRange('info', 'at most 1024 bytes', lengthOf(inputs[2]));
  if (length > HKDF_MAX_BLOCKS * rust.digestSize(hash)!) {
    fail('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
  }
  return () => rust.hkdf(hash, ...inputs, length).buffer;
}
