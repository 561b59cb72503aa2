// What the files in stored/ are given: data, keys made for this run, and the address of a loopback API.
import crypto from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { shut } from './servers.mjs';

const secret = 'whsec_tëst secret';
const payload = '{"event":"paid","note":"Größe ✓"}';
const issuedAt = 1_772_000_000;
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAIAAAADCAYAAAC56t6BAAAA';

const data = {
  orders: [
    { id: 'A1', customerId: 1, status: 'paid', total: 1234.5, placedAt: '2026-03-06T22:30:00Z' },
    { id: 'A2', customerId: 2, status: 'on hold', total: 0.1, placedAt: '2026-02-28T03:00:00Z' },
    { id: 'A3', customerId: 1, status: 'paid', total: 19.99, placedAt: '2026-10-30T12:00:00+09:00' },
    { id: 'A4', customerId: 9, status: 'on hold', total: 0.2, placedAt: '2025-12-31T23:59:59Z' },
  ],
  customers: [
    { id: 1, name: 'Ada "Ace" de Vries', email: 'Ada@Example.com' },
    { id: 2, name: ' ismail Çelik, Jr', email: null },
    { id: 3, name: 'Zoë', email: 'zoe at example' },
  ],
  html: `<h1>Tea &amp; cake</h1><ul><li class=product><a href="../p/1?a=b"> Sencha </a><b class=price>€4.50</b>
    <li class="product new"><a href="/p/2">Crème brûlée</a><b class=price>12 €</b></ul>`,
  markdown: '# News\n\n- **one** & [two](https://example.com)\n\n| a | b |\n|---|--:|\n| 1 | `2` |\n',
  rss: `<?xml version="1.0"?><rss><channel><item><title><![CDATA[Q&A <live>]]></title>
    <pubDate>Mon, 09 Mar 2026 10:00:00 +0100</pubDate><enclosure url="https://example.com/1.mp3"/></item></channel></rss>`,
  csv: '\ufeffid;name;total\r\n1;"Lamp; red";19.5\r\n2;"Two\nlines";3\r\n\r\n',
  workflowYaml:
    'name: CI\njobs:\n  test:\n    env: &env { DEBUG: "1" }\n    steps:\n      - uses: checkout\n        env: *env\n',
  modelReply: 'Here you are:\n```json\n{ "tags": ["a", "b",], "score": 0.9, }\n```',
  emailBody: 'Name: Ada\nPlan: Team (annual)\nCall +44 (20) 7946-0000, or write to ada+x@example.co.uk.',
  link: 'https://example.com/files/2026/Q1%20report.pdf?utm_source=news&tag=a&tag=b%20c&utm_medium=mail#top',
  png: `data:image/png;base64,${PNG}`,
  latin1Export: Buffer.from('Müller;Köln\r\nSeñor;Málaga\r\n', 'latin1').toString('base64'),
  gzippedLogs: gzipSync(
    JSON.stringify({ logEvents: ['INFO up', 'ERROR disk full'].map((message, timestamp) => ({ timestamp, message })) }),
  ).toString('base64'),
  samlRequest: String(
    new URLSearchParams({ SAMLRequest: deflateRawSync('<AuthnRequest ID="_9f2"/>').toString('base64') }),
  ),
};

function signedData() {
  const rsa = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 });
  const ec = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ed = crypto.generateKeyPairSync('ed25519');
  const pem = (key) => key.export({ type: 'pkcs8', format: 'pem' });

  const parts = [{ alg: 'RS256' }, { name: 'Zoë', exp: issuedAt }];
  const unsigned = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const aesKey = crypto.randomBytes(16);
  const iv = crypto.randomBytes(16);
  const cipher = crypto.createCipheriv('aes-128-gcm', aesKey, iv);
  return {
    keys: {
      rsaPrivate: pem(rsa.privateKey),
      rsaJwk: rsa.publicKey.export({ format: 'jwk' }),
      ecPrivate: pem(ec.privateKey),
    },
    token: `${unsigned}.${crypto.sign('sha256', Buffer.from(unsigned), rsa.privateKey).toString('base64url')}`,
    stripeHeader: `t=1,v1=${crypto.createHmac('sha256', secret).update(`1.${payload}`).digest('hex')}`,
    discord: {
      publicKey: ed.publicKey.export({ type: 'spki', format: 'der' }).subarray(-32).toString('hex'),
      timestamp: '1',
      signature: crypto.sign(null, Buffer.from(`1${payload}`), ed.privateKey).toString('hex'),
    },
    flow: {
      key: crypto.publicEncrypt({ key: rsa.publicKey, oaepHash: 'sha256' }, aesKey).toString('base64'),
      iv: iv.toString('base64'),
      data: Buffer.concat([cipher.update(payload), cipher.final(), cipher.getAuthTag()]).toString('base64'),
    },
  };
}

async function echo(request) {
  const { method, url, headers } = request;
  const body = (await buffer(request)).toString('latin1');
  const boundary = /boundary=(.+)/.exec(headers['content-type'])?.[1];
  const content = boundary
    ? { parts: body.split(`--${boundary}`).map((part) => part.trim()) }
    : { type: headers['content-type'], body };
  return { method, url, authorization: headers.authorization, ...content };
}

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://api');
  const [, route, status] = pathname.split('/');
  const json = (value, code = 200) =>
    response.writeHead(code, { 'content-type': 'application/json', 'retry-after': '1' }).end(JSON.stringify(value));
  const page = Number(searchParams.get('page'));
  if (route === 'echo') json(await echo(request));
  if (route === 'status') json({ status }, Number(status));
  if (route === 'pages') json({ items: [page, page * 10], next: page < 3 ? page + 1 : null });
  if (route === 'redirect') response.writeHead(302, { location: '/file' }).end();
  if (route === 'file') {
    const headers = { 'content-type': 'image/png', 'content-disposition': 'attachment; filename="dot.png"' };
    response.writeHead(200, headers).end(Buffer.from(PNG, 'base64'));
  }
}

/** Any other route, such as `/never`, gets no answer. */
export async function openParams() {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const api = `http://127.0.0.1:${server.address().port}`;
  return {
    params: { ...data, ...signedData(), secret, payload, issuedAt, api },
    close: () => shut(server),
  };
}
