import { coded, defineInterface } from '../../define';
import { requireArguments } from '../node/validate';
import { forgetChange, hasChanged, refresh, toUsvString, URLSearchParams } from './search-params';

declare const native: {
  /** Both give the parts in the order of `PARTS`, a line each. */
  parse(input: string, base: string | undefined): string | undefined;
  update(href: string, part: string, value: string): string | undefined;
  /** IDNA, for the `url` module. An invalid name gives ''. */
  hostToAscii(host: string): string;
  hostToUnicode(host: string): string;
};

const PARTS = 'href origin protocol username password host hostname port pathname search hash'.split(' ');
const SEARCH = PARTS.indexOf('search');

const parse = (input: unknown, base: unknown): string | undefined =>
  native.parse(`${input}`, base === undefined ? base : `${base}`);

function parseOrThrow(input: string, base?: string): string[] {
  const parts = parse(input, base)?.split('\n');
  if (parts) return parts;
  const error = coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL');
  throw Object.assign(error, base === undefined ? { input } : { input, base });
}

class URL {
  #parts: string[];
  /** The query is written back when it is next read, so that adding many parameters takes linear time. */
  #params: URLSearchParams | undefined;

  constructor(input: unknown, base: unknown = undefined) {
    requireArguments(arguments.length, 'url');
    this.#parts = parseOrThrow(`${input}`, base === undefined ? base : `${base}`);
  }

  static canParse(input: unknown, base: unknown = undefined): boolean {
    requireArguments(arguments.length, 'url');
    return parse(input, base) !== undefined;
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    requireArguments(arguments.length, 'url');
    const href = parse(input, base)?.split('\n', 1)[0];
    return href === undefined ? null : new URL(href);
  }

  get searchParams(): URLSearchParams {
    return (this.#params ??= new URLSearchParams(this.#parts[SEARCH]));
  }

  toString(): string {
    return this.#read(0);
  }

  toJSON(): string {
    return this.#read(0);
  }

  #read(index: number): string {
    if (this.#params && hasChanged(this.#params)) {
      this.#parts = native.update(this.#parts[0]!, 'search', `${this.#params}`)?.split('\n') ?? this.#parts;
      forgetChange(this.#params);
    }
    return this.#parts[index]!;
  }

  #write(part: string, value: string): void {
    const href = this.#read(0);
    this.#parts =
      part === 'href' ? parseOrThrow(value) : (native.update(href, part, value)?.split('\n') ?? this.#parts);
    if (this.#params && (part === 'href' || part === 'search')) refresh(this.#params, this.#parts[SEARCH]!);
  }

  static {
    PARTS.forEach((part, index) => {
      const accessors = {
        get(this: URL): string {
          return this.#read(index);
        },
        set(this: URL, value: unknown): void {
          this.#write(part, toUsvString(value));
        },
      };
      const kind = part === 'origin' ? { get: accessors.get } : accessors;
      Object.defineProperty(this.prototype, part, { ...kind, configurable: true });
    });
  }
}
defineInterface(URL, 'URL');

export default { URL, URLSearchParams, hostToAscii: native.hostToAscii, hostToUnicode: native.hostToUnicode };
