// A cipher's output as text. Its pieces must join up, so each ends at a whole character, or a whole group of base64.
import { type Encoding, encodingOf } from '../buffer/encodings';
import { Buffer } from '../globals';
import { asBuffer, fail } from './native';

/** How many bytes at the end belong with what is still to come. */
function incomplete(bytes: Uint8Array, encoding: Encoding): number {
  if (encoding.startsWith('base64')) return bytes.length % 3;
  if (encoding === 'utf16le') {
    const odd = bytes.length % 2;
    return ((bytes.at(-1 - odd) ?? 0) & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  for (let count = 1; encoding === 'utf8' && count <= Math.min(3, bytes.length); count++) {
    // A character's first byte begins with as many ones as the character has bytes.
    const ones = Math.clz32(~(bytes.at(-count)! << 24));
    if (ones !== 1) return ones > count && ones <= 4 ? count : 0;
  }
  return 0;
}

export class TextOutput {
  #encoding: Encoding | undefined;
  #held: Uint8Array = new Uint8Array();

  next(piece: Uint8Array, given: unknown, isLast: boolean): Buffer | string {
    if (!given || given === 'buffer') return asBuffer(piece);
    const encoding = encodingOf(given) ?? fail('ERR_UNKNOWN_ENCODING', `Unknown encoding: ${given}`, TypeError);
    if (encoding !== (this.#encoding ??= encoding)) fail('ERR_INTERNAL_ASSERTION', 'Cannot change encoding');
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, piece]) : asBuffer(piece);
    const end = bytes.length - (isLast ? 0 : incomplete(bytes, encoding));
    this.#held = new Uint8Array(bytes.buffer, bytes.byteOffset + end, bytes.length - end).slice();
    return bytes.toString(encoding, 0, end);
  }
}
