// Random webs of promises and async functions, whose steps must run in V8's order.
import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { seeded, times } from '../support/oracle.mjs';
import { isHeapChecked } from '../support/platform.mjs';
import { expectSameWhenTampered } from '../support/tampering.mjs';

const random = seeded(23);

const LEAVES = [
  '1',
  '({ id: 2 })',
  'Promise.resolve(3)',
  'caught(Promise.reject(4))',
  'Later.resolve(5)',
  '({ get then() { note("get then"); return (resolve) => resolve(6) } })',
  '({ get then() { throw 7 } })',
  'Object.defineProperty(Promise.resolve(8), "constructor", { value: Later })',
];

let serial = 0;

function expression(depth) {
  if (depth === 0) return random.pick(LEAVES);
  const inner = () => expression(random.int(depth));
  const mark = `note(${serial++ % 100})`;
  const promise = random.pick([
    () => `(async () => { ${mark}; return ${inner()} })()`,
    () => `(async () => { const got = await ${inner()}; ${mark}; await ${inner()}; return got })()`,
    () => `(async () => { try { await ${inner()} } finally { ${mark} } throw 9 })()`,
    () => `Promise.resolve(${inner()}).then(() => (${mark}, ${inner()}))`,
    () => `Promise.resolve(${inner()}).then().catch(() => (${mark}, ${inner()}))`,
    () => `Promise.resolve(${inner()}).finally(() => ${mark})`,
    () => `new Promise((resolve) => resolve(${inner()}))`,
    () => `Promise.${random.pick(['all', 'allSettled', 'race'])}([${inner()}, ${inner()}, ${inner()}])`,
    () => `(async function* () { ${mark}; yield ${inner()} })().next().then(({ value }) => value)`,
    () => 'selfResolved()',
  ])();
  return `caught(${promise})`;
}

const probe = async (source, note) => {
  class Later extends Promise {}
  const caught = (promise) => (promise.catch(() => {}), promise);
  const selfResolved = () => {
    const promise = Promise.resolve().then(() => promise);
    return promise.catch((error) => error.name);
  };
  let result = 'pending';
  const made = new Function('note', 'Later', 'caught', 'selfResolved', `return ${source}`)(
    note,
    Later,
    caught,
    selfResolved,
  );
  made.then(
    (value) => note((result = JSON.stringify([value?.id ?? String(value)]))),
    (reason) => note((result = `rejected ${reason}`)),
  );
  const mark = '.';
  for (let turn = 0; turn < 60; turn++) note(await mark);
  return result;
};

test.each([
  '',
  'Object.defineProperty(Promise.prototype, "constructor", { get: () => (note("constructor"), Promise) })',
  '{ const { then } = Promise.prototype; Promise.prototype.then = function (a, b) { note("then"); return then.call(this, a, b) } }',
  'Object.defineProperty(Promise, Symbol.species, { value: class extends Promise {} })',
])('promises settle in the order of V8 after: %s', (tampering) =>
  expectSameWhenTampered(
    tampering,
    probe,
    times(200, () => expression(3)),
  ),
);

// The checked heap's blocks are larger.
test.skipIf(isHeapChecked)('a chain of 700,000 `then`s fits the default memory limit', async () => {
  const chain =
    'let last = Promise.resolve(0); for (let i = 0; i < 7e5; i++) last = last.then((n) => n + 1); return last';
  expect(await output(chain)).toBe(7e5);
});
