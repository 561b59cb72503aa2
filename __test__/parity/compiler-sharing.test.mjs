// What the compiler says of its work, and that one run's use of it does not harm the others.
import { describe, expect, test } from 'vitest';
import { eventually, isForced } from '../support/probe.mjs';
import { output } from '../support/api.mjs';

/** Calls `f` with each of the `values` many times, and gives what the compiler then says of it. */
async function eventsOf(f, values = '[1]', options = {}) {
  const text = `const f = ${f}, wasCompiled = (Array(40).fill(${values}[0]).forEach((x) => f(x)), $compiler.isCompiled(f));
    for (const value of ${values}) for (let i = 0; i < 3000; i++) f(value);
    return { ...JSON.parse($compiler(f)), wasCompiled };`;
  return output(text, options);
}
const totals = async () => JSON.parse(await output('return $compiler()', { jit: false }));
const until = (event, ...args) =>
  eventually(event, async () => {
    const events = await eventsOf(...args);
    return events[event] && events;
  });

test.each([
  ['(a) => { with (a) return a }', 'refused Opcode("with_get_var")'],
  [`(a) => Math.max(${'a,'.repeat(600)})`, 'refused FrameTooLarge'],
])('a refusal has its reason (%#)', async (f, event) => {
  expect(await eventsOf(f)).toEqual({ [event]: expect.any(Number), wasCompiled: false });
});

test('a function whose exits would need huge tables is refused', async () => {
  const f = `(a, b = 'x') => Math.max(${'b,'.repeat(440)} ${'a *'.repeat(400)} 1)`;
  expect(await until('refused TooMuchWork', f)).not.toHaveProperty('compiled Call');
});

test('one with many operands waiting at each of its exits is not', async () => {
  const f = `(a) => [${'a * a - a,'.repeat(32)}]`;
  expect(await until('compiled Call', f)).not.toHaveProperty('refused TooMuchWork');
});

test('nothing is compiled with `jit: false`', async () => {
  expect(await eventsOf('(a) => a - 7', '[1]', { jit: false })).toEqual({ wasCompiled: false });
});

describe.skipIf(isForced)('with the compiler on its own thread', () => {
  test('a deoptimization has its reason, and leads to new code', async () => {
    const f = '(a) => (a === 3 ? -a : a * 2)';
    expect(await until('wasCompiled', f)).not.toHaveProperty('exited GuardFailed');
    await until('exited GuardFailed', f, '[0.5]');
    await until('exited NoFeedback', f, '[3]');
    await eventually('there was new code', async () => (await eventsOf(f))['compiled Call'] > 1);
  });

  test('code that one run has made general is made anew for the others', async () => {
    const f = '(a) => a * a + a';
    await until('wasCompiled', f);
    await eventually('it was widened', async () => (await eventsOf(f, '["1", 0.5, null]'))['compiled Call'] > 1);
    await until('expired', f);
    const { 'exited GuardFailed': before } = await until('wasCompiled', f);
    // Only code that has forgotten the other types would deoptimize for them.
    expect((await eventsOf(f, '[1, 0.5]'))['exited GuardFailed']).toBeGreaterThan(before);
  });

  test('one-off programs leave no work behind, and do not evict a regular one', async () => {
    const budget = { totalMemoryMb: 128 };
    const regular = '(a) => a + 11';
    await until('wasCompiled', regular, '[1]', budget);
    await eventually('the cache was full, and work was dropped', async () => {
      const { evicted, dequeued } = await totals();
      const functions = [1, 2, 3].map((n) => `(a) => { ${`a = (a + ${Math.random()}) * ${n};`.repeat(300)} }`);
      await output(`for (const f of [${functions}]) for (let i = 0; i < 400; i++) f(1);`, budget);
      return evicted > 50 && dequeued > 0;
    });
    expect(await eventsOf(regular, '[1]', budget)).toMatchObject({ wasCompiled: true, 'compiled Call': 1 });
  });
});
