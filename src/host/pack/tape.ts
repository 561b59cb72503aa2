// The buffer of operations that a value is packed into.
import { isWide } from '../backend';

/** The low four bits of a word. The others are its operand. Members come before the operation that joins them. */
export const Op = {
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

/** From this length on, a native copy is faster than a loop. */
const LONG_TEXT = 40;

/** V8 has many kinds of string, and stops inlining a method that it has looked up on more than four. */
const { charCodeAt } = String.prototype;

/** Its message completes "The inputs are …". */
export class OverLimit extends Error {}

export class Tape {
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
