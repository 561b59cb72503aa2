// Work on many objects that isolated-vm does within its default memory, and work that must leave nothing behind.
import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';

test.each([
  ['a grid', 'return Array.from({ length: 2500 }, () => Array(2500).fill(0)).length', 2500],
  [
    'pending async calls',
    'return (await Promise.all(Array.from({ length: 2e5 }, async (_, i) => { await 0; return i }))).length',
    2e5,
  ],
  ['an array filled from its end', 'const a = new Array(5e6); for (let i = 5e6; i--; ) a[i] = i; return a[7]', 7],
  ['a very sparse array', 'const a = []; for (let i = 0; i < 1e4; i++) a[i * 1e5] = i; return a[7e5]', 7],
  [
    'freeing WeakMaps that share a key',
    'const key = {}; return Array.from({ length: 3e5 }, () => new WeakMap().set(key, 1)).length',
    3e5,
  ],
  ['a queue', 'const a = Array(1e6).fill(1); let n = 0; while (a.length) n += a.shift(); return n', 1e6],
  ['a list built at its front', 'const a = []; for (let i = 0; i < 1e6; i++) a.unshift(i); return a[0]', 1e6 - 1],
  [
    'two dictionaries filled in step',
    'const a = {}, b = {}; for (let i = 0; i < 2e5; i++) a["k" + i] = b["k" + i] = i; return b.k7',
    7,
  ],
])('%s fits the default limits', async (_, code, wanted) => {
  expect(await output(code)).toBe(wanted);
});

test('a Set of 400,000 fits an eighth of the default memory limit', async () => {
  const code = 'const s = new Set(); for (let i = 0; i < 4e5; i++) s.add(i); return s.size';
  expect(await output(code, { memoryLimitMb: 32 })).toBe(4e5);
});

test('a queue that stays short does not grow', async () => {
  const code =
    'const a = [1, 2, 3]; for (let i = 0; i < 5e5; i++) a.push(a.shift()), a.unshift(a.pop()), a.push(a.shift()); return a.length';
  expect(await output(code, { memoryLimitMb: 2 })).toBe(3);
});

// A reference that is counted once too often keeps `big` for good, and the collector cannot tell.
test.each([
  '({ ...{ big }, ...{ a: 1, big }, big })',
  'Object.assign({ big }, { big }, { other: big })',
  '{ const row = { a: 1, big }; delete row.big }',
  'Object.fromEntries(Object.entries({ big })), Object.values({ big })',
  'for (const key in { big, a: 1 }) break',
  '{ const [first, ...rest] = [big, big]; [...rest, ...rest] }',
  '[big, big].concat(big, [big]).slice(1).map((x) => x).filter(() => true).fill(big, 1)',
  '{ const a = [big, 1, big, 2]; a.splice(1, 2, big); a.unshift(big); a.shift(); a.pop() }',
  '{ const a = []; a[3] = big; a[3] = a[1] = big; delete a[1]; a[3]; a.length = 2; a[4] = big }',
  '{ const a = [big, big]; delete a[0]; a[5] = a; Object.keys(a) }',
  '{ const a = []; a[2] = big; a[3] = a }',
  'structuredClone([{ text }, big]), structuredClone([big, new Map()])',
  'await (async () => (await Promise.resolve(big), await text, big))()',
  'await Promise.all([Promise.resolve(big).then((x) => x), big])',
  'await (async function* () { yield big })().next()',
])('nothing is kept after: %s', async (statement) => {
  const code = `for (let i = 0; i < 400; i++) {
    const text = String(i).padEnd(40000), big = { text };
    ${statement};
  }
  return 'done'`;
  expect(await output(code, { memoryLimitMb: 4 })).toBe('done');
});
