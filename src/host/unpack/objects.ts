// Makes objects whose keys a guest chose, as JSON.parse would: no key reaches a setter or the prototype.
import { OpLimit } from '../addon';
import { Malformed } from './source';

export type Made = Record<string, unknown>;

/** V8 makes a hash table of an object that is assigned more computed keys than this, unless it has seen them defined. */
const MOST_ASSIGNED_KEYS = 12;
/** Past this, an index that has no neighbour would make V8 reserve room for all those below it. */
const HIGHEST_DENSE_INDEX = 8;
/** Once an object has had an index this high, V8 keeps its indices in a hash table. */
const SPARSE_INDEX = 2 ** 32 - 2;

const MAX_REMEMBERED_LISTS = 512;
const MAX_REMEMBERED_LIST_LENGTH = 512;

/** Whether V8 may take a key that starts with this unit for an array index. */
const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;

function define(object: Made, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Without this, `{ 1000: 0 }` would take 12 KB. */
function prepareForIndex(object: Made, index: number): void {
  if (!(index > HIGHEST_DENSE_INDEX) || index - 1 in object || SPARSE_INDEX in object) return;
  object[SPARSE_INDEX] = null;
  delete object[SPARSE_INDEX];
}

export function addEntry(object: Made, key: string, value: unknown): void {
  if (isDigit(key.charCodeAt(0))) prepareForIndex(object, Number(key));
  if (key in Object.prototype) define(object, key, value);
  else object[key] = value;
}

/** A workflow gives the same keys again and again. */
const knownLists = new Map<string, string[]>();

function parseKeys(list: string): string[] {
  let keys: unknown;
  try {
    keys = JSON.parse(list);
  } catch {
    // Refused below.
  }
  if (!Array.isArray(keys) || keys.length > OpLimit.KeyCount || keys.some((key) => typeof key !== 'string')) {
    throw new Malformed('a malformed list of keys');
  }
  if (list.length <= MAX_REMEMBERED_LIST_LENGTH) {
    if (knownLists.size >= MAX_REMEMBERED_LISTS) knownLists.clear();
    knownLists.set(list, keys);
  }
  return keys;
}

/** The keys that many objects share. */
export class Shape {
  readonly keys: string[];
  /** How many of them may be array indices. */
  readonly indices: number = 0;
  /** Whether assigning each key does no more than add it. */
  readonly #isPlain: boolean = true;
  #isKnownToV8: boolean;

  /** `list` is a JSON array. */
  constructor(list: string) {
    this.keys = knownLists.get(list) ?? parseKeys(list);
    this.#isKnownToV8 = this.keys.length <= MOST_ASSIGNED_KEYS;
    for (const key of this.keys) {
      if (isDigit(key.charCodeAt(0))) this.indices += 1;
      if (this.indices > 0 || key in Object.prototype) this.#isPlain = false;
    }
  }

  /** Takes a value for each key from `start` on. `undefined` stands for a member that is left out. */
  make(values: unknown[], start: number): Made {
    if (!this.#isPlain || !this.#isKnownToV8) return this.#makeWithCare(values, start);
    const { keys } = this;
    const object: Made = {};
    for (let index = 0; index < keys.length; index++) {
      const value = values[start + index];
      if (value !== undefined) object[keys[index]!] = value;
    }
    return object;
  }

  #makeWithCare(values: unknown[], start: number): Made {
    const object: Made = {};
    this.keys.forEach((key, index) => {
      const value = values[start + index];
      if (value === undefined) return;
      if (this.#isKnownToV8 || isDigit(key.charCodeAt(0))) addEntry(object, key, value);
      else define(object, key, value);
    });
    this.#isKnownToV8 = true;
    return object;
  }
}
