// One exchange with a server. Node's modules for it load on first use, since most backends never grant `http`.
import type { Agent, IncomingMessage } from 'node:http';
import type { HttpOptions } from '../types';
import { checkHost, publicLookup, whenVerified } from './guard';
import type { HttpRequest } from './messages';

export interface Hop {
  url: URL;
  /** The path and the query, as they are sent. */
  target: string;
  method: string;
  headers: HttpRequest['headers'];
  body: Buffer | undefined;
  mustBePublic: boolean;
}

/** Before 20.12, Node itself crashes if a socket is closed while it chooses among a name's addresses. */
const FAMILY_OPTIONS = /^20\.(?:\d|1[01])\./.test(process.versions.node) ? { autoSelectFamily: false } : {};

function agentFor(url: URL, given: HttpOptions['agent']): Agent | undefined {
  if (typeof given === 'function') return given(new URL(url.href)) as Agent | undefined;
  // Each of Node's own two classes speaks one protocol, and one that holds a certificate authority must not stop plain
  // requests. Any other agent might be a proxy, which is never bypassed.
  const other: typeof import('node:http') = url.protocol === 'https:' ? require('node:http') : require('node:https');
  const { constructor, options } = (given ?? {}) as { options?: { proxyEnv?: unknown } };
  return constructor === other.Agent && !options?.proxyEnv ? undefined : (given as Agent | undefined);
}

export function send(hop: Hop, options: HttpOptions, signal: AbortSignal): Promise<IncomingMessage> {
  const { url, method, headers, body, mustBePublic } = hop;
  const { request }: typeof import('node:http') =
    url.protocol === 'https:' ? require('node:https') : require('node:http');
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (mustBePublic) checkHost(url);
    const agent = agentFor(url, options.agent);
    const lookup = mustBePublic ? publicLookup(url) : undefined;
    const settings = { path: hop.target, method, agent, lookup, signal, ...FAMILY_OPTIONS };
    const outgoing = request(url, settings, resolve).on('error', reject);
    outgoing.on('close', () => reject(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' })));
    try {
      for (const [name, value] of headers) outgoing.setHeader(name, value);
      // Node adds no length to the body of a GET, which the server would then read as a second request.
      if (body) outgoing.setHeader('Content-Length', body.length);
      if (mustBePublic) whenVerified(outgoing, url, agent, () => outgoing.end(body));
      else outgoing.end(body);
    } catch (error) {
      outgoing.destroy(error as Error);
    }
  });
}
