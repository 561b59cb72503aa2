// What `Intl.Segmenter` returns. The helper takes bounded arguments, so long text is segmented a window at a time.
import { defineTag } from '../../define';
import { intl } from './native';

/** A segment's length, and for words whether it is one. */
type Piece = [length: number, isWordLike?: boolean];

interface Segment {
  segment: string;
  index: number;
  input: string;
  isWordLike?: boolean;
}

const WINDOW = 2048;
/** A boundary this near a window's end may depend on what follows it. */
const UNSETTLED = 256;

function* segments(handle: number, input: string): Generator<Segment> {
  let size = WINDOW;
  for (let index = 0; index < input.length;) {
    const start = index;
    const settledEnd = start + size >= input.length ? input.length : start + size - UNSETTLED;
    for (const [length, isWordLike] of intl.call<Piece[]>(handle, 'segment', input.slice(start, start + size))) {
      if (index + length > settledEnd) break;
      const segment = input.slice(index, index + length);
      yield isWordLike === undefined ? { segment, index, input } : { segment, index, input, isWordLike };
      index += length;
    }
    size = index === start ? size * 2 : WINDOW;
  }
}
defineTag(segments.prototype, 'Segmenter String Iterator');

class Segments {
  readonly #handle: number;
  readonly #input: string;
  #all: Segment[] | undefined;

  constructor(handle: number, input: string) {
    this.#handle = handle;
    this.#input = input;
  }

  containing(position: unknown): Segment | undefined {
    const at = Math.trunc(+(position as number)) || 0;
    if (at < 0 || at >= this.#input.length) return undefined;
    const all = (this.#all ??= [...segments(this.#handle, this.#input)]);
    let low = 0;
    let high = all.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (all[middle]!.index <= at) low = middle;
      else high = middle - 1;
    }
    return { ...all[low]! };
  }

  [Symbol.iterator](): Iterator<Segment> {
    return segments(this.#handle, this.#input);
  }
}

export function segmentsOf(handle: number, input: string): object {
  return new Segments(handle, input);
}
