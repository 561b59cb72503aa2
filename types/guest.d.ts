// What the code of a Code node has beside standard JavaScript. Use it with the `es2024` library, without `dom`.

declare namespace CodeNode {
  /** A property's name, a dotted path or a function. */
  type Selector<T> = keyof T | (string & {}) | ((item: T) => unknown);
  type Algorithm = 'md5' | 'sha1' | 'sha256' | 'sha384' | 'sha512' | (string & {});

  /** The entry function's second argument, and the global `__utils`. */
  interface Utils {
    /** dayjs, with its common plugins and every locale. */
    dayjs: typeof dayjs;
    /** A version 4 UUID. */
    uuid(): string;
    /** Each object with only these keys. */
    pick<T extends object, K extends keyof T>(objects: readonly T[], ...keys: (K | readonly K[])[]): Pick<T, K>[];
    /** The object with only these keys. */
    pick<T extends object, K extends keyof T>(object: T, ...keys: (K | readonly K[])[]): Pick<T, K>;
    /** Each object without these keys. */
    omit<T extends object, K extends keyof T>(objects: readonly T[], ...keys: (K | readonly K[])[]): Omit<T, K>[];
    /** The object without these keys. */
    omit<T extends object, K extends keyof T>(object: T, ...keys: (K | readonly K[])[]): Omit<T, K>;
    /** The items for each key. */
    groupBy<T>(items: readonly T[], key: Selector<T>): Record<string, T[]>;
    /** The last item for each key. */
    keyBy<T>(items: readonly T[], key: Selector<T>): Record<string, T>;
    /** The first item for each key, in order. */
    uniqBy<T>(items: readonly T[], key: Selector<T>): T[];
    /** Encodes the text's UTF-8. */
    base64Encode(text: string): string;
    /** Takes the URL alphabet, missing padding and line breaks. Throws on anything else. */
    base64Decode(text: string): string;
    /** As hex. Default `sha256`. */
    hash(text: string, algorithm?: Algorithm): string;
    /** As hex. Default `sha256`. */
    hmac(text: string, key: string, algorithm?: Algorithm): string;
  }

  /** Add your host functions' signatures to this interface. */
  interface Host {
    [name: string]: (...args: any[]) => Promise<any>;
  }
}

declare var __utils: CodeNode.Utils;
/** Only where the backend grants host functions. */
declare var host: CodeNode.Host;
/** Only in a `core.code` node, or where the backend grants modules. */
declare function require(name: `${'' | 'node:'}${'crypto' | 'buffer' | 'axios'}`): any;

/** Each call adds a line to the step's logs. */
declare var console: Record<'log' | 'info' | 'warn' | 'error' | 'debug', (...values: unknown[]) => void> &
  Record<string, (...values: unknown[]) => void>;

declare function atob(base64: string): string;
declare function btoa(latin1: string): string;
declare function structuredClone<T>(value: T, options?: { transfer?: ArrayBuffer[] }): T;

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  static parse(url: string | URL, base?: string | URL): URL | null;
  href: string;
  readonly origin: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  readonly searchParams: URLSearchParams;
  hash: string;
  toString(): string;
  toJSON(): string;
}

declare class URLSearchParams {
  constructor(init?: string | Iterable<readonly string[]> | Record<string, string>);
  readonly size: number;
  append(name: string, value: string): void;
  delete(name: string, value?: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string, value?: string): boolean;
  set(name: string, value: string): void;
  sort(): void;
  forEach(visit: (value: string, name: string, params: URLSearchParams) => void, thisArg?: unknown): void;
  entries(): IterableIterator<[string, string]>;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
  [Symbol.iterator](): IterableIterator<[string, string]>;
  toString(): string;
}

declare class TextEncoder {
  readonly encoding: 'utf-8';
  encode(text?: string): Uint8Array;
  encodeInto(text: string, target: Uint8Array): { read: number; written: number };
}

declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  decode(bytes?: ArrayBuffer | ArrayBufferView, options?: { stream?: boolean }): string;
}
