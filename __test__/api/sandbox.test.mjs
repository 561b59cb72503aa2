import { tracingChannel } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { api, body, errorOf, isolation, output, root, sandboxWith, SPIN } from '../support/api.mjs';

const outputIn = async (sandbox, text, options) =>
  api.unwrap(await sandbox.executeCodeNode({ code: body(text), ...options }));

test("a sandbox's options are defaults for all three functions", async () => {
  const sandbox = sandboxWith({ timezone: 'Asia/Tokyo', globals: { a: 1, b: 1 } });
  const text = 'return [new Date(0).getHours(), a, b]';
  expect(await outputIn(sandbox, text, { timezone: 'UTC', globals: { b: 2 } })).toEqual([0, 1, 2]);
  expect((await sandbox.executeCoreCode({ code: `export default ${body(text)}` })).json.result).toEqual([9, 1, 1]);
  const run = { outputs: {}, failedNodeIds: new Set(), emit() {}, log() {} };
  await sandbox.handleCodeNode({ id: 'n', code: body(text) }, run);
  expect(run.outputs.n).toEqual([9, 1, 1]);
});

test.each([
  { isolation: 'vm' },
  { libraries: { a: 1 } },
  { libraries: { 'not-a-name': '' } },
  { code: '' },
  { timeoutMs: 0 },
])('createSandbox(%o) throws', (options) => {
  expect(() => api.createSandbox(options)).toThrow(Object.keys(options)[0]);
});

test('stats tell where the runs are, and close aborts them and waits', async () => {
  const sandbox = sandboxWith({ hostFunctions: { never: () => new Promise(() => {}) } });
  await Promise.all(['return 1', 'throw 1', '('].map((text) => sandbox.executeCodeNode({ code: body(text) })));
  const results = [...Array(70).fill(SPIN), 'await host.never()'].map((text) =>
    sandbox.executeCodeNode({ code: body(text) }),
  );
  await vi.waitFor(() => {
    const { running, waiting, queued, memoryBytes } = sandbox.stats();
    expect([running > 0, queued > 0, running + queued, waiting, memoryBytes > 2 ** 20]).toEqual([
      true,
      true,
      70,
      1,
      true,
    ]);
  }, 20_000);
  expect(await output('return 1')).toBe(1);
  await sandbox.close();
  expect(sandbox.stats()).toMatchObject({
    running: 0,
    waiting: 0,
    queued: 0,
    totals: { ok: 1, runtime: 1, syntax: 1, aborted: 71 },
  });
  await Promise.all(results);
  expect(await errorOf(sandbox.executeCodeNode({ code: body('') }))).toMatchObject({ kind: 'aborted' });
});

test('each run is published on the tracing channel', async () => {
  const seen = [];
  const note = (event) => (trace) => seen.push([event, { ...trace }]);
  const subscribers = { start: note('start'), asyncEnd: note('asyncEnd') };
  const channel = tracingChannel(api.TRACING_CHANNEL);
  channel.subscribe(subscribers);
  onTestFinished(() => channel.unsubscribe(subscribers));
  const code = body('return 1');
  await sandboxWith().handleCodeNode({ id: 'n', code }, { outputs: {}, failedNodeIds: new Set(), emit() {}, log() {} });
  expect(seen).toEqual([
    ['start', { code, isolation, nodeId: 'n' }],
    ['asyncEnd', { code, isolation, nodeId: 'n', result: expect.objectContaining({ ok: true, output: 1 }) }],
  ]);
});

describe('libraries', () => {
  const source = (path) => readFileSync(join(root, 'node_modules', path), 'utf8');

  test('lodash and luxon are globals, fresh in every run, and in no other sandbox', async () => {
    const sandbox = sandboxWith({
      libraries: { _: source('lodash/lodash.js'), luxon: source('luxon/build/node/luxon.js') },
    });
    const text = `const seen = [_.chunk([1, 2, 3], 2), _.uniqueId(), luxon.DateTime.fromMillis(0).toLocaleString({ month: 'long', hour: 'numeric' })];
      _.chunk = null; return seen`;
    expect(await outputIn(sandbox, text, { timezone: 'Asia/Tokyo', locale: 'de' })).toEqual([
      [[1, 2], [3]],
      '1',
      expect.stringMatching(/^Januar .*09/),
    ]);
    expect(await outputIn(sandbox, text, { timezone: 'UTC', locale: 'fr' })).toEqual([
      [[1, 2], [3]],
      '1',
      expect.stringMatching(/^janvier .*00/),
    ]);
    expect(await output('return typeof _')).toBe('undefined');
  });

  test('one is evaluated once for a slot, and sees nothing of the run that caused that', async () => {
    const sandbox = sandboxWith({
      processes: 1,
      libraries: { at: 'console.log("loading"); module.exports = [Date.now(), Math.random(), typeof secret]' },
    });
    const first = await sandbox.executeCodeNode({ code: body('return at'), now: 0, seed: 1, globals: { secret: 1 } });
    expect([first.output[0] > 0, first.output[2], first.logs]).toEqual([true, 'undefined', []]);
    const draws = new Set();
    for (let count = 0; count < 50; count++) draws.add(await outputIn(sandbox, 'return at[1]'));
    expect(draws.size).toBeLessThan(10);
    expect(await outputIn(sandbox, 'return Math.random()')).not.toBe(await outputIn(sandbox, 'return Math.random()'));
  });

  test('one may declare its name, or require an earlier one', async () => {
    const sandbox = sandboxWith({
      libraries: { a: '\ufeffvar a = { n: 1 } // end', b: 'exports.n = require("a").n + 1' },
    });
    expect(await outputIn(sandbox, 'return [a.n, b.n]')).toEqual([1, 2]);
  });

  test.each([
    ['throw new Error("boom")', 'runtime', 'boom'],
    ['Promise.reject(new Error("later"))', 'runtime', 'later'],
    ['require("fs")', 'runtime', "'fs'"],
    ['let a; let a', 'runtime', 'failed to load'],
    [SPIN, 'timeout', 'timed out'],
    ['const a = []; for (;;) a.push(new Uint8Array(1e6))', 'memory', 'memory'],
  ])('%s gives an error that names the library', async (broken, kind, cause) => {
    const error = await errorOf(
      sandboxWith({ libraries: { broken } }).executeCodeNode({ code: body(''), timeoutMs: 100 }),
    );
    expect([error.kind, error.message]).toEqual([kind, expect.stringContaining(cause)]);
    expect(error.message).toContain('library "broken"');
  });
});
