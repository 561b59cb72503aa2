import { availableParallelism, cpus } from 'node:os';

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => quantile(values, 0.5);

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The times of calls made one after another for about `ms`. */
export async function sample(action, ms, atLeast = 3) {
  const times = [];
  for (const end = performance.now() + ms; times.length < atLeast || performance.now() < end;)
    times.push(await timed(action));
  return times;
}

/** Each action's median time. They take turns, so a change in the machine's pace falls on all of them. */
export async function race(actions, { rounds = 5, ms = 100 } = {}) {
  const times = actions.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, action] of actions.entries()) {
      const measured = await sample(action, ms);
      // The first round warms up.
      if (round > 0) times[index] = times[index].concat(measured);
    }
  }
  return times.map(median);
}

/** Calls a second, with `inFlight` at all times. */
export async function throughput(action, inFlight, ms) {
  let calls = 0;
  const end = performance.now() + ms;
  const lane = async () => {
    for (; performance.now() < end; calls++) await action();
  };
  const elapsed = await timed(() => Promise.all(Array.from({ length: inFlight }, lane)));
  return (calls * 1000) / elapsed;
}

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 6 });

export function printHeading(title, ...columns) {
  console.log(`\n${title} (Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model})\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}

export function printRow(...cells) {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

/** A target's text. Missing it fails the benchmark. */
export function target(text, isMet) {
  if (!isMet) process.exitCode = 1;
  return isMet ? text : `${text} **MISSED**`;
}

export const atLeast = (value, bound) => target(`≥ ${figure(bound)}`, value >= bound);
export const atMost = (value, bound) => target(`≤ ${figure(bound)}`, value <= bound);
