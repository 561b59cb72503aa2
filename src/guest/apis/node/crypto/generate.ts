// New keys. Each function here checks its arguments, and gives the work to do.
import * as is from '../validate';
import type { KeyOptions } from './key-formats';
import { CURVES, KeyObject } from './key-object';
import { type Handle, type KeyKind, rust, unavailable } from './native';

interface Options {
  length?: unknown;
  modulusLength?: unknown;
  publicExponent?: unknown;
  namedCurve?: unknown;
  publicKeyEncoding?: KeyOptions;
  privateKeyEncoding?: KeyOptions;
}

export function generateKey(type: unknown, given: unknown): () => KeyObject {
  if (type !== 'aes' && type !== 'hmac') is.wrongValue('type', type, 'must be a supported key type');
  const bits = is.integer('options.length', (given as Options | undefined)?.length, 8);
  if (type === 'aes' && ![128, 192, 256].includes(bits)) {
    is.wrongValue('options.length', bits, 'must be one of: 128, 192, 256');
  }
  return () => new KeyObject('secret', rust.randomBytes(bits >> 3));
}

function generatorOf(type: unknown, options: Options): () => Handle {
  if (type === 'ed25519') return () => rust.generateKey('Ed25519')!;
  if (type === 'rsa') {
    const bits = is.integer('options.modulusLength', options.modulusLength, 1024, 8192);
    const exponent = is.integer('options.publicExponent', options.publicExponent ?? 0x10001, 3, 2 ** 32 - 1);
    const refuse = (): never => is.wrongValue('options.publicExponent', exponent);
    if (exponent % 2 === 0) refuse();
    return () => rust.generateKey('RSA', bits, exponent) ?? refuse();
  }
  if (type !== 'ec') unavailable(`The key type ${type}`, 'rsa, ec and ed25519');
  const name = is.string('options.namedCurve', options.namedCurve);
  const [kind] =
    Object.entries(CURVES).find((names) => names.includes(name)) ?? unavailable(`The curve ${name}`, 'P-256 and P-384');
  return () => rust.generateKey(kind as KeyKind)!;
}

export function generateKeyPair(type: unknown, given: unknown): () => { publicKey: unknown; privateKey: unknown } {
  const options = (given ?? {}) as Options;
  const generate = generatorOf(is.string('type', type), options);
  const finished = (key: KeyObject, encoding: KeyOptions | undefined): unknown =>
    encoding ? key.export(encoding) : key;
  return () => {
    const key = generate();
    return {
      publicKey: finished(new KeyObject('public', key), options.publicKeyEncoding),
      privateKey: finished(new KeyObject('private', key), options.privateKeyEncoding),
    };
  };
}
