// Walks a value onto a tape. The walk is recursive, for speed. To pause, each level notes how it would go on, and returns.
import { types } from 'node:util';
import { Op } from '../addon';
import { isWide } from '../backend';
import type { Steps } from '../steps';
import { Cloner, type Members } from './cloner';
import { OverLimit, type Tape } from './tape';
import { Uncarried } from './uncarried';

/** Past these, objects are being used as dictionaries, and remembering their keys gains nothing. */
const MAX_SEQUENCES = 4096;
const MAX_SEQUENCE_LENGTH = 256;
/** Longer than any tape, and still a small integer to V8. */
const NEVER = 2 ** 30 - 1;

const { hasOwnProperty } = Object.prototype;
const bufferToJson: unknown = Buffer.prototype.toJSON;
const isRawJson = (JSON as { isRawJSON?: (value: object) => boolean }).isRawJSON;

/** `'strict-json'` refuses a function, where JSON would leave it out. */
export type Rules = 'json' | 'strict-json' | 'clone';

type Fields = Record<string, unknown>;

/** The keys of an object so far. Records repeat theirs, so what came next last time usually comes next again. */
class Sequence {
  next: Sequence | undefined;
  /** The first key of the last object in this key's value. */
  inner: Sequence | undefined;
  /** The sequences that have one key more. Most have only one, which saves making a map. */
  firstLonger: Sequence | undefined;
  otherLonger: Map<string, Sequence> | undefined;

  constructor(
    readonly id: number,
    readonly key: string,
    readonly length: number,
    /** The least that an object with these keys takes as JSON, beyond its opening brace. */
    readonly leastJsonBytes: number,
  ) {}
}

function standsForPrimitive(value: object): boolean {
  return (types.isBoxedPrimitive(value) && !types.isSymbolObject(value)) || isRawJson?.(value) === true;
}

/** JSON writes a typed array as an object, with `"index":0,` at the least for each element. */
function leastBytesOfTypedArray(length: number): number {
  let bytes = '"0":0,'.length * length;
  for (let power = 10; power < length; power *= 10) bytes += length - power;
  return bytes;
}

/** How much of a string one step of {@link isWideInSteps} scans. */
const SCAN_STEP_UNITS = 2 ** 19;

function* isWideInSteps(text: string): Steps<boolean> {
  for (let start = 0; start < text.length; start += SCAN_STEP_UNITS) {
    if (isWide(text.slice(start, start + SCAN_STEP_UNITS))) return true;
    yield;
  }
  return false;
}

export class Packer {
  /** The walk pauses after the member that makes the tape longer than this. */
  pauseAt = NEVER;
  readonly #tape: Tape;
  readonly #maxDepth: number;
  readonly #rules: Rules;
  readonly #cloner: Cloner | undefined;
  readonly #empty = new Sequence(0, '', 0, 0);
  /** The objects being packed. It starts with a value that is no integer, or V8 would not inline `push`. */
  readonly #open: unknown[] = [null];
  /** How each level of a paused walk goes on, innermost first. */
  #rest: (() => void)[] | undefined;
  #sequences = 1;

  constructor(tape: Tape, maxDepth: number, rules: Rules) {
    this.#tape = tape;
    this.#maxDepth = maxDepth;
    this.#rules = rules;
    this.#cloner = rules === 'clone' ? new Cloner(tape) : undefined;
  }

  /** The objects that the walk is in, outermost first. */
  get holders(): unknown[] {
    return this.#open.slice(1);
  }

  get isPaused(): boolean {
    return this.#rest !== undefined;
  }

  resume(pauseAt: number): void {
    const levels = this.#rest ?? [];
    this.#rest = undefined;
    this.pauseAt = pauseAt;
    for (const goOn of levels) {
      if (this.isPaused) this.#pause(goOn);
      else goOn();
    }
  }

  #pause(goOn: () => void): void {
    (this.#rest ??= []).push(goOn);
  }

