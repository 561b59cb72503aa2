// Compares many generated programs with V8, and prints each that differs, cut down. See CONTRIBUTING.md.
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { Comparison } from './compare.mjs';
import { programOf } from './program.mjs';
import { reduce } from './reduce.mjs';

const MOST_TO_SHOW = 5;

const number = (initial) => ({ type: 'string', default: String(initial) });
const options = {
  from: number(0),
  count: number(10_000),
  rounds: number(6),
  print: { type: 'string' },
  small: { type: 'boolean' },
};
const { from, count, rounds, print, small } = parseArgs({ options }).values;

async function compare() {
  const comparison = new Comparison(createRequire(import.meta.url)('../..').executeCodeNode, {
    rounds: Number(rounds),
    small,
  });
  const seeds = [];
  for await (const difference of comparison.ofSeeds(Number(from), Number(count))) {
    if (seeds.push(difference.seed) > MOST_TO_SHOW) continue;
    const { seed, source, v8, guest } = await reduce(comparison, difference);
    console.log(`Seed ${seed} logs ${guest}, where V8 logs ${v8}:\n${source}\n`);
  }
  console.log(`${seeds.length} of ${count} programs differ.`, ...seeds.slice(0, 50));
  process.exitCode = seeds.length > 0 ? 1 : 0;
}

if (print === undefined) await compare();
else console.log(programOf(Number(print), small));
