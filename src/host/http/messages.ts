// What the guest's axios adapter and the host exchange, as JSON. Bodies are base64.

export interface HttpRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  body?: string;
  decompress?: boolean;
  /** The guest may tighten the host's limits with these. */
  timeout?: number;
  maxRedirects?: number;
  maxContentLength?: number;
}

export type HttpResult =
  | { status: number; statusText: string; url: string; headers: Record<string, string | string[]>; body: string }
  | { error: string; code: string };
