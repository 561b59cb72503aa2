// `Headers`.
import { defineHidden, defineInterface } from '../../define';
import { Pairs } from './pairs';

export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

function nameOf(given: unknown): string {
  const name = `${given}`;
  if (TOKEN.test(name)) return name.toLowerCase();
  throw new TypeError(`Headers: "${name}" is an invalid header name.`);
}

function valueOf(given: unknown): string {
  const text = `${given}`;
  const value = text.replace(/^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g, '');
  if (/[\u0100-\uffff]/.test(value)) {
    throw new TypeError('Cannot convert argument to a ByteString: a header has a character greater than 255.');
  }
  if (/[\r\n]/.test(value) || value.includes('\0'))
    throw new TypeError(`Headers: "${text}" is an invalid header value.`);
  return value;
}

/** Each name as it was first written, with its values joined. */
export let toWire: (headers: Headers) => [string, string][];
/** A response's headers cannot be changed. */
export let freeze: (headers: Headers) => void;

export class Headers extends Pairs<string> {
  readonly #fields = new Map<string, { written: string; values: string[] }>();
  #isFrozen = false;

  constructor(init?: unknown) {
    super();
    if (init === undefined) return;
    if (typeof init !== 'object' || !init) throw new TypeError('Headers: the argument must be a sequence or a record.');
    if (#fields in init) {
      for (const [key, { written, values }] of init.#fields) this.#fields.set(key, { written, values: [...values] });
      return;
    }
    for (const pair of Symbol.iterator in init ? (init as Iterable<Iterable<unknown>>) : Object.entries(init)) {
      const items = typeof pair === 'object' ? [...pair] : [];
      if (items.length !== 2) throw new TypeError(`Headers: expected name/value pair to be length 2.`);
      this.append(items[0], items[1]);
    }
  }

  append(name: unknown, value: unknown): void {
    const field = this.#fields.get(this.#keyToChange(name));
    if (field) field.values.push(valueOf(value));
    else this.set(name, value);
  }

  set(name: unknown, value: unknown): void {
    this.#fields.set(this.#keyToChange(name), { written: `${name}`, values: [valueOf(value)] });
  }

  delete(name: unknown): void {
    this.#fields.delete(this.#keyToChange(name));
  }

  get(name: unknown): string | null {
    const key = nameOf(name);
    return this.#fields.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  has(name: unknown): boolean {
    return this.#fields.has(nameOf(name));
  }

  getSetCookie(): string[] {
    return [...(this.#fields.get('set-cookie')?.values ?? [])];
  }

  *entries(): IterableIterator<[string, string]> {
    for (const key of [...this.#fields.keys()].sort()) {
      if (key === 'set-cookie') for (const cookie of this.getSetCookie()) yield [key, cookie];
      else if (this.#fields.has(key)) yield [key, this.get(key)!];
    }
  }

  #keyToChange(name: unknown): string {
    if (this.#isFrozen) throw new TypeError('immutable');
    return nameOf(name);
  }

  static {
    toWire = (headers) => [...headers.#fields].map(([key, { written }]) => [written, headers.get(key)!]);
    freeze = (headers) => void (headers.#isFrozen = true);
  }
}
defineInterface(Headers, 'Headers');
defineHidden(
  Headers.prototype,
  Symbol.for('nodejs.util.inspect.custom'),
  function (this: Headers, _depth: number, options: object, inspect: (value: unknown, options: object) => string) {
    return `Headers ${inspect(Object.fromEntries(toWire(this)), options)}`;
  },
);