  /** For JSON, it calls `toJSON`, and gives `undefined` for what is left out. A clone takes each value as it is. */
  prepared(value: unknown, key: string | number): unknown {
    if (typeof value === 'string' || typeof value === 'number' || value == null || this.#cloner) return value;
    if (typeof value !== 'boolean' && typeof value !== 'symbol') {
      const { toJSON } = value as { toJSON?: unknown };
      if (typeof toJSON === 'function') {
        // A Buffer's makes an array of all its bytes, each of which takes a digit and a comma.
        if (toJSON === bufferToJson) this.#tape.expect(2 * (value as Buffer).length);
        value = toJSON.call(value, `${key}`);
      }
    }
    if (typeof value === 'function' && this.#rules === 'strict-json') throw new Uncarried(value, 'a function');
    return typeof value === 'function' || typeof value === 'symbol' ? undefined : value;
  }

  /** `owner` is the nearest key above the value. */
  value(value: unknown, owner = this.#empty): void {
    if (typeof value === 'string') this.#text(value);
    else if (typeof value === 'boolean') this.#tape.push(Op.Boolean, value ? 1 : 0, 0);
    else if (this.#cloner) this.#cloned(value, owner, this.#cloner);
    else if (typeof value === 'number') this.#tape.number(value);
    else if (value == null) this.#tape.push(Op.Null, 0, 0);
    else this.#composite(value, owner);
  }

  #text(text: string): void {
    if (text.length <= SCAN_STEP_UNITS || this.pauseAt === NEVER) return this.#tape.text(text);
    this.#tape.expect(text.length);
    this.#scan(text, isWideInSteps(text));
  }

  /** Finding the width of a huge text takes steps of its own, each of which pauses the walk. */
  #scan(text: string, scanning: Steps<boolean>): void {
    const step = scanning.next();
    if (step.done) return this.#tape.scannedText(text, step.value);
    this.pauseAt = -1;
    this.#pause(() => this.#scan(text, scanning));
  }

  #composite(value: object, owner: Sequence): void {
    const isArray = Array.isArray(value);
    const prototype: unknown = isArray || Object.getPrototypeOf(value);
    const isInstance = !isArray && prototype !== Object.prototype;
    if (typeof value === 'bigint' || this.#open.includes(value) || (isInstance && standsForPrimitive(value))) {
      // Throws JSON's own error for a BigInt or a cycle. The wrapper keeps it from calling `toJSON` a second time.
      return this.value(JSON.parse(JSON.stringify({ toJSON: () => value })));
    }
    this.#enter(value);
    if (isArray) this.#array(value, owner);
    else if (isInstance && prototype) this.#instance(value as Fields, owner);
    else this.#object(value as Fields, owner);
  }

