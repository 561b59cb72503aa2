import { coded, defineHidden, defineInterface, defineTag } from '../../define';
import { callable, requireArguments } from '../node/validate';

type Pair = [name: string, value: string];

declare const native: { parseQuery(query: string): Pair[]; serializeQuery(pairs: Pair[]): string };

export const toUsvString = (value: unknown): string => `${value}`.toWellFormed();

function parse(query: string): Pair[] {
  return native.parseQuery(query[0] === '?' ? query.slice(1) : query);
}

function pairsOf(init: unknown): Pair[] {
  if (Object(init) !== init) return init == null ? [] : parse(`${init}`);
  const source = init as Iterable<Iterable<unknown>>;
  if (source[Symbol.iterator] == null) {
    return [...new Map(Object.entries(source).map(([name, value]) => [toUsvString(name), toUsvString(value)]))];
  }
  if (typeof source[Symbol.iterator] !== 'function')
    throw coded(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  return Array.from(source, (entry) => {
    const pair = Object(entry) === entry && typeof entry[Symbol.iterator] === 'function' ? [...entry] : [];
    if (pair.length === 2) return pair.map(toUsvString) as Pair;
    throw coded(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
  });
}

/** Follows the list as it changes, as the standard's iterators do. */
function* iterate<T>(list: () => Pair[], show: (pair: Pair) => T): Generator<T> {
  for (let index = 0; index < list().length; index++) yield show(list()[index]!);
}
defineTag(iterate.prototype, 'URLSearchParams Iterator');

/** How a URL learns of changes to its parameters, and replaces them. A link back to it would make a cycle. */
export let hasChanged: (params: URLSearchParams) => boolean;
export let forgetChange: (params: URLSearchParams) => void;
export let refresh: (params: URLSearchParams, query: string) => void;

export class URLSearchParams {
  #pairs: Pair[];
  #hasChanged = false;

  static {
    hasChanged = (params) => params.#hasChanged;
    forgetChange = (params) => {
      params.#hasChanged = false;
    };
    refresh = (params, query) => {
      params.#pairs = parse(query);
    };
  }

  constructor(init: unknown = undefined) {
    this.#pairs = pairsOf(init);
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: unknown, value: unknown): void {
    requireArguments(arguments.length, 'name', 'value');
    this.#pairs.push([toUsvString(name), toUsvString(value)]);
    this.#hasChanged = true;
  }

  delete(name: unknown, value: unknown = undefined): void {
    const matches = matcher(arguments.length, name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#hasChanged = true;
  }

  get(name: unknown): string | null {
    return this.#pairs.find(matcher(arguments.length, name))?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    return this.#pairs.filter(matcher(arguments.length, name)).map((pair) => pair[1]);
  }

  has(name: unknown, value: unknown = undefined): boolean {
    return this.#pairs.some(matcher(arguments.length, name, value));
  }

  set(name: unknown, value: unknown): void {
    requireArguments(arguments.length, 'name', 'value');
    const pair: Pair = [toUsvString(name), toUsvString(value)];
    const first = this.#pairs.findIndex(([other]) => other === pair[0]);
    if (first >= 0) this.#pairs = this.#pairs.filter(([other], index) => other !== pair[0] || index === first);
    this.#pairs[first >= 0 ? first : this.#pairs.length] = pair;
    this.#hasChanged = true;
  }

  sort(): void {
    this.#pairs.sort(([left], [right]) => (left < right ? -1 : Number(left > right)));
    this.#hasChanged = true;
  }

  entries(): Iterator<Pair> {
    return iterate(
      () => this.#pairs,
      ([name, value]): Pair => [name, value],
    );
  }

  forEach(callback: (value: string, name: string, params: this) => void, thisArg: unknown = undefined): void {
    callable('callback', callback);
    for (const [name, value] of iterate(
      () => this.#pairs,
      (pair) => pair,
    ))
      callback.call(thisArg, value, name, this);
  }

  keys(): Iterator<string> {
    return iterate(
      () => this.#pairs,
      ([name]) => name,
    );
  }

  values(): Iterator<string> {
    return iterate(
      () => this.#pairs,
      ([, value]) => value,
    );
  }

  toString(): string {
    return native.serializeQuery(this.#pairs);
  }
}
defineInterface(URLSearchParams, 'URLSearchParams');
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);

function matcher(count: number, name: unknown, value?: unknown): (pair: Pair) => boolean {
  requireArguments(count, 'name');
  const wanted = [toUsvString(name), value === undefined ? value : toUsvString(value)];
  return (pair) => pair[0] === wanted[0] && (wanted[1] === undefined || pair[1] === wanted[1]);
}
