// Compiled code, against V8 and against the interpreter.
import { describe, expect, test } from 'vitest';
import { eventually, isForced } from '../support/probe.mjs';
import { api, errorOf, output, run } from '../support/api.mjs';
import { expectSameWhenCompiled } from '../support/compiled.mjs';
import { isHeapChecked } from '../support/platform.mjs';

const names = (count) => Array.from({ length: count }, (_, index) => `v${index}`);

const VALUES = `[3, 1, 0, -1, -7, 31, 32, 46341, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 2 ** 32 + 5, 2 ** 53, 1e19, -1e300, 0.5,
  -0.5, 2.5, -0, NaN, Infinity, '', 'a', '3', 'я', Symbol('a').description, true, false, null, undefined, 5n, [], [2]]`;
const pairsFrom = (first) => `(only) => { const all = only ? [] : ${VALUES};
  return [${first}, ...all.flatMap((a) => all.map((b) => [a, b]))]; }`;

describe('operators', () => {
  const binary = '+ - * / % ** & | ^ << >> >>> < <= > >= == != === !== && ??'.split(' ').map((sign) => `a ${sign} b`);
  const unary = ['-a', '+a', '~a', '!a', 'typeof a', '[a++, a]', '[--a, a]', 'a == null', 'a === undefined'];
  unary.push('a - 1', 'a + 127', 'a - 32');
  const updates = ['{ let c = a; c += b; return c }', '{ let c = a; c++; return c }', '{ let c = a; c--; return c }'];
  const math = 'floor ceil trunc round abs sqrt asin acos atan exp log'.split(' ').map((name) => `Math.${name}(a)`);
  const withTwo = ['min', 'max', 'imul'].map((name) => `Math.${name}(a, b)`);
  // Node 20 rounds some powers another way.
  const all = [...binary, ...unary, ...updates, ...math, ...withTwo].map((body) => body.replace('a ** b', 'a ** 2'));
  test.each(all)('%s', async (body) => {
    for (const first of ['[6, 3]', '[6.5, 0.25]', "['a', 'b']"]) {
      await expectSameWhenCompiled(`(a, b) => ${body} // ${first}\n`, pairsFrom(first));
    }
  });
});

test.each(['a & b', 'a | b', 'a << b', 'a >>> b', '~a', '[a ^ a, a]'])(
  '%s, made for what is no number',
  async (body) => {
    for (const first of ['[undefined, 3]', '[true, null]', '[-6.5, undefined]']) {
      await expectSameWhenCompiled(`(a, b) => ${body} // ${first}\n`, pairsFrom(first));
    }
  },
);

test.each(['a - b', 'a % b', 'a ^ b', 'a >>> b', 'a < b'])('%s converts objects in order, and may throw', (body) =>
  expectSameWhenCompiled(
    `(a, b) => {
      const log = [], noted = (x) => ({ valueOf() { log.push(String(x)); if (x === null) throw new RangeError(); return x } });
      [a, b] = [noted(a), noted(b)];
      try { return [log, String(${body})] } catch (error) { return [log, error.name] }
    }`,
    '() => [[7, 2], ["7", "b"], [2n ** 70n, 3n], [5n, 0n], [1n, 2], [null, 1], [1, null], [1, Symbol()]]',
  ),
);

test.each(['a === b', 'a !== b', '!a', '!(a === "a")', '!!(a !== true)', 'a === b || !b', '(c = a === b) && c'])(
  'a branch on %s',
  async (condition) => {
    for (const first of ["['a', 'b']", '[true, null]']) {
      const probe = `(a, b) => { let c; if (${condition}) return [1, c]; return [2, c] } // ${first}\n`;
      await expectSameWhenCompiled(probe, pairsFrom(first));
    }
  },
);

test('spread', () =>
  expectSameWhenCompiled(
    '(a) => { try { return [0, ...a, Math.max(...a), ...a] } catch (error) { return [a, error.name] } }',
    '() => [[1, 2], [], [1, , 3], "12", new Set([4]), null, 5, (function* () { yield 1; throw new RangeError() })()].map((a) => [a])',
  ));

