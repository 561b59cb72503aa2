// Node's `url`: the standard classes, and the older functions from the `url` package.
import punycode from 'punycode/punycode.js';
import * as legacy from 'url/url.js';
import { coded } from '../../../define';
import { URL, URLSearchParams } from '../globals';
import { refuseMissing } from '../module';
import * as is from '../validate';

declare const native: Loader;

interface FormatOptions {
  auth?: boolean;
  fragment?: boolean;
  search?: boolean;
}

function parse(text: unknown, parseQuery?: boolean, slashesDenoteHost?: boolean): unknown {
  if (text instanceof legacy.Url) return text;
  const parsed = legacy.parse(is.string('url', text), parseQuery, slashesDenoteHost);
  if (!parseQuery || parsed.search?.length) return parsed;
  return Object.assign(parsed, { search: null, query: Object.create(null) });
}

function format(url: unknown, { auth = true, fragment = true, search = true }: FormatOptions = {}): string {
  if (typeof url !== 'string' && (typeof url !== 'object' || !url)) {
    is.wrongType('urlObject', 'one of type object or string', url);
  }
  if (!(url instanceof URL)) return legacy.format(url);
  const copy = new URL(url.href);
  if (!auth) Object.assign(copy, { username: '', password: '' });
  if (!fragment) copy.hash = '';
  if (!search) copy.search = '';
  return copy.href;
}

function domainToASCII(domain: unknown): string {
  return URL.canParse(`ws://${domain}`) ? new URL(`ws://${domain}`).hostname : '';
}

const domainToUnicode = (domain: unknown): string => punycode.toUnicode(domainToASCII(domain));

function fileURLToPath(given: unknown): string {
  const { protocol, hostname, pathname } = given instanceof URL ? given : new URL(is.string('path', given));
  if (protocol !== 'file:') throw coded(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (hostname) throw coded(TypeError, 'ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty');
  if (!/%2f/i.test(pathname)) return decodeURIComponent(pathname);
  throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
}

function pathToFileURL(given: unknown): URL {
  const path = is.string('path', given);
  const resolved = native.load<typeof import('node:path')>('node/path').resolve(path);
  const end = path.endsWith('/') && resolved !== '/' ? '/' : '';
  return new URL(`file://${resolved.replace(/[%\\\s?#[\]^|]/g, encodeURIComponent)}${end}`);
}

function urlToHttpOptions({ protocol, hostname, hash, search, pathname, href, port, username, password }: URL): object {
  const parts = { protocol, hostname: hostname.replace(/^\[|\]$/g, ''), hash, search, pathname };
  const auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return {
    ...parts,
    path: pathname + search,
    href,
    ...(port && { port: Number(port) }),
    ...(auth !== ':' && { auth }),
  };
}

const { Url, resolve } = legacy;

export default refuseMissing('url', {
  Url,
  parse,
  resolve,
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  fileURLToPath,
  pathToFileURL,
  urlToHttpOptions,
});
