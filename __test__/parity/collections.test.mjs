import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';
import { isHeapChecked } from '../support/platform.mjs';
import { expectSameWhenTampered, TAMPERINGS } from '../support/tampering.mjs';

const random = seeded(23);

function useCollections(steps) {
  const keys = [{}, {}, Symbol('key'), []];
  const weak = [new WeakMap(), new WeakMap(), new WeakSet()];
  const sets = [new Set(), new Set(), new Set()];
  let iterator = sets[0].entries();
  const seen = [];
  for (const [turn, [action, which, index]] of steps.entries()) {
    const key = keys[index];
    const other = sets[index % 3];
    if (action === 'remember') seen.push(!!(weak[which].set?.(key, [turn, key]) ?? weak[which].add(key)));
    if (action === 'forget') seen.push(weak[which].delete(key));
    if (action === 'drop key') keys[index] = {};
    if (action === 'drop collection') weak[which] = new weak[which].constructor();
    if (action === 'add') sets[which].add(`item ${index}`).add(turn % 7);
    if (action === 'delete') seen.push(sets[which].delete(`item ${index}`));
    if (action === 'clear') sets[which].clear();
    if (action === 'iterate') iterator = sets[which].entries();
    if (action === 'next') seen.push(iterator.next().value);
    if (action === 'each') other.forEach((value, same) => seen.push(value, same, sets[which].delete(value)));
    seen.push(weak.map((collection) => keys.map((each) => collection.get?.(each)?.[0] ?? collection.has(each))).join());
  }
  return [seen, sets.map((set) => [...set])];
}

test('sets, and weak collections that share keys, hold what was put in them', async () => {
  const actions = 'remember,remember,forget,drop key,drop collection,add,add,delete,clear,iterate,next,each'.split(',');
  const step = () => [random.pick(actions), random.int(3), random.int(4)];
  await expectSameAsV8(
    useCollections,
    times(200, () => random.list(60, step)),
  );
});

function enumerateProxy([change, depth, inherits]) {
  const target = Object.assign(Object.create(inherits ? { b: 0, d: 0 } : Object.prototype), { a: 1, b: 2, c: 3 });
  Object.defineProperty(target, 'hidden', { value: 4 });
  let proxy = target;
  for (let level = 0; level < depth; level++) proxy = new Proxy(proxy, { has: () => true });
  const revocable = Proxy.revocable(proxy, {});
  const visited = [];
  for (const key in revocable.proxy) {
    visited.push(key);
    if (change === 'delete') delete target.b;
    if (change === 'hide') Object.defineProperty(target, 'c', { enumerable: false });
    if (change === 'add') target.e = 5;
    if (change === 'revoke') revocable.revoke();
  }
  return visited;
}

test('for…in over a proxy skips the keys that went in mid-loop', async () => {
  const cases = ['none', 'delete', 'hide', 'add', 'revoke'].flatMap((change) =>
    [0, 1, 2].flatMap((depth) => [false, true].map((inherits) => [change, depth, inherits])),
  );
  await expectSameAsV8(enumerateProxy, cases);
});

function walkWhileChanging([kind, method, consumer, changes]) {
  const text = 'ab😀\ud800я';
  const entries = [...text].map((key, index) => [key, index]);
  const source = { map: new Map(entries), set: new Set(text), array: entries, string: text }[kind];
  const iterator = source[method]?.() ?? source[Symbol.iterator]();
  const change = ([action, index]) => {
    const key = [...text][index];
    if (action === 'step') iterator.next();
    if (kind === 'string') return;
    if (action === 'add') (source.set ?? source.add ?? source.push).call(source, `new ${index}`, index);
    if (action === 'delete' && kind === 'array') delete source[index];
    if (action === 'delete' && kind !== 'array') source.delete(key);
    if (action === 'clear') (source.clear ?? source.splice).call(source, 0);
  };
  changes.splice(0, 3).forEach(change);
  const seen = [];
  if (consumer === 'spread') seen.push([0, ...iterator, ...iterator]);
  if (consumer === 'from') seen.push(Array.from(iterator));
  if (consumer === 'set') seen.push(...new Set(iterator));
  for (const value of iterator) {
    seen.push(value);
    changes.splice(0, 2).forEach(change);
  }
  return [seen, iterator.next().done];
}

test('the built-in iterators follow what changes under them, whoever walks them', () =>
  expectSameAsV8(
    walkWhileChanging,
    times(3000, () => [
      random.pick(['map', 'set', 'array', 'string']),
      random.pick(['keys', 'values', 'entries']),
      random.pick(['loop', 'spread', 'from', 'set']),
      random.list(9, () => [random.pick(['step', 'step', 'add', 'delete', 'delete', 'clear']), random.int(5)]),
    ]),
  ));

