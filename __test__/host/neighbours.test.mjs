// Other code in the backend's process changes what the sandbox relies on.
import { describe, expect, test } from 'vitest';
import { backend } from '../support/node.mjs';

const overflow = `const overflow = async () => (await run('('.repeat(9e5))).error.kind;`;

describe.skipIf(process.platform === 'win32').each(['SIGSEGV', 'SIGBUS'])('a listener for %s', (signal) => {
  const listen = `process.on('${signal}', listener);`;

  test('can come and go while source that is nested too deeply is parsed', async () => {
    const script = `${overflow} const listener = () => {}, kinds = new Set([await overflow()]);
      const toggle = setInterval(() => { if (process.listenerCount('${signal}')) process.off('${signal}', listener); else ${listen} }, 1);
      for (let round = 0; round < 10; round++) kinds.add(await overflow());
      clearInterval(toggle);
      console.log(...kinds)`;
    expect(await backend(script)).toMatchObject({ status: 0, stdout: 'stack\n' });
  });

  // It does what the shutdown hooks of frameworks do.
  test.each([
    ['before', `${listen} await run('');`],
    ['after', `await run(''); ${listen}`],
  ])('that is added %s the first run hears the signal, which ends the process once it is gone', async (_, start) => {
    const script = `${overflow}
      async function listener() {
        process.off('${signal}', listener);
        require('node:fs').writeSync(1, await overflow());
        process.kill(process.pid, '${signal}');
      }
      ${start}
      setTimeout(() => {}, 30_000);
      process.kill(process.pid, '${signal}')`;
    expect(await backend(script)).toMatchObject({ signal, stdout: 'stack' });
  });
});

test("WebAssembly's traps still reach Node", async () => {
  // A module with one page of memory, and a function `load` that reads the address that it is given.
  const wasm = '0061736d0100000001060160017f017f030201000503010001070801046c6f616400000a0901070020002802000b';
  const script = `await run('');
    const { instance } = await WebAssembly.instantiate(Buffer.from('${wasm}', 'hex'));
    try { instance.exports.load(1e6) } catch (error) { console.log(error.name) }`;
  expect(await backend(script)).toMatchObject({ status: 0, stdout: 'RuntimeError\n' });
});

test('runs leave a thread of the pool free, though UV_THREADPOOL_SIZE was raised after it started', async () => {
  const script = `await require('node:fs/promises').stat('.');
    process.env.UV_THREADPOOL_SIZE = '64';
    for (let count = 0; count < 4; count++) run('for (;;);');
    let most = 0;
    for (let look = 0; look < 100; look++) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      most = Math.max(most, api.stats().running);
    }
    console.log(String(most));
    process.exit()`;
  expect((await backend(script, { env: { UV_THREADPOOL_SIZE: '2' } })).stdout).toBe('1\n');
});

test('runs get more than one thread, where the pool and the machine have them', async () => {
  const script = `const wanted = Math.min(2, require('node:os').availableParallelism());
    for (let count = 0; count < 4; count++) run('for (;;);');
    while (api.stats().running < wanted) await new Promise((resolve) => setTimeout(resolve, 5));
    process.exit()`;
  expect(await backend(script, { env: { UV_THREADPOOL_SIZE: '4' } })).toMatchObject({ status: 0, signal: null });
});
