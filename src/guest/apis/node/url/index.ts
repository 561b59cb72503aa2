// Node's `url`: the standard classes, and the older functions from the `url` package.
import * as legacy from 'url/url.js';
import { URL, URLSearchParams } from '../globals';
import { refuseMissing } from '../module';
import * as is from '../validate';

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

const { Url, resolve } = legacy;

export default refuseMissing('url', { Url, parse, resolve, format, URL, URLSearchParams, domainToASCII });
