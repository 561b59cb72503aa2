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

  /** What `require` gives, by name. Add your libraries to this interface. */
  interface Modules {
    axios: typeof import('axios').default & { default: typeof import('axios').default };
    dayjs: typeof dayjs;
    'form-data': typeof FormDataPackage;
    [plugin: `dayjs/plugin/${string}`]: dayjs.PluginFunc;
    [locale: `dayjs/locale/${string}`]: ILocale;
  }

  /** The global classes that a module also exports, where its own names hide them. */
  interface Classes {
    Blob: typeof Blob;
    File: typeof File;
    TextDecoder: typeof TextDecoder;
    TextEncoder: typeof TextEncoder;
    URL: typeof URL;
    URLSearchParams: typeof URLSearchParams;
  }

  type Bytes = ArrayBuffer | ArrayBufferView;
  type Callback<T> = (error: Error | null, result: T) => void;
}

declare var __utils: CodeNode.Utils;
/** Only where the backend grants host functions. */
declare var host: CodeNode.Host;
/** Only in a `core.code` node, or where the backend grants modules. */
declare function require<Name extends keyof CodeNode.Modules>(name: Name): CodeNode.Modules[Name];
/** Only in a `core.code` node. */
declare var module: { exports: any };
/** Only in a `core.code` node. */
declare var exports: any;

/** Each call adds a line to the step's logs. */
declare var console: Record<'log' | 'info' | 'warn' | 'error' | 'debug', (...values: unknown[]) => void> &
  Record<string, (...values: unknown[]) => void>;