  #cloned(value: unknown, owner: Sequence, cloner: Cloner): void {
    if (typeof value === 'number') return this.#tape.exactNumber(value);
    if (value == null) return void this.#tape.push(value === null ? Op.Null : Op.Absent, 0, 0);
    const rest = cloner.start(value);
    if (rest === undefined) return;
    this.#enter(value);
    if (rest === 'record') this.#object(value as Fields, owner);
    else if (rest === 'array') this.#array(value as unknown[], owner);
    else this.#listed(rest, 0, owner);
  }

  #enter(holder: unknown): void {
    if (this.#open.push(holder) - 1 > this.#maxDepth) throw new OverLimit(this.#maxDepth, true);
  }

  #listed(members: Members, start: number, owner: Sequence): void {
    const tape = this.#tape;
    const { values } = members;
    for (let index = start; index < values.length; index++) {
      this.value(values[index], owner);
      if (tape.length > this.pauseAt) return this.#pauseInListed(members, index, owner);
      members.after(tape, index);
    }
    this.#open.pop();
  }

  /** The walk has paused within the member at `index`, or just after it. */
  #pauseInListed(members: Members, index: number, owner: Sequence): void {
    this.#pause(() => {
      members.after(this.#tape, index);
      this.#listed(members, index + 1, owner);
    });
  }

  #array(array: unknown[], owner: Sequence): void {
    const { length } = array;
    // Each element takes a byte, and a comma or the closing bracket.
    this.#tape.leastJsonBytes += 2 * length;
    this.#tape.expect(0);
    this.#elements(array, 0, length, owner);
  }

  /**
   * Packs the numbers from `start` on, and the element that ends them. Gives the index of the last that it packed. In a
   * loop of their own, V8 need not box them.
   */
  #numbers(array: unknown[], start: number, length: number, owner: Sequence): number {
    const tape = this.#tape;
    let index = start;
    for (; index < length && tape.length <= this.pauseAt; index++) {
      const element = array[index];
      if (typeof element !== 'number') {
        this.value(this.prepared(element, index), owner);
        return index;
      }
      tape.number(element);
    }
    return index - 1;
  }

  #elements(array: unknown[], start: number, length: number, owner: Sequence): void {
    const tape = this.#tape;
    for (let index = start; index < length; index++) {
      const element = array[index];
      this.value(this.prepared(element, index), owner);
      if (typeof element === 'number' && !this.#cloner) index = this.#numbers(array, index + 1, length, owner);
      if (tape.length > this.pauseAt) return this.#pauseInArray(array, index + 1, length, owner);
    }
    this.#cloner?.beforeMaking();
    tape.push(Op.Array, length, 0);
    this.#open.pop();
  }

  /** Apart from the loop, since a closure there would slow every array. */
  #pauseInArray(array: unknown[], next: number, length: number, owner: Sequence): void {
    this.#pause(() => this.#elements(array, next, length, owner));
  }

  /** `for…in` would walk an instance's prototypes too. */
  #instance(instance: Fields, owner: Sequence): void {
    if (types.isTypedArray(instance)) this.#tape.expect(leastBytesOfTypedArray(instance.length));
    this.#members(instance, Object.keys(instance), 0, this.#empty, owner);
  }

  #object(object: Fields, owner: Sequence): void {
    const tape = this.#tape;
    let keys: Sequence | undefined = this.#empty;
    /** Once the walk has paused, the loop only lists the names that are left, since `for…in` cannot go on later. */
    let namesLeft: string[] | undefined;
    for (const key in object) {
      if (!hasOwnProperty.call(object, key)) continue;
      if (namesLeft) {
        namesLeft.push(key);
        continue;
      }
      const value = this.prepared(object[key], key);
      if (value === undefined && !this.#cloner) continue;
      keys = keys && this.#extended(keys, key, owner);
      this.value(value, keys);
      if (tape.length > this.pauseAt) {
        namesLeft = [key];
        this.#pauseInObject(object, namesLeft, 0, keys, owner);
      } else if (!keys) {
        this.#tape.entry(key);
      }
    }
    if (!namesLeft) this.#close(keys);
  }

  /** The walk has paused within the member at `index`, or just after it. */
  #pauseInObject(object: Fields, names: string[], index: number, keys: Sequence | undefined, owner: Sequence): void {
    this.#pause(() => {
      if (!keys) this.#tape.entry(names[index]!);
      this.#members(object, names, index + 1, keys, owner);
    });
  }

  /** As the loop in `#object`, but over a list, which is slower and can start anywhere. */
  #members(object: Fields, names: string[], start: number, soFar: Sequence | undefined, owner: Sequence): void {
    const tape = this.#tape;
    let keys = soFar;
    for (let index = start; index < names.length; index++) {
      const key = names[index]!;
      const value = this.prepared(object[key], key);
      if (value === undefined && !this.#cloner) continue;
      keys = keys && this.#extended(keys, key, owner);
      this.value(value, keys);
      if (tape.length > this.pauseAt) return this.#pauseInObject(object, names, index, keys, owner);
      if (!keys) this.#tape.entry(key);
    }
    this.#close(keys);
  }

  /** Without `keys` the object is a dictionary, which has been made already. */
  #close(keys: Sequence | undefined): void {
    if (keys) {
      this.#tape.leastJsonBytes += keys.leastJsonBytes;
      this.#cloner?.beforeMaking();
      this.#tape.push(Op.Object, keys.id, 0);
    }
    this.#open.pop();
  }

  /** Gives `undefined` if there is no room for another sequence. The object is then made, and takes its other keys singly. */
  #extended(keys: Sequence, key: string, owner: Sequence): Sequence | undefined {
    const expected = keys.length === 0 ? owner.inner : keys.next;
    return expected !== undefined && expected.key === key ? expected : this.#lookUp(keys, key, owner);
  }

  #lookUp(keys: Sequence, key: string, owner: Sequence): Sequence | undefined {
    const tape = this.#tape;
    let longer = keys.firstLonger?.key === key ? keys.firstLonger : keys.otherLonger?.get(key);
    if (!longer) {
      if (this.#sequences >= MAX_SEQUENCES || keys.length >= MAX_SEQUENCE_LENGTH) {
        this.#cloner?.beforeMaking();
        tape.push(Op.Dictionary, keys.id, 0);
        return undefined;
      }
      const leastJsonBytes = keys.leastJsonBytes + key.length + '"":0,'.length;
      longer = new Sequence(this.#sequences++, key, keys.length + 1, leastJsonBytes);
      if (keys.firstLonger) (keys.otherLonger ??= new Map()).set(key, longer);
      else keys.firstLonger = longer;
      // The key counts when an object that has it is closed.
      const counted = tape.leastJsonBytes;
      tape.text(key);
      tape.leastJsonBytes = counted;
      tape.push(Op.Key, keys.id, 0);
    }
    if (keys.length === 0) owner.inner = longer;
    else keys.next = longer;
    return longer;
  }
}
