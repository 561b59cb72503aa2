// One call at a time, beside the other ways to run a Code node. `--only <pattern>` picks workloads, and `--chart`
// redraws the chart in the docs.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import type { CodeNodeRequest } from './api.ts';
import { chart } from './chart.ts';
import { atLeast, contest, median, printHeading, printRow, race, timed } from './measure.ts';
import { freshIsolate, ours, quickJsEmscripten, type Runner, sharedIsolate, workerWithVm } from './peers.ts';
import { small, workloads } from './workloads.ts';

const { values: flags } = parseArgs({ options: { only: { type: 'string', default: '' }, chart: { type: 'boolean' } } });

const runners = {
  'this package': ours(),
  'isolated-vm, fresh': freshIsolate(),
  'isolated-vm, shared': sharedIsolate(),
  'quickjs-emscripten': await quickJsEmscripten(),
  'Worker with vm': workerWithVm(),
};

printHeading('Median ms for a call', 'workload', ...Object.keys(runners), 'speed-up over fresh', 'target');
const rows = [];
for (const { name, floor, ...request } of workloads.filter((workload) => new RegExp(flags.only).test(workload.name))) {
  const wanted = await runners['isolated-vm, fresh'](request);
  const right: Runner[] = [];
  for (const run of Object.values(runners)) {
    if (
      await run(request).then(
        (output) => isDeepStrictEqual(output, wanted),
        () => false,
      )
    )
      right.push(run);
  }
  if (right[0] !== runners['this package']) throw new Error(`${name}: the output differs from V8's`);
  const times = await race(
    right.map((run) => () => run(request)),
    { rounds: 4, ms: 50, calls: 1 },
  );
  const ratio = times[1]! / times[0]!;
  rows.push({ name, ratio });
  printRow(
    name,
    ...Object.values(runners).map((run) => times[right.indexOf(run)] ?? 'wrong'),
    ratio,
    floor ? atLeast(ratio, floor) : '',
  );
}

/** Most calls arrive alone, at threads that have gone to sleep and caches that have gone cold. */
async function afterIdleness(run: Runner, request: CodeNodeRequest): Promise<number> {
  const times = [];
  while (times.length < 100) times.push(await sleep(20).then(() => timed(() => run(request))));
  return median(times);
}

if (new RegExp(flags.only).test(small.name)) {
  printHeading('ms for a small call', 'case', 'this package', 'isolated-vm, fresh', 'speed-up');
  const request = { code: small.code, inputs: small.inputs };
  const [run, runPeer] = [runners['this package'], runners['isolated-vm, fresh']];
  const [own, peer] = await contest([() => run(request), () => runPeer(request)]);
  const row = (name: string, ownMs: number, peerMs: number): void => printRow(name, ownMs, peerMs, peerMs / ownMs);
  row('one after another', own.medianMs, peer.medianMs);
  row('its processor time', own.cpuMs, peer.cpuMs);
  row('after 20 ms of idleness', await afterIdleness(run, request), await afterIdleness(runPeer, request));
}

if (flags.chart) writeFileSync(new URL('../docs/speed.svg', import.meta.url), chart(rows));
