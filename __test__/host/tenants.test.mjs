// The threads and the budget belong to the process, so each test has one of its own.
import { describe, expect, test } from 'vitest';
import { backend } from '../support/node.mjs';

describe.each(['thread', 'process'])('with %s isolation', (isolation) => {
  async function printedBy(options, script) {
    const { stdout, stderr } = await backend(`const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      const sandbox = api.createSandbox({ isolation: '${isolation}', processes: 1, hostFunctions: { pause }, ...${JSON.stringify(options)} });
      const start = (tenant, text, more) => sandbox.executeCodeNode({ code: 'async function run() {' + text + '}', tenant, ...more });
      const kind = async (...args) => (await start(...args)).error?.kind ?? 'ok';
      const many = (count, ...args) => Array.from({ length: count }, () => kind(...args));
      await kind('warm', '');
      ${script}; process.exit()`);
    return stdout.trim() + stderr;
  }

  test('a full queue refuses only the tenant that fills it', async () => {
    const script = `const flood = many(4000, 'a', 'for (;;);', { globals: { text: 'x'.repeat(5000) } }), early = many(5, 'b', '');
      await pause(500);
      many(100, 'a', 'for (;;);');
      console.log(await flood.at(-1), [...new Set(await Promise.all([...early, ...many(5, 'b', 'await host.pause(1)')]))].join())`;
    expect(await printedBy({ maxQueuedRuns: 100, totalMemoryMb: 256 }, script)).toBe('overloaded ok');
  });

  test('so does a budget that is full of requests', async () => {
    const script = `const inputs = 'x'.repeat(1e6), flood = many(200, 'a', 'for (;;);', { inputs });
      console.log(await kind('b', '', { inputs }), await flood.at(-1))`;
    expect(await printedBy({ totalMemoryMb: 64 }, script)).toBe('ok overloaded');
  });

  test.each([
    ['loops', 1e6, 'for (;;);'],
    ['sleepers', 1e6, 'await host.pause(6e4)'],
    ['sleepers', 2e6, 'await host.pause(6e4)'],
  ])('and one that %s with %d bytes of inputs have filled one by one', async (_, size, text) => {
    const script = `const inputs = 'x'.repeat(${size});
      while (!sandbox.stats().totals.overloaded) { kind('a', '${text}', { inputs }); await pause(20) }
      console.log(await kind('b', '', { inputs, maxQueueMs: 10000 }))`;
    expect(await printedBy({ totalMemoryMb: 64 }, script)).toBe('ok');
  });

  test("a long step does not wait behind another tenant's loops", async () => {
    const script = `many(200, 'a', 'for (;;);'); await pause(500);
      const { ok, stats } = await start('b', 'for (;;);', { cpuLimitMs: 100 });
      console.log(stats.queuedMs < 10 * stats.durationMs)`;
    expect(await printedBy({}, script)).toBe('true');
  });

  test.each([
    ['sleepers', 300, 'await host.pause(6e4)'],
    ['small sleepers', 150, 'await host.pause(0); const held = new Uint8Array(3e6).fill(1); await host.pause(6e4)'],
    ['large sleepers', 20, 'const held = new Uint8Array(4e7).fill(1); await host.pause(6e4)'],
    ['large loops', 20, 'const held = new Uint8Array(7e7).fill(1); for (;;);'],
  ])("another tenant's %s leave it a place and memory", async (_, count, text) => {
    const script = `many(${count}, 'a', '${text}'); await pause(3500);
      console.log(await kind('b', 'await host.pause(1); return new Uint8Array(3e7).length', { maxQueueMs: 10000 }))`;
    expect(await printedBy({ totalMemoryMb: 256 }, script)).toBe('ok');
  });

  test('a tenant whose runs have stopped growing does not fill the budget with more runs', async () => {
    const script = `many(30, 'a', 'const held = new Uint8Array(3e6).fill(1); await host.pause(6e4)');
      while (sandbox.stats().waiting < 30) await pause(10);
      many(80, 'a', 'await host.pause(0); new Uint8Array(3e6); await host.pause(6e4)'); await pause(1000);
      console.log(sandbox.stats().memoryBytes < 195e6)`;
    expect(await printedBy({ totalMemoryMb: 256 }, script)).toBe('true');
  });

  test("a stream of large calls does not hold up another tenant's large value", async () => {
    const script = `const rows = (count) => 'Array.from({ length: ' + count + ' }, (_, id) => ({ id }))', hostFunctions = { save() {} };
      kind('a', 'const rows = ' + rows(2e4) + '; await Promise.all(Array(20).fill().map(async () => { for (;;) await host.save(rows) }))', { hostFunctions });
      await pause(500);
      console.log(await kind('b', 'await host.save(' + rows(2e5) + ')', { hostFunctions, timeoutMs: 15000 }))`;
    expect(await printedBy({}, script)).toBe('ok');
  });

  test('the trace has it', async () => {
    const script = `require('node:diagnostics_channel').subscribe('tracing:' + api.TRACING_CHANNEL + ':start', ({ tenant }) => console.log(tenant));
      await start('acme', '')`;
    expect(await printedBy({}, script)).toBe('acme');
  });
});

