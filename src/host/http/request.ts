// Makes a guest's HTTP request, if the host allows its origin. Nothing in the request is trusted.
import type { IncomingMessage } from 'node:http';
import { unwatch, watch } from '../abort';
import { messageOf } from '../backend';
import type { Hold } from '../held-bytes';
import type { HttpOptions } from '../types';
import type { HttpRequest, HttpResult } from './messages';
import { type Hop, readBody, refusal, send } from './transport';

const DEFAULT_MAX_RESPONSE_BYTES = 16 * 2 ** 20;
const DEFAULT_MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** These choose the server or frame the message, which is the host's business. */
const HOST_HEADERS =
  /^(?:host|connection|content-length|transfer-encoding|te|trailer|upgrade|keep-alive|expect|proxy-.*)$/;
/** Any other header might be a credential, such as an API key, and does not follow a redirect to another origin. */
const PUBLIC_HEADERS = /^(?:accept|accept-encoding|accept-language|content-type|range|user-agent)$/;

const tighter = (hosts: number, guests: unknown): number =>
  typeof guests === 'number' && guests >= 0 ? Math.min(hosts, guests) : hosts;

const keep = (hop: Hop, isKept: (name: string) => boolean): Hop['headers'] =>
  hop.headers.filter(([name]) => isKept(name.toLowerCase()));

function allowed(target: string, base: URL | undefined, options: HttpOptions): URL {
  if (!URL.canParse(target, base?.href)) throw refusal('ERR_INVALID_URL', 'Invalid URL');
  const url = new URL(target, base);
  // A blob: URL has the origin of the URL inside it.
  if (/^https?:$/.test(url.protocol) && options.allow.includes(url.origin)) return url;
  const where = url.origin === 'null' ? url.protocol : url.origin;
  throw refusal(
    'ERR_NOT_ALLOWED',
    `${base ? 'A redirect' : 'A request'} to ${where} is not allowed: it is not in http.allow`,
  );
}

function redirected(hop: Hop, { statusCode, headers }: IncomingMessage, options: HttpOptions): Hop {
  const next = { ...hop, url: allowed(headers.location!, hop.url, options) };
  if (next.url.origin !== hop.url.origin) next.headers = keep(next, (name) => PUBLIC_HEADERS.test(name));
  const becomesGet = statusCode === 303 ? hop.method !== 'HEAD' : statusCode! < 303 && hop.method === 'POST';
  if (!becomesGet) return next;
  return { ...next, method: 'GET', body: undefined, headers: keep(next, (name) => !name.startsWith('content-')) };
}

async function follow(given: HttpRequest, options: HttpOptions, signal: AbortSignal, hold: Hold): Promise<HttpResult> {
  let hop: Hop = {
    url: allowed(String(given.url), undefined, options),
    method: String(given.method).toUpperCase(),
    headers: given.headers.map(([name, value]) => [String(name), String(value)]),
    body: typeof given.body === 'string' ? Buffer.from(given.body, 'base64') : undefined,
  };
  hop.headers = keep(hop, (name) => !HOST_HEADERS.test(name));
  if (hop.method === 'CONNECT') throw refusal('ERR_NOT_ALLOWED', 'CONNECT is not allowed');
  const maxRedirects = tighter(options.maxRedirects ?? DEFAULT_MAX_REDIRECTS, given.maxRedirects);
  const { maxResponseBytes = DEFAULT_MAX_RESPONSE_BYTES } = options;
  for (let redirects = 0; ; redirects++) {
    const response = await send(hop, signal);
    const status = response.statusCode!;
    if (maxRedirects === 0 || !REDIRECTS.includes(status) || !response.headers.location) {
      const body = await readBody(response, given.decompress !== false, (added, total) => {
        if (total > maxResponseBytes)
          throw refusal('ERR_BAD_RESPONSE', `The response is too large (maxResponseBytes is ${maxResponseBytes})`);
        if (total > tighter(Infinity, given.maxContentLength))
          throw refusal('ERR_BAD_RESPONSE', `maxContentLength size of ${given.maxContentLength} exceeded`);
        hold(added);
      });
      const headers = response.headers as Record<string, string | string[]>;
      return {
        status,
        statusText: response.statusMessage ?? '',
        url: hop.url.href,
        headers,
        body: body.toString('base64'),
      };
    }
    response.destroy();
    if (redirects >= maxRedirects) {
      throw refusal(
        'ERR_FR_TOO_MANY_REDIRECTS',
        `Maximum number of redirects exceeded (maxRedirects is ${maxRedirects})`,
      );
    }
    hop = redirected(hop, response, options);
  }
}

/** `runEnded` cancels the request. */
export async function request(
  given: HttpRequest,
  options: HttpOptions | undefined,
  runEnded: AbortSignal,
  hold: Hold,
): Promise<HttpResult> {
  if (!options) {
    return {
      code: 'ERR_NOT_ALLOWED',
      error: 'Network access is off: the host must list the origin in the http.allow option',
    };
  }
  const cancel = new AbortController();
  const timer = given.timeout! > 0 ? setTimeout(() => cancel.abort(), tighter(2 ** 31 - 1, given.timeout)) : undefined;
  watch(runEnded, cancel);
  try {
    return await follow(given, options, cancel.signal, hold);
  } catch (error) {
    if (cancel.signal.aborted) return { code: 'ECONNABORTED', error: `timeout of ${given.timeout}ms exceeded` };
    const code = (error as NodeJS.ErrnoException).code ?? 'ERR_NETWORK';
    return { code, error: messageOf(error) || code };
  } finally {
    clearTimeout(timer);
    unwatch(runEnded, cancel);
  }
}
