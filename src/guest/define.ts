/** Defines a property as built-in globals and methods are defined. */
export function defineHidden(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

export function defineTag(target: object, tag: string): void {
  Object.defineProperty(target, Symbol.toStringTag, { value: tag, configurable: true });
}

/** Gives a class the attributes of a web interface: enumerable members, a tag, and a name that bundling cannot change. */
export function defineInterface(type: { prototype: object }, name: string): void {
  for (const key of Object.getOwnPropertyNames(type.prototype)) {
    if (key !== 'constructor') Object.defineProperty(type.prototype, key, { enumerable: true });
  }
  defineTag(type.prototype, name);
  Object.defineProperty(type, 'name', { value: name });
}

/** An error with Node's `code`, which existing steps branch on. */
export function coded(type: new (message: string) => Error, code: string, message: string): Error {
  return Object.assign(new type(message), { code });
}
