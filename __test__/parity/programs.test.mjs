// Whole generated programs. `node __test__/programs/cli.mjs --from <seed> --count 1` cuts down one that differs.
import { expect, test } from 'vitest';
import { Comparison } from '../programs/compare.mjs';
import { executeCodeNode } from '../support/api.mjs';

const scale = Number(process.env.FUZZ) || 1;

test.each([
  { first: 0, count: 1500, rounds: 6 },
  { first: 1e9, count: 100, rounds: 150 },
])(
  'programs log what they do on V8, in $rounds rounds',
  // With every function compiled and verified, this takes a minute on a busy machine.
  { timeout: 300_000 * scale },
  async ({ first, count, rounds }) => {
    const differences = [];
    for await (const { seed, v8, guest } of new Comparison(executeCodeNode, { rounds }).ofSeeds(first, count * scale))
      differences.push({ seed, v8, guest });
    expect(differences).toEqual([]);
  },
);
