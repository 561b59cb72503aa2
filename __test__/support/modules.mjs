// Compares the guest's modules and APIs with this Node's own.
import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { API_NAMES, MODULE_NAMES } from '../../src/guest/catalog.ts';
import { api, executeCodeNode } from './api.mjs';

export const everything = { modules: MODULE_NAMES, apis: API_NAMES };

/** A throw is compared by its name and code, and with `messages` by its message too. */
function codeFor(probe, messages) {
  return `async function run(items) {
    const probe = ${probe};
    const results = [];
    for (const item of items) {
      try {
        results.push((await probe(item)) ?? null);
      } catch (error) {
        results.push({ threw: error.name, code: error.code, message: ${messages} ? error.message : undefined });
      }
    }
    return results;
  }`;
}

/** Calls `probe`, a function that uses only `require` and globals, on each item in turn. */
export async function inGuest(probe, items, { messages = false, ...options } = {}) {
  const request = { code: codeFor(probe, messages), inputs: items, language: 'javascript' };
  return api.unwrap(await executeCodeNode({ ...request, ...everything, timeoutMs: 55_000, ...options }));
}

export async function inNode(probe, items, { messages = false } = {}) {
  const run = new Function('require', `return ${codeFor(probe, messages)}`)(createRequire(import.meta.url));
  return JSON.parse(JSON.stringify(await run(JSON.parse(JSON.stringify(items)))));
}

export async function expectSameAsNode(probe, items, options) {
  const wanted = await inNode(probe, items, options);
  const got = await inGuest(probe, items, options);
  const differences = items
    .map((item, index) => ({ item, node: wanted[index], guest: got[index] }))
    .filter(({ node, guest }) => JSON.stringify(node) !== JSON.stringify(guest))
    .map((difference) => JSON.stringify(difference).slice(0, 2000));
  expect(differences.slice(0, 12), `${differences.length} of ${items.length} differ`).toEqual([]);
  return wanted;
}

/** The same for the bodies of async functions, each of which comes after `prelude`. */
export function expectSameResults(prelude, bodies, options) {
  const functions = bodies.map((body) => `${JSON.stringify(body)}: async () => { ${body} }`);
  return expectSameAsNode(`(body) => { ${prelude}; return { ${functions} }[body]() }`, bodies, options);
}

export function expectSameExpressions(prelude, expressions, options) {
  const bodies = expressions.map((expression) => `return ${expression}`);
  return expectSameResults(prelude, bodies, options);
}

/** Seeded bytes, as hex. */
export const hexOf = (random, length) => Buffer.from(Array.from({ length }, () => random.int(256))).toString('hex');
