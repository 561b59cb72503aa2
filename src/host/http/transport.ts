// One exchange with a server. Node's modules for it load on first use, since most backends never grant `http`.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';

export interface Hop {
  url: URL;
  method: string;
  headers: [name: string, value: string][];
  body: Buffer | undefined;
}

export const refusal = (code: string, message: string): Error => Object.assign(new Error(message), { code });

export function send({ url, method, headers, body }: Hop, signal: AbortSignal): Promise<IncomingMessage> {
  const { request }: typeof import('node:http') =
    url.protocol === 'https:' ? require('node:https') : require('node:http');
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, signal }, resolve).on('error', reject);
    outgoing.on('close', () => reject(refusal('ECONNRESET', 'socket hang up')));
    try {
      outgoing.setHeader('Accept-Encoding', 'gzip, deflate, br');
      for (const [name, value] of headers) outgoing.setHeader(name, value);
      // Node adds no length to the body of a GET, which the server would then read as a second request.
      if (body) outgoing.setHeader('Content-Length', body.length);
      outgoing.end(body);
    } catch (error) {
      outgoing.destroy(error as Error);
    }
  });
}

function decoded(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  if (!['gzip', 'x-gzip', 'deflate', 'br'].includes(encoding)) return response;
  const { constants, createBrotliDecompress, createUnzip }: typeof import('node:zlib') = require('node:zlib');
  // The flush setting accepts the empty body of a HEAD or a 304.
  const decoder =
    encoding === 'br'
      ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  delete response.headers['content-encoding'];
  return response.on('error', (error) => decoder.destroy(error)).pipe(decoder);
}

/** `admit` sees the decoded sizes and may throw, so a small compressed body cannot swell past a limit. */
export async function readBody(
  response: IncomingMessage,
  decompress: boolean,
  admit: (added: number, total: number) => void,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of (decompress ? decoded(response) : response) as AsyncIterable<Buffer>) {
      admit(chunk.length, (bytes += chunk.length));
      chunks.push(chunk);
    }
  } finally {
    response.destroy();
  }
  return Buffer.concat(chunks);
}