test('a deoptimization keeps the operands that wait for it', () =>
  expectSameWhenCompiled(
    '(a, b) => { let c = `${a}!`, d = 1.5; return [a, c, d, 7, null, !a, d * 2, c = 1, c, a = 2, a, b - 1, b] }',
    pairsFrom('[6, 3]'),
  ));

test('`typeof` tells objects that can be called from those that it has met before', () =>
  expectSameWhenCompiled(
    '(a) => typeof a',
    '() => [{}, [], () => {}, {}, Map, new Map(), class {}, new Proxy(Map, {}), new Proxy({}, {}), 2n ** 80n, Symbol()].map((a) => [a])',
  ));

test('`String` and `Number` convert when they are called, whatever their receiver is', () =>
  expectSameWhenCompiled(
    '(a) => { const both = { String, Number }; return [both.String(a), both.Number(a), String(), Number(), [a].map(String)] }',
    '() => [[1], ["2"], [null], [[3]]]',
  ));

test('rounding keeps the last bit and the sign of a zero', () =>
  expectSameWhenCompiled(
    '(a) => Math.round(a)',
    '() => [1.25, 0.49999999999999994, 0.5, 1.5, 2 ** 52 - 0.5, 2 ** 52 + 1, 2 ** 31 - 0.5, 5e-324, 0.2].flatMap((a) => [[a], [-a]])',
  ));

test('sines and cosines', () =>
  expectSameWhenCompiled(
    '(a) => [Math.sin(a), Math.cos(a)]',
    "() => [0.5, 1, -0, 3.14159, -710, NaN, Infinity, '2'].map((a) => [a])",
  ));

test('strings that have been compared before are equal by their text alone', () =>
  expectSameWhenCompiled(
    `(() => {
      const subject = (a, all) => { let bits = ''; for (const b of all) bits += +(a === b); return bits };
      return Object.assign((all, use) => {
        const compare = () => all.map((a) => subject(a, all));
        return [compare(), all.forEach((text, index) => (all[index] = use(text))), compare()];
      }, { subject });
    })()`,
    `(only) => [(text) => text, (text) => text + 'c', (text) => Symbol.for(text).description, (text) => (Symbol.for(text), text),
      (text) => (Symbol(text), text), (text) => ({ [text]: 1 }, text), (text) => (new Set([text]), text),
    ].map((use) => [only ? ['ab', 'ba'] : ['ab', ['a', 'b'].join(''), 'яab'.slice(1), 'ba', ['b', 'a'].join(''), 'яb', '12', String(12),
      'abc', 'x'.repeat(64), 'x'.repeat(63) + 'y', ('я' + 'x'.repeat(64)).slice(1), 'x'.repeat(65), ''], use])`,
  ));

describe('elements', () => {
  const cases = (first) => `(only) => only ? [[${first}, 1, 7]] : [
    () => [1, 2, 3], () => [], () => [1, , 3], () => Array(2), () => Object.freeze([1, 2]), () => 'aя', () => 'abc',
    () => 'ab'.repeat(300) + 'c', () => 'abя'.repeat(300).slice(1), () => Object.preventExtensions([1, 2]),
    () => Object.setPrototypeOf([1], { set 1(value) { this.seen = value } }), () => ({ 1: 'own', a: 2 }), () => null,
    () => (function () { return arguments })(1, 2), () => { const a = new Uint8Array(new ArrayBuffer(4, { maxByteLength: 8 }), 0, 4); a.buffer.resize(1); return a },
    ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]
      .map((Kind) => () => Kind.of(1, -2, 3.7)),
  ].flatMap((make) => [0, 1, 2, 3, -1, 1.5, -0, 2 ** 32, '1', 'a', 'length'].flatMap((key) => [7, -300.7, 'x'].map((value) => [make(), key, value])))`;
  test.each([
    '(a, key) => a[key]',
    '(a, key, value) => ((a[key] = value), a)',
    '(a, key) => (a[key]++, a)',
    '(a) => a.length',
    '(a, key, value) => [a.push(value), a]',
    '(a, key) => [a.charCodeAt(key), a.charAt(key)]',
    '(a) => { const all = []; for (const item of a) all.push(item); const [first, , ...rest] = a; return [all, first, rest] }',
  ])('%s', async (probe) => {
    for (const first of ['[1, 2]', 'Uint32Array.of(1, 2)', 'Float32Array.of(1, 2)', "'abc'"]) {
      await expectSameWhenCompiled(`${probe} // ${first}\n`, cases(first));
    }
  });
});

