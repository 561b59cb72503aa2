// Errors as V8 makes them: patches 100 to 102, and src/guest/builtins/errors.
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { errorOf, executeCodeNode, output } from '../support/api.mjs';
import { expectSameResults, nodeMajor } from '../support/oracle.mjs';

const codeOf = (text) => `function run() { const o = { n: 1, s: 'a', a: [1], f: () => o, z: null };\n${text}\n}`;

function failureInV8(text) {
  try {
    runInNewContext(`${codeOf(text)} run()`, {}, { filename: 'code.js', displayErrors: false });
  } catch ({ name, message, stack }) {
    const [line, column] = stack
      .match(/(?<=code\.js:)\d+:\d+/)[0]
      .split(':')
      .map(Number);
    return { name, message, line, column };
  }
}

const failureHere = (text) => errorOf(executeCodeNode({ code: codeOf(text) }));

test.each([
  'o.f(o.g(1), o.f(2))',
  'o.g(o.f(o.f(1)))',
  'o.f().f().g().f()',
  'o.f()()',
  'o["n"](1, 2, 3, 4, 5)',
  'o.a[0](...o.a)',
  'o?.g(1)',
  'String(new o.f(String(1)))',
  'new o.n',
  'o.a[1][2]',
  'o.x.y + o.z.y',
  'o.a.map((n) => n.x.y)',
  '"é😀" + /* \u2028 */ o.z.y',
  'const { a } = o.z',
  'const { n, x: { y } } = o',
  'const [{ a }] = []',
  'let a; ({ a } = o.x)',
  'o.n + 1n',
  '"a" in o.s',
  'o.n.toPrecision(0)',
  'o.s.repeat(-1)',
  'o.a.find()',
  'new Set(5)',
  'BigInt("1.5")',
  'BigInt(1.5)',
  'class A extends Error { constructor() { super("m") } }\nclass B extends A {}\nthrow new B()',
  'function fail() { const e = new Error("m"); Error.captureStackTrace(e, fail); throw e }\nfail()',
])('the message and the place of %j', async (text) => {
  expect(await failureHere(text)).toMatchObject(failureInV8(text));
});

test
  .runIf(nodeMajor >= 24)
  .each([
    'o.x[o.s] += 1',
    'o.z[0]++',
    'Map()',
    'new WeakMap().set(1, 1)',
    'String.prototype.trim.call(null)',
    'o.s.normalize("x")',
    '+1n',
    'new DataView(new ArrayBuffer(1)).getInt32(0)',
    'o.a.map({})',
    'o.a.some("a")',
    'o.f`a`.g`b`',
    'for (const x of o.n);',
    '[...o.a, ...o.n]',
    'o.n?.(1)',
    'const {} = o.x',
    'for (const { a } of [null]);',
    'for (const [a] of o.a);',
    '[undefined].map(({ a }) => a)',
    'o.a.map(([a]) => a)',
    'const [a] = o',
    'const a = 1; a++',
    '(() => { "use strict"; Object.freeze(o).n = 2 })()',
    '(() => { "use strict"; Object.freeze(o).x = 2 })()',
    'Object.freeze(o.a).push(1)',
    'new RegExp("(", "g")',
    'o.s.replaceAll(/a/, "")',
    'o.s.matchAll(/a/)',
  ])('the message of %j', async (text) => {
  expect((await failureHere(text)).message).toBe(failureInV8(text).message);
});

test.runIf(nodeMajor >= 24)('`stack` is an own accessor that comes first', () =>
  expectSameResults([
    'return [new Error("m", { cause: 1 }), new AggregateError([], "m"), new SuppressedError(1, 2, "m")].map(Reflect.ownKeys)',
    'try { null.a } catch (e) { return Reflect.ownKeys(e) }',
    'return Promise.any([]).catch((e) => [Reflect.ownKeys(e), e.stack.split("\\n")[0]])',
    'const e = Object.freeze(new Error("m")); e.stack = 1; return e.stack',
    'const e = new Error("m"); e.stack = undefined; return typeof e.stack',
    'const e = new Error("a"); e.stack; e.message = "b"; Error.captureStackTrace(e); return e.stack.split("\\n")[0]',
    'const o = { name: "N", message: "m" }; Error.captureStackTrace(o); return [Reflect.ownKeys(o), o.stack.split("\\n")[0]]',
    'const keys = []; new Proxy(new Error(), { get: (...all) => (keys.push(String(all[1])), Reflect.get(...all)) }).stack; return keys',
  ]),
);

test("an error in a pattern's initializer is placed there", async () => {
  const text = 'o.f();\nconst [a] = class extends 1 {}';
  const { line, column } = failureInV8(text);
  expect(await failureHere(text)).toMatchObject({ line, column });
});

test('an error keeps its first stack when it is thrown again', async () => {
  const text = 'try { o.z.a } catch (e) {\nthrow e }';
  expect(await failureHere(text)).toMatchObject({ line: 2, column: 11 });
});

test('a thrown value that is no error has the place of its own `throw`', async () => {
  const text = '(async () => { throw 1 })().catch(() => {});\nthrow 2';
  expect(await failureHere(text)).toMatchObject({ message: '2', line: 3 });
});

test('Error.stackTraceLimit shortens the stack, and a failure still has its line', async () => {
  const text = (limit) => `Error.stackTraceLimit = ${limit}; const f = (n) => (n ? f(n - 1) + 1 : o.z.a); f(30)`;
  for (const [limit, frames] of [
    [0, 0],
    [3, 3],
    [Infinity, 32],
  ]) {
    const { stack, line } = await failureHere(text(limit));
    expect([stack.split('\n').length - 1, line]).toEqual([frames, 2]);
  }
});

test('Error.prepareStackTrace gets call sites', async () => {
  const text = `Error.prepareStackTrace = (_, sites) => sites;
    const [site] = (function inner() { return new Error().stack })();
    return [site.getFunctionName(), site.getFileName(), site.getLineNumber(), site.getColumnNumber(), \`\${site}\`]`;
  expect(await output(text)).toEqual(['inner', 'code.js', 2, 47, 'inner (code.js:2:47)']);
});
