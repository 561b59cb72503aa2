// The methods by which `Headers` and `FormData` are iterated.

type Visit<V> = (value: V, name: string, owner: unknown) => void;

export abstract class Pairs<V> {
  abstract entries(): IterableIterator<[string, V]>;

  *keys(): IterableIterator<string> {
    for (const [name] of this.entries()) yield name;
  }

  *values(): IterableIterator<V> {
    for (const [, value] of this.entries()) yield value;
  }

  forEach(visit: Visit<V>, receiver?: unknown): void {
    for (const [name, value] of this.entries()) visit.call(receiver, value, name, this);
  }

  [Symbol.iterator](): IterableIterator<[string, V]> {
    return this.entries();
  }
}
