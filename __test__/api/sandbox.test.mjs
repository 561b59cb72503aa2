import { tracingChannel } from 'node:diagnostics_channel';
import { expect, onTestFinished, test, vi } from 'vitest';
import { api, body, errorOf, isolation, output, sandboxWith, SPIN } from '../support/api.mjs';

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
  { libraries: { 'not a name': '' } },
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
  expect(sandbox.stats().totals).toMatchObject({ ok: 1, runtime: 1, syntax: 1, aborted: 71 });
  // A run is settled a moment before its thread has left it.
  await vi.waitFor(() => expect(sandbox.stats()).toMatchObject({ running: 0, waiting: 0, queued: 0 }), 20_000);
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
