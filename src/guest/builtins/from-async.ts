// The standard's `Array.fromAsync`. The engine's closes iterators at the wrong times, and comes as bytecode, which no
// patch can mend.

type Mapper = (value: unknown, index: number) => unknown;
type Source = Partial<AsyncIterable<unknown> & Iterable<unknown> & ArrayLike<unknown>>;

const { apply, construct } = Reflect;
const { defineProperty } = Object;
const { asyncIterator, iterator } = Symbol;
const { min, trunc } = Math;
const PlainArray = Array;

function isConstructor(value: unknown): value is ArrayConstructor {
  try {
    // Only a constructor's proxy can be constructed, and the trap keeps the value itself from running.
    return Boolean(construct(new Proxy(value as ArrayConstructor, { construct: () => ({}) }), []));
  } catch {
    return false;
  }
}

/** Reads each method once, as the standard does. */
function iterableOf(source: Source): AsyncIterable<unknown> | undefined {
  for (let turn = 0; turn < 2; turn++) {
    const key = turn === 0 ? asyncIterator : iterator;
    const method = (source as Record<symbol, unknown>)[key];
    if (method === undefined || method === null) continue;
    if (typeof method !== 'function') throw new TypeError(`${typeof method} is not a function`);
    return { __proto__: null, [key]: () => apply(method, source, []) } as unknown as AsyncIterable<unknown>;
  }
  return undefined;
}

function add(array: unknown[], index: number, value: unknown): void {
  const property = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  defineProperty(array, index, property);
}

async function collect(type: unknown, source: Source, map: Mapper | undefined, receiver: unknown): Promise<unknown[]> {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${typeof map} is not a function`);
  const Type = isConstructor(type) ? type : PlainArray;
  const iterable = iterableOf(source);
  const length = iterable ? 0 : min(trunc(+(source.length as number)), 2 ** 53 - 1);
  const array = iterable ? new Type<unknown>() : new Type<unknown>(length > 0 ? length : 0);
  let index = 0;
  if (iterable) {
    for await (const value of iterable) {
      add(array, index, map ? await apply(map, receiver, [value, index]) : value);
      index++;
    }
  }
  for (; index < length; index++) {
    const value = await source[index];
    add(array, index, map ? await apply(map, receiver, [value, index]) : value);
  }
  array.length = index;
  return array;
}

export const { fromAsync } = {
  fromAsync(this: unknown, source: Source, ...rest: [Mapper?, unknown?]): Promise<unknown[]> {
    return collect(this, source, rest[0], rest[1]);
  },
};
