// The real axios, on an adapter that hands each request to the host. Only the fields of `HttpRequest` cross, so a
// `proxy`, `socketPath` or agent in the guest's config has no effect.
import axios, { AxiosError, AxiosHeaders, type AxiosResponse, type InternalAxiosRequestConfig } from 'axios';
import type { HttpRequest, HttpResult } from '../../../host/http/messages';
import type { BufferType } from './buffer';

declare const native: Loader & { request(request: HttpRequest): Promise<HttpResult> };

const { Buffer } = native.load<{ Buffer: BufferType }>('node/buffer');

const HAS_CREDENTIALS = /^\w+:\/\/[^/?#]*@/;
/** In Node, axios drops these from a header's value. */
const BEYOND_LATIN1 = /[\u0100-\uffff]/g;

function bodyOf(config: InternalAxiosRequestConfig): string | undefined {
  const data: unknown = config.data;
  if (data == null) return undefined;
  if (typeof data === 'string' || data instanceof ArrayBuffer || Buffer.isBuffer(data)) {
    const [bytes, { maxBodyLength = -1 }] = [Buffer.from(data as string), config];
    if (maxBodyLength < 0 || bytes.length <= maxBodyLength) return bytes.toString('base64');
    throw new AxiosError('Request body larger than maxBodyLength limit', AxiosError.ERR_BAD_REQUEST, config);
  }
  throw new AxiosError(
    'Data after transformation must be a string, an ArrayBuffer or a Buffer',
    AxiosError.ERR_BAD_REQUEST,
    config,
  );
}

function requestOf(config: InternalAxiosRequestConfig): HttpRequest {
  const headers = AxiosHeaders.from(config.headers).normalize(false);
  const url = new axios.Axios().getUri(config);
  if (HAS_CREDENTIALS.test(url)) headers.delete('Authorization');
  if (config.auth) {
    const credentials = Buffer.from(`${config.auth.username ?? ''}:${config.auth.password ?? ''}`);
    headers.set('Authorization', `Basic ${credentials.toString('base64')}`);
  }
  headers.set('User-Agent', `axios/${axios.VERSION}`, false);
  return {
    method: (config.method ?? 'get').toUpperCase(),
    url,
    headers: Object.entries(headers.toJSON(true)).map(([name, value]) => [name, `${value}`.replace(BEYOND_LATIN1, '')]),
    body: bodyOf(config),
    timeout: Number(config.timeout) || undefined,
    maxRedirects: config.maxRedirects,
    decompress: config.decompress,
    maxContentLength: config.maxContentLength,
  };
}

/** Rejects when the guest cancels. axios then throws its own error for that. */
function cancellation(config: InternalAxiosRequestConfig): Promise<never> {
  return new Promise((_, reject) => void config.cancelToken?.promise.then(reject));
}

async function adapter(config: InternalAxiosRequestConfig): Promise<AxiosResponse> {
  if (config.responseType === 'stream') {
    throw new AxiosError(
      "responseType 'stream' is not supported: use 'arraybuffer'",
      AxiosError.ERR_NOT_SUPPORT,
      config,
    );
  }
  if (config.beforeRedirect) {
    throw new AxiosError('beforeRedirect is not supported: use maxRedirects: 0', AxiosError.ERR_NOT_SUPPORT, config);
  }
  const result = await Promise.race([native.request(requestOf(config)), cancellation(config)]);
  if ('error' in result) {
    if (result.code !== AxiosError.ECONNABORTED) throw new AxiosError(result.error, result.code, config, {});
    const code = config.transitional?.clarifyTimeoutError ? AxiosError.ETIMEDOUT : result.code;
    throw new AxiosError(config.timeoutErrorMessage ?? result.error, code, config, {});
  }
  const { status, statusText } = result;
  const bytes = Buffer.from(result.body, 'base64');
  const data =
    config.responseType === 'arraybuffer' ? bytes : bytes.toString(config.responseEncoding).replace(/^\uFEFF/, '');
  const request = { res: { responseUrl: result.url } };
  const response = { data, status, statusText, headers: new AxiosHeaders(result.headers), config, request };
  if (!config.validateStatus || config.validateStatus(status)) return response;
  const code = status >= 400 && status < 500 ? AxiosError.ERR_BAD_REQUEST : AxiosError.ERR_BAD_RESPONSE;
  throw new AxiosError(`Request failed with status code ${status}`, code, config, request, response);
}

axios.defaults.adapter = adapter;
// Bundling renames a class that refers to itself.
Object.defineProperty(AxiosError, 'name', { value: 'AxiosError' });

export default axios;
