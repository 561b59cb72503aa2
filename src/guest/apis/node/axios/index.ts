// The real axios. scripts/guest-bundles.mjs replaces its adapters and its platform with the files beside this one.
import axios, { Axios, AxiosError, AxiosHeaders, CanceledError } from 'axios';
import type { Http } from '../../http';
import { restoreNames } from '../module';

declare const native: Loader;

const http = native.load<Http>('http');

// Every way to make a request comes through this method, while the guest's call is still on the stack.
const prototype = Axios.prototype as unknown as { _request(...args: unknown[]): Promise<unknown> };
const start = prototype._request;
prototype._request = function (...args) {
  return http.blamingCaller(Promise.resolve(Reflect.apply(start, this, args)));
};

restoreNames({ Axios, AxiosError, AxiosHeaders, CanceledError });

export default axios;
