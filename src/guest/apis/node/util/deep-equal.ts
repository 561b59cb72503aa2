// `util.isDeepStrictEqual`.
import { viewOf } from '../validate';
import { BOXES, classOf } from './types';

type Properties = Record<PropertyKey, unknown>;
type Entry = [key: unknown, value: unknown];

const { propertyIsEnumerable, toString } = Object.prototype;

const isObject = (value: unknown): value is Properties => typeof value === 'object' && value !== null;

function keysOf(object: object): PropertyKey[] {
  const symbols = Object.getOwnPropertySymbols(object).filter((key) => propertyIsEnumerable.call(object, key));
  // A typed array's elements are compared as bytes.
  const names = Object.keys(object).slice(ArrayBuffer.isView(object) ? ((object as Uint8Array).length ?? 0) : 0);
  return symbols.length > 0 ? [...names, ...symbols] : names;
}

class Comparison {
  /** The pairs that are being compared further up. Meeting one again is a cycle, which shows no difference. */
  readonly #open = new Map<object, object[]>();

  equal(left: unknown, right: unknown): boolean {
    if (Object.is(left, right)) return true;
    if (!isObject(left) || !isObject(right)) return false;
    if (Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    if (toString.call(left) !== toString.call(right)) return false;
    const partners = this.#open.get(left) ?? [];
    if (partners.includes(right)) return true;
    this.#open.set(left, [...partners, right]);
    const isEqual = this.#sameContents(left, right) && this.#sameProperties(left, right);
    if (partners.length > 0) this.#open.set(left, partners);
    else this.#open.delete(left);
    return isEqual;
  }

  #sameProperties(left: Properties, right: Properties): boolean {
    const keys = keysOf(left);
    if (keys.length !== keysOf(right).length) return false;
    return keys.every((key) => propertyIsEnumerable.call(right, key) && this.equal(left[key], right[key]));
  }

  /** What an object holds apart from its enumerable properties. */
  #sameContents(left: Properties, right: Properties): boolean {
    const same = (...keys: string[]): boolean => keys.every((key) => this.equal(left[key], right[key]));
    if (Array.isArray(left)) return same('length');
    const kind = classOf(left);
    if (kind === 'Object' || kind === 'Proxy') return toString.call(left) !== '[object URL]' || same('href');
    if (kind !== classOf(right)) return false;
    if (kind === 'Date' || BOXES.includes(kind)) return Object.is(left.valueOf(), right.valueOf());
    if (kind === 'RegExp') return same('source', 'flags', 'lastIndex');
    if (kind === 'Error') return same('name', 'message', 'cause', 'errors');
    if (kind === 'Map' || kind === 'Set') return same('size') && this.#sameEntries(left as never, right as never);
    const bytes = viewOf(left);
    const others = viewOf(right);
    if (bytes && others) return bytes.length === others.length && bytes.every((byte, at) => byte === others[at]);
    return kind !== 'WeakMap' && kind !== 'WeakSet';
  }

  /** In any order. An entry whose key is an object can pair with any equal one, but only once. */
  #sameEntries(left: Map<unknown, unknown> | Set<unknown>, right: typeof left): boolean {
    const isMap = 'get' in right;
    const unpaired: Entry[] = [...right.entries()].filter(([key]) => isObject(key));
    for (const [key, value] of left.entries()) {
      if (isObject(key)) {
        const at = unpaired.findIndex((entry) => this.equal(key, entry[0]) && (!isMap || this.equal(value, entry[1])));
        if (at < 0) return false;
        unpaired.splice(at, 1);
      } else if (!right.has(key) || (isMap && !this.equal(value, right.get(key)))) {
        return false;
      }
    }
    return true;
  }
}

export const isDeepStrictEqual = (left: unknown, right: unknown): boolean => new Comparison().equal(left, right);
