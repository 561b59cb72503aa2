// Makes a guest's HTTP request: follows its redirects, and holds it to the limits.
import { unwatch, watch } from '../abort';
import { messageOf } from '../backend';
import type { Hold } from '../held-bytes';
import { clearTimeout, setTimeout } from '../timers';
import type { HttpOptions } from '../types';
import { readBody, type Reading } from './body';
import { firstHop, nextHop } from './hops';
import type { HttpCall, HttpFailure, HttpHead, HttpRequest, HttpResult } from './messages';
import { Refusal } from './refusal';
import { send } from './transport';

const DEFAULT_MAX_RESPONSE_BYTES = 16 * 2 ** 20;
const DEFAULT_MAX_REDIRECTS = 10;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Each run's requests that it may still cancel, by the signal of its end. */
const inFlight = new WeakMap<AbortSignal, Map<unknown, AbortController>>();

const tighter = (hosts: number, guests: unknown): number =>
  typeof guests === 'number' && guests >= 0 ? Math.min(hosts, guests) : hosts;

function sizeLimits(given: HttpRequest, options: HttpOptions, hold: Hold): Reading['admit'] {
  const { maxResponseBytes = DEFAULT_MAX_RESPONSE_BYTES } = options;
  return (added, total) => {
    if (total > maxResponseBytes) {
      throw new Refusal('ERR_BAD_RESPONSE', `The response is too large (maxResponseBytes is ${maxResponseBytes})`);
    }
    if (total > tighter(Infinity, given.maxContentLength)) {
      throw new Refusal('ERR_BAD_RESPONSE', `maxContentLength size of ${given.maxContentLength} exceeded`);
    }
    try {
      hold(added);
    } catch (error) {
      throw new Refusal('ERR_BAD_RESPONSE', messageOf(error));
    }
  };
}

/** The response that is no redirect, or is one that the guest does not want followed. */
async function follow(given: HttpRequest, options: HttpOptions, signal: AbortSignal) {
  const hostsMax = options.maxRedirects ?? DEFAULT_MAX_REDIRECTS;
  const maxRedirects = tighter(hostsMax, given.maxRedirects);
  let hop = await firstHop(given, options);
  for (let redirects = 0; ; redirects++) {
    const response = await send(hop, options, signal);
    if (maxRedirects === 0 || !REDIRECTS.includes(response.statusCode!) || !response.headers.location) {
      return { response, method: hop.method, url: hop.url.origin + hop.target, redirected: redirects > 0 };
    }
    response.destroy();
    if (redirects >= maxRedirects) {
      const whose = maxRedirects === given.maxRedirects ? '' : ` (maxRedirects is ${hostsMax})`;
      throw new Refusal('ERR_FR_TOO_MANY_REDIRECTS', `Maximum number of redirects exceeded${whose}`);
    }
    const asLatin1 = response.headers.location;
    const location = given.isLocationUtf8 ? Buffer.from(asLatin1, 'latin1').toString() : asLatin1;
    hop = await nextHop(hop, response.statusCode!, location, options);
  }
}

function failureOf(error: unknown): HttpFailure {
  if (error instanceof Refusal) return { code: error.code, error: error.message, isRefusal: true };
  const { code = 'ERR_NETWORK', errno, syscall } = error as NodeJS.ErrnoException;
  return { code, error: messageOf(error) || code, details: { errno, syscall } };
}

/** `runEnded` cancels the request. */
export async function request(
  given: HttpCall,
  options: HttpOptions | undefined,
  runEnded: AbortSignal,
  hold: Hold,
): Promise<HttpResult | void> {
  if (!options) {
    const message = 'Network access is off: the host must list the origin in the http.allow option';
    return failureOf(new Refusal('ERR_NOT_ALLOWED', message));
  }
  const ofRun = inFlight.get(runEnded) ?? new Map<unknown, AbortController>();
  inFlight.set(runEnded, ofRun);
  if ('cancel' in given) return ofRun.get(given.cancel)?.abort();

  const cancel = new AbortController();
  const timeoutMs = tighter(MAX_TIMEOUT_MS, given.timeout);
  const timer = given.timeout! > 0 ? setTimeout(() => cancel.abort(), timeoutMs) : undefined;
  ofRun.set(given.id, cancel);
  watch(runEnded, cancel);
  let head: HttpHead | undefined;
  try {
    const { response, ...route } = await follow(given, options, cancel.signal);
    const headers = response.headers as HttpHead['headers'];
    head = { status: response.statusCode!, statusText: response.statusMessage ?? '', headers };
    timer?.refresh();
    const { bytes, isDecoded } = await readBody(response, {
      decompress: given.decompress !== false,
      onArrival: () => timer?.refresh(),
      admit: sizeLimits(given, options, hold),
    });
    return { ...head, ...route, body: bytes.toString('base64'), isDecoded };
  } catch (error) {
    // Only after a timeout is anyone still waiting for the answer.
    if (cancel.signal.aborted) return { code: 'ECONNABORTED', error: `timeout of ${given.timeout}ms exceeded` };
    return { ...failureOf(error), head };
  } finally {
    clearTimeout(timer);
    ofRun.delete(given.id);
    unwatch(runEnded, cancel);
  }
}
