// What the guest's axios and `fetch` exchange with the host. Bodies are base64.

export interface HttpRequest {
  /** Names the request within its run, for cancelling. */
  id: number;
  method: string;
  url: string;
  /** A later entry replaces an earlier one of the same name. */
  headers: [name: string, value: string | string[]][];
  body?: string;
  decompress?: boolean;
  /** How the bytes of a redirect's `Location` are read. axios takes them for Latin-1. */
  isLocationUtf8?: boolean;
  /** The longest wait for the response to begin, and then for each further piece of it. */
  timeout?: number;
  /** The guest may tighten the host's limits with these. */
  maxRedirects?: number;
  maxContentLength?: number;
}

export type HttpCall = HttpRequest | { cancel: number };

export interface HttpHead {
  status: number;
  statusText: string;
  headers: Record<string, string | string[]>;
}

export interface HttpResponse extends HttpHead {
  /** Of the last request, if there were redirects. */
  method: string;
  url: string;
  redirected: boolean;
  body: string;
  /** Whether the `content-encoding` has been undone. */
  isDecoded: boolean;
}

export interface HttpFailure {
  error: string;
  code: string;
  /** A policy or a limit stopped the request, not the network. */
  isRefusal?: boolean;
  details?: { errno?: number; syscall?: string };
  /** If it was the body that failed. */
  head?: HttpHead;
}

export type HttpResult = HttpResponse | HttpFailure;
