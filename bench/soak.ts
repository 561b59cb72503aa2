// A million mixed runs: memory must stay flat, and every honest answer right.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { api, type RunOptions } from './api.ts';
import { atMost, median, printHeading, printRow } from './measure.ts';
import { node } from './workloads.ts';

const RUNS = Number(process.argv[2]) || 1e6;
const sandbox = api.createSandbox({ isolation: process.env.ISOLATION === 'process' ? 'process' : 'thread' });

/** Gives a run's code, its options, and the output or the kind of error that it must end with. */
type Case = (n: number) => [body: string, options: RunOptions, wanted: unknown];

const common: Case[] = [
  (n) => ['return inputs + 1', {}, n + 1],
  (n) => [`console.log(inputs); return [${n}, typeof leaked, (globalThis.leaked = 1)]`, {}, [n, 'undefined', 1]],
  (n) => [
    'return utils.dayjs.utc(inputs * 1000).format()',
    {},
    new Date(n * 1000).toISOString().replace('.000Z', '+00:00'),
  ],
  (n) => ['return host.twice(inputs)', { hostFunctions: { twice: (value) => value * 2 } }, n * 2],
  (n) => [
    'return new URL("http://a/" + inputs).pathname + inputs.toLocaleString("de")',
    {},
    `/${n}${n.toLocaleString('de')}`,
  ],
  () => ['inputs.a.b.c', {}, 'runtime'],
];
const rare: Case[] = [
  () => ['for (;;);', { timeoutMs: 2 }, 'timeout'],
  () => ['for (;;) JSON.stringify(new Array(1e5).fill("я"))', { timeoutMs: 2 }, 'timeout'],
  () => ['for (;;) new Date(inputs).toLocaleString("fr")', { timeoutMs: 2 }, 'timeout'],
  () => ['const a = []; for (;;) a.push(utils.base64Encode("x".repeat(1e4)))', { memoryLimitMb: 4 }, 'memory'],
  () => ['Array.prototype.reverse.call({ length: 2 ** 53 - 1 })', { signal: AbortSignal.timeout(2) }, 'aborted'],
  () => ['const f = () => f() + 1; f()', { callDepth: 1000 }, 'stack'],
];

let [next, wrong] = [0, 0];
const resident: number[] = [];

async function lane(): Promise<void> {
  for (let n = next++; n < RUNS; n = next++) {
    const kinds = n % 101 === 0 ? rare : common;
    const [body, options, wanted] = kinds[n % kinds.length]!(n);
    const result = await sandbox.executeCodeNode({ code: node(body), inputs: n, ...options });
    if (!isDeepStrictEqual(result.ok ? result.output : result.error.kind, wanted) && wrong++ < 5)
      console.error(body, result);
    if (n % (RUNS / 100) === 0) resident.push(process.memoryUsage.rss() / 2 ** 20);
  }
}

await Promise.all(Array.from({ length: 32 }, lane));
await sleep(100);
const [early, late] = [median(resident.slice(20, 40)), median(resident.slice(80))];
printHeading(`${RUNS.toLocaleString('en-US')} mixed runs`, 'case', 'measured', 'target');
printRow('wrong results', wrong, atMost(wrong, 0));
printRow('resident MiB in the second fifth', early, '');
printRow('resident MiB in the last fifth', late, atMost(late, early * 1.1));
await sandbox.close();