test("an iterator is not stepped by another kind's `next`", () => {
  const kinds = ['[1, 2].values()', 'new Map([[1, 2]]).keys()', 'new Set([1]).keys()', '"ab"[Symbol.iterator]()', '{}'];
  const mixed = (own, other) => `Object.assign(${own}, { next: (${other}).next, [Symbol.iterator]() { return this } })`;
  return expectSameValues(kinds.flatMap((own) => kinds.map((other) => `[...${mixed(own, other)}]`)));
});

test('spread asks for the iterator once, and `Array.from` fills whatever its constructor gives', () =>
  expectSameValues([
    '((reads) => [...{ get [Symbol.iterator]() { reads++; return () => "ab"[Symbol.iterator]() } }, reads])(0)',
    ...['[7, 8, 9]', 'Object.freeze([])', 'Object.preventExtensions([])', 'new Array(5)', '{}'].map(
      (made) => `Array.from.call(function () { return ${made} }, new Set("ab"))`,
    ),
  ]));

test.skipIf(isHeapChecked)('spreading emoji takes room for their number, not for their units', async () =>
  expect(await output('return [..."a" + "😀".repeat(1e6)].length', { memoryLimitMb: 70 })).toBe(1e6 + 1),
);

test.each([
  ...TAMPERINGS.filter((tampering) => !/species|constructor|Concat|"[b-d]"|\.b /.test(tampering)),
  '{ const { add } = Set.prototype; Set.prototype.add = function (key) { note("add"); return add.call(this, key) } }',
  'Object.defineProperty(Map.prototype, "set", { get: () => (note("set"), function () { note("entry") }) })',
  'Map.prototype.set = Set.prototype.add; Set.prototype.add = WeakSet.prototype.add',
])('collections are filled from arrays as on V8 after: %s', (tampering) => {
  const probe = ([kind, source]) => {
    try {
      // oxlint-disable-next-line no-eval -- each case is an expression
      const collection = (0, eval)(`new (${kind})(${source})`);
      let text = `${collection.size}`;
      collection.forEach?.((value, key) => (text += ` ${Object.is(key, -0)} ${key}=${value}`));
      return text;
    } catch (error) {
      return error.name;
    }
  };
  // Node 20's default constructor would spread its arguments with the array's iterator.
  const subclassOf = (kind) => `class extends ${kind} { constructor(source) { super(source) } }`;
  const kinds = ['Set', 'Map', 'WeakSet', 'WeakMap', subclassOf('Set'), subclassOf('Map')];
  const sources = ['[]', '[1, -0, NaN, "a", 1, 0, NaN]', '[1, , 3]', 'Array(3)', '[[-0, 1], [0, 2], ["a", 3, 4]]'];
  sources.push('[[1, 2], [3]]', '[[1, , 3]]', '[[1, 2], "ab"]', '[[{}, 1], { 0: "a", 1: "b" }]', '[[[], 1]]');
  const cases = kinds.flatMap((kind) => sources.map((source) => [kind, source]));
  return expectSameWhenTampered(tampering, probe, cases);
});

test('collections and objects find each of their keys at every size', () =>
  expectSameAsV8(
    (size) => {
      const keys = Array.from({ length: size }, (_, index) => (index % 3 ? `key ${index}` : index));
      const pairs = keys.map((key, index) => [key, index]);
      const [set, map, object] = [new Set(keys), new Map(pairs), Object.fromEntries(pairs)];
      keys
        .filter((_, index) => index % 5 === 0)
        .forEach((key) => [set.delete(key), map.delete(key), delete object[key]]);
      return [...keys, 'other'].map((key) => [set.has(key), map.get(key), object[key]]).join();
    },
    [0, 1, 4, 5, 15, 16, 17, 64, 256, 1023, 1024, 2049],
  ));

function walkTypedArray([kind, length, method, consumer, changes]) {
  const Typed = globalThis[`${kind}Array`];
  const size = Typed.BYTES_PER_ELEMENT;
  const buffer = new ArrayBuffer(6 * size, { maxByteLength: 9 * size });
  new Uint8Array(buffer).forEach((_, index, bytes) => (bytes[index] = 37 * index));
  const iterator = new Typed(buffer, size, length ?? undefined)[method]();
  const change = (count) => (count > 9 ? iterator.next() : buffer.resize(count * size));
  const seen = [];
  try {
    changes.splice(0, 2).forEach(change);
    if (consumer === 'spread') seen.push(...iterator);
    if (consumer === 'from') seen.push(...Array.from(iterator));
    for (const value of iterator) {
      seen.push(value);
      changes.splice(0, 1).forEach(change);
    }
  } catch (error) {
    seen.push(error.name);
  }
  return seen.map(String);
}

test("a typed array's iterator follows the size of its buffer", () =>
  expectSameAsV8(
    walkTypedArray,
    times(2000, () => [
      random.pick(['Uint8', 'Int16', 'Uint32', 'Float64', 'BigInt64']),
      random.pick([null, 4]),
      random.pick(['values', 'values', 'keys', 'entries']),
      random.pick(['loop', 'spread', 'from']),
      random.list(6, () => random.int(14)),
    ]),
  ));
