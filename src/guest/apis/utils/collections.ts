type Row = Record<PropertyKey, unknown>;
type Selector = PropertyKey | ((item: unknown) => unknown) | null | undefined;

const { hasOwn, keys: ownKeys, defineProperty } = Object;
const { isArray, from } = Array;

/** Assigning `__proto__` would set the prototype. */
function put(target: Row, key: PropertyKey, value: unknown): void {
  if (key === '__proto__') defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  else target[key] = value;
}

function toKey(value: unknown): PropertyKey {
  return typeof value === 'symbol' ? value : `${value}`;
}

function eachRow(source: unknown, reshape: (row: Row) => Row): unknown {
  const one = (row: unknown): Row => (row == null ? {} : reshape(Object(row)));
  return isArray(source) ? source.map(one) : one(source);
}

export function pick(source: unknown, ...keys: unknown[]): unknown {
  const wanted = keys.flat().map(toKey);
  return eachRow(source, (row) => {
    const picked: Row = {};
    for (const key of wanted) {
      if (hasOwn(row, key) || (key in row && !(key in Object.prototype))) put(picked, key, row[key]);
    }
    return picked;
  });
}

export function omit(source: unknown, ...keys: unknown[]): unknown {
  const unwanted = new Set(keys.flat().map(toKey));
  return eachRow(source, (row) => {
    const kept: Row = {};
    for (const key of ownKeys(row)) if (!unwanted.has(key)) put(kept, key, row[key]);
    return kept;
  });
}

/** As in lodash, a key that an item has is not read as a path. */
function selectorOf(key: Selector): (item: unknown) => unknown {
  if (typeof key === 'function') return key;
  if (key == null) return (item) => item;
  if (typeof key === 'object') throw new TypeError('The key must be a name, a dotted path or a function');
  const isPath = typeof key === 'string' && (key.includes('.') || key.includes('['));
  if (!isPath) return (item) => (item as Row | undefined)?.[key];
  const steps = key.replaceAll('[', '.').replaceAll(']', '').split('.');
  if (key[0] === '[') steps.shift();
  return (item) => {
    if (item != null && key in Object(item)) return (item as Row)[key];
    let value = item;
    for (const step of steps) value = (value as Row | undefined)?.[step];
    return value;
  };
}

/** As in lodash, nothing is an empty list, and an object stands for its values. */
function itemsOf(collection: unknown): unknown[] {
  if (isArray(collection)) return collection;
  if (collection == null) return [];
  const object = Object(collection);
  return Symbol.iterator in object || typeof object.length === 'number' ? from(object) : Object.values(object);
}

export function groupBy(collection: unknown, key: Selector): Row {
  const select = selectorOf(key);
  const groups: Record<PropertyKey, unknown[]> = {};
  for (const item of itemsOf(collection)) {
    const name = toKey(select(item));
    if (hasOwn(groups, name)) groups[name]!.push(item);
    else put(groups, name, [item]);
  }
  return groups;
}

export function keyBy(collection: unknown, key: Selector): Row {
  const select = selectorOf(key);
  const items: Row = {};
  for (const item of itemsOf(collection)) put(items, toKey(select(item)), item);
  return items;
}

export function uniqBy(collection: unknown, key: Selector): unknown[] {
  const select = selectorOf(key);
  const seen = new Set<unknown>();
  const unique: unknown[] = [];
  for (const item of itemsOf(collection)) {
    if (seen.size !== seen.add(select(item)).size) unique.push(item);
  }
  return unique;
}
