// Compiled by `tsc -p types`, against the declarations that ship.
import axios, { type AxiosResponse } from 'axios';
import dayjs, { type Dayjs } from 'dayjs';
import utc from 'dayjs/plugin/utc';
import Upload from 'form-data';
import { createHmac, createSign, generateKeyPairSync, pbkdf2 } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import * as path from 'path';
import { setTimeout as sleep } from 'timers/promises';
import { promisify } from 'util';

const zlib = require('node:zlib');
const { parse } = require('url');

module.exports = async ({ url }: { url: string }) => {
  const mac: Buffer = createHmac('sha256', 'key').update(url).digest();
  const word: number = mac.subarray(4).readUInt32BE(0);
  const signature: string = createSign('sha256').update(mac).sign(generateKeyPairSync('ec').privateKey, 'hex');
  const derived: Buffer = await promisify(pbkdf2)('a', 'b', 1, 8, 'sha1');
  const packed: Buffer = await promisify(zlib.gzip)(Buffer.from(signature, 'hex'));
  const digest: ArrayBuffer = await crypto.subtle.digest('SHA-256', packed);

  const upload = new Upload();
  upload.append('file', derived, { filename: path.basename(url) });
  const posted: AxiosResponse<{ id: number }> = await axios.post(url, upload, { signal: AbortSignal.timeout(9) });
  const response = await fetch(url, { method: 'PUT', body: new Blob([digest]), headers: { a: 'b' } });
  dayjs.extend(utc);
  const day: Dayjs = dayjs((await require('axios').get<string>(url)).data);
  clearTimeout(setTimeout((count: number) => count, 1, word));
  await Promise.race([sleep(1), once(new EventEmitter(), 'done'), new Promise((resolve) => setTimeout(resolve, 1))]);

  // @ts-expect-error The sandbox lacks it.
  void zlib.brotliCompressSync;
  // @ts-expect-error It is no encoding.
  mac.toString('base65');
  // @ts-expect-error Bodies are not streams.
  void response.body.getReader();
  return [posted.data.id, response.headers.get('etag'), day.format(), parse(url, true).query.page];
};
