/** Each bundle is called with an object that holds its Rust half, and this. */
interface Loader {
  /** The default export of another guest module, evaluated on first use. */
  load<T>(name: string): T;
}

/** The engine has it, as V8 does. */
interface ErrorConstructor {
  captureStackTrace(target: object, above?: unknown): void;
}

declare class DOMException extends Error {
  constructor(message: string, name: string);
}
