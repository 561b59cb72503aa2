// Each step's first run in a new process, before any code is cached. `--only <pattern>` picks steps.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { figure, geometricMean, printHeading, printRow, timed } from './measure.ts';
import { allSteps, groupsOf, ownRunner, peerRunner, type Step } from './steps/index.ts';

const RECORDS = 2000;
const RUNNERS = { own: ownRunner, peer: peerRunner };
type Side = keyof typeof RUNNERS;

const { values: flags } = parseArgs({
  options: { only: { type: 'string', default: '' }, step: { type: 'string' }, side: { type: 'string' } },
});

/** The runner has served a trivial call, since the cost of starting it is measured elsewhere. */
async function firstRun(step: Step, side: Side): Promise<number> {
  const run = RUNNERS[side](step);
  const request = step.request(RECORDS);
  await run({ code: 'function run() { return 1 }', inputs: {} });
  return timed(() => run(request));
}

function inNewProcess({ name }: Step, side: Side): number {
  const parameters = [...process.execArgv, import.meta.filename, '--step', name, '--side', side];
  return Number(execFileSync(process.execPath, parameters));
}

function report(group: string, steps: Step[]): void {
  const title = `Steps, ${group}, on ${figure(RECORDS)} records: ms for the first run in a process`;
  printHeading(title, 'step', 'this package', 'isolated-vm', 'speed-up');
  const speedUps = steps.map((step) => {
    const [ownMs, peerMs] = [inNewProcess(step, 'own'), inNewProcess(step, 'peer')];
    printRow(step.name, ownMs, peerMs, peerMs / ownMs);
    return peerMs / ownMs;
  });
  printRow('geometric mean', '', '', geometricMean(speedUps));
}

const chosen = allSteps().find(({ name }) => name === flags.step);
if (chosen) console.log(String(await firstRun(chosen, flags.side as Side)));
else for (const [group, steps] of groupsOf(flags.only)) report(group, steps);
