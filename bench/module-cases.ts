// Work for each module and API. A case is the body of an async function, which runs unchanged on Node and in a guest.
import { generateKeyPairSync, type KeyPairKeyObjectResult } from 'node:crypto';

const pem = ({ publicKey, privateKey }: KeyPairKeyObjectResult) => ({
  publicKey: publicKey.export({ type: 'spki', format: 'pem' }),
  privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }),
});

const rsa = pem(generateKeyPairSync('rsa', { modulusLength: 2048 }));
const p256 = pem(generateKeyPairSync('ec', { namedCurve: 'P-256' }));
const ed25519 = pem(generateKeyPairSync('ed25519'));

const line = (index: number): string => `2024-05-01 GET /orders/${(index * 7919) % 100_003} 200 ${index % 97}ms\n`;
const log = (lines: number): string => Array.from({ length: lines }, (_, index) => line(index)).join('');
const small = log(25);
const large = log(25_000);
const urls = Array.from({ length: 1000 }, (_, index) => `https://a.test/v1/../f${index}.txt?id=${index}&q=a+b%26c`);
const records = urls.map((url, id) => ({ id, url, tags: ['a', 'b'], owner: { name: `user ${id}` } }));

export type Case = [name: string, body: string, inputs?: unknown];

const onText = (name: string, body: string): Case[] => [
  [`${name}, 1 KB`, body, small],
  [`${name}, 1 MB`, body, large],
];

const signing = (hash: string | null): string => `const { sign, verify } = require('crypto'), data = Buffer.from('a');
  return verify(${JSON.stringify(hash)}, data, inputs.publicKey, sign(${JSON.stringify(hash)}, data, inputs.privateKey))`;

const encrypting = (mode: string): string => `
  const cipher = require('crypto').createCipheriv('aes-256-${mode}', Buffer.alloc(32), Buffer.alloc(16));
  return (cipher.update(inputs, 'utf8', 'base64') + cipher.final('base64')).slice(-20)`;

export const localCases: Case[] = [
  ...onText('crypto: HMAC-SHA-256', `return require('crypto').createHmac('sha256', 'k').update(inputs).digest('hex')`),
  [
    'crypto: 1,000 MD5 hashes',
    `const { createHash } = require('crypto');
    return inputs.map((url) => createHash('md5').update(url).digest('hex')).at(-1)`,
    urls,
  ],
  ...onText('crypto: AES-CBC', encrypting('cbc')),
  ...onText('crypto: AES-GCM', encrypting('gcm')),
  [
    'crypto: PBKDF2, 100,000 rounds',
    `return require('crypto').pbkdf2Sync('a', 'b', 1e5, 32, 'sha256').toString('hex')`,
  ],
  ['crypto: scrypt', `return require('crypto').scryptSync('a', 'b', 32).toString('hex')`],
  ['crypto: RSA-2048 from PEM, sign and verify', signing('sha256'), rsa],
  ['crypto: P-256 from PEM, sign and verify', signing('sha256'), p256],
  ['crypto: Ed25519 from PEM, sign and verify', signing(null), ed25519],
  ...onText(
    'Web Crypto: HMAC',
    `const key = await crypto.subtle.importKey('raw', Buffer.from('k'), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
    return Buffer.from(await crypto.subtle.sign('HMAC', key, Buffer.from(inputs))).toString('hex')`,
  ),
  ...onText(
    'zlib: gzip and gunzip',
    `const zlib = require('zlib'); return zlib.gunzipSync(zlib.gzipSync(inputs)).length`,
  ),
  ...onText('buffer: base64 and back', `return Buffer.from(Buffer.from(inputs).toString('base64'), 'base64').length`),
  [
    'buffer: 1,000 small ones',
    `return inputs.map((url) => Buffer.concat([Buffer.from(url).subarray(8), Buffer.alloc(2)]).toString('hex')).at(-1)`,
    urls,
  ],
  [
    'querystring: 1,000 queries',
    `const { parse, stringify } = require('querystring');
    return inputs.map((url) => stringify(parse(url.split('?')[1]))).at(-1)`,
    urls,
  ],
  ['url: parse 1,000', `const { parse } = require('url'); return inputs.map((url) => parse(url).path).at(-1)`, urls],
  [
    'path: 1,000 paths',
    `const path = require('path').posix; return inputs.map((url) => path.extname(path.join('/a', url))).at(-1)`,
    urls,
  ],
  [
    'events: 1,000 events',
    `let sum = 0;
    const emitter = new (require('events'))().on('item', (value) => (sum += value));
    for (let value = 0; value < 1000; value++) emitter.emit('item', value);
    return sum`,
  ],
  ['util: format one line', `return require('util').format('%s=%d', 'a', 1)`],
  ['util: inspect 100 records', `return require('util').inspect(inputs).length`, records.slice(0, 100)],
  ['util: compare 1,000 records', `return require('util').isDeepStrictEqual(...inputs)`, [records, records]],
  ['timers: 1,000 immediates', `for (let turn = 0; turn < 1000; turn++) await new Promise(setImmediate); return 1`],
  ['timers/promises: sleep 5 ms', `return require('timers/promises').setTimeout(5, 1)`],
];

/** `origin` answers with the body that it is sent. */
export function networkCases(origin: string): Case[] {
  return [
    ...onText('axios: post', `return (await require('axios').post('${origin}', inputs, { proxy: false })).data.length`),
    ...onText(
      'axios: form-data',
      `const form = new (require('form-data'))();
      form.append('file', Buffer.from(inputs), 'log.txt');
      return (await require('axios').post('${origin}', form, { proxy: false })).data.length`,
    ),
    ...onText(
      'fetch: post',
      `return (await (await fetch('${origin}', { method: 'POST', body: inputs })).text()).length`,
    ),
  ];
}
