// What the package leaves in, or needs from, the process around it. Each test is a backend of its own.
import { describe, expect, test } from 'vitest';
import { body, root, SPIN } from '../support/api.mjs';
import { backend, node } from '../support/node.mjs';

const printedBy = async (script, options) => (await backend(script, options)).stdout.trim();

test('a full collection after a run does no harm', async () => {
  const script = `for (let round = 0; round < 3; round++) { await run('return Array(1e5).fill("text")'); gc() } console.log('alive')`;
  expect(await printedBy(script, { flags: ['--expose-gc'] })).toBe('alive');
});

describe.each(['thread', 'process'])('with %s isolation and mock timers', (isolation) => {
  const mock = "require('node:test').mock.timers.enable();";
  const load = `const api = require(${JSON.stringify(root)});`;
  const runs = `const sandbox = api.createSandbox({ isolation: '${isolation}', hostFunctions: { one: () => 1 } });
    const run = (text, options) => sandbox.executeCodeNode({ code: 'async function run() {' + text + '}', ...options });
    (async () => console.log(
      (await run('return host.one()')).output,
      (await run('return Array(5e5).fill({})')).output.length,
      (await run('${SPIN}', { timeoutMs: 200 })).error.kind,
    ))()`;

  test.each([
    ['before', mock + load],
    ['after', load + mock],
  ])('runs settle if the mocks come %s the package', async (_, setup) => {
    expect(await node(['-e', setup + runs])).toMatchObject({ status: 0, stdout: '1 500000 timeout\n' });
  });
});

test("the parent's requests stay within the budget, whether they are queued or refused", async () => {
  const script = `const sandbox = api.createSandbox({ isolation: 'process', totalMemoryMb: 32 }), inputs = 'x'.repeat(4e5);
    const before = process.memoryUsage().arrayBuffers;
    const submit = () => sandbox.executeCodeNode({ code: '${body('')}', inputs });
    const results = Array.from({ length: 1000 }, submit), grown = process.memoryUsage().arrayBuffers - before;
    const kinds = new Set((await Promise.all(results)).map(({ error }) => error?.kind ?? 'ok'));
    console.log(grown < 40e6, [...kinds].sort().join(), (await submit()).ok)`;
  expect(await printedBy(script)).toBe('true ok,overloaded true');
});

test('a sandbox that is left idle ends its children, and starts another when it is used again', async () => {
  // The package takes its timers as it loads, so the test can tick a minute away at once.
  const script = `const timers = require('node:timers'), { setInterval } = timers, ticks = [];
    timers.setInterval = (tick, ms) => (ticks.push(tick), setInterval(tick, ms));
    const children = [];
    require('node:diagnostics_channel').subscribe('child_process', (event) => children.push(event.process));
    const sandbox = require(${JSON.stringify(root)}).createSandbox({ isolation: 'process', processes: 1 });
    const once = async () => (await sandbox.executeCodeNode({ code: '${body('return 1')}' })).output;
    (async () => {
      await once();
      for (let count = 0; count < 600; count++) ticks[0]();
      children[0].ref();
      await require('node:events').once(children[0], 'exit');
      console.log(children.length, await once(), children.length);
    })()`;
  expect(await node(['-e', script])).toMatchObject({ status: 0, stdout: '1 1 2\n' });
});

test.skipIf(process.platform === 'win32')('a Worker that is terminated leaves no child, alive or dead', async () => {
  const inWorker = `const { parentPort, workerData } = require('node:worker_threads');
    let child;
    require('node:diagnostics_channel').subscribe('child_process', (event) => (child = event.process));
    const sandbox = require(workerData).createSandbox({ isolation: 'process', processes: 1 });
    const hostFunctions = { tell: () => parentPort.postMessage(child.pid) };
    sandbox.executeCodeNode({ code: '${body(`await host.tell(); ${SPIN}`)}', hostFunctions })`;
  const script = `const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(inWorker)}, { eval: true, workerData: root });
    const [pid] = await require('node:events').once(worker, 'message');
    await worker.terminate();
    try { process.kill(pid, 0); console.log('left') } catch (error) { console.log(error.code) }`;
  expect(await printedBy(script)).toBe('ESRCH');
});
