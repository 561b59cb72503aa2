// Web Crypto, which is both the global `crypto` and the module's `webcrypto`.
import { defineInterface } from '../../define';
import { Buffer } from '../node/globals';
import { algorithmOf, arrayBufferOf, bytesOf, failingAs, hashName } from './algorithms';
import { CryptoKey, cryptoKey, keyObjectOf, node, usable } from './crypto-key';
import { exportKey, generateKey, importKey, secretLength } from './keys';
import { crypt, deriveBits, sign, verify } from './operations';

function cryptFor(usage: string, given: unknown, key: unknown, input: unknown): Buffer {
  const algorithm = algorithmOf(given, usage);
  const isDecrypting = usage === 'decrypt' || usage === 'unwrapKey';
  return crypt(algorithm, usable(key, algorithm, usage), bytesOf('data', input), isDecrypting);
}

function deriveFor(usage: string, given: unknown, key: unknown, bits: unknown): Uint8Array {
  const algorithm = algorithmOf(given, usage);
  return deriveBits(algorithm, usable(key, algorithm, usage), bits);
}

/** What a key that is made or read is to be. */
type NewKey = [algorithm: unknown, extractable: unknown, usages: unknown];

class SubtleCrypto {
  async digest(algorithm: unknown, input: unknown): Promise<ArrayBuffer> {
    return arrayBufferOf(node.createHash(hashName(algorithm)).update(bytesOf('data', input)).digest());
  }

  async encrypt(algorithm: unknown, key: unknown, input: unknown): Promise<ArrayBuffer> {
    return arrayBufferOf(cryptFor('encrypt', algorithm, key, input));
  }

  async decrypt(algorithm: unknown, key: unknown, input: unknown): Promise<ArrayBuffer> {
    return arrayBufferOf(cryptFor('decrypt', algorithm, key, input));
  }

  async sign(given: unknown, key: unknown, input: unknown): Promise<ArrayBuffer> {
    const algorithm = algorithmOf(given, 'sign');
    return arrayBufferOf(sign(algorithm, usable(key, algorithm, 'sign'), bytesOf('data', input)));
  }

  async verify(given: unknown, key: unknown, signature: unknown, input: unknown): Promise<boolean> {
    const algorithm = algorithmOf(given, 'verify');
    return verify(algorithm, usable(key, algorithm, 'verify'), bytesOf('signature', signature), bytesOf('data', input));
  }

  async deriveBits(algorithm: unknown, key: unknown, bits: unknown): Promise<ArrayBuffer> {
    return arrayBufferOf(deriveFor('deriveBits', algorithm, key, bits));
  }

  async deriveKey(algorithm: unknown, key: unknown, ...[given, extractable, usages]: NewKey): Promise<CryptoKey> {
    const wanted = algorithmOf(given);
    return importKey('raw', deriveFor('deriveKey', algorithm, key, secretLength(wanted)), wanted, extractable, usages);
  }

  async generateKey(...[algorithm, extractable, usages]: NewKey): Promise<unknown> {
    return generateKey(algorithmOf(algorithm), extractable, usages);
  }

  async importKey(format: unknown, input: unknown, ...[algorithm, extractable, usages]: NewKey): Promise<CryptoKey> {
    return importKey(format, input, algorithmOf(algorithm), extractable, usages);
  }

  async exportKey(format: unknown, key: unknown): Promise<unknown> {
    return exportKey(format, cryptoKey(key));
  }

  async wrapKey(format: unknown, key: unknown, wrappingKey: unknown, algorithm: unknown): Promise<ArrayBuffer> {
    const exported = exportKey(format, cryptoKey(key));
    const plain = format === 'jwk' ? Buffer.from(JSON.stringify(exported)) : exported;
    return arrayBufferOf(cryptFor('wrapKey', algorithm, wrappingKey, plain));
  }

  async unwrapKey(format: unknown, wrapped: unknown, key: unknown, algorithm: unknown, ...wanted: NewKey) {
    const plain = cryptFor('unwrapKey', algorithm, key, wrapped);
    const input: unknown = format === 'jwk' ? failingAs('DataError', () => JSON.parse(plain.toString())) : plain;
    return importKey(format, input, algorithmOf(wanted[0]), wanted[1], wanted[2]);
  }
}
defineInterface(SubtleCrypto, 'SubtleCrypto');

const subtle = new SubtleCrypto();

class Crypto {
  get subtle(): SubtleCrypto {
    return subtle;
  }

  getRandomValues(target: Uint8Array): Uint8Array {
    return node.getRandomValues(target);
  }

  randomUUID(): string {
    return node.randomUUID();
  }
}
defineInterface(Crypto, 'Crypto');

const crypto = new Crypto();

export default { crypto, webcrypto: crypto, subtle, CryptoKey, keyObjectOf };
