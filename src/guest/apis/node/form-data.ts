// The interface of the `form-data` package, which itself is built on streams and files. This writes the same bytes.
import { defineTag } from '../../define';
import type { Forms } from '../fetch/forms';
import { Buffer } from './globals';
import { callLater, type Callback, restoreNames } from './module';
import * as is from './validate';

declare const native: Loader & { mimeType(extension: string): string | undefined };

const { quoted, randomHex } = native.load<Forms>('blob');

interface PartOptions {
  filename?: string;
  filepath?: string;
  contentType?: string;
  header?: string | Record<string, unknown>;
}

/** A Buffer may have been given a name, as a file's stream has. */
type Named = { name?: string; path?: string };

const path = (): typeof import('node:path') => native.load('node/path');

function mimeType(filename: string | undefined): string | undefined {
  return filename && native.mimeType(path().extname(`x.${filename}`).slice(1).toLowerCase());
}

function headersOf(field: unknown, value: is.Data, options: PartOptions): string {
  const ownName = (value as Named).name || (value as Named).path;
  const name = options.filename || ownName;
  const filename =
    typeof options.filepath === 'string'
      ? path().normalize(options.filepath).replaceAll('\\', '/')
      : name && path().basename(name);
  const type =
    options.contentType ||
    mimeType(ownName) ||
    mimeType(options.filepath || options.filename) ||
    (typeof value === 'string' ? [] : FormData.DEFAULT_CONTENT_TYPE);
  const headers: Record<string, unknown> = {
    'Content-Disposition': ['form-data', `name=${quoted(`${field}`)}`, filename ? `filename=${quoted(filename)}` : []],
    'Content-Type': type,
  };
  for (const [key, header] of Object.entries(options.header ?? {})) headers[key] ||= header;
  const lines = Object.entries(headers).flatMap(([key, header]) => {
    const values = [header ?? []].flat(2);
    return values.length > 0 ? `${key}: ${values.join('; ')}`.replace(/[\r\n]/g, encodeURIComponent) : [];
  });
  return lines.map((line) => `${line}\r\n`).join('');
}

class FormData {
  static LINE_BREAK = '\r\n';
  static DEFAULT_CONTENT_TYPE = 'application/octet-stream';

  /** Existing code reads and sets this. */
  _boundary: string | undefined;
  readonly #pieces: is.Data[] = [];

  append(field: unknown, given: unknown, settings?: PartOptions | string | null): void {
    if (Array.isArray(given)) throw new Error('Arrays are not supported.');
    const options = typeof settings === 'string' ? { filename: settings } : (settings ?? {});
    const value = typeof given === 'number' || given == null ? String(given) : is.data('value', given);
    const { header } = options;
    const head =
      typeof header === 'string' ? header : `--${this.getBoundary()}\r\n${headersOf(field, value, options)}\r\n`;
    this.#pieces.push(head, value, '\r\n');
  }

  getBoundary(): string {
    return (this._boundary ||= `--------------------------${randomHex(24)}`);
  }

  setBoundary(boundary: unknown): void {
    if (typeof boundary !== 'string') throw new TypeError('FormData boundary must be a string');
    this._boundary = boundary;
  }

  getHeaders(more: Record<string, unknown> = {}): Record<string, unknown> {
    const given = Object.entries(more ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    return { 'content-type': `multipart/form-data; boundary=${this.getBoundary()}`, ...Object.fromEntries(given) };
  }

  getBuffer(): Buffer {
    const pieces = [...this.#pieces, `--${this.getBoundary()}--\r\n`];
    return Buffer.concat(pieces.map((piece) => (typeof piece === 'string' ? Buffer.from(piece) : piece)));
  }

  getLengthSync(): number {
    return this.#pieces.length > 0 ? this.getBuffer().length : 0;
  }

  getLength(callback: Callback): void {
    callLater(callback, null, this.getLengthSync());
  }

  hasKnownLength(): boolean {
    return true;
  }

  toString(): string {
    return '[object FormData]';
  }
}
defineTag(FormData.prototype, 'FormData');
restoreNames({ FormData });

for (const name of ['submit', 'pipe']) {
  Reflect.set(FormData.prototype, name, () => {
    throw new Error(`FormData's ${name} is not available in a Code node: post the form with axios, or use getBuffer()`);
  });
}

// The package's can be called without `new`.
const CallableForm = new Proxy(FormData, { apply: () => new FormData() });
FormData.prototype.constructor = CallableForm;

export type PackageForm = FormData;
export default CallableForm;
