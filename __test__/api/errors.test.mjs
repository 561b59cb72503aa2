import { describe, expect, test } from 'vitest';
import { errorOf, executeCodeNode, output, run } from '../support/api.mjs';

const failureOf = (code, inputs) => errorOf(executeCodeNode({ code, inputs }));

describe.each([
  ['JavaScript', (code) => code],
  ['TypeScript', (code) => code.replace('(inputs)', '(inputs: { a: number[] })')],
  ['a file with a BOM and CRLF', (code) => `\ufeff${code.replaceAll('\n', '\r\n')}`],
])('in %s', (_, saved) => {
  test.each([
    ['return inputs.n.trim();', 'inputs.n.trim is not a function', 2, 17],
    ['const out = [];\nout.push(inputs.n.trim());', 'inputs.n.trim is not a function', 3, 19],
    ['console.log(inputs.s.toFixed(2));', 'inputs.s.toFixed is not a function', 2, 22],
    [
      'inputs.a\n  .filter((x) => x)\n  .mapp((x) => x)\n  .join();',
      'inputs.a.filter(...).mapp is not a function',
      4,
      4,
    ],
    ['const out = [];\nout.push(inputs.n.padStart(3));', 'inputs.n.padStart is not a function', 3, 19],
    ['const out = {};\nout.push(inputs.s.padStart(3));', 'out.push is not a function', 3, 5],
    ['(inputs.n || "").trim();', '(inputs.n || "").trim is not a function', 2, 18],
    ['for (const [k, v] of inputs) {}', 'inputs is not iterable', 2, 22],
    ['for (const [k, v] of inputs.a) {}', '.for is not iterable', 2, 12],
    ['class E extends Error {}\nthrow new E("m");', 'm', 3, 7],
    ['let f; f(1);', 'f is not a function', 2, 8],
    ['inputs.a.map(5);', 'number 5 is not a function', 2, 10],
    ['new inputs.a();', 'inputs.a is not a constructor', 2, 1],
    ['for (const x of inputs.items) {}', 'inputs.items is not iterable', 2, 17],
    ['return [...inputs.n];', 'inputs.n is not iterable', 2, 12],
    ['const s = inputs.s;\nconst [, id] = s.match(/x/);', 's.match(...) is not iterable', 3, 7],
    [
      'const a = 1;\n\nconst { id } = inputs.o;',
      "Cannot destructure property 'id' of 'inputs.o' as it is undefined.",
      4,
      9,
    ],
    ['return inputs\n  .x\n  .y;', "Cannot read properties of undefined (reading 'y')", 4, 4],
    ['inputs.x.y = inputs.s;', "Cannot set properties of undefined (setting 'y')", 2, 10],
    ['const sum = 0;\nsum += 1;', 'Assignment to constant variable.', 3, 1],
    ['const я = "😀"; throw new Error(String(я));', '😀', 2, 23],
    ['throw new TypeError("not a function");', 'not a function', 2, 7],
  ])('%j', async (text, message, line, column) => {
    const error = await failureOf(saved(`function run(inputs) {\n${text}\n}`), { n: 1, s: 'a', a: [1] });
    expect(error).toMatchObject({ kind: 'runtime', message, line, column });
  });
});

test('the stack has the guest frames only, and the frame has a caret', async () => {
  const error = await failureOf(
    'function inner() {\n  return __utils.groupBy([1], (x) => x.a.b);\n}\nfunction run() {\n  inner();\n}',
  );
  expect(error.stack.split('\n')).toEqual([
    "TypeError: Cannot read properties of undefined (reading 'b')",
    '    at code.js:2:42',
    '    at inner (code.js:2:18)',
    '    at run (code.js:5:3)',
  ]);
  const lines = error.frame.split('\n');
  const caret = lines.findIndex((line) => line.endsWith('^'));
  expect(lines[caret - 1].slice(lines[caret].length - 1)).toBe('b);');
});

test("a catch sees V8's wording and stack", async () => {
  const text = 'try { null.x } catch (e) { return [e.message, e.stack.split("\\n")[0], Object.keys(e)] }';
  const message = "Cannot read properties of null (reading 'x')";
  expect(await output(text)).toEqual([message, `TypeError: ${message}`, []]);
});

test.each([
  ['"text"', 'text'],
  ['{ message: "own" }', 'own'],
  ['{ message: 5 }', '[object Object]'],
  ['Symbol("s")', 'Symbol(s)'],
  ['undefined', 'undefined'],
  ['"\\ud800"', '\ud800'],
  ['Object.create(null)', 'The code threw a value that cannot be turned into text'],
  ['new Proxy({}, { get() { throw 1 } })', 'The code threw a value that cannot be turned into text'],
])('throw %s', async (thrown, message) => {
  expect(await errorOf(run(`throw ${thrown}`))).toMatchObject({ kind: 'runtime', message, line: 1 });
});

test('a stack overflow can be caught, and otherwise has a place', async () => {
  expect(await output('const f = () => f() + 1; try { f() } catch (e) { return e instanceof RangeError }')).toBe(true);
  expect(await failureOf('function run() {\n  return run() + 1;\n}')).toMatchObject({ kind: 'stack', line: 2 });
});

test('a default export that is no function is no entry', async () => {
  expect(await failureOf('export default 5')).toMatchObject({ kind: 'entry' });
});

test.each([
  ['const a = { list: [{}] }; a.list[0].up = a; return a', 'output.list[0].up'],
  ['return [{ "a b": Object(1n) }]', 'output[0]["a b"]'],
])('an output that JSON cannot carry names its path: %s', async (text, path) => {
  expect(await errorOf(run(text))).toMatchObject({ kind: 'output', message: expect.stringContaining(path) });
});

test('a rejection that is handled before the jobs run out is no failure', async () => {
  expect(await output('const p = Promise.reject(1); await 0; await 0; return p.catch(() => 2)')).toBe(2);
  expect(await errorOf(run('Promise.reject("first"); Promise.reject("second"); return 1'))).toMatchObject({
    message: 'first',
  });
});

test('a redeclaration names the variable', async () => {
  expect(await failureOf('function run() {\n  let total;\n  let total;\n}')).toMatchObject({
    kind: 'syntax',
    line: 3,
    message: expect.stringContaining('total'),
  });
});
