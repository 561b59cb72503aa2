// Packs a value for src/boundary/packed.rs, by the rules of JSON.stringify. It is several times faster than that, since
// it writes each sequence of keys once, escapes nothing and leaves numbers as they are.
import { types } from 'node:util';
import { isWide } from './backend';
import type { Limits } from './types';

/** The low four bits of a word. The others are its operand. Members come before the operation that joins them. */
const Op = {
  null: 0,
  boolean: 1,
  int: 2,
  float: 3,
  latin1: 4,
  utf16: 5,
  array: 6,
  key: 7,
  object: 8,
  dictionary: 9,
  entry: 10,
} as const;

/** Past these, objects are being used as dictionaries, and remembering their keys gains nothing. */
const MAX_SEQUENCES = 4096;
const MAX_SEQUENCE_LENGTH = 256;
/** From this length on, a native copy is faster than a loop. */
const LONG_TEXT = 40;
const MAX_KEPT_WORDS = 2 ** 20;

const { hasOwnProperty } = Object.prototype;
/** V8 has many kinds of string, and stops inlining a method that it has looked up on more than four. */
const { charCodeAt } = String.prototype;
const isRawJson = (JSON as { isRawJSON?: (value: object) => boolean }).isRawJSON;

/** Its message completes "The inputs are …". */
export class OverLimit extends Error {}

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

class Tape {
  words = new Uint32Array(1024);
  bytes = Buffer.from(this.words.buffer);
  units = new Uint16Array(this.words.buffer);
  view = new DataView(this.words.buffer);
  length = 0;
  maxJsonBytes = 0;

  /** Appends an operation, and gives the index of the `more` words that it reserves after it. */
  push(op: number, operand: number, more: number): number {
    const at = this.length;
    if ((this.length += 1 + more) > this.words.length) this.#grow();
    // Padding would otherwise carry an earlier run's data to a child process.
    this.words[this.length - 1] = 0;
    this.words[at] = (operand << 4) | op;
    return at + 1;
  }

  number(value: number): void {
    // This also makes -0 a 0, as JSON does.
    if ((value << 4) >> 4 === value) return void this.push(Op.int, value, 0);
    if (!Number.isFinite(value)) return void this.push(Op.null, 0, 0);
    const at = this.push(Op.float, 0, 2);
    this.view.setFloat64(4 * at, value, true);
  }

  text(text: string): void {
    const { length } = text;
    if (length > LONG_TEXT) return this.#longText(text);
    const at = this.push(Op.latin1, length, (length + 3) >> 2);
    const { bytes } = this;
    for (let index = 0, to = 4 * at; index < length; index++) {
      const unit = charCodeAt.call(text, index);
      if (unit > 0xff) return this.#wideText(text, length, at - 1);
      bytes[to++] = unit;
    }
  }

  #wideText(text: string, length: number, start: number): void {
    this.length = start;
    const at = 2 * this.push(Op.utf16, length, (length + 1) >> 1);
    const { units } = this;
    for (let index = 0; index < length; index++) units[at + index] = charCodeAt.call(text, index);
  }

  #longText(text: string): void {
    if (text.length >= this.maxJsonBytes) this.#refuse();
    const width = isWide(text) ? 2 : 1;
    const at = this.push(width === 2 ? Op.utf16 : Op.latin1, text.length, Math.ceil((width * text.length) / 4));
    this.bytes.write(text, 4 * at, width === 2 ? 'utf16le' : 'latin1');
  }

  #grow(): void {
    // Nothing takes more words here than bytes in JSON. The reader counts those exactly.
    if (this.length > this.maxJsonBytes) this.#refuse();
    const words = new Uint32Array(Math.min(2 * this.length, this.maxJsonBytes));
    words.set(this.words);
    this.words = words;
    this.bytes = Buffer.from(words.buffer);
    this.units = new Uint16Array(words.buffer);
    this.view = new DataView(words.buffer);
  }

  #refuse(): never {
    throw new OverLimit(`too large as JSON (maxInputBytes is ${this.maxJsonBytes})`);
  }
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
