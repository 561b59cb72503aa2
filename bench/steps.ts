// Whole steps, as users write them, beside a fresh isolate. `--only <pattern>` picks steps, and `--records <n>` one size.
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { atLeast, contest, figure, geometricMean, printHeading, printRow } from './measure.ts';
import { groupsOf, ownRunner, peerRunner, type Step } from './steps/index.ts';

interface Floors {
  mean?: number;
  worst?: number;
  /** For each step that is mostly regular expressions, strings or object copying. */
  builtIns?: number;
}

interface Outcome {
  name: string;
  speedUp: number;
  cpuRatio: number;
}

const FLOORS: Record<number, Floors> = {
  100: { mean: 6, worst: 1.8 },
  2000: { mean: 2, worst: 0.7, builtIns: 1 },
  20_000: { mean: 2, worst: 0.8 },
};
const LIBRARY_FLOORS: Record<number, Floors> = { 2000: { mean: 2, worst: 1.2 } };

const { values: flags } = parseArgs({
  options: { only: { type: 'string', default: '' }, records: { type: 'string', multiple: true } },
});

const held = (value: number, floor?: number): string => (floor ? atLeast(value, floor) : '');

async function measure(step: Step, records: number): Promise<Outcome> {
  const request = step.request(records);
  const [run, runPeer] = [ownRunner(step), peerRunner(step)];
  if (!isDeepStrictEqual(await run(request), await runPeer(request)))
    throw new Error(`${step.name}, ${records} records: the output differs from V8's`);
  const [own, peer] = await contest([() => run(request), () => runPeer(request)], { rounds: 4, ms: 50, calls: 1 });
  const speedUp = peer.medianMs / own.medianMs;
  const floor = step.isMostlyBuiltIns ? FLOORS[records]?.builtIns : undefined;
  printRow(step.name, own.medianMs, peer.medianMs, speedUp, own.cpuMs, peer.cpuMs, held(speedUp, floor));
  return { name: step.name, speedUp, cpuRatio: peer.cpuMs / own.cpuMs };
}

function summarize(outcomes: Outcome[], floors: Floors = {}): (string | number)[] {
  const mean = geometricMean(outcomes.map(({ speedUp }) => speedUp));
  const worst = outcomes.reduce((a, b) => (b.speedUp < a.speedUp ? b : a));
  return [
    mean,
    held(mean, floors.mean),
    `${figure(worst.speedUp)} (${worst.name})`,
    held(worst.speedUp, floors.worst),
    geometricMean(outcomes.map(({ cpuRatio }) => cpuRatio)),
  ];
}

const summary: (string | number)[][] = [];
for (const [group, steps] of groupsOf(flags.only)) {
  const floors = steps[0]!.library ? LIBRARY_FLOORS : FLOORS;
  for (const records of (flags.records ?? Object.keys(floors)).map(Number)) {
    printHeading(
      `Steps, ${group}, on ${figure(records)} records: ms for a call`,
      'step',
      'this package',
      'isolated-vm',
      'speed-up',
      'processor, this package',
      'processor, isolated-vm',
      'target',
    );
    const outcomes = [];
    for (const step of steps) outcomes.push(await measure(step, records));
    summary.push([`${steps.length} ${group}`, records, ...summarize(outcomes, floors[records])]);
  }
}

printHeading(
  'Speed-up over a fresh isolate',
  'steps',
  'records',
  'geometric mean',
  'target',
  'worst step',
  'target',
  'geometric mean by processor time',
);
for (const row of summary) printRow(...row);
