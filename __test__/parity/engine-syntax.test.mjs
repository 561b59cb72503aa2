// The patches to the engine's parser and compiler. Each test has the number of its patch.
import { describe, expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameResults, expectSameValues } from '../support/oracle.mjs';

const collecting = (text) => `const later = []; ${text}; return later.map((get) => get())`;

test('010: `continue` gives the next turn its own variables', () =>
  expectSameResults(
    [
      'for (let i = 0; i < 3; i++) { later.push(() => i); continue }',
      'for (let i = 0; i++ < 3; ) { later.push(() => i); continue }',
      'for (let i = 0; ; i++) { later.push(() => i); if (i < 2) continue; break }',
      'outer: for (let i = 0; i < 3; i++) for (let j = 0; ; j++) { later.push(() => [i, j]); if (j) continue outer }',
      'for (let i = 0; i < 6; i++) try { later.push(() => i); continue } finally { i++ }',
      'for (let i = 0; i < 3; i++) switch (i) { default: later.push(() => i); continue }',
    ].map(collecting),
  ));

test('011: a block has new variables however it was left', () =>
  expectSameResults([
    ...[
      'try { const x = i; later.push(() => x); throw 0 } catch {}',
      'try { const x = i; function get() { return x } later.push(get); throw 0 } catch {}',
      'try { try { throw i } catch (x) { later.push(() => x); throw 0 } } catch {}',
      'try { try { throw [i] } catch ([x]) { later.push(() => x); throw 0 } } catch {}',
      'try { for (const x of [i]) { later.push(() => x); throw 0 } } catch {}',
      'try { const x = i; later.push(() => x); return } finally { continue }',
      'try { const x = i; later.push(eval("() => x")); throw 0 } catch {}',
      'try { with ({ x: i }) { later.push(() => x); throw 0 } } catch {}',
    ].map((text) => collecting(`for (var i = 0; i < 3; i++) ${text}`)),
    'try { throw {} } catch ({ a = b, b }) {}',
  ]));

test('012: `for await` closes its iterator when V8 does, and waits for that', () => {
  const nexts = [
    'return { value: 1 }',
    'throw 2',
    'return 3',
    'return { done: true }',
    'return { get value() { throw 4 } }',
  ];
  const returns = [
    'await 0; await 0; log.push("closed"); return {}',
    'await 0; log.push("failed"); throw 5',
    'return 6',
  ];
  const iterators = nexts.flatMap((next) => [
    `async next() { ${next} }`,
    ...returns.map((close) => `async next() { ${next} }, async return() { ${close} }`),
  ]);
  const loops = ['const x of it) break', 'const x of it) throw 7', 'const x of it) return log', 'const [x] of it);'];
  return expectSameResults(
    iterators.flatMap((methods) =>
      loops.map(
        (loop) => `const log = [], it = { [Symbol.asyncIterator]: () => it, ${methods} };
        try { for await (${loop} } catch (error) { log.push(error.name ?? error) } return [...log]`,
      ),
    ),
  );
});

test('013: a call takes as many arguments as on V8', async () => {
  const calls = [
    'const all = []; all.push(...rows); return all.length',
    'return Math.max(...rows)',
    'return String.fromCharCode.apply(null, rows).length',
    'return ((first, ...rest) => rest.length)(...rows)',
    'return (function (first) { return [arguments.length, arguments[69_999]] })(...rows)',
    'return (async function () { await 0; return arguments[69_999] })(...rows)',
    'return (function* (...all) { yield all.length })(...rows).next()',
    'return Math.max.bind(null, 1)(...rows)',
    'return Reflect.apply(new Proxy(Array.of, { apply: (_, __, all) => all.length }), null, rows)',
    'Math.max(...Array(1e6))',
    'Math.max.apply(null, { length: 2 ** 32 + 1 })',
  ];
  await expectSameResults(calls.map((call) => `const rows = Array.from({ length: 7e4 }, (_, i) => i); ${call}`));
  expect(await output('return [].concat(...Array(125_000).fill([1])).length')).toBe(125_000);
});

test('014: a computed key is made before its value', () =>
  expectSameValues([
    'var log = []; ({ [{ toString: () => log.push("key") }]: log.push("value") }); log',
    'var key = ["a"]; ({ [key]: key[0] = "b" })',
    '({ [1.5]: () => {}, [Symbol.iterator]: class {} })[1.5].name',
    '({ [1, 2]: 3 })',
  ]));

test('015: nested `eval` sees the variables themselves', () =>
  expectSameValues([
    '"use strict"; var a = 1, b = 2; eval("a += 10, b += 20"); [a, b]',
    '"use strict"; var a = 1; function f() {} eval("eval(`f = a++`)"); [a, f]',
    '(function f() { (() => eval("f = 1"))(); return typeof f })()',
    '(function f() { "use strict"; (() => eval("f = 1"))() })()',
  ]));

