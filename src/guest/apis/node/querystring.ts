// Node's `querystring`. The packages of that name follow an older version, or lack the separators.
import { coded } from '../../define';
import { refuseMissing } from './module';

declare const native: Loader;

type Codec = (text: string) => string;
type Parsed = Record<string, string | string[]>;

const DEFAULT_MAX_KEYS = 1000;
const ESCAPE = /%([\da-f]{2})/gi;

function escape(value: unknown): string {
  try {
    return encodeURIComponent(value as string);
  } catch (error) {
    throw error instanceof URIError ? coded(URIError, 'ERR_INVALID_URI', 'URI malformed') : error;
  }
}

/** A broken escape stays as it is, and bytes that are not UTF-8 become U+FFFD. */
function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    const bytes = text.replace(ESCAPE, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    return native.load<{ Buffer: BufferConstructor }>('node/buffer').Buffer.from(bytes, 'latin1').toString();
  }
}

function textOf(value: unknown): string {
  if (typeof value === 'number') return Number.isFinite(value) ? `${value}` : '';
  return typeof value === 'string' || typeof value === 'bigint' || typeof value === 'boolean' ? `${value}` : '';
}

function stringify(object: unknown, sep?: string, eq?: string, options?: { encodeURIComponent?: Codec }): string {
  if (typeof object !== 'object' || !object) return '';
  const encode = options?.encodeURIComponent ?? querystring.escape;
  const pairs: string[] = [];
  for (const [key, value] of Object.entries(object)) {
    const start = encode(key) + (eq || '=');
    if (!Array.isArray(value)) pairs.push(start + encode(textOf(value)));
    else for (const item of value) pairs.push(start + encode(textOf(item)));
  }
  return pairs.join(sep || '&');
}

function decoderOf(custom: Codec): Codec {
  if (custom === unescape) {
    return (text) => (text.search(ESCAPE) < 0 ? text.replaceAll('+', ' ') : unescape(text.replaceAll('+', ' ')));
  }
  return (text) => {
    try {
      return text && custom(text.replaceAll('+', '%20'));
    } catch {
      return unescape(text.replaceAll('+', ' '));
    }
  };
}

function parse(text: unknown, sep?: string, eq?: string, options?: { maxKeys?: number; decodeURIComponent?: Codec }) {
  const parsed: Parsed = Object.create(null);
  if (typeof text !== 'string') return parsed;
  const decode = decoderOf(options?.decodeURIComponent ?? querystring.unescape);
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const equals = `${eq || '='}`;
  for (const pair of text.split(`${sep || '&'}`, maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (!pair) continue;
    const at = pair.indexOf(equals);
    const key = decode(at < 0 ? pair : pair.slice(0, at));
    const value = at < 0 ? '' : decode(pair.slice(at + equals.length));
    const earlier = parsed[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else parsed[key] = earlier === undefined ? value : [earlier, value];
  }
  return parsed;
}

const querystring: { escape: Codec; unescape: Codec; [member: string]: unknown } = {
  unescape,
  escape,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default refuseMissing('querystring', querystring);
