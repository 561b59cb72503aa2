// A quick look at some steps, by measures that a busy machine disturbs least.
//
//   --only <pattern>   picks steps
//   --records <n>      their size, 2,000 by default
//   --loop <seconds>   only repeats each step in this package, for a profiler
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { api, type CodeNodeRequest } from './api.ts';
import { contest, geometricMean, printHeading, printRow } from './measure.ts';
import { allSteps, peerRunner, sandboxFor, type Step } from './steps/index.ts';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    records: { type: 'string', default: '2000' },
    loop: { type: 'string' },
  },
});

/** Runs a step, and keeps the least time that it took in its slot, which leaves out the host's half of the call. */
function watched(step: Step, request: CodeNodeRequest): { run: () => Promise<unknown>; slotMs: number } {
  const sandbox = sandboxFor(step);
  const watch = {
    slotMs: Infinity,
    async run(): Promise<unknown> {
      const result = await sandbox.executeCodeNode(request);
      watch.slotMs = Math.min(watch.slotMs, result.stats.cpuMs);
      return api.unwrap(result);
    },
  };
  return watch;
}

async function loop(steps: Step[], seconds: number): Promise<void> {
  printHeading('ms for a call', 'step', 'least', 'least in the slot', 'processor');
  for (const step of steps) {
    const watch = watched(step, step.request(Number(flags.records)));
    const [{ leastMs, cpuMs }] = await contest([watch.run], { rounds: 4, ms: seconds * 200, calls: 1 });
    printRow(step.name, leastMs, watch.slotMs, cpuMs);
  }
}

async function compare(steps: Step[]): Promise<void> {
  printHeading('Least ms for a call', 'step', 'ours', 'in the slot', 'isolated-vm', 'speed-up', 'by processor time');
  const ratios: [least: number, cpu: number][] = [];
  for (const step of steps) {
    const request = step.request(Number(flags.records));
    const [watch, runPeer] = [watched(step, request), peerRunner(step)];
    if (!isDeepStrictEqual(await watch.run(), await runPeer(request))) throw new Error(`${step.name}: wrong output`);
    const [own, peer] = await contest([watch.run, () => runPeer(request)], { rounds: 3, ms: 40, calls: 1 });
    ratios.push([peer.leastMs / own.leastMs, peer.cpuMs / own.cpuMs]);
    printRow(step.name, own.leastMs, watch.slotMs, peer.leastMs, ...ratios.at(-1)!);
  }
  printRow('geometric mean', '', '', '', ...[0, 1].map((at) => geometricMean(ratios.map((pair) => pair[at]!))));
}

if (flags.loop) await loop(allSteps(flags.only), Number(flags.loop));
else await compare(allSteps(flags.only));