test('020: the lookahead tells a division from a pattern', () => {
  const divided = [
    'o.default',
    'o?.in',
    'o.of',
    'o.yield',
    'o.await',
    'of',
    '`8`',
    '`${8}`',
    '{}',
    'o.if (1)',
    'function () {}',
  ];
  const beforePattern = [
    'if (o)',
    'while (!o)',
    'for (; !o; )',
    'if (o) {}',
    '{}',
    'function f() {}',
    'x: {}',
    'await',
  ];
  const prelude = 'const o = { default: 8, in: 8, of: 8, yield: 8, await: 8, if: () => 8 }, of = 8;';
  return expectSameResults(
    [
      ...divided.flatMap((left) => [
        `for (let i = ${left} / 2; ; ) return i`,
        `return ((a = ${left} / 2) => a)()`,
        `const [a = ${left} / 2] = []; return a`,
      ]),
      ...beforePattern.map((start) => `return ((f = async () => { ${start} /[('"]/.test(1); return 2 }) => f())()`),
      'return ((f = () => { for (const c of /[(]/.source) return c }) => f())()',
    ].map((text) => prelude + text),
  );
});

test('021: the lookahead goes through deep brackets', () =>
  expectSameValues([
    `((a = ${'['.repeat(700)}${']'.repeat(700)}) => 1)()`,
    `var a; ${'['.repeat(300)}a${']'.repeat(300)} = ${'['.repeat(300)}5${']'.repeat(300)}; a`,
  ]));

test('022: `continue` takes any label of a loop, and no other', () =>
  expectSameValues([
    'var n = 0; a: b: c: while (n < 3) { n++; for (;;) continue a } n',
    'var n = 0; a: b: for (const x of [1, 2]) { n += x; continue a } n',
    'a: b: { for (;;) continue a }',
    'a: if (1) b: for (;;) continue a',
  ]));

test('023: a field can be named `get` or `set`', () =>
  expectSameValues([
    'Object.keys(new class { set\n *f() {} })',
    'Object.keys(class { static get\n *f() {} })',
    '({ get\n *f() {} })',
  ]));

test('024: a pattern only starts an assignment', () =>
  expectSameValues(
    [
      '0 || [a] = [4]',
      '1 + { a } = {}',
      '![a] = [4]',
      'new [a] = [Array]',
      '0 ? 1 : [a] = [4]',
      'a = [a] = [4]',
      '(() => [a] = [4])()',
    ].map((text) => `var a; ${text}`),
  ));

test('025: `new Function` wants its parameters and its body each whole', () =>
  expectSameValues([
    'typeof Function("}), ({")',
    'typeof Function("}, function () {")',
    'typeof Function("/*", "*/) {")',
    'typeof Function("a = `", "`) {")',
    'typeof Function("a) { return function (", "}")',
    'String(Function("a // one", "é", "return a + é // € two"))',
    'Function("a = () => {}", "return a.name")()',
    'String(Function())',
    '[...(function* () {}).constructor("a", "yield a")(1)]',
  ]));

test('026: a function in a block is the same function after it', () =>
  expectSameResults([
    '{ function f() {} f.cache = 1 } return f.cache',
    '{ f = 1; function f() {} f = 2 } return f',
    '{ function f() { return 1 } function f() { return 2 } } return f()',
    'const all = []; for (const x of [1, 0]) { if (x) function f() { return 1 } else function f() { return 2 } all.push(f()) } return all',
  ]));

test('027: assigning to a constant, before and after its declaration', () =>
  expectSameResults(
    ['x = 1', 'x++', '[x] = [1]', '(() => (x = 1))()', 'eval("x = 1")', 'with ({}) x = 1'].flatMap((write) => [
      `${write}; const x = 2`,
      `const x = 2; ${write}`,
    ]),
  ));

test('028, 029: an optional call inside `with`, and the value of a `catch` clause', () =>
  expectSameValues([
    'var o = { f() { return this === o }, g: null }; with (o) [f?.(), g?.()]',
    'try { 1; throw 0 } catch {}',
  ]));

test("030: default values and the body share a function's parameters", () =>
  expectSameResults(
    [
      '(a, b = a++) { return [a, b] }',
      '(a, b = (a = 5)) { var a; return a }',
      '(a, get = () => a) { a = 2; return get() }',
      '(a, get = () => a) { (() => a++)(); return get() }',
      '(a, get = () => a) { var a = 2; return [a, get()] }',
      '(a, get = () => a) { var a; return [a, get()] }',
      '(a, get = () => a) { function a() {} return [typeof a, get()] }',
      '(a, set = () => (a = 3)) { set(); return a }',
      '(_, { a = 1, get = () => a } = {}) { a++; return get() }',
      '(a, b = 1) { a = 2; return eval("a") }',
    ].map((text) => `return (function ${text})(1)`),
  ));

test('031: every element of an array needs its comma', () =>
  expectSameValues(
    ['[1 2]', '[, 1 2]', '[, 1, 2,]', '[, 1 ...[2]]', `[${'0,'.repeat(40)} 1 2]`, '[...[], 1 2]'].map(
      (text) => `eval(${JSON.stringify(text)})`,
    ),
  ));

