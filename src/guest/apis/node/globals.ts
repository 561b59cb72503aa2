// Node's globals, for the modules and the npm packages inside them. The guest's own may be absent, or its variables.
// Each is loaded only by a bundle that uses it.
import type * as Buffers from 'node:buffer';
import type * as Urls from 'node:url';
import type { TextDecoder as Decoder } from 'node:util';

declare const native: Loader;

// @__NO_SIDE_EFFECTS__
function member<T>(bundle: string, name: string): T {
  return native.load<Record<string, T>>(bundle)[name]!;
}

export const Buffer = member<BufferConstructor>('node/buffer', 'Buffer');
export type Buffer = Buffers.Buffer;
export const Blob = member<typeof Buffers.Blob>('blob', 'Blob');
export type Blob = Buffers.Blob;
export const TextDecoder = member<typeof Decoder>('encoding', 'TextDecoder');
export const URL = member<typeof Urls.URL>('url', 'URL');
export type URL = Urls.URL;
export const URLSearchParams = member<typeof Urls.URLSearchParams>('url', 'URLSearchParams');
export const process = { cwd: (): string => '/' };
