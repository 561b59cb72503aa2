// The standard's `FormData`. The package of nearly that name is in node/form-data.
import { defineInterface } from '../../define';
import { Blob, File } from './blob';
import { Pairs } from './pairs';

export type Entry = [name: string, value: string | File];

function entryOf(name: unknown, value: unknown, filename: unknown): Entry {
  const key = `${name}`.toWellFormed();
  if (!(value instanceof Blob)) {
    if (filename !== undefined) throw new TypeError("A FormData entry with a file name must be of type 'Blob'");
    return [key, `${value}`.toWellFormed()];
  }
  if (value instanceof File && filename === undefined) return [key, value];
  return [key, new File([value], filename ?? 'blob', value)];
}

export class FormData extends Pairs<Entry[1]> {
  #entries: Entry[] = [];

  append(name: unknown, value: unknown, filename?: unknown): void {
    this.#entries.push(entryOf(name, value, filename));
  }

  set(name: unknown, value: unknown, filename?: unknown): void {
    const entry = entryOf(name, value, filename);
    const first = this.#entries.findIndex(([key]) => key === entry[0]);
    this.delete(entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  delete(name: unknown): void {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  get(name: unknown): Entry[1] | null {
    return this.#entries.find(([key]) => key === `${name}`)?.[1] ?? null;
  }

  getAll(name: unknown): Entry[1][] {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  has(name: unknown): boolean {
    return this.get(name) !== null;
  }

  *entries(): IterableIterator<Entry> {
    for (let index = 0; index < this.#entries.length; index++) yield [...this.#entries[index]!];
  }
}
defineInterface(FormData, 'FormData');
