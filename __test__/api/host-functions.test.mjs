import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';

const echo = (...args) => args;

test('nothing is granted by default', async () => {
  expect(await output('return [typeof host, typeof require]')).toEqual(['undefined', 'undefined']);
});

test('arguments and results cross as JSON, from sync and async functions', async () => {
  const hostFunctions = { echo, later: async () => ({ at: new Date(0), f() {} }), nothing() {} };
  const text = 'return [await host.echo(1, undefined, "я\\ud800"), await host.later(), typeof (await host.nothing())]';
  expect(await output(text, { hostFunctions })).toEqual([
    [1, null, 'я\ud800'],
    { at: '1970-01-01T00:00:00.000Z' },
    'undefined',
  ]);
});

test('calls go on side by side, and waiting runs hold no thread', async () => {
  const waiting = [];
  const meet = () => new Promise((resolve) => waiting.push(resolve) === 200 && waiting.forEach((each) => each(1)));
  const runs = Array.from({ length: 100 }, () =>
    output('return Promise.all([host.meet(), host.meet()])', { hostFunctions: { meet } }),
  );
  expect((await Promise.all(runs)).flat()).toEqual(Array(200).fill(1));
});

test("a host error crosses as its message alone, with the guest's call as its place", async () => {
  const fail = () => Promise.reject(Object.assign(new RangeError('denied'), { secret: 1 }));
  const caught = 'try { await host.fail() } catch (e) { return [e.name, e.message, Object.keys(e), e.stack] }';
  expect(await output(caught, { hostFunctions: { fail } })).toEqual([
    'Error',
    'denied',
    [],
    'Error: denied\n    at run (code.js:1:54)',
  ]);
  expect(await errorOf(run('\nawait host.fail()', { hostFunctions: { fail } }))).toMatchObject({
    message: 'denied',
    line: 2,
  });
});

test('no host object reaches the guest, and the guest cannot name another function', async () => {
  const text = `const value = await host.echo({});
    String.prototype.toJSON = Array.prototype.toJSON = function () { delete Array.prototype.toJSON; return ["constructor", []] };
    return JSON.stringify({ own: value.constructor.constructor("return typeof process")(), renamed: (await host.echo())[0] })`;
  expect(await output(text, { hostFunctions: { echo } })).toBe('{"own":"undefined","renamed":"constructor"}');
});

test('the deadline ends a wait, and the function hears of it', async () => {
  let signal;
  function wait() {
    ({ signal } = this);
    return new Promise(() => {});
  }
  expect(await errorOf(run('await host.wait()', { hostFunctions: { wait }, timeoutMs: 300 }))).toMatchObject({
    kind: 'timeout',
  });
  expect(signal.aborted).toBe(true);
});

test('a promise that no call can settle is still unsettled', async () => {
  expect(
    await errorOf(run('await host.echo(); await new Promise(() => {})', { hostFunctions: { echo } })),
  ).toMatchObject({ kind: 'unsettled' });
});

test.each([
  ['for (;;) await host.echo()', { maxHostCalls: 3 }, 'maxHostCalls is 3'],
  ['await host.echo("x".repeat(200))', { maxHostCallBytes: 100 }, 'maxHostCallBytes is 100'],
  ['await host.big()', { maxHostCallBytes: 100 }, 'maxHostCallBytes is 100'],
  ['await host.echo(1n)', {}, 'BigInt'],
  ['await host.cycle()', {}, 'circular'],
])('%s with %o', async (text, options, message) => {
  const cycle = [];
  cycle.push(cycle);
  const hostFunctions = { echo, big: () => 'x'.repeat(200), cycle: () => cycle };
  expect((await errorOf(run(text, { hostFunctions, ...options }))).message).toContain(message);
});

test('calls that are outstanding count against the memory limit', async () => {
  const text = 'const s = "x".repeat(1e6); for (;;) host.never(s)';
  const hostFunctions = { never: () => new Promise(() => {}) };
  expect(await errorOf(run(text, { hostFunctions, memoryLimitMb: 16 }))).toMatchObject({ kind: 'memory' });
});

test("the caller's async context reaches host functions and the returned promise", async () => {
  const storage = new AsyncLocalStorage();
  const hostFunctions = { who: () => storage.getStore() };
  const as = (name) =>
    storage.run(name, () => output('return host.who()', { hostFunctions }).then((seen) => [seen, storage.getStore()]));
  expect(await Promise.all([as('a'), as('b')])).toEqual([
    ['a', 'a'],
    ['b', 'b'],
  ]);
});

test('the arguments of calls in flight count against the memory limit together, until they end', async () => {
  const options = { hostFunctions: { never: () => new Promise(() => {}), soon: () => 1 }, memoryLimitMb: 8 };
  const twentyTimes = (call) =>
    `const big = 'x'.repeat(1e6); for (let count = 0; count < 20; count++) ${call}; return 1`;
  expect(await output(twentyTimes('await host.soon(big)'), options)).toBe(1);
  expect(await errorOf(run(twentyTimes('host.never(big)'), options))).toMatchObject({ kind: 'memory' });
});