test('032: what follows a class or a strict function is in the mode of the code around', () =>
  expectSameValues(
    ['', '"use strict";'].flatMap((mode) =>
      ['class A { b() {} }', 'function f() { "use strict" }', 'var g = () => { "use strict" }\n'].flatMap((strict) =>
        ['010', '"\\01"', 'package = 1', 'static: 2'].map((next) => `eval(${JSON.stringify(mode + strict + next)})`),
      ),
    ),
  ));

describe('033: the peek at the next token', () => {
  // The parser peeks across each gap.
  const programs = [
    '(x~=> 1)()',
    '(async~x~=> 1).length',
    'var async; async~function late() {}; late.constructor.name',
    'typeof (async~function~() {})',
    'Object.keys({ async~a() {} })',
    'label~: 1',
    'class A { #p; static has(x) { return #p~in~x } }; A.has(new A())',
    'class A { static~() {} }; Object.getOwnPropertyNames(A.prototype)',
    'class A { static~= 1 }; new A()',
    'var async; for (async~of~[1]); 1',
  ];
  const outcome = (source) => {
    try {
      // oxlint-disable-next-line no-eval -- the parser is what is tested
      return eval(source);
    } catch (error) {
      return `throws ${error?.name}`;
    }
  };

  test('skips every kind of space and comment', () => {
    const spaces = [...' \t\n\r\u00a0\u1680\u2003\u2028\u2029\u202f\u3000\ufeff\u0085\u200b\0'];
    const forms = ['~', '/*~*/', '//~', '//~\n', '<!--~', '~-->\n', '/*~*/-->\n'];
    const gaps = spaces.flatMap((space) => forms.map((form) => form.replace('~', space)));
    return expectSameAsV8(outcome, [
      ...programs.flatMap((program) => gaps.map((gap) => program.replaceAll('~', gap))),
      ...spaces.map((space) => `#!${space}-->\n1`),
    ]);
  });

  test('takes no longer name for a keyword', () =>
    expectSameAsV8(
      outcome,
      ['é', 'я', '\u05c7', '\u200c', '𐐀', '\\u0061'].flatMap((rest) => [
        `class A { #p; has() { return #p in${rest} } }`,
        `(async function${rest} => 1).length`,
      ]),
    ));
});

test('034: the search for an arrow gives up only at what no parameter can hold', () =>
  expectSameValues([
    '((a = function () { return 1 }) => a())()',
    '((a, b = (2)) => b)()',
    '(({ function: a }, [b = (3)]) => a + b)({ function: 1 }, [])',
    '(({ [(function () { return "k" })()]: a }) => a)({ k: 4 })',
    '(async (...[a = function () {}]) => a).length',
    '{ let async = (f) => f(); async (function () { return 5 }) }',
    '((function () { return (6) })(), (function () { return 7 })())',
    '(function () {}) => 1',
    '(a, (b)) => 1',
  ]));

test('035: only an arrow function has an arrow', () => {
  const places = [
    'function f()~',
    '(async function* ()~)',
    '({ m(a)~ })',
    '({ get a()~ })',
    'class A { constructor()~ }',
  ];
  const sources = [...places, '(()~)', '(async a~)'].flatMap((place) =>
    [' => 1', ' => {}', ' {}'].map((body) => place.replace('~', body)),
  );
  return expectSameAsV8((source) => typeof new Function(source), sources);
});

test('036: what stands before an arrow', () => {
  const heads = [
    'async',
    '(async)',
    'async async',
    'async ()',
    'of',
    'async of',
    'let',
    'get',
    'static',
    '()',
    '(a, b)',
  ];
  const gaps = ['', ' /* */ ', '\n', '\r', '/*\n*/', '/*\r*/', '\u2028', '/*\u2028*/', '/*\u2029*/'];
  const sources = heads.flatMap((head) => gaps.map((gap) => `return (${head}${gap}=> 1).length`));
  return expectSameAsV8((source) => new Function(source)(), sources);
});

test('705: a pattern runs after its value, however they nest', () =>
  expectSameResults([
    'const [a, [b = 2, { c = a + b } = {}] = []] = [1]; return [a, b, c]',
    'let a, b; const all = ([a] = [b] = [1, 2]); return [a, b, all]',
    'const log = []; const o = {}; [o[(log.push(1), "k")] = log.push(2)] = (log.push(0), []); return log',
    'const { a = (() => { for (;;) return 1 })(), ...rest } = 0 ? null : { b: 2 }; return [a, rest]',
    'return (function ({ a, b: [c] = [a] } = { a: class Named {}.name }) { return c })()',
    'var a; with ({ a: 0 }) [a] = [1]; return a',
    'const [a] = a; return a',
    'const { a: f = () => {} } = {}; return f.name',
    '([a] = [1]) = 2',
  ]));
