// Runs wait for memory, addresses and threads that are scarce. These belong to the process, so each test has its own.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { root } from '../support/api.mjs';

const isLinux = process.platform === 'linux';

describe.each(['thread', 'process'])('with %s isolation', (isolation) => {
  /** Runs the script in a new backend, under the `ulimit` options if there are any, and gives what it returns. */
  async function resultOf(script, ulimit) {
    const source = `
      const sandbox = require(${JSON.stringify(root)}).createSandbox({ isolation: '${isolation}', processes: 1 });
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      const run = (text, options) =>
        sandbox.executeCodeNode({ code: 'async function run(inputs) {' + text + '}', hostFunctions: { pause }, ...options });
      const burst = async (count, text, options) => {
        const results = await Promise.all(Array.from({ length: count }, () => run(text, options)));
        return [...new Set(results.map(({ error, output, logs }) => error?.message ?? [output, ...logs].join(' ')))];
      };
      (async () => { ${script} })().then((result) => { console.log(JSON.stringify(result)); return sandbox.close() })`;
    const node = [process.execPath, '-e', source];
    const [program, ...args] = ulimit ? ['sh', '-c', `ulimit ${ulimit} && exec "$@"`, 'sh', ...node] : node;
    return JSON.parse((await promisify(execFile)(program, args, { timeout: 55_000 })).stdout);
  }

  const grow = (megabytes) => `for (let i = 0; i < ${megabytes * 10}; i++) kept.push(new Uint8Array(1e5).fill(1));`;

  test.each([
    ['that only compute', grow(39)],
    ['that take it all at once', 'kept.length = 390; kept[0] = new Uint8Array(39e6).fill(1); await host.pause(5);'],
    ['that call the host first', `await host.pause(1); ${grow(39)}`],
    ['that call the host half-way', `${grow(20)} await host.pause(5); ${grow(19)}`],
  ])('a first burst of 40 runs of 39 MB %s fits 256 MiB, by turns', async (_, work) => {
    const text = JSON.stringify(`console.log('once'); const kept = []; ${work} return kept.length`);
    expect(await resultOf(`return burst(40, ${text}, { totalMemoryMb: 256 })`)).toEqual(['390 [log] once']);
  });

  test.each([
    ['is large and has not ended', 40, ''],
    ['has not ended, and holds under a quarter of the budget', 24, ''],
    ['has not ended, though a small one has', 40, 'await run(text, options(0));'],
  ])('runs that grow in step fit by turns, when the first of their program %s', async (_, megabytes, between) => {
    const text = `const kept = [];
      for (let i = 0; i < inputs; i++) { if (i < 5) await host.pause(50); kept.push(new Uint8Array(1e6).fill(1)) }
      await host.done(); return kept.length`;
    const script = `const text = ${JSON.stringify(text)};
      const options = (inputs, done = () => {}) => ({ inputs, totalMemoryMb: 128, hostFunctions: { pause, done } });
      const hold = (held) => () => new Promise((release) => { held(); setTimeout(release, 500) });
      await new Promise((held) => run(text, options(${megabytes}, hold(held))));
      ${between}
      return burst(24, text, options(40))`;
    expect(await resultOf(script)).toEqual(['40']);
  });

  test('a large run that was aborted holds back no later run of its program', async () => {
    const text = 'const kept = new Uint8Array(inputs); await host.meet(); return kept.length';
    const script = `const text = ${JSON.stringify(text)};
      const options = (inputs, meet) => ({ inputs, totalMemoryMb: 128, timeoutMs: 5000, hostFunctions: { meet } });
      const stop = new AbortController();
      await run(text, { ...options(4e7, () => new Promise(() => setTimeout(() => stop.abort(), 20))), signal: stop.signal });
      const waiting = [];
      const meet = () => new Promise((go) => waiting.push(go) === 20 && waiting.forEach((each) => each()));
      return burst(20, text, options(1, meet))`;
    expect(await resultOf(script)).toEqual(['1']);
  });

  test.each([
    [20, ''],
    [70, ''],
    [30, 'setInterval(() => {}, 100);'],
  ])('a run of %i MB can wait for nested runs of its own program %s', async (megabytes, meanwhile) => {
    const text = `${meanwhile} const kept = new Uint8Array(inputs); return (await host.deeper()) + (kept.length > 0)`;
    const script = `const text = ${JSON.stringify(text)};
      const nest = async (inputs, depth) => {
        const deeper = () => (depth > 0 ? nest(1, depth - 1) : 0);
        const { output, error } = await run(text, { inputs, totalMemoryMb: 128, apis: ['timers'], hostFunctions: { deeper } });
        return error?.message ?? output;
      };
      return nest(${megabytes}e6, 4)`;
    expect(await resultOf(script)).toBe(5);
  });

  test('a slow host function lets no more of a burst of large runs begin', async () => {
    const text = `await host.first(); const kept = []; ${grow(39)} return kept.length`;
    const script = `const text = ${JSON.stringify(text)};
      const options = (first) => ({ totalMemoryMb: 128, hostFunctions: { first } });
      await run(text, options(() => {}));
      let begun = 0;
      const begunInTime = pause(6000).then(() => begun);
      const outcomes = await burst(20, text, options(() => (begun++, begunInTime)));
      return [outcomes, await begunInTime]`;
    const [outcomes, begun] = await resultOf(script);
    expect(outcomes).toEqual(['390']);
    // Three fit. Those may have been admitted before the others came, and then give their room to three more.
    expect(begun).toBeLessThanOrEqual(6);
  });

  test('runs without effects make way for one that needs most of the budget', async () => {
    const text = JSON.stringify(`const kept = []; ${grow(50)} return kept.length`);
    expect(await resultOf(`return burst(4, ${text}, { totalMemoryMb: 64 })`)).toEqual(['500']);
  });

  test('of runs that cannot both finish and cannot start again, the younger is refused', async () => {
    const text = 'const kept = new Uint8Array(2e7); await host.pause(300); return new Uint8Array(3e7).length';
    expect(await resultOf(`return burst(2, '${text}', { totalMemoryMb: 64 })`)).toEqual([
      '30000000',
      'All runs together need too much memory (totalMemoryMb is 64 MiB)',
    ]);
  });

  test('a run waits for memory only so long, and small runs pass it meanwhile', async () => {
    const script = `const options = { totalMemoryMb: 64 };
      await new Promise((held) => run('const kept = new Uint8Array(4e7); await host.hold()', {
        ...options, hostFunctions: { hold: () => new Promise(held) } }));
      const large = run('new Uint8Array(4e7)', { ...options, maxQueueMs: 1500, timeoutMs: 500 });
      return [await burst(20, 'await host.pause(1); return 1', options), (await large).error.message]`;
    expect(await resultOf(script)).toEqual([
      ['1'],
      'The run waited too long for other runs to free memory (maxQueueMs is 1500 ms)',
    ]);
  });

  const DEEP = 'const depth = (n) => n && 1 + depth(n - 1); depth(5000); await host.pause(20); return depth(9000)';
  const TOO_DEEP = `(await run('('.repeat(9e5))).error.kind`;

  test.runIf(isLinux)('200 runs wait at once under ulimit -d', async () => {
    const script = `let arrived = 0, release;
      const all = new Promise((resolve) => (release = resolve));
      const hostFunctions = { meet() { if (++arrived === 200) release(); return all } };
      return [await burst(200, 'await host.meet(); return 1', { hostFunctions }), await burst(20, '${DEEP}'), ${TOO_DEEP}]`;
    expect(await resultOf(script, '-d 2000000')).toEqual([['1'], ['9000'], 'stack']);
  });

  test.runIf(isLinux)('runs take turns for the slots that fit under ulimit -v', async () => {
    const script = `return [await burst(50, '${DEEP}'), ${TOO_DEEP},
      (await run('new Uint8Array(3e8)')).error.kind, await burst(3, 'return (1.5).toLocaleString("de")', { memoryLimitMb: 1024 })]`;
    expect(await resultOf(script, '-v 8000000')).toEqual([['9000'], 'stack', 'memory', ['1,5']]);
  });

  test.runIf(isLinux).each([
    ['plentiful', 8192],
    ['scarce', 512],
  ])('waiting runs take no more memory than they are charged, when it is %s', async (_, totalMemoryMb) => {
    const script = `const { readFileSync } = require('node:fs');
      await run('');
      const child = readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8').trim();
      const resident = () => 1024 * readFileSync('/proc/' + (child || 'self') + '/status', 'utf8').match(/VmRSS:\\s+(\\d+)/)[1];
      const before = resident();
      burst(100, 'const kept = new Uint8Array(2e6).fill(1); await host.pause(1e6)', { totalMemoryMb: ${totalMemoryMb}, hostFunctions: { pause: () => new Promise(() => {}) } });
      while (sandbox.stats().waiting < 100) await pause(20);
      return (resident() - before) / sandbox.stats().memoryBytes`;
    expect(await resultOf(script)).toBeLessThan(1.15);
  });
});
