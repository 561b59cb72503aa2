// Packs a value for src/boundary/packed.rs, by the rules of JSON.stringify. It is several times faster than that, since
// it writes each sequence of keys once, escapes nothing and leaves numbers as they are.
import { types } from 'node:util';
import type { Limits } from '../types';
import { Op, OverLimit, Tape } from './tape';

export { OverLimit };

/** Past these, objects are being used as dictionaries, and remembering their keys gains nothing. */
const MAX_SEQUENCES = 4096;
const MAX_SEQUENCE_LENGTH = 256;
const MAX_KEPT_WORDS = 2 ** 20;

const { hasOwnProperty } = Object.prototype;
const isRawJson = (JSON as { isRawJSON?: (value: object) => boolean }).isRawJSON;

/** The keys of an object so far. Records repeat theirs, so what came next last time usually comes next again. */
class Sequence {
  next: Sequence | undefined;
  /** The first key of the last object in this key's value. */
  inner: Sequence | undefined;
  longer: Map<string, Sequence> | undefined;

  constructor(
    readonly id: number,
    readonly key: string,
    readonly length: number,
  ) {}
}

/** Calls `toJSON`, and gives `undefined` for what JSON leaves out. */
function converted(value: unknown, key: string | number): unknown {
  if (typeof value === 'string' || typeof value === 'number' || value == null) return value;
  if (typeof value !== 'boolean' && typeof value !== 'symbol') {
    const { toJSON } = value as { toJSON?: unknown };
    if (typeof toJSON === 'function') value = toJSON.call(value, `${key}`);
  }
  return typeof value === 'function' || typeof value === 'symbol' ? undefined : value;
}

function standsForPrimitive(value: object): boolean {
  return (types.isBoxedPrimitive(value) && !types.isSymbolObject(value)) || isRawJson?.(value) === true;
}

class Packer {
  readonly #tape: Tape;
  readonly #maxDepth: number;
  readonly #empty = new Sequence(0, '', 0);
  /** The objects being packed. It starts with a value that is no integer, or V8 would not inline `push`. */
  readonly #open: unknown[] = [null];
  #sequences = 1;

  constructor(tape: Tape, maxDepth: number) {
    this.#tape = tape;
    this.#maxDepth = maxDepth;
  }

  /** `owner` is the nearest key above the value. */
  value(value: unknown, owner = this.#empty): void {
    if (typeof value === 'string') this.#tape.text(value);
    else if (typeof value === 'number') this.#tape.number(value);
    else if (typeof value === 'boolean') this.#tape.push(Op.boolean, value ? 1 : 0, 0);
    else if (value == null) this.#tape.push(Op.null, 0, 0);
    else this.#composite(value, owner);
  }

  #composite(value: object, owner: Sequence): void {
    const isArray = Array.isArray(value);
    const prototype: unknown = isArray || Object.getPrototypeOf(value);
    const isInstance = !isArray && prototype !== Object.prototype;
    if (typeof value === 'bigint' || this.#open.includes(value) || (isInstance && standsForPrimitive(value))) {
      // Throws JSON's own error for a BigInt or a cycle. The wrapper keeps it from calling `toJSON` a second time.
      return this.value(JSON.parse(JSON.stringify({ toJSON: () => value })));
    }
    if (this.#open.push(value) - 1 > this.#maxDepth)
      throw new OverLimit(`nested too deeply (maxJsonDepth is ${this.#maxDepth})`);
    if (isArray) {
      const { length } = value;
      for (let index = 0; index < length; index++) this.value(converted(value[index], index), owner);
      this.#tape.push(Op.array, length, 0);
    } else {
      // `for…in` would walk an instance's prototypes too.
      this.#object((isInstance && prototype ? { ...value } : value) as Record<string, unknown>, owner);
    }
    this.#open.pop();
  }

  #object(object: Record<string, unknown>, owner: Sequence): void {
    /** Becomes `undefined` once the object has been made, and takes its other keys one by one. */
    let keys: Sequence | undefined = this.#empty;
    for (const key in object) {
      const value = hasOwnProperty.call(object, key) ? converted(object[key], key) : undefined;
      if (value === undefined) continue;
      if (keys) {
        const expected: Sequence | undefined = keys.length === 0 ? owner.inner : keys.next;
        keys = expected !== undefined && expected.key === key ? expected : this.#extend(keys, key, owner);
      }
      this.value(value, keys);
      if (keys) continue;
      this.#tape.text(key);
      this.#tape.push(Op.entry, 0, 0);
    }
    if (keys) this.#tape.push(Op.object, keys.id, 0);
  }

  #extend(keys: Sequence, key: string, owner: Sequence): Sequence | undefined {
    let longer = keys.longer?.get(key);
    if (!longer) {
      if (this.#sequences >= MAX_SEQUENCES || keys.length >= MAX_SEQUENCE_LENGTH)
        return void this.#tape.push(Op.dictionary, keys.id, 0);
      longer = new Sequence(this.#sequences++, key, keys.length + 1);
      (keys.longer ??= new Map()).set(key, longer);
      this.#tape.text(key);
      this.#tape.push(Op.key, keys.id, 0);
    }
    return keys.length === 0 ? (owner.inner = longer) : (keys.next = longer);
  }
}

/** Absent while in use, since a getter or a `toJSON` may start another run. */
let idleTape: Tape | undefined;

/** The bytes are valid until the next call. */
export function pack(value: unknown, { maxInputBytes, maxJsonDepth }: Limits): Uint8Array {
  const tape = idleTape ?? new Tape();
  [idleTape, tape.length, tape.maxJsonBytes] = [undefined, 0, maxInputBytes];
  new Packer(tape, maxJsonDepth).value(converted(value, ''));
  if (tape.words.length <= MAX_KEPT_WORDS) idleTape = tape;
  return new Uint8Array(tape.words.buffer, 0, 4 * tape.length);
}
