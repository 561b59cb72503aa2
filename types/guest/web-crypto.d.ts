// The API `crypto`: Web Crypto.

declare namespace CodeNode {
  type WebAlgorithm = string | { name: string; [parameter: string]: unknown };
  type KeyUsage = 'encrypt' | 'decrypt' | 'sign' | 'verify' | 'deriveKey' | 'deriveBits' | 'wrapKey' | 'unwrapKey';
  type KeyFormat = 'raw' | 'pkcs8' | 'spki';

  interface SubtleCrypto {
    digest(algorithm: WebAlgorithm, data: Bytes): Promise<ArrayBuffer>;
    sign(algorithm: WebAlgorithm, key: CryptoKey, data: Bytes): Promise<ArrayBuffer>;
    verify(algorithm: WebAlgorithm, key: CryptoKey, signature: Bytes, data: Bytes): Promise<boolean>;
    encrypt(algorithm: WebAlgorithm, key: CryptoKey, data: Bytes): Promise<ArrayBuffer>;
    decrypt(algorithm: WebAlgorithm, key: CryptoKey, data: Bytes): Promise<ArrayBuffer>;
    deriveBits(algorithm: WebAlgorithm, key: CryptoKey, length: number): Promise<ArrayBuffer>;
    deriveKey(
      algorithm: WebAlgorithm,
      key: CryptoKey,
      derived: WebAlgorithm,
      isExtractable: boolean,
      usages: KeyUsage[],
    ): Promise<CryptoKey>;
    /** A key pair for a signature algorithm or RSA-OAEP, and otherwise one key. */
    generateKey(
      algorithm: WebAlgorithm,
      isExtractable: boolean,
      usages: KeyUsage[],
    ): Promise<CryptoKey & CryptoKeyPair>;
    importKey(
      format: KeyFormat | 'jwk',
      key: Bytes | JsonWebKey,
      algorithm: WebAlgorithm,
      isExtractable: boolean,
      usages: KeyUsage[],
    ): Promise<CryptoKey>;
    exportKey(format: KeyFormat, key: CryptoKey): Promise<ArrayBuffer>;
    exportKey(format: 'jwk', key: CryptoKey): Promise<JsonWebKey>;
  }

  interface WebCrypto {
    readonly subtle: SubtleCrypto;
    getRandomValues<T extends ArrayBufferView>(array: T): T;
    randomUUID(): string;
  }
}

interface JsonWebKey {
  kty?: string;
  [field: string]: any;
}

interface CryptoKeyPair {
  publicKey: CryptoKey;
  privateKey: CryptoKey;
}

declare class CryptoKey {
  private constructor();
  readonly type: 'secret' | 'public' | 'private';
  readonly algorithm: { name: string; [parameter: string]: unknown };
  readonly extractable: boolean;
  readonly usages: CodeNode.KeyUsage[];
}

/** Only in a `core.code` node, or where the backend grants `crypto`. For `createHash` and the like, require the module. */
declare var crypto: CodeNode.WebCrypto;
