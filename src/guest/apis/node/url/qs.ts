// Stands in for `qs` inside the `url` package, since Node's own uses `querystring`.
import type querystring from 'node:querystring';

declare const native: Loader;

const load = (): typeof querystring => native.load('node/querystring');

export const parse = (text: string): object => load().parse(text);
export const stringify = (query: querystring.ParsedUrlQueryInput): string => load().stringify(query);
