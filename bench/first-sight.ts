// Each step the first time that a warm process sees it, so that none of its code has been compiled. A library's first run
// also loads the library, where isolated-vm has cached data. `--only <pattern>` picks steps.
import { parseArgs } from 'node:util';
import { atLeast, figure, geometricMean, median, printHeading, printRow, timed } from './measure.ts';
import { ours } from './peers.ts';
import { groupsOf, peerRunner, sandboxFor, type Step } from './steps/index.ts';

const RECORDS = 2000;
const ROUNDS = 5;
const FLOORS = { mean: 2, worst: 1 };
const LIBRARY_FLOORS = { mean: 1, worst: 0.7 };

const { values: flags } = parseArgs({ options: { only: { type: 'string', default: '' } } });

async function measure(step: Step): Promise<{ name: string; speedUp: number }> {
  const { code, inputs } = step.request(RECORDS);
  const runPeer = peerRunner(step);
  const [own, peer]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    // The compiler knows a function by its text and its position, so on other lines each is a new one.
    const lines = '\n'.repeat(round + 1);
    const request = { code: code.replace('function ', `function${lines}`), inputs };
    const sandbox = sandboxFor(step, lines);
    own.push(await timed(() => ours(sandbox)(request)));
    await sandbox.close();
    peer.push(await timed(() => runPeer(request)));
  }
  const speedUp = median(peer) / median(own);
  printRow(step.name, median(own), median(peer), speedUp);
  return { name: step.name, speedUp };
}

const summary: (string | number)[][] = [];
for (const [group, steps] of groupsOf(flags.only)) {
  const title = `Steps, ${group}, on ${figure(RECORDS)} records: median ms at first sight`;
  printHeading(title, 'step', 'this package', 'isolated-vm', 'speed-up');
  const outcomes = [];
  for (const step of steps) outcomes.push(await measure(step));
  const floors = steps[0]!.library ? LIBRARY_FLOORS : FLOORS;
  const mean = geometricMean(outcomes.map(({ speedUp }) => speedUp));
  const { name, speedUp } = outcomes.reduce((a, b) => (b.speedUp < a.speedUp ? b : a));
  const worst = [`${figure(speedUp)} (${name})`, atLeast(speedUp, floors.worst)];
  summary.push([`${steps.length} ${group}`, mean, atLeast(mean, floors.mean), ...worst]);
}

printHeading('Speed-up at first sight', 'steps', 'geometric mean', 'target', 'worst step', 'target');
for (const row of summary) printRow(...row);
