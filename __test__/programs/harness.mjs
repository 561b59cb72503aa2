// What a generated program runs in. Both engines get this function's source text, so it uses nothing around it.

/** Runs each `[seed, program]`, and gives the text that each logged. */
export async function harness(programs, rounds) {
  const FUEL_FOR_A_ROUND = 40;
  const LONG = 'ab '.repeat(200);
  let lines, closures, promises, fuel, state, isOdd;

  function describe(value, depth) {
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'function') return `function ${value.name}`;
    if (typeof value === 'string')
      return value.length < 40 ? `"${value}"` : `"${value.slice(0, 9)}…${value.slice(-9)}"${value.length}`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Error) return value.name;
    if (depth > 1) return '…';
    let text = Array.isArray(value) ? `[${value.length}|` : '{';
    for (const key of Object.keys(value)) {
      const property = Object.getOwnPropertyDescriptor(value, key);
      text += `${key}:${property.get ? 'getter' : describe(property.value, depth + 1)},`;
    }
    return `${text}}`;
  }

  function log(value) {
    lines.push(describe(value, 0));
    return value;
  }

  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) % limit;
  }

  const pick = (choices) => choices[below(choices.length)];
  const small = () => below(12) - 2;
  const ODD_NUMBERS = [-0, NaN, 0.5, -1.5, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 2 ** 32, 2 ** 53, 1e21, 46341, Infinity];
  const OTHER_TYPES = [undefined, null, true, '', '7', 'x', [3], { valueOf: () => log(4) }];
  const oddNumber = () => pick(below(3) ? ODD_NUMBERS : OTHER_TYPES);
  const withGetter = (target, key) =>
    Object.defineProperty(target, key, { get: () => log(5), set: log, enumerable: true, configurable: true });
  const inheriting = (target, from) =>
    Object.setPrototypeOf(target, Object.assign(Object.create(target.__proto__), from));

  // The first of each list is what a function gets at first, and what a compiler would come to expect.
  const MAKERS = {
    number: [small, oddNumber],
    bigint: [() => BigInt(small()), () => pick([2n ** 31n, -(2n ** 31n), 2n ** 63n, 1n - 2n ** 64n, -50n])],
    string: [
      () => pick(['a', 'ab,c', '12', 'Hello world']),
      () => pick(['', 'é€😀', LONG, LONG + small(), ' 1e3 ', 8]),
    ],
    array: [
      () => [small(), small(), small(), small()],
      () => [small(), oddNumber(), 2.5, oddNumber()],
      () => [],
      () => Object.assign(Array(5), { 1: 1, 3: 3 }),
      () => Object.assign([], { 30: 1, 31: 2, 32: 3, 33: 4, 34: 5, 35: 6, 36: 7, 37: 8, 38: 9, 39: 10 }),
      () => pick([Int32Array, Uint8Array, Uint8ClampedArray, Uint32Array, Float32Array, Float64Array]).of(1, -2, 3.5),
      () => withGetter([1, 2, 3], 1),
      () => inheriting(Object.assign(Array(3), { 0: 1 }), { 1: 8, 4: 9 }),
      () => Object.preventExtensions([3, 1, 2]),
    ],
    object: [
      () => ({ p: small(), q: small(), r: small() }),
      () => ({ r: oddNumber(), q: 1, p: oddNumber() }),
      () => ({ q: 2, 1: 'one' }),
      () => withGetter({ p: 1, q: 2 }, pick(['p', 'r'])),
      () => inheriting({ q: 1 }, { p: 6, r: 7 }),
      () => Object.create(withGetter({}, 'p')),
      () => Object.freeze({ p: 1, q: 2, r: 3 }),
      () => new Proxy({ p: 1, q: 2 }, { get: (target, key) => (key === 'p' ? log(9) : target[key]) }),
      () => pick([null, undefined, 'text', 5]),
    ],
  };

  const tools = {
    log,
    LONG,
    input: (kind) => (isOdd && below(2) ? pick(MAKERS[kind]) : MAKERS[kind][0])(),
    /** An iterator of three numbers that logs when it is closed, and throws in place of `failing`. */
    counter: (failing) => ({
      count: 0,
      [Symbol.iterator]() {
        return this;
      },
      next() {
        if (this.count === failing) throw new URIError();
        return { value: this.count, done: this.count++ === 3 };
      },
      return: () => log({}),
    }),
    /** Loops ask this, and functions that could recurse call `spend`. So every program ends. */
    more: () => fuel-- > 0,
    spend() {
      if (fuel-- <= 0) throw new EvalError();
    },
    /** Called when the round is over, to show which variables it has captured. */
    later: (closure) => closures.push(closure),
    /** Awaited when the round is over, so that it takes turns with other async work. */
    start: (promise) => promises.push(promise.then(log, log)),
  };

  async function attempt(action) {
    try {
      log(await action());
    } catch (error) {
      log(error);
    }
  }

  const results = [];
  for (const [seed, program] of programs) {
    [lines, closures, promises, state, isOdd] = [[], [], [], seed, false];
    const playRound = program(tools);
    for (let round = 0; round < rounds; round++) {
      fuel = FUEL_FOR_A_ROUND;
      isOdd = round * 3 >= rounds;
      await attempt(playRound);
      for (const promise of promises) await promise;
      for (const closure of closures) await attempt(closure);
      [closures, promises] = [[], []];
    }
    results.push(lines.join('\n'));
  }
  return results;
}
