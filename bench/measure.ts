import { availableParallelism, cpus } from 'node:os';

export type Action = () => Promise<unknown>;

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!;
export const median = (values: number[]): number => quantile(values, 0.5);

export async function timed(action: Action): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The times of calls made one after another for about `ms`. */
async function sample(action: Action, ms: number): Promise<number[]> {
  const times = [];
  for (const end = performance.now() + ms; times.length < 3 || performance.now() < end;)
    times.push(await timed(action));
  return times;
}

/** Each action's median time. They take turns, so a change in the machine's pace falls on all of them. */
export async function race<const T extends Action[]>(
  actions: T,
  { rounds = 8, ms = 100 } = {},
): Promise<{ [K in keyof T]: number }> {
  const times = actions.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, action] of actions.entries()) {
      const measured = await sample(action, ms);
      // The first round warms up.
      if (round > 0) times[index] = times[index]!.concat(measured);
    }
  }
  return times.map(median) as { [K in keyof T]: number };
}

/** Calls a second, with `inFlight` at all times. */
export async function throughput(action: Action, inFlight: number, ms: number): Promise<number> {
  let calls = 0;
  const end = performance.now() + ms;
  const lane = async () => {
    for (; performance.now() < end; calls++) await action();
  };
  const elapsed = await timed(() => Promise.all(Array.from({ length: inFlight }, lane)));
  return (calls * 1000) / elapsed;
}

export const figure = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 6 });

export function printHeading(title: string, ...columns: string[]): void {
  console.log(`\n${title} (Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model})\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

/** A target's text. Missing it fails the benchmark. */
export function target(text: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return isMet ? text : `${text} **MISSED**`;
}

export const atLeast = (value: number, bound: number): string => target(`≥ ${figure(bound)}`, value >= bound);
export const atMost = (value: number, bound: number): string => target(`≤ ${figure(bound)}`, value <= bound);
