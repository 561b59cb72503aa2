// A run that finds every thread asleep is begun before its inputs are packed. Nothing of that may show.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { body, errorOf, output, run, sandboxWith } from '../support/api.mjs';

/** Each time after a pause, and several times, since a thread may not have fallen asleep. */
async function alone(check) {
  for (let turn = 0; turn < 10; turn++) await sleep(5).then(() => check(turn));
}

function busyFor(milliseconds) {
  for (const end = performance.now() + milliseconds; performance.now() < end;);
  return milliseconds;
}

test('the code runs once, however long its inputs take to pack', () =>
  alone(async (turn) => {
    let calls = 0;
    const inputs = { delay: { toJSON: () => busyFor(turn / 10) } };
    const code = "console.log('once'); return [inputs.delay, given, await host.count()]";
    const result = await run(code, { inputs, globals: { given: turn }, hostFunctions: { count: () => ++calls } });
    expect([result.output, result.logs.length, calls]).toEqual([[turn / 10, turn, 1], 1, 1]);
  }));

test('packing takes nothing from the deadline', () =>
  alone(async () => {
    expect(
      await output('return inputs.delay', { inputs: { delay: { toJSON: () => busyFor(120) } }, timeoutMs: 100 }),
    ).toBe(120);
  }));

test('inputs that are refused run none of the code, and are blamed before it', () =>
  alone(async (turn) => {
    let calls = 0;
    const code = turn % 2 ? 'await host.count()' : 'return (';
    const options = { hostFunctions: { count: () => ++calls }, maxInputBytes: 100 };
    const bad = [{ inputs: { big: 1n } }, { inputsJson: `"${'я'.repeat(60)}"` }][(turn % 4) >> 1];
    expect((await errorOf(run(code, { ...options, ...bad }))).kind).toBe('input');
    expect([await output('return 1'), calls]).toEqual([1, 0]);
  }));

test('inputs that are refused take no place in the queue', () =>
  alone(async () => {
    const results = [{ big: 1n }, {}].map((inputs) => run('return 1', { inputs, maxQueuedRuns: 1 }));
    expect([(await errorOf(results[0])).kind, (await results[1]).output]).toEqual(['input', 1]);
  }));

test('a mistake in the code is reported', () =>
  alone(async (turn) => {
    const inputs = { delay: { toJSON: () => busyFor(turn / 10) } };
    expect((await errorOf(run(`return ${turn} +`, { inputs }))).kind).toBe('syntax');
  }));

test('a run that a getter starts keeps its own code, inputs and settings', () =>
  alone(async (turn) => {
    let inner;
    const inputs = {
      get name() {
        inner = output("return ['inner', inputs.name, new Date(0).getHours()]", {
          inputs: { name: turn },
          timezone: 'Asia/Tokyo',
        });
        return 'late';
      },
    };
    const outer = output("return ['outer', inputs.name, new Date(0).getHours()]", { inputs, timezone: 'UTC' });
    expect([await outer, await inner]).toEqual([
      ['outer', 'late', 0],
      ['inner', turn, 9],
    ]);
  }));

test('a getter may abort the run, or close its sandbox', () =>
  alone(async (turn) => {
    const [sandbox, controller] = [sandboxWith({}), new AbortController()];
    const inputs = { toJSON: () => void (turn % 2 ? controller.abort() : sandbox.close()) };
    const result = sandbox.executeCodeNode({ code: body('return 1'), inputs: { inputs }, signal: controller.signal });
    expect((await errorOf(result)).kind).toBe('aborted');
    await sandbox.close();
  }));

test("a large request gets the memory that the last run's slot has kept", async () => {
  const sandbox = sandboxWith({ totalMemoryMb: 64 });
  const inputsJson = `1${' '.repeat(10 * 2 ** 20)}`;
  for (let turn = 0; turn < 20; turn++) {
    expect((await sandbox.executeCodeNode({ code: body('new Uint8Array(48 << 20)') })).error).toBeUndefined();
    await sleep(25);
    const code = body(`return inputs + ${turn}; ${'[1, 2].map((x) => x + 1);'.repeat(2000)}`);
    const result = await sandbox.executeCodeNode({ code, inputsJson });
    expect(result.error ?? result.output).toBe(1 + turn);
  }
});

test('a program is still known to be heavy after inputs that were refused', async () => {
  let [running, most] = [0, 0];
  const hostFunctions = { enter: () => sleep(20, (most = Math.max(most, ++running))), leave: () => --running };
  // Each child process learns for itself.
  const sandbox = sandboxWith({ hostFunctions, totalMemoryMb: 1024, processes: 1 });
  const code = body('await host.enter(); new Uint8Array(100 << 20); await host.leave()');
  const call = (inputs) => sandbox.executeCodeNode({ code, inputs });
  await call();
  await alone(() => errorOf(call({ big: { toJSON: () => BigInt(busyFor(2)) } })));
  const results = await Promise.all(Array.from({ length: 12 }, () => call()));
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
  expect(most).toBeLessThanOrEqual(8);
});
