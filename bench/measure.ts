import { availableParallelism, cpus } from 'node:os';

export type Action = () => Promise<unknown>;

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!;
export const median = (values: number[]): number => quantile(values, 0.5);
export const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function timed(action: Action): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The longest time that the event loop went without turning, to within a millisecond. */
export async function longestBlock(action: Action): Promise<number> {
  let longest = 0;
  let last = performance.now();
  const look = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(look, 1);
  await action();
  clearInterval(timer);
  look();
  return longest;
}

export interface Timing {
  medianMs: number;
  leastMs: number;
  /** The mean processor time of a call, on all of the process's threads. */
  cpuMs: number;
}

interface Turns {
  rounds?: number;
  /** A turn lasts this long, and has at least `calls` calls. */
  ms?: number;
  calls?: number;
}

/** The actions take turns, so a change in the machine's pace falls on all of them. */
export async function contest<const T extends Action[]>(
  actions: T,
  { rounds = 6, ms = 60, calls = 2 }: Turns = {},
): Promise<{ [K in keyof T]: Timing }> {
  const records = actions.map((action) => ({ action, times: [] as number[], cpuMs: 0 }));
  for (let round = 0; round <= rounds; round++) {
    for (const record of records) {
      const before = process.cpuUsage();
      const times = [];
      for (const end = performance.now() + ms; times.length < calls || performance.now() < end;)
        times.push(await timed(record.action));
      // The first round warms up.
      if (round === 0) continue;
      const { user, system } = process.cpuUsage(before);
      record.cpuMs += (user + system) / 1000;
      record.times = record.times.concat(times);
    }
  }
  return records.map(({ times, cpuMs }) => ({
    medianMs: median(times),
    leastMs: quantile(times, 0),
    cpuMs: cpuMs / times.length,
  })) as { [K in keyof T]: Timing };
}

/** Each action's median time in a contest. */
export async function race<const T extends Action[]>(actions: T, turns?: Turns): Promise<{ [K in keyof T]: number }> {
  const timings: Timing[] = await contest(actions, turns);
  return timings.map(({ medianMs }) => medianMs) as { [K in keyof T]: number };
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
