// Reads a response's body, and undoes its compression. That happens on libuv's threads, a piece at a time.
import type { IncomingMessage } from 'node:http';
import type { Transform } from 'node:stream';

const ENCODINGS = ['gzip', 'x-gzip', 'compress', 'x-compress', 'deflate', 'br'];
/** The low bits of the first byte of zlib's header. */
const DEFLATE_METHOD = 8;

/** The flush settings accept a stream that stops short, as axios and browsers do. */
function decoderOf(encoding: string, start: Buffer): Transform {
  const zlib: typeof import('node:zlib') = require('node:zlib');
  if (encoding === 'br') return zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
  // Many servers send "deflate" without the header that it should have.
  const isRaw = encoding === 'deflate' && (start[0]! & 0x0f) !== DEFLATE_METHOD;
  return (isRaw ? zlib.createInflateRaw : zlib.createUnzip)({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
}

async function* decoded(chunks: AsyncGenerator<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const { pipeline }: typeof import('node:stream') = require('node:stream');
  const first = await chunks.next();
  if (first.done) return;
  const decoder = decoderOf(encoding, first.value);
  decoder.write(first.value);
  // An error on either side reaches the reader through the decoder.
  yield* pipeline(chunks, decoder, () => {});
}

export interface Reading {
  decompress: boolean;
  /** Called for each piece that comes from the network. */
  onArrival(): void;
  /** Sees the decoded sizes and may throw, so a small compressed body cannot swell past a limit. */
  admit(added: number, total: number): void;
}

export async function readBody(response: IncomingMessage, reading: Reading) {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  const isDecoded = reading.decompress && ENCODINGS.includes(encoding);
  async function* arriving(): AsyncGenerator<Buffer> {
    for await (const chunk of response) {
      reading.onArrival();
      yield chunk;
    }
  }
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of isDecoded ? decoded(arriving(), encoding) : arriving()) {
      reading.admit(chunk.length, (bytes += chunk.length));
      chunks.push(chunk);
    }
  } finally {
    response.destroy();
  }
  return { bytes: Buffer.concat(chunks), isDecoded };
}