describe('all sandboxes have one budget', () => {
  const sandboxes = `const options = { totalMemoryMb: 256, processes: 2 };
    const sandboxes = ['thread', 'process', 'process', 'process'].map((isolation) => api.createSandbox({ isolation, ...options }));
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const start = (sandbox, text, more) => sandbox.executeCodeNode({ code: 'async function run() {' + text + '}', ...more });`;

  test.each([
    ['at once', 'const held = new Uint8Array(6e7).fill(1)', 3],
    ['bit by bit', 'const held = []; while (held.length < 150) held.push(new Uint8Array(1e6).fill(1))', 1],
  ])('runs that take their memory %s wait for each other, and all finish', async (_, take, fitting) => {
    const script = `${sandboxes} let holding = 0, most = 0;
      const hostFunctions = { async hold() { most = Math.max(most, ++holding); await pause(100); holding-- } };
      const runs = sandboxes.flatMap((sandbox) => [1, 2, 3].map(() => start(sandbox, '${take}; await host.hold()', { hostFunctions })));
      console.log([...new Set((await Promise.all(runs)).map(({ error }) => error?.message ?? 'ok'))].join(), most <= ${fitting})`;
    expect((await backend(script)).stdout).toBe('ok true\n');
  });

  test('a run that sleeps in a child gives way to a smaller tenant, and one that has timed out there is forgotten', async () => {
    const script = `${sandboxes} const sleep = 'await new Promise((resolve) => setTimeout(resolve, 6e4))';
      await start(sandboxes[2], sleep, { apis: ['timers'], timeoutMs: 50 });
      const sleeper = new AbortController();
      start(sandboxes[1], 'const held = new Uint8Array(18e7); ' + sleep, { apis: ['timers'], signal: sleeper.signal });
      while (api.stats().memoryBytes < 18e7) await pause(10);
      await pause(300);
      const { ok } = await start(sandboxes[0], 'new Uint8Array(7e7)', { maxQueueMs: 10000 });
      sleeper.abort();
      const grow = 'const first = new Uint8Array(6e7); await host.pause(500); new Uint8Array(15e7)';
      const stuck = await Promise.all([1, 2].map(() => start(sandboxes[0], grow, { hostFunctions: { pause }, maxQueueMs: 20000 })));
      console.log(ok, stuck.map(({ error }) => /totalMemoryMb/.test(error?.message)).sort())`;
    expect((await backend(script)).stdout).toBe('true [ false, true ]\n');
  });

  test('a child that is killed gives its part back, and its run keeps its logs and its processor time', async () => {
    const script = `const processes = require('node:child_process'), { spawn } = processes, children = [];
      processes.spawn = (...args) => children[children.push(spawn(...args)) - 1];
      ${sandboxes}
      const result = start(sandboxes[1], 'console.log("begun"); const held = new Uint8Array(15e7); for (;;);');
      while (api.stats().memoryBytes < 15e7) await pause(10);
      await pause(1000);
      children.forEach((child) => child.kill('SIGKILL'));
      const { error, logs, stats } = await result;
      console.log(error.kind, logs, stats.cpuMs > 20, stats.peakMemoryBytes > 15e7, (await start(sandboxes[0], 'new Uint8Array(15e7)')).ok)`;
    expect((await backend(script)).stdout).toBe("crashed [ '[log] begun' ] true true true\n");
  });
});
