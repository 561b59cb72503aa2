// `multipart/form-data`, written and read.
import { Buffer } from '../node/globals';
import { bytesOf, File } from './blob';
import { FormData } from './form-data';

declare const native: { randomHex(digits: number): string };

/** Unpredictable, so that no field can hold the boundary that will frame it. */
export const randomHex = (digits: number): string => native.randomHex(digits);

const withCrlf = (text: string): string => text.replace(/\r?\n|\r/g, '\r\n');
export const quoted = (text: string): string => `"${text.replace(/[\r\n"]/g, encodeURIComponent)}"`;

export function writeMultipart(form: FormData, boundary: string): Buffer {
  const pieces: Uint8Array[] = [];
  const add = (text: string): void => void pieces.push(Buffer.from(text));
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value === 'string') {
      add(`${head}\r\n\r\n${withCrlf(value)}\r\n`);
    } else {
      const filename = value.name && `; filename=${quoted(value.name)}`;
      add(`${head}${filename}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`);
      pieces.push(bytesOf(value));
      add('\r\n');
    }
  }
  add(`--${boundary}--\r\n`);
  return Buffer.concat(pieces);
}

function parameterOf(header: string, name: string): string | undefined {
  const [, inQuotes, bare] = new RegExp(`;\\s*${name}=(?:"([^"]*)"|([^;\\s]*))`, 'i').exec(header) ?? [];
  return (inQuotes ?? bare)?.replace(/%(?:0[ad]|22)/gi, decodeURIComponent);
}

export function readMultipart(body: Buffer, contentType: string): FormData {
  const malformed = (): never => {
    throw new TypeError('Failed to parse body as FormData.');
  };
  const boundary = parameterOf(contentType, 'boundary') ?? malformed();
  const [, ...parts] = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`);
  if (!parts.pop()?.startsWith('--')) malformed();
  const form = new FormData();
  for (const part of parts) {
    const headEnd = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, headEnd < 0 ? malformed() : headEnd), 'latin1').toString();
    const content = Buffer.from(part.slice(headEnd + 4), 'latin1');
    const disposition = /^content-disposition:(.*)/im.exec(head)?.[1] ?? malformed();
    const filename = parameterOf(disposition, 'filename');
    const type = /^content-type:(.*)/im.exec(head)?.[1]!.trim() ?? 'text/plain';
    const value = filename === undefined ? content.toString() : new File([content], filename, { type });
    form.append(parameterOf(disposition, 'name') ?? malformed(), value);
  }
  return form;
}
