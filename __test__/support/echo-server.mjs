// A loopback server that answers with what it was sent, or in the way that the path asks for.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { listening } from './servers.mjs';

const ENCODERS = {
  gzip: ['gzip', zlib.gzipSync],
  deflate: ['deflate', zlib.deflateSync],
  raw: ['deflate', zlib.deflateRawSync],
  br: ['br', zlib.brotliCompressSync],
  broken: ['gzip', (text) => text],
};

async function echo(request) {
  // A boundary is random, and its length differs from one writer to another.
  const boundary = /boundary=(.+)/.exec(request.headers['content-type'])?.[1];
  const plain = (text) => (boundary ? text.replaceAll(boundary, 'BOUNDARY') : text);
  const bytes = await buffer(request);
  const { connection: _, 'content-length': length = 0, ...headers } = request.headersDistinct;
  return JSON.stringify({
    method: request.method,
    url: request.url,
    headers: Object.entries(headers)
      .map(([name, values]) => plain(`${name}: ${values.join('|')}`))
      .sort(),
    body: plain(bytes.toString('latin1')).trimEnd(),
    hasLength: Number(length) === bytes.length,
  });
}

export async function echoServer() {
  const closed = [];
  const server = createServer(async (request, response) => {
    const [, route, argument] = request.url.split(/[/?]/);
    const text = await echo(request);
    response.sendDate = false;
    response.on('close', () => closed.push(request.url));
    if (route === 'hang') return;
    if (route === 'reset') return request.socket.destroy();
    if (route === 'status') return response.writeHead(+argument, { 'x-why': 'asked' }).end('{"я":1}');
    if (route === 'redirect') return response.writeHead(+argument, { location: '/landed?a=1' }).end();
    if (route === 'accented') return response.writeHead(302, { location: Buffer.from('/é').toString('latin1') }).end();
    if (route === 'loop') return response.writeHead(302, { location: '/loop' }).end();
    if (route === 'bytes') return response.end(Buffer.from(argument, 'hex'));
    if (route === 'cookies') return response.writeHead(200, { 'set-cookie': ['a=1', 'b=2'], 'x-a': ['1', '2'] }).end();
    if (route === 'cut') return response.write('begun', () => request.socket.end());
    if (route === 'stall') return response.write('begun');
    if (route === 'encoded') {
      const [name, encode] = ENCODERS[argument];
      return response.writeHead(200, { 'content-encoding': name }).end(encode('{"a":"я"}'));
    }
    if (route === 'drip') {
      for (let count = 0; count < 30; count++) await sleep(50, response.write('.'));
      return response.end();
    }
    response.writeHead(200, { 'content-type': 'application/json' }).end(text);
  });
  return { origin: `http://127.0.0.1:${await listening(server)}`, closed };
}