describe('a search', () => {
  const callbacks = [
    '(x) => x === 7',
    '(x, i) => i !== 4',
    '(x) => x.id === 2 || x.id',
    '(x, i, all) => ((all.length = 4), x === 9)',
    '(x, i, all) => (all.push(x), (all[i + 1] = { id: i }), i === 5)',
    '(x, i, all) => ((all[i] = 0), x.id === 1)',
    '(x, i, all) => (delete all[i + 1], x === undefined)',
    '(x) => { if (x === 5) throw new RangeError(); return false }',
  ];
  test.each(['find', 'findIndex', 'findLast', 'some', 'every', 'filter'])('%s', async (method) => {
    for (const callback of callbacks) {
      const cases = `() => [[[1, 2, 3, 4, 6, 7]], [[1, 2.5, 'a', 5, 7]], [[{ id: 0 }, { id: 1 }, { id: 2 }, null]], [[1, , 7]], [[]]]`;
      const probe = `((subject) => Object.assign((list) => [list.${method}(subject), list], { subject }))(${callback})`;
      await expectSameWhenCompiled(probe, cases);
    }
  });
});

describe('compiling changes nothing that a guest or the host can see', () => {
  /** Gives `check` the result of each run, until two have had machine code. */
  async function runCompiled(text, options, check) {
    const links = async () => {
      const counts = JSON.parse(await output('return $compiler()', { jit: false }));
      return (counts['linked Call'] ?? 0) + (counts['linked Osr'] ?? 0);
    };
    let compiledRounds = 0;
    await eventually('a run had machine code', async () => {
      const before = await links();
      check(await run(text, options));
      return (await links()) > before && ++compiledRounds === 2;
    });
  }

  async function expectSameAsInterpreted(text, options) {
    const outcome = ({ output: value, error }) => ({ value, error });
    const wanted = outcome(await run(text, { ...options, jit: false }));
    await runCompiled(text, options, (result) => expect(outcome(result)).toEqual(wanted));
    return wanted;
  }

  test('the message, stack and place of an error', async () => {
    const { error } = await expectSameAsInterpreted(`
      const city = (row) =>
        row.address.city;
      class Report { constructor(rows) { this.cities = rows.map((row) => city(row).toUpperCase()); } }
      return new Report(Array.from({ length: 5000 }, (_, id) => (id < 4999 ? { address: { city: 'a' } } : {})));`);
    expect(error).toMatchObject({ message: "Cannot read properties of undefined (reading 'city')", line: 3 });
  });

  test.for([
    ['calls', 'const down = () => { if (next()) down(); };'],
    ['constructors', 'function Down() { if (next()) new Down(); } const down = () => new Down();'],
    ['getters', 'const o = { get deeper() { return next() && o.deeper; } }, down = () => o.deeper;'],
    ['spread', 'const down = (...rest) => next() && [down(...rest)];'],
    ['catch blocks', 'const down = () => { try { throw 1; } catch { if (next()) down(); } };'],
    ['yield*', 'function* items() { if (next()) yield* items(); yield 1; } const down = () => items().next();'],
    ['an array method', 'const down = () => next() && [1].map(down);'],
    ['sort', 'const down = () => next() && [1, 2].sort(down);'],
    ['replace', "const down = () => next() && 'a'.replace(/a/g, down);"],
    ['toJSON', 'const o = { toJSON: () => next() && JSON.stringify(o) && 1 }, down = () => JSON.stringify(o);'],
    [
      'a proxy, in a loop in a catch block',
      `const get = () => { try { throw 1; } catch { for (let i = 0; i < 2; i++) if (i && next()) o.x; } };
      const o = new Proxy({}, { get }), down = () => o.x;`,
    ],
    ['an inlined function', 'const same = (x) => x, both = (x) => same(x), down = () => both(1) && next() && down();'],
    ['large frames', `function down() { var ${names(80)}; if (next()) down(); }`],
  ])('the depth at which a recursion through %s overflows', async ([kind, definition], { skip }) => {
    // The deepest ways to call leave no room for the larger frames of the forced modes, or of the checked build.
    if ((isForced || isHeapChecked) && /proxy|yield|toJSON/.test(kind)) skip();
    const { value } = await expectSameAsInterpreted(`
      let depth = 0, limit = 3;
      const next = () => depth++ < limit;
      ${definition}
      for (let turn = 0; turn < 2000; turn++) (depth = 0), down();
      limit = Infinity;
      try { down(); } catch (error) { return [error.name, depth]; }`);
    expect(value[0]).toBe('RangeError');
    expect(value[1]).toBeGreaterThan(10_000);
  });

  test('a recursion of large frames that call nothing until they catch', async () => {
    const { value } = await expectSameAsInterpreted(`
      let isDeep = false;
      function down() { var ${names(400)}; try { throw 1; } catch { if (isDeep) down(); } }
      for (let turn = 0; turn < 5000; turn++) down();
      isDeep = true;
      try { down(); } catch (error) { return error.name; }`);
    expect(value).toBe('RangeError');
  });

  test('12,000 nested `yield*`', async () => {
    const { value } = await expectSameAsInterpreted(`
      function* items(depth) { if (depth) yield* items(depth - 1); else yield 'deep'; }
      for (let turn = 0; turn < 2000; turn++) [...items(3)];
      return [...items(12000)];`);
    expect(value).toEqual(['deep']);
  });

  /** The peak of memory without the compiler, which a few runs with it must match. */
  async function expectSameMemory(text) {
    const peak = (result) => {
      api.unwrap(result);
      return result.stats.peakMemoryBytes;
    };
    const wanted = peak(await run(text, { jit: false }));
    await runCompiled(text, {}, (result) => expect(peak(result) / wanted).toBeCloseTo(1, 1));
    return wanted;
  }

  test.each([
    ['({ a: i, b: i })', 2],
    ['({ a: i, b: i, c: i, d: i, e: i })', 5],
    ["({ a: i, b: i, ['c' + '']: i, d: i, e: i, f: i })", 6],
    [`({ ${names(20).map((name) => `${name}: i`)} })`, 20],
    ['new Five(i)', 5],
    ['new Seven(i)', 7],
    ['new Legacy(i)', 6],
  ])('the size of %s', async (expression, keys) => {
    const bytes = await expectSameMemory(`
      class Five { constructor(i) { this.a = this.b = this.c = this.d = this.e = i; } }
      class Seven extends Five { f = 1; #g = 2; }
      function Legacy(i) { this.a = this.b = this.c = this.d = this.e = this.f = i; }
      const all = Array(1e5).fill(0);
      for (let i = 0; i < 1e5; i++) all[i] = ${expression};`);
    expect(bytes / 1e5).toBeLessThan((isHeapChecked ? 128 : 96) + 17 * keys);
  });

  test.each([
    [
      'an argument that is assigned to',
      `function f(a, size) { a = null; return new Uint8Array(size).length; }
      for (let i = 0; i < 20000; i++) f([], 0);
      f(new Uint8Array(1e7), 1e7);`,
    ],
    [
      'a computed key',
      `const o = {}, read = (key) => o[key];
      for (let i = 0; i < 50000; i++) read('a');
      read('x'.repeat(1e7));
      new Uint8Array(1e7);`,
    ],
  ])('how long memory is held by %s', (_, text) => expectSameMemory(text));

  test('constructors, private fields and early ways out of loops', async () => {
    const { value } = await expectSameAsInterpreted(`
      class Base { #count = 0; constructor(early) { this.#count++; if (early === 7) return [new.target.name]; } static of(o) { return o.#count; } }
      class Derived extends Base { constructor(n) { super(n); if (n === 8) super(n); if (n === 9) return 1; } }
      const first = (list, wanted) => { for (const item of list) try { if (item === wanted) return item; } finally { left++; } };
      const seen = new Set();
      let left = 0;
      for (let turn = 0; turn < 5000; turn++) {
        const n = turn < 4000 ? 0 : turn % 11;
        try { seen.add(n === 10 ? Base(n) : Base.of(new Derived(n)) + first([0, 1, 2], n % 3)); } catch (error) { seen.add(n + error.name); }
      }
      return [...seen, left > 5000];`);
    expect(value).toEqual([1, '7TypeError', '8ReferenceError', '9TypeError', '10TypeError', 2, 3, true]);
  });

  test('loops in generators and async functions, with try and finally', async () => {
    const { value } = await expectSameAsInterpreted(`
      function* numbers() { for (let i = 0; i < 3000; i++) try { yield i % 7 ? i : i / 2; } finally { count++; } }
      let count = 0, sum = 0;
      for (const number of numbers()) try { sum += await number; if (number % 100 === 1) throw number; } catch (e) { sum -= e; }
      return [count, sum > 0];`);
    expect(value).toEqual([3000, true]);
  });

  test('the deadline, in a loop that calls nothing', async () => {
    const error = await errorOf(run('let n = 0; for (;;) n = (n + 1) | 0;', { timeoutMs: 200 }));
    expect(error.kind).toBe('timeout');
  });

  test('the memory limit', async () => {
    const error = await errorOf(run('let list = null; for (;;) list = { list };', { memoryLimitMb: 16 }));
    expect(error.kind).toBe('memory');
  });

  test('what compiled code drops is freed, on every way out', async () => {
    const text = `
      const wrap = (big, odd) => { const copy = big + 1; try { return odd.a.b ? [copy] : { copy }; } catch { return copy; } };
      const odd = [{ a: {} }, { a: { b: 1 } }, {}, { get a() { return [] } }];
      let length = 0;
      for (let i = 0; i < 20000; i++) length += [wrap('x'.repeat(2000), odd[i % 4])].filter((item) => item === i).length;
      return length;`;
    await runCompiled(text, { memoryLimitMb: 4 }, (result) => expect(api.unwrap(result)).toBe(0));
  });

  test.each([
    [
      'a loop that throws on every turn',
      'for (let i = 5e5; i--; ) { const a = { i }; a.a = a; try { throw a } catch {} }',
    ],
    [
      'many calls of a built-in in a row',
      `function copy(rows) { let a; ${'a = { rows: rows.slice() }; a.a = a;'.repeat(24)} }
      for (let i = 0; i < 20000; i++) copy([1]);
      copy(Array(2e5).fill(0));`,
    ],
  ])('cycles are collected in %s', async (_, text) => {
    await runCompiled(`${text} return 1`, { memoryLimitMb: 24 }, (result) => expect(api.unwrap(result)).toBe(1));
  });

  test('cycles are collected in a loop that an assignment in `eval` closes', async () => {
    const loop = 'var a, i = 0; while (i++ < 1e6) { a = {}; a.all = [a, a, a, a]; var last = 1 } last';
    expect(await output(`return eval('${loop}')`, { memoryLimitMb: 24 })).toBe(1);
  });

  test('destructuring sees a `return` or a `next` that is added to iterators later', async () => {
    const { value } = await expectSameAsInterpreted(`
      const first = ([a]) => a;
      const prototype = Object.getPrototypeOf([].values());
      let closed = 0, sum = 0;
      for (let i = 0; i < 30000; i++) {
        if (i === 20000) Object.getPrototypeOf(prototype).return = () => (closed++, {});
        if (i === 25000) prototype.next = () => ({ value: 0 });
        sum += first([1, 2]);
      }
      return [closed, sum];`);
    expect(value).toEqual([10_000, 25_000]);
  });

  test('two programs that differ only in names and constants', async () => {
    const program = (key, step) => `let sum = 0; const o = { a: 1, b: 2 };
      for (let i = 0; i < 50000; i++) sum += o.${key} * ${step}; return sum`;
    for (let round = 0; round < 3; round++) {
      expect(await output(program('a', 1000))).toBe(5e7);
      expect(await output(program('b', 3000))).toBe(3e8);
    }
  });
});

test('`jit` must be a boolean', () => expect(run('', { jit: 'no' })).rejects.toThrow(/jit/));
