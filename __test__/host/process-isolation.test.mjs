// What only process isolation does. Its results and limits are tested with the rest of the API.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { api, body, errorOf, root, sandboxWith, SPIN } from '../support/api.mjs';
import { backend, node, tempDir } from '../support/node.mjs';

const never = { never: () => new Promise(() => {}) };
const patiently = (check) => vi.waitFor(check, 20_000);
function statusOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return '';
  }
}

const isAlive = (pid) => /State:\s[^Z]/.test(statusOf(pid));
const childrenOf = (parent) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => statusOf(pid).includes(`PPid:\t${parent}\n`) && isAlive(pid));
const children = () => childrenOf(process.pid);

/** A sandbox whose first child is ready. */
async function isolated(options) {
  const sandbox = sandboxWith({ isolation: 'process', ...options });
  const run = (text, more) => sandbox.executeCodeNode({ code: body(text), ...more });
  await run('');
  return { sandbox, run };
}

describe.runIf(process.platform === 'linux')('a child', () => {
  test.each([
    ['SIGKILL', 137],
    ['SIGSEGV', 139],
    ['SIGSTOP', 137],
  ])('that gets %s under load fails only the runs that it had started', async (signal, exitCode) => {
    const { run, sandbox } = await isolated({ processes: 1, timeoutMs: 3000, hostFunctions: never });
    const started = [SPIN, SPIN, 'await host.never()'].map((text) => run(text));
    await patiently(() => expect(sandbox.stats().waiting).toBe(1));
    const [victim] = children();
    const stream = (from) => Array.from({ length: 300 }, (_, n) => run('return inputs', { inputs: from + n }));
    await Promise.all(stream(0));
    process.kill(victim, signal);
    const queued = stream(300);

    for (const result of started) expect(await errorOf(result)).toMatchObject({ kind: 'crashed', exitCode });
    expect((await Promise.all(queued)).map(api.unwrap)).toEqual(queued.map((_, n) => 300 + n));
    expect(api.unwrap(await run('return 1'))).toBe(1);
    expect(children()).toEqual([expect.not.toBeOneOf([victim])]);
  });

  test('that is killed again and again amid a stream of runs leaves no promise unsettled or wrong', async () => {
    const { run } = await isolated({});
    const results = [];
    for (let round = 0; round < 6; round++) {
      const batch = Array.from({ length: 500 }, (_, n) => run('return inputs', { inputs: n }));
      await batch[100];
      process.kill(children()[0], 'SIGKILL');
      results.push(
        ...(await Promise.all(batch)).map((result, n) => (result.ok ? result.output === n : result.error.kind)),
      );
    }
    expect(results.filter((result) => result !== true && result !== 'crashed')).toEqual([]);
    expect(api.unwrap(await run('return 1'))).toBe(1);
  });

  test('that dies takes no run from another', async () => {
    const calls = [];
    const hostFunctions = { wait: () => new Promise((resolve) => calls.push(resolve)) };
    // A child's first message says that it is ready.
    let ready = 0;
    const onSpawn = (event) => process.nextTick(() => event.process.stdout?.once('data', () => ready++));
    subscribe('child_process', onSpawn);
    onTestFinished(() => unsubscribe('child_process', onSpawn));
    const { run } = await isolated({ hostFunctions });
    const [first] = children();
    const doomed = run('return host.wait()');
    // While the first child is busy, the next run starts a second one, and later runs go there once it is ready.
    await run('');
    await patiently(() => expect([ready, calls.length]).toEqual([2, 1]));
    const spared = run('return host.wait()');
    await patiently(() => expect(calls).toHaveLength(2));
    process.kill(first, 'SIGKILL');
    expect(await errorOf(doomed)).toMatchObject({ kind: 'crashed', retryable: false });
    calls[1](7);
    expect(api.unwrap(await spared)).toBe(7);
  });

  test('that dies gives core.code the exit code', async () => {
    const { sandbox } = await isolated({ processes: 1 });
    const hostFunctions = { die: () => void process.kill(children()[0], 'SIGKILL') };
    await expect(
      sandbox.executeCoreCode({ code: `export default ${body(`await host.die(); ${SPIN}`)}` }, { hostFunctions }),
    ).rejects.toMatchObject({ kind: 'crashed', message: 'User code worker exited with code 137' });
  });

  test('is replaced after its number of runs, and no run notices', async () => {
    const { run } = await isolated({ processes: 1, maxRunsPerProcess: 10 });
    const [first] = children();
    const results = await Promise.all(Array.from({ length: 35 }, (_, n) => run('return inputs', { inputs: n })));
    expect(results.map(api.unwrap)).toEqual(results.map((_, n) => n));
    await patiently(() => expect(children()).toEqual([expect.not.toBeOneOf([first])]));
  });

  test('is not killed while a busy parent is slow to send it a large run', async () => {
    const { run } = await isolated({ timeoutMs: 300 });
    const busy = setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20));
    onTestFinished(() => clearInterval(busy));
    // Sending it takes far longer than its deadline. On a busy machine reading it may too, but that is no crash.
    const { output, error } = await run('return inputs.length', { inputs: 'x'.repeat(2e7) });
    expect(output ?? error.kind).toBeOneOf([2e7, 'timeout']);
  });

  test('that is finishing its last runs has at most one successor', async () => {
    const counts = [];
    const hostFunctions = { pause: () => sleep(300).then(() => counts.push(children().length)) };
    const { run } = await isolated({ processes: 1, maxRunsPerProcess: 1, hostFunctions });
    (await Promise.all(Array.from({ length: 6 }, () => run('await host.pause()')))).forEach(api.unwrap);
    expect(Math.max(...counts)).toBeLessThanOrEqual(2);
  });

  test('reports its memory again once it is idle', async () => {
    const { run, sandbox } = await isolated({ processes: 1, hostFunctions: never });
    const controller = new AbortController();
    void run('const held = new Uint8Array(5e7); await host.never()', { signal: controller.signal });
    await patiently(() => expect(sandbox.stats().memoryBytes).toBeGreaterThan(5e7));
    controller.abort();
    await patiently(() => expect(sandbox.stats().memoryBytes).toBeLessThan(1e7));
  });

  test('that cannot be started fails the runs, not the backend, and is tried again', async () => {
    const script = `const processes = require('node:child_process'), { spawn } = processes;
      processes.spawn = () => { throw new Error('spawn ENOMEM') };
      const sandbox = api.createSandbox({ isolation: 'process' }), once = () => sandbox.executeCodeNode({ code: '${body('return 1')}' });
      const { error } = await once();
      processes.spawn = spawn;
      console.log(error.kind, error.message, (await once()).output)`;
    expect(await backend(script)).toMatchObject({
      status: 0,
      stdout: "crashed The sandbox's process exited with code 1 (spawn ENOMEM) 1\n",
    });
  });

  test('has no environment, flags or files of its parent, and every thread is locked', async () => {
    const { run } = await isolated({ processes: 1 });
    expect(api.unwrap(await run('return (1.5).toLocaleString("de")'))).toBe('1,5');
    const proc = `/proc/${children()[0]}`;
    expect(readFileSync(`${proc}/environ`, 'utf8')).toBe('');
    expect(readFileSync(`${proc}/cmdline`, 'utf8').split('\0')[1]).toBe(join(root, 'dist/child.js'));
    const descriptors = readdirSync(`${proc}/fd`).map((fd) => readlinkSync(`${proc}/fd/${fd}`));
    expect(descriptors.filter((name) => !/^(\/dev\/null|pipe:|anon_inode:\[event)/.test(name))).toEqual([
      expect.stringMatching(/^socket:/),
    ]);
    for (const thread of readdirSync(`${proc}/task`))
      expect(readFileSync(`${proc}/task/${thread}/status`, 'utf8')).toMatch(/NoNewPrivs:\s1\nSeccomp:\s2/);
  });

  test('is refused a file, a socket, a new process and a signal, once locked', async () => {
    const dir = tempDir();
    writeFileSync(join(dir, 'secret'), 'secret');
    const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    // It locks itself as the real child does, then acts as if a guest had taken it over.
    const attempts = `
      const [fs, net, { spawnSync }, { once }] = ['fs', 'net', 'child_process', 'events'].map((name) => require(name));
      const attempt = (action) => Promise.resolve().then(action).then(() => 'allowed', (error) => error.code);
      const attempts = async () => [
        await attempt(() => fs.readFileSync(${JSON.stringify(join(dir, 'secret'))})),
        await attempt(() => fs.promises.writeFile(${JSON.stringify(join(dir, 'new'))}, '')),
        await attempt(() => once(net.connect(${server.address().port}, '127.0.0.1'), 'connect')),
        await attempt(() => { const { error } = spawnSync(process.execPath, ['-v'], { stdio: 'ignore' }); if (error) throw error }),
        await attempt(() => process.kill(${process.pid}, 0)),
      ].join();
      const addon = require(${JSON.stringify(
        join(
          root,
          readdirSync(root).find((file) => file.endsWith('.node')),
        ),
      )});
      if (!process.argv[2]) addon.restartClean(process.execPath, [__filename, 'restarted']);
      attempts().then(async (before) => {
        addon.lockDown();
        fs.writeSync(1, before + ' ' + await attempts());
        process.exit(0);
      });`;
    writeFileSync(join(dir, 'child.js'), attempts);
    expect(await node([join(dir, 'child.js')])).toMatchObject({
      status: 0,
      stdout: `${Array(5).fill('allowed')} ${Array(5).fill('EPERM')}`,
    });
  });

  const busy = `let pid;
    require('node:diagnostics_channel').subscribe('child_process', (event) => process.nextTick(() => (pid = event.process.pid)));
    const sandbox = api.createSandbox({ isolation: 'process', processes: 1 });
    await sandbox.executeCodeNode({ code: '${body('')}' });
    console.log(String(pid));`;

  test.each([
    ['ends by itself', '', null],
    [
      'is killed',
      `sandbox.executeCodeNode({ code: '${body(SPIN)}' }); setTimeout(() => process.kill(process.pid, 'SIGKILL'), 200)`,
      'SIGKILL',
    ],
  ])('does not outlive a parent that %s', async (_, ending, signal) => {
    const parent = await backend(busy + ending);
    expect(parent).toMatchObject({ signal, stdout: expect.stringMatching(/^\d+/) });
    await patiently(() => expect(isAlive(parseInt(parent.stdout))).toBe(false));
  });

  test('is gone once close resolves', async () => {
    const { run, sandbox } = await isolated({});
    const result = run(SPIN);
    await sandbox.close();
    expect([(await result).error.kind, children()]).toEqual(['aborted', []]);
  });
});
