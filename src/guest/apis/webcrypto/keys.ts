// Generating, importing and exporting Web Crypto's keys.
import type { JsonWebKey, KeyObject } from 'node:crypto';
import { Buffer } from '../node/globals';
import { arrayBufferOf, bytesOf, fail, failingAs, hashName, PUBLIC_USAGES, required, USAGES } from './algorithms';
import type { Algorithm } from './algorithms';
import { CryptoKey, type KeyAlgorithm, keyObjectOf, node } from './crypto-key';

const AES_LENGTHS = [128, 192, 256];
const HMAC_BLOCK_BITS: Record<string, number> = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };
/** SEC 1's first byte for a point that is given by both of its coordinates. */
const UNCOMPRESSED = Uint8Array.of(4);

const hashOf = (algorithm: Algorithm): { name: string } => ({ name: hashName(required(algorithm, 'hash')) });
const fromBase64 = (text: unknown): Buffer => Buffer.from(text as string, 'base64url');
const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url');

/** Node's name for the type of the algorithm's keys, unless they are secret ones. */
function keyTypeOf({ name }: Algorithm): 'rsa' | 'ec' | 'ed25519' | undefined {
  if (name.startsWith('RSA')) return 'rsa';
  return ({ ECDSA: 'ec', Ed25519: 'ed25519' } as const)[name];
}

function curveOf(algorithm: Algorithm): string {
  const curve = `${required(algorithm, 'namedCurve')}`;
  if (curve === 'P-256' || curve === 'P-384') return curve;
  fail('NotSupportedError', `Unrecognized namedCurve ${curve}. A Code node has P-256 and P-384`);
}

function usagesOf(given: unknown, { name }: Algorithm, type?: string): string[] {
  const usages = [...new Set(given as string[])];
  const fitsType = (usage: string): boolean =>
    (type !== 'public' && type !== 'private') || PUBLIC_USAGES.includes(usage) === (type === 'public');
  if (usages.every((usage) => USAGES[name]!.includes(usage) && fitsType(usage))) return usages;
  fail('SyntaxError', `Unsupported key usage for a ${name} key`);
}

/** Also checks that the key is one for the algorithm. */
function describe(key: KeyObject, algorithm: Algorithm): KeyAlgorithm {
  const { name } = algorithm;
  if (key.asymmetricKeyType !== keyTypeOf(algorithm)) fail('DataError', 'Invalid key type');
  if (key.type === 'secret') {
    const length = key.symmetricKeySize! * 8;
    if (name === 'PBKDF2' || name === 'HKDF') return { name };
    if (name !== 'HMAC')
      return AES_LENGTHS.includes(length) ? { name, length } : fail('DataError', 'Invalid key length');
    if (length === 0) fail('DataError', 'Zero-length key is not supported');
    if ((algorithm.length ?? length) !== length) fail('DataError', 'Invalid key length');
    return { name, length, hash: hashOf(algorithm) };
  }
  if (name === 'Ed25519') return { name };
  const { crv, e } = key.export({ format: 'jwk' });
  if (crv) return crv === curveOf(algorithm) ? { name, namedCurve: crv } : fail('DataError', 'Named curve mismatch');
  const { modulusLength } = key.asymmetricKeyDetails!;
  return { name, modulusLength, publicExponent: new Uint8Array(fromBase64(e)), hash: hashOf(algorithm) };
}

/** The bits that a new or derived secret key has. */
export function secretLength(algorithm: Algorithm): number {
  if (algorithm.name === 'HMAC') {
    const length = Number(algorithm.length ?? HMAC_BLOCK_BITS[hashOf(algorithm).name]);
    return length > 0 && length % 8 === 0 ? length : fail('OperationError', 'Invalid key length');
  }
  if (!algorithm.name.startsWith('AES')) fail('NotSupportedError', `Unrecognized algorithm name ${algorithm.name}`);
  const length = Number(required(algorithm, 'length'));
  return AES_LENGTHS.includes(length) ? length : fail('OperationError', 'AES key length must be 128, 192, or 256 bits');
}

function pairOptions(algorithm: Algorithm): object {
  if (algorithm.name === 'Ed25519') return {};
  if (algorithm.name === 'ECDSA') return { namedCurve: curveOf(algorithm) };
  const exponent = bytesOf('publicExponent', required(algorithm, 'publicExponent'));
  const publicExponent = exponent.reduce((sum, byte) => sum * 256 + byte, 0);
  return { modulusLength: Number(required(algorithm, 'modulusLength')), publicExponent };
}

