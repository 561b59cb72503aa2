// The second pass over packed bytes, which makes the values. The survey has checked the operations' sizes and counts.
import { Op } from '../addon';
import { Entries, type Made } from './entries';
import type { Shape } from './shape';
import { Malformed, padded, type Source } from './source';

/** An array whose elements are still coming. */
interface LongArray {
  elements: unknown[];
  filled: number;
}

/** Made apart from other arrays, so that V8 keeps the numbers unboxed. */
function numberArray(stack: unknown[], start: number, length: number): number[] | undefined {
  for (let index = 0; index < length; index++) if (typeof stack[start + index] !== 'number') return undefined;
  // oxlint-disable-next-line unicorn/no-new-array -- growing an array would leave it with spare room
  const numbers = new Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = stack[start + index] as number;
  return numbers;
}

export class Builder {
  readonly #source: Source;
  readonly #shapes: Shape[];
  /** It starts with a value that is no number, so that V8 never has to change how it stores them. */
  readonly #stack: unknown[] = [null];
  readonly #longArrays: LongArray[] = [];
  readonly #entries = new Entries();
  #height = 0;
  #at = 0;

  constructor(source: Source, shapes: Shape[]) {
    this.#source = source;
    this.#shapes = shapes;
  }

  get position(): number {
    return this.#at;
  }

  /** Reads about `bytes` more, and tells whether that was all. */
  advance(bytes: number): boolean {
    const source = this.#source;
    const stack = this.#stack;
    const { view } = source;
    const end = Math.min(source.length, this.#at + bytes);
    let at = this.#at;
    let height = this.#height;
    while (at < end) {
      const word = view.getInt32(at, true);
      const op: Op = word & 15;
      const operand = word >>> 4;
      let value: unknown;
      at += 4;
      switch (op) {
        case Op.Null:
          value = null;
          break;
        case Op.Boolean:
          value = operand === 1;
          break;
        case Op.Int:
          value = word >> 4;
          break;
        case Op.Float:
          value = view.getFloat64(at, true);
          at += 8;
          break;
        case Op.Latin1:
          value = source.latin1(at, operand);
          at += padded(operand);
          break;
        case Op.Utf16:
          value = source.utf16(at, operand);
          at += padded(2 * operand);
          break;
        case Op.Array:
          height -= operand;
          value = numberArray(stack, height, operand) ?? stack.slice(height, height + operand);
          break;
        case Op.Object: {
          const shape = this.#shapes[operand]!;
          height -= shape.keys.length;
          value = shape.make(stack, height, this.#entries);
          break;
        }
        case Op.Dictionary:
          value = {};
          break;
        case Op.Entry:
          height -= 2;
          this.#addEntry(height);
          continue;
        case Op.Keys:
          height -= 1;
          continue;
        case Op.LongArray:
          value = this.#startLongArray(operand);
          break;
        case Op.Elements:
          height -= operand;
          this.#addElements(height, operand);
          continue;
      }
      stack[height++] = value;
    }
    this.#at = at;
    this.#height = height;
    return at === source.length;
  }

  values(): unknown[] {
    if (this.#longArrays.length > 0) throw new Malformed('an unfinished array');
    return this.#stack.slice(0, this.#height);
  }

  /** The value is at `start`, between its object and its key. */
  #addEntry(start: number): void {
    const object = this.#stack[start - 1];
    const key = this.#stack[start + 1];
    if (typeof object !== 'object' || object === null || Array.isArray(object) || typeof key !== 'string') {
      throw new Malformed('an entry without its object or its key');
    }
    this.#entries.add(object as Made, key, this.#stack[start]);
  }

  #startLongArray(length: number): unknown[] {
    // oxlint-disable-next-line unicorn/no-new-array -- growing an array would copy all of it in one step
    const elements = new Array<unknown>(length);
    // If it began as an array of numbers, a later string would have V8 box all of them in one step.
    elements[0] = null;
    this.#longArrays.push({ elements, filled: 0 });
    return elements;
  }

  #addElements(start: number, count: number): void {
    const stack = this.#stack;
    const array = this.#longArrays.at(-1);
    if (!array || array.elements !== stack[start - 1] || array.filled + count > array.elements.length) {
      throw new Malformed('elements without their array');
    }
    const { elements, filled } = array;
    for (let index = 0; index < count; index++) elements[filled + index] = stack[start + index];
    array.filled += count;
    if (array.filled === elements.length) this.#longArrays.pop();
  }
}
