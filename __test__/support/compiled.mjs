// Compiled code, against V8. A probe is called until it has been compiled for the first of its cases, and then meets
// the others. With CODE_NODE_FORCE_JIT set, it is compiled at once, and again for each case that it did not expect.
import { runInNewContext } from 'node:vm';
import { expect } from 'vitest';
import { eventually, isForced } from './probe.mjs';
import { api, executeCodeNode } from './api.mjs';

/** Runs in both engines. `cases` gives the lists of arguments anew for each pass. `probe.subject` is the function that
 * must have been compiled, if that is not the probe. */
function exercise(probe, cases, warmUps, untilInlined) {
  const show = (value) =>
    Object.is(value, -0)
      ? '-0'
      : Array.isArray(value) || ArrayBuffer.isView(value)
        ? `[${Array.from(value, show)}]`
        : typeof value === 'object' && value !== null
          ? `{${Object.entries(value).map(show)}}`
          : `${typeof value} ${String(value)}`;
  const attempt = (args) => {
    try {
      return show(probe(...args));
    } catch (error) {
      return error.name;
    }
  };
  for (let turn = 0; turn < warmUps; turn++) attempt(cases(1)[0]);
  const subject = probe.subject ?? probe;
  const isCompiled = globalThis.$compiler?.isCompiled(subject);
  if (untilInlined) return isCompiled && 'inlined' in JSON.parse(globalThis.$compiler(subject));
  // A guard that fails first deoptimizes, and in a later pass leads to a fallback in new code.
  return { isCompiled, results: [0, 1, 2].flatMap(() => cases().map(attempt)) };
}

export async function expectSameWhenCompiled(probe, cases, { inlines = false } = {}) {
  const code = `function run({ untilInlined }) { return (${exercise})(${probe}, ${cases}, 2000, untilInlined); }`;
  const wanted = JSON.parse(runInNewContext(`${code}; JSON.stringify(run({}).results)`));
  const inGuest = async (inputs) => api.unwrap(await executeCodeNode({ code, inputs, language: 'javascript' }));
  // The other cases must wait, since code that is made for them too may inline nothing.
  // A forced mode compiles a function before its callees have been watched.
  if (inlines && !isForced) await eventually('a call was inlined', () => inGuest({ untilInlined: true }));
  let compiledRounds = 0;
  await eventually('the probe ran compiled', async () => {
    const { isCompiled, results } = await inGuest({});
    expect(results).toEqual(wanted);
    return isCompiled && ++compiledRounds === 2;
  });
}