export function generateKey(algorithm: Algorithm, extractable: unknown, givenUsages: unknown): unknown {
  const usages = usagesOf(givenUsages, algorithm);
  const type = keyTypeOf(algorithm);
  if (!type) return importKey('raw', node.randomBytes(secretLength(algorithm) / 8), algorithm, extractable, usages);
  const options = pairOptions(algorithm);
  const { publicKey, privateKey } = failingAs('OperationError', () =>
    node.generateKeyPairSync(type as 'x448', options),
  );
  const usagesFor = (isPublic: boolean): string[] => usages.filter((it) => PUBLIC_USAGES.includes(it) === isPublic);
  return {
    publicKey: new CryptoKey(publicKey, describe(publicKey, algorithm), true, usagesFor(true)),
    privateKey: new CryptoKey(privateKey, describe(privateKey, algorithm), extractable, usagesFor(false)),
  };
}

/** What a JWK's `alg` is for such a key. */
function jwkAlgorithm({ name, hash, length }: KeyAlgorithm): string | undefined {
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  const bits = hash?.name.replace('SHA-', '');
  if (name === 'RSA-OAEP') return bits === '1' ? name : `${name}-${bits}`;
  const family = { HMAC: 'HS', 'RSASSA-PKCS1-v1_5': 'RS', 'RSA-PSS': 'PS' }[name];
  return family && family + bits;
}

function fromJwk(jwk: JsonWebKey): KeyObject {
  if (jwk.kty === 'oct') return node.createSecretKey(fromBase64(jwk.k));
  return (jwk.d === undefined ? node.createPublicKey : node.createPrivateKey)({ key: jwk, format: 'jwk' });
}

function checkJwk(jwk: JsonWebKey, { algorithm, extractable, usages }: CryptoKey): void {
  const use = USAGES[algorithm.name]!.includes('sign') ? 'sig' : 'enc';
  const operations = (jwk.key_ops ?? usages) as string[];
  const alg = jwkAlgorithm(algorithm);
  if (usages.length > 0 && (jwk.use ?? use) !== use) fail('DataError', 'Invalid JWK "use" Parameter');
  if (!usages.every((usage) => operations.includes(usage))) fail('DataError', 'Key operations and usage mismatch');
  if (jwk.ext === false && extractable) fail('DataError', 'JWK "ext" Parameter and extractable mismatch');
  if (alg && (jwk.alg ?? alg) !== alg) fail('DataError', 'JWK "alg" does not match the requested algorithm');
}

function readerOf(format: unknown, input: unknown, algorithm: Algorithm): () => KeyObject {
  if (format === 'jwk') return () => fromJwk(input as JsonWebKey);
  const key = Buffer.from(bytesOf('keyData', input));
  const type = keyTypeOf(algorithm);
  if (format === 'raw' && !type) return () => node.createSecretKey(key);
  if (format === 'spki' && type) return () => node.createPublicKey({ key, format: 'der', type: format });
  if (format === 'pkcs8' && type) return () => node.createPrivateKey({ key, format: 'der', type: format });
  if (format === 'raw' && type === 'ed25519') return () => fromJwk({ kty: 'OKP', crv: 'Ed25519', x: toBase64(key) });
  if (format === 'raw' && type === 'ec' && key[0] === UNCOMPRESSED[0]) {
    const middle = (key.length + 1) / 2;
    const point = { x: toBase64(key.subarray(1, middle)), y: toBase64(key.subarray(middle)) };
    return () => fromJwk({ kty: 'EC', crv: curveOf(algorithm), ...point });
  }
  fail('NotSupportedError', `Unable to import ${algorithm.name} key with format ${format}`);
}

export function importKey(
  format: unknown,
  input: unknown,
  algorithm: Algorithm,
  extractable: unknown,
  usages: unknown,
) {
  if (extractable && USAGES[algorithm.name]!.includes('deriveBits')) {
    fail('SyntaxError', `${algorithm.name} keys are not extractable`);
  }
  const read = failingAs('DataError', readerOf(format, input, algorithm));
  const key = new CryptoKey(read, describe(read, algorithm), extractable, usagesOf(usages, algorithm, read.type));
  if (format === 'jwk') checkJwk(input as JsonWebKey, key);
  return key;
}

export function exportKey(format: unknown, given: CryptoKey): ArrayBuffer | JsonWebKey {
  const { algorithm, extractable, usages, type } = given;
  if (!extractable) fail('InvalidAccessError', 'key is not extractable');
  const key = keyObjectOf(given);
  const jwk = key.export({ format: 'jwk' });
  const alg = jwkAlgorithm(algorithm);
  if (format === 'jwk') return { key_ops: [...usages], ext: true, ...jwk, ...(alg && { alg }) };
  if (format === 'raw' && type === 'secret') return arrayBufferOf(key.export());
  if (format === 'raw' && type === 'public' && jwk.x) {
    const x = fromBase64(jwk.x);
    return arrayBufferOf(jwk.y ? Buffer.concat([UNCOMPRESSED, x, fromBase64(jwk.y)]) : x);
  }
  if ((format === 'spki' && type === 'public') || (format === 'pkcs8' && type === 'private')) {
    return arrayBufferOf(key.export({ format: 'der', type: format }));
  }
  fail('InvalidAccessError', `Unable to export a ${format} ${algorithm.name} ${type} key`);
}
