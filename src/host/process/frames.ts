// The messages between a parent and its child. A frame is its length, then fields, each with a tag. Text keeps the
// width that it has in V8, so it crosses by a copy.
import type { Socket } from 'node:net';
import { isWide } from '../backend';

export type Field = number | string | Uint8Array | null;

export const ToChild = { libraries: 0, submit: 1, reply: 2, abort: 3 } as const;
export const ToParent = { ready: 0, settled: 1, called: 2, heartbeat: 3, failed: 4 } as const;

/** How often a child that is in use sends a heartbeat, and how often its parent looks at it. */
export const TICK_MS = 100;

const Tag = { null: 0, number: 1, latin1: 2, utf16le: 3, bytes: 4 } as const;

function tagOf(field: Field): number {
  if (typeof field === 'string') return isWide(field) ? Tag.utf16le : Tag.latin1;
  return field === null ? Tag.null : typeof field === 'number' ? Tag.number : Tag.bytes;
}

function sizeOf(field: Field, tag: number): number {
  return field === null ? 0 : typeof field === 'number' ? 8 : field.length * (tag === Tag.utf16le ? 2 : 1);
}

export function encode(fields: Field[]): Buffer {
  const tags = fields.map(tagOf);
  const frame = Buffer.allocUnsafe(fields.reduce<number>((size, field, at) => size + 5 + sizeOf(field, tags[at]!), 4));
  let at = frame.writeUInt32LE(frame.length - 4);
  fields.forEach((field, index) => {
    const [tag, size] = [tags[index]!, sizeOf(field, tags[index]!)];
    at = frame.writeUInt32LE(size, frame.writeUInt8(tag, at));
    if (typeof field === 'number') frame.writeDoubleLE(field, at);
    else if (typeof field === 'string') frame.write(field, at, tag === Tag.latin1 ? 'latin1' : 'utf16le');
    else if (field) frame.set(field, at);
    at += size;
  });
  return frame;
}

function decode(body: Buffer): Field[] {
  const fields: Field[] = [];
  for (let at = 0; at < body.length;) {
    const [tag, start] = [body[at], at + 5];
    at = start + body.readUInt32LE(at + 1);
    if (at > body.length || fields.length >= 16) throw new Error('a malformed frame');
    if (tag === Tag.number) fields.push(body.readDoubleLE(start));
    else if (tag === Tag.bytes) fields.push(body.subarray(start, at));
    else fields.push(tag === Tag.null ? null : body.toString(tag === Tag.latin1 ? 'latin1' : 'utf16le', start, at));
  }
  return fields;
}

/** Gives a function that takes the stream's chunks, and throws if they are not frames of an allowed size. */
export function frameReader(maxBytes: () => number, onFrame: (fields: Field[]) => void): (chunk: Buffer) => void {
  let head: Buffer | undefined;
  /** A frame that is still arriving is collected in one buffer, however small the chunks are. */
  let partial: { body: Buffer; filled: number } | undefined;
  return (chunk) => {
    let rest = head ? Buffer.concat([head, chunk]) : chunk;
    while (rest.length >= (partial ? 1 : 4)) {
      if (partial) {
        const copied = rest.copy(partial.body, partial.filled);
        [rest, partial.filled] = [rest.subarray(copied), partial.filled + copied];
        if (partial.filled < partial.body.length) continue;
        const { body } = partial;
        partial = undefined;
        onFrame(decode(body));
        continue;
      }
      const size = rest.readUInt32LE(0);
      if (size > maxBytes()) throw new Error('a frame that is too large');
      if (4 + size <= rest.length) onFrame(decode(rest.subarray(4, 4 + size)));
      else partial = { body: Buffer.allocUnsafe(size), filled: 0 };
      rest = rest.subarray(partial ? 4 : 4 + size);
    }
    head = rest.length > 0 ? rest : undefined;
  };
}

/** Frames sent in one turn of the event loop leave in one write, unless no other is expected. */
export function send(socket: Socket, frame: Buffer, isAlone: boolean): void {
  if (!isAlone && socket.writableCorked === 0) {
    socket.cork();
    process.nextTick(() => socket.uncork());
  }
  socket.write(frame);
}
