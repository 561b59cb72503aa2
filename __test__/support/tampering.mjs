// Ways in which a guest can change the built-ins, each of which a direct path must notice.
import { runInNewContext } from 'node:vm';
import { expect } from 'vitest';
import { api, executeCodeNode } from './api.mjs';

/** Each can use `note`, which records that guest code ran. */
export const TAMPERINGS = [
  '',
  'Array.prototype[1] = "inherited"',
  'Array.prototype.push("inherited")',
  'Object.prototype[2] = "inherited"',
  'Object.prototype.b = "inherited"',
  'Object.defineProperty(Object.prototype, "c", { set(value) { note("set c") }, get: () => "got" })',
  'Object.defineProperty(Object.prototype, "d", { value: "fixed" })',
  'Object.defineProperty(Array.prototype, "constructor", { get: () => (note("constructor"), Array) })',
  'Object.defineProperty(Array, Symbol.species, { get: () => (note("species"), class Other extends Array {}) })',
  'Array.prototype[Symbol.isConcatSpreadable] = false',
  'Object.prototype[Symbol.isConcatSpreadable] = true',
  'Array.prototype[Symbol.iterator] = function* () { note("iterator"); for (let i = 0; i < this.length; i++) yield this[i] }',
  '{ const own = Object.getPrototypeOf([].keys()), { next } = own; own.next = function () { note("next"); return next.call(this) } }',
];

/**
 * Calls `probe(case, note)` on each case after `tampering`, in a fresh context of each engine. It gives a line, and may
 * be async. Strings carry the results, since arrays cannot be trusted here.
 */
export async function expectSameWhenTampered(tampering, probe, cases) {
  const code = `async function run(cases) {
    let notes = '';
    const note = (text) => void (notes += text + ';');
    const probe = ${probe};
    // The caller gets these turns to start waiting for the result.
    await await 0;
    ${tampering};
    let lines = '';
    for (let i = 0; i < cases.length; i++) {
      notes = '';
      const result = await probe(cases[i], note);
      lines += result + ' | ' + notes + '\\n';
    }
    return lines;
  }`;
  for (let start = 0; start < cases.length; start += 500) {
    const batch = cases.slice(start, start + 500);
    const json = JSON.stringify(batch);
    const wanted = (await runInNewContext(`${code}; run(JSON.parse(json))`, { json })).split('\n');
    const got = api.unwrap(await executeCodeNode({ code, inputsJson: json, language: 'javascript' })).split('\n');
    const differences = wanted
      .map((v8, index) => ({ case: JSON.stringify(batch[index]), v8, guest: got[index] }))
      .filter(({ v8, guest }) => v8 !== guest);
    expect(differences.slice(0, 2), `${differences.length} of ${batch.length} differ`).toEqual([]);
  }
}
