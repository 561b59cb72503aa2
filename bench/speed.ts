// One call at a time, beside the other ways to run a Code node. `--only <pattern>` picks workloads, and `--chart`
// redraws the chart in the docs.
import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { chart } from './chart.ts';
import { atLeast, printHeading, printRow, race } from './measure.ts';
import { freshIsolate, ours, quickJsEmscripten, type Runner, sharedIsolate, workerWithVm } from './peers.ts';
import { workloads } from './workloads.ts';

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
  const times = await race(right.map((run) => () => run(request)));
  const ratio = times[1]! / times[0]!;
  rows.push({ name, ratio });
  printRow(
    name,
    ...Object.values(runners).map((run) => times[right.indexOf(run)] ?? 'wrong'),
    ratio,
    floor ? atLeast(ratio, floor) : '',
  );
}

if (flags.chart) writeFileSync(new URL('../docs/speed.svg', import.meta.url), chart(rows));
