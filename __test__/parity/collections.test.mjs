import { test } from 'vitest';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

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
