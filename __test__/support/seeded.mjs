/** Random choices that repeat. SEED=n picks others. */
export function seeded(seed) {
  let state = seed + (Number(process.env.SEED) || 0) * 7919;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (below) => Math.floor(next() * below);
  const pick = (choices) => choices[int(choices.length)];
  const list = (maxLength, make) => Array.from({ length: int(maxLength + 1) }, make);
  /** Some of the options, each with one of its values. */
  const options = (choices, chance = 0.3) =>
    Object.fromEntries(
      Object.entries(choices).flatMap(([key, values]) => (next() < chance ? [[key, pick(values)]] : [])),
    );
  return { next, int, pick, list, options };
}
