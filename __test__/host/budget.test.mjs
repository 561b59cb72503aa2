// The budget belongs to the process, so each test has one of its own.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backend, tempDir } from '../support/node.mjs';

const printedBy = async (script) => (await backend(script)).stdout.trim();
const pause = 'const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));';

test('idle slots make room for a run', async () => {
  const script = `${pause} const options = { totalMemoryMb: 64, hostFunctions: { pause } };
    await Promise.all(Array.from({ length: 24 }, () => run('new Uint8Array(1.5e6).fill(1); await host.pause(100)', options)));
    await pause(50);
    console.log((await run('return new Uint8Array(4e7).length', options)).output)`;
  expect(await printedBy(script)).toBe('40000000');
});

test('results that wait for a blocked event loop count, and later runs wait for them', async () => {
  const script = `const results = Array.from({ length: 400 }, () => run('return "x".repeat(6e5)', { totalMemoryMb: 64 }));
    for (const end = Date.now() + 2000; Date.now() < end; );
    const held = api.stats().memoryBytes;
    console.log(held < 80e6, [...new Set((await Promise.all(results)).map(({ error }) => error?.kind ?? 'ok'))].sort().join())`;
  expect(await printedBy(script)).toBe('true ok');
});

test('later runs also wait for results that are held up behind a slow host function', async () => {
  const script = `const block = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
    const results = [run('host.block(1500)', { hostFunctions: { block } })];
    block(200);
    while (results.length < 400) results.push(run('return "x".repeat(6e5)', { totalMemoryMb: 64 }));
    block(800);
    console.log([...new Set((await Promise.all(results)).map(({ error }) => error?.kind ?? 'ok'))].sort().join())`;
  expect(await printedBy(script)).toBe('ok');
});

test('large outputs that are still being read hold later runs back, and none is lost', async () => {
  const script = `const text = 'await host.done(); return Array(2000).fill(Array(100).fill({ id: 1, name: "a".repeat(36) }))';
    const kindOf = async () => (await run(text, { totalMemoryMb: 128, hostFunctions: { done() {} } })).error?.kind ?? 'ok';
    console.log([...new Set(await Promise.all(Array.from({ length: 30 }, kindOf)))].join())`;
  expect(await printedBy(script)).toBe('ok');
});

test.skipIf(process.platform === 'win32')('when waiting requests leave no room, only some are refused', async () => {
  // Opening a pipe that has no writer holds a thread of the pool. So no run ends before all the requests are there.
  const pipe = join(tempDir(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const script = `const fs = require('node:fs'), pipe = ${JSON.stringify(pipe)};
    for (let thread = 0; thread < 4; thread++) fs.open(pipe, () => {});
    const options = { inputs: 'x'.repeat(2 ** 21), totalMemoryMb: 256 };
    const runs = Array.from({ length: 110 }, () => run('return new Uint8Array(39 << 20).length', options));
    fs.openSync(pipe, 'w');
    const results = await Promise.all(runs), failures = new Set(results.flatMap(({ error }) => error?.message ?? []));
    console.log(results.filter(({ ok }) => ok).length >= 55, [...failures].map((message) => /totalMemoryMb/.test(message)))`;
  expect((await backend(script, { env: { UV_THREADPOOL_SIZE: '4' } })).stdout).toBe('true [ true ]\n');
});

test('a deep stack is not kept while its run waits, however its frames lie', async () => {
  const script = `${pause}
    const deep = 'const f = (n) => n && 1 + f(n - 1); (function () { if (inputs.never) f(' + '0,'.repeat(30000) + '); f(12000) })(); await host.pause(1000)';
    await run(deep, { hostFunctions: { pause() {} } });
    const before = process.memoryUsage.rss(), results = Array.from({ length: 20 }, () => run(deep, { hostFunctions: { pause } }));
    while (api.stats().waiting < 20) await pause(10);
    console.log(process.memoryUsage.rss() - before < 80e6, (await Promise.all(results)).every(({ ok }) => ok))`;
  expect(await printedBy(script)).toBe(process.platform === 'win32' ? 'false true' : 'true true');
});

test("a sandbox with a small budget does not hold up another's runs", async () => {
  const script = `${pause} const hostFunctions = { never: () => new Promise(() => {}), one: () => 1 };
    for (let count = 0; count < 25; count++) run('await host.never()', { hostFunctions });
    await pause(300);
    run('await host.never()', { hostFunctions, totalMemoryMb: 48 });
    await pause(100);
    console.log((await run('return host.one()', { hostFunctions, maxQueueMs: 5000 })).output);
    process.exit()`;
  expect(await printedBy(script)).toBe('1');
});
