// What axios and `fetch` share: the call that has the host make a request.
import type { HttpCall, HttpRequest, HttpResult } from '../../../host/http/messages';

declare const native: {
  request(call: HttpCall): Promise<HttpResult>;
  placeAt(error: Error, earlier: Error): void;
};

let lastId = 0;

function send(request: Omit<HttpRequest, 'id'>): { result: Promise<HttpResult>; cancel(): void } {
  const id = ++lastId;
  // If the run has no calls left, the request goes on until the run ends.
  const cancel = (): void => void native.request({ cancel: id }).catch(() => {});
  return { result: native.request({ ...request, id }), cancel };
}

/** An error that is made in a later turn has none of the guest's frames. This gives it those of the present call. */
function blamingCaller<T>(result: Promise<T>): Promise<T> {
  const caller = new Error();
  return result.catch((error: unknown) => {
    if (error instanceof Error) native.placeAt(error, caller);
    throw error;
  });
}

const http = { send, blamingCaller };

export type Http = typeof http;
export default http;
