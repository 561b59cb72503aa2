import { expect, test } from 'vitest';
import { errorOf, output, run, sandboxWith, body } from '../support/api.mjs';
import { expectSameResults } from '../support/modules.mjs';

const options = { apis: ['timers'] };
const sleep = 'const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));';

test("they behave as Node's", () =>
  expectSameResults(`${sleep} const seen = [], promises = require('timers/promises')`, [
    `setTimeout((...args) => { seen.push(args); Promise.resolve().then(() => seen.push('job')) }, 0, 1, 2);
    setTimeout(() => seen.push('second'), '1');
    queueMicrotask(() => seen.push('micro'));
    clearTimeout(setTimeout(() => seen.push('never')));
    clearTimeout(+setTimeout(() => seen.push('never')));
    clearImmediate(setImmediate(() => seen.push('never')));
    clearTimeout(undefined);
    await sleep(5);
    return seen`,
    'await new Promise((done) => setInterval(function () { if (seen.push(1) === 3) done(clearInterval(this)) }, 1)); await sleep(5); return seen',
    'await new Promise((done) => setTimeout(() => { setTimeout(() => done(seen.push(2))); setImmediate(() => seen.push(1)) })); return seen[0]',
    'const timer = setTimeout(() => {}); return [timer.hasRef(), timer.unref().hasRef(), timer.refresh() === timer, timer.constructor.name]',
    'setTimeout("code")',
    'return [await promises.setTimeout(1, "a"), await promises.setImmediate("b"), await promises.scheduler.wait(1)]',
    'await promises.setTimeout(1e5, 1, { signal: AbortSignal.timeout(1) })',
    'for await (const value of promises.setInterval(1, "a")) if (seen.push(value) === 3) break; return seen',
  ]));

test('none fires early, and their order does not depend on the load', async () => {
  const text = `${sleep} const start = Date.now(), seen = [];
    await Promise.all([3, 1, 2, 60].map((ms) => sleep(ms).then(() => seen.push(ms))));
    return [seen, Date.now() - start >= 60]`;
  expect(await output(text, options)).toEqual([[1, 2, 3, 60], true]);
});

test('a chain of immediates starves neither a timer nor a reply', async () => {
  const text = `${sleep} (function spin() { setImmediate(spin) })(); await sleep(5); return host.answer()`;
  expect(await output(text, { ...options, hostFunctions: { answer: () => 42 } })).toBe(42);
});

test('a timer can win a race with the host', async () => {
  const text = `${sleep} return Promise.race([host.never(), sleep(5).then(() => 'timer')])`;
  expect(await output(text, { ...options, hostFunctions: { never: () => new Promise(() => {}) } })).toBe('timer');
});

test('a run ends with its result, whatever timers remain', async () => {
  const result = await run('setInterval(() => console.log("late"), 1); setTimeout(() => {}, 1e9); return 1', options);
  expect(result).toMatchObject({ ok: true, output: 1, logs: [] });
});

test('sleep counts against the deadline, and a cleared timer settles nothing', async () => {
  expect((await errorOf(run(`${sleep} await sleep(1e6)`, { ...options, timeoutMs: 100 }))).kind).toBe('timeout');
  const cleared = 'await new Promise((resolve) => clearTimeout(setTimeout(resolve, 1e6)))';
  expect((await errorOf(run(cleared, options))).kind).toBe('unsettled');
});

test('what a callback throws fails the run, at its line', async () => {
  const text = `${sleep} setTimeout(() => {\nthrow new RangeError('late') }); await sleep(1e4)`;
  expect(await errorOf(run(text, options))).toMatchObject({ kind: 'runtime', message: 'late', line: 2 });
});

test('a sleeping run holds no thread', async () => {
  const sandbox = sandboxWith(options);
  const controller = new AbortController();
  const sleepers = Array.from({ length: 40 }, () =>
    sandbox.executeCodeNode({ code: body(`${sleep} await sleep(1e6)`), signal: controller.signal }),
  );
  await expect.poll(() => sandbox.stats(), { timeout: 20_000 }).toMatchObject({ running: 0, waiting: 40 });
  controller.abort();
  expect(new Set((await Promise.all(sleepers)).map(({ error }) => error.kind))).toEqual(new Set(['aborted']));
});
