// Reads files, and never more of one than could be used.
import { createReadStream } from 'node:fs';
import { messageOf } from '../backend';

/** A byte order mark does not count against a limit. */
const BOM_BYTES = 3;

/** Refusing is better than running code or data whose letters have been replaced. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

export interface SizeLimit {
  option: string;
  bytes: number;
}

export class TooLarge extends Error {}

export const nameOf = (file: string): string => (file === '-' ? 'stdin' : file);

const open = (file: string): NodeJS.ReadableStream => (file === '-' ? process.stdin : createReadStream(file));

export async function readText(file: string, limit: SizeLimit): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of open(file) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit.bytes + BOM_BYTES) break;
      chunks.push(chunk);
    }
    if (size <= limit.bytes + BOM_BYTES) return utf8.decode(Buffer.concat(chunks));
  } catch (error) {
    throw new Error(`cannot read ${nameOf(file)}: ${messageOf(error)}`, { cause: error });
  }
  throw new TooLarge(`${nameOf(file)} is too large (${limit.option} is ${limit.bytes})`);
}

/**
 * Gives `undefined` in place of a line that is longer than `maxLength`.
 * `node:readline` also ends a line at U+2028, which JSON allows in a string, and reads far ahead of a slow consumer.
 */
export async function* linesOf(file: string, maxLength: number): AsyncGenerator<string | undefined> {
  let line: string | undefined = '';
  for await (const chunk of open(file).setEncoding('utf8') as AsyncIterable<string>) {
    for (const [index, part] of chunk.split('\n').entries()) {
      if (index > 0) {
        yield line;
        line = '';
      }
      line = line === undefined || line.length + part.length > maxLength ? undefined : line + part;
    }
  }
  yield line;
}
