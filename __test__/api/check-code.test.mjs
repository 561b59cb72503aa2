import { afterAll, describe, expect, test } from 'vitest';
import { api, body, checkCode, isolation, sandboxWith } from '../support/api.mjs';

const warningsOf = async (...args) =>
  (await checkCode(...args)).diagnostics.filter(({ severity }) => severity === 'warning');

test('names the entry, and runs nothing', async () => {
  expect(await checkCode('for (;;); function a() {} function run() {}')).toEqual({
    ok: true,
    entry: 'run',
    diagnostics: [],
  });
  expect((await checkCode('export default (a: number) => a')).entry).toBe('default');
});

test.each([
  ['function run() {\n  return { a: 1 b: 2 };\n}', 2, 17],
  ['function run() {\n  let a;\n  let a;\n}', 3, 7],
  ['\nimport fs from "fs";\nfunction run() {}', 2, 1],
])('gives the position of an error in %j', async (code, line, column) => {
  expect(await checkCode(code)).toMatchObject({
    ok: false,
    diagnostics: [{ severity: 'error', line, column, frame: expect.stringContaining('^') }],
  });
});

test.each(['fetch', 'setTimeout', 'require', '$input', '$json'])(
  'warns of %s, unless the code has its own',
  async (name) => {
    expect(await checkCode(body(`${name}()`))).toMatchObject({
      ok: true,
      diagnostics: [{ severity: 'warning', message: expect.stringContaining(name) }],
    });
    expect(await warningsOf(body(`const ${name} = () => 1; ${name}()`))).toEqual([]);
  },
);

test('warns when another function than `const run` would be the entry', async () => {
  const result = await checkCode('function helper() {}\nconst run = () => 1');
  expect(result).toMatchObject({ ok: true, entry: 'helper', diagnostics: [{ severity: 'warning', line: 2 }] });
});

test('knows what the run will be given', async () => {
  expect(await warningsOf(body('require("crypto"); $json.a'), { modules: ['crypto'], globals: { $json: {} } })).toEqual(
    [],
  );
  expect(await checkCode('module.exports = require("crypto"); return', { form: 'commonjs' })).toMatchObject({
    ok: true,
    diagnostics: [],
  });
  expect((await sandboxWith({ libraries: { $: '' } }).checkCode(body('$()'))).diagnostics).toEqual([]);
});

test.each([`${'('.repeat(5e5)}1`, 'x'.repeat(2 ** 20 + 1)])(
  'source that cannot be checked is an error: %#',
  async (code) => {
    expect(await checkCode(code)).toMatchObject({ ok: false, diagnostics: [{ severity: 'error' }] });
  },
);

test('a small maxOutputBytes does not bound the report', async () => {
  expect(await checkCode('function run() { fetch() }', { maxOutputBytes: 10 })).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'absent-global' }],
  });
});

const commonjs = { form: 'commonjs' };
const findingsOf = async (code, options, check = checkCode) =>
  (await check(code, options)).diagnostics.map((it) => `${it.severity} ${it.code}: ${it.message}`);

test('a pattern is faulted only if a run would refuse it', async () => {
  expect(await findingsOf(body(`return /\\${'5'.repeat(30)}/.test('')`))).toEqual([]);
  expect(await findingsOf(body('return /(/'))).toEqual([expect.stringContaining('Invalid regular expression')]);
});

describe('modules', () => {
  const file = (text) => `${text}\nmodule.exports = () => 1`;

  test.each([
    ['const fs = require("fs")', /^error refused-module: .*'fs'.*allowed here: crypto/],
    ['function later() { return require(`node:fs`) }', /^warning refused-module: .*'node:fs'/],
    ['if (a) require("moment")', /^warning refused-module/],
    ['try { const fs = require("fs"); fs.a() } catch {}', /^warning refused-module/],
    ['try { require("fs").readFileSync("a") } catch {}', /^warning refused-module/],
    ['import("./helper")', /^warning refused-module/],
    ['import fs from "fs"', /^error import: .*'fs'/],
    ['import fs = require("fs"); fs.a()', /^error refused-module/],
    ['const { createECDH } = require("crypto")', /^error refused-member: `crypto.createECDH`/],
    ['function f() { c.createECDH() }; const c = require("node:crypto")', /^warning refused-member/],
    ['require("zlib")["zstdCompressSync"](a)', /refused-member: `zlib.zstdCompressSync`.*gzipSync/],
    ['import { parseArgs } from "util"; parseArgs()', /refused-member: `util.parseArgs`/],
    [
      'let z; try { z = require("zlib") } catch {}; z.createZstdCompress()',
      /refused-member: `zlib.createZstdCompress`/,
    ],
    ['globalThis.process.env.KEY', /^warning absent-global: `process`/],
    ['new globalThis.WebSocket(a)', /^warning absent-global: `WebSocket`/],
    ['import * as zlib from "zlib"; const { createZstdCompress } = zlib', /refused-member: `zlib.createZstdCompress`/],
    ['async function f() { (await import("path")).win32 }', /refused-member: `path.win32`/],
  ])('reports %s', async (text, finding) => {
    expect(await findingsOf(file(text), commonjs)).toEqual([expect.stringMatching(finding)]);
  });

  test.each([
    'const c = require("crypto"), { gzipSync } = require("node:zlib"); c.createHash("md5"); require("axios").anything',
    'let fs; try { fs = require("fs") } catch {}',
    'function f(require) { require("fs") }',
    'const c = require("crypto"); function f(c) { c.createECDH() }',
    'globalThis.process?.env.KEY; const { navigator } = globalThis; globalThis.fetch(a)',
    'globalThis.process && globalThis.process.env; if (globalThis.document) globalThis.document.title',
    'let c; c = require("crypto"); c = {}; c.createECDH',
    'let c = require("crypto"); c = {}; c.createECDH',
    'import { Stats } from "fs"; import { BinaryLike } from "crypto"; let a: Stats | BinaryLike',
    'require("dayjs/plugin/utc"); require("util/types").isDate; setTimeout(fetch, Buffer, crypto, FormData)',
  ])('passes %s', async (text) => {
    expect(await findingsOf(file(text), commonjs)).toEqual([]);
  });

  test.each([
    ['class Bus extends EventTarget {}', ['events'], /`EventTarget`.*EventEmitter/],
    ['new ReadableStream()', ['stream/web'], /`ReadableStream`.*{ ReadableStream } = require\('stream\/web'\)/],
    ['Readable.from([])', ['stream'], /`Readable`.*{ Readable } = require\('stream'\)/],
  ])('points %s to a module that is granted', async (text, modules, finding) => {
    expect(await findingsOf(body(text), { modules })).toEqual([expect.stringMatching(finding)]);
  });

  test('goes by the grants and the libraries', async () => {
    const code = `import yaml from 'js-yaml'; ${body('require("zlib")')}`;
    const { checkCode: check } = sandboxWith({ libraries: { 'js-yaml': '' } });
    expect(await findingsOf(code, { modules: ['zlib'] }, check)).toEqual([]);
    expect(await findingsOf(code, { modules: [] }, check)).toEqual([expect.stringContaining("'zlib'")]);
    expect(await findingsOf(code, {}, check)).toEqual([
      expect.stringMatching(/^error import/),
      expect.stringContaining('`require`'),
    ]);
    expect(await findingsOf(file('require("zlib"); Buffer'), { ...commonjs, modules: [], apis: [] })).toHaveLength(2);
  });
});

describe('the entry', () => {
  test.each([
    ['function clean() {}\nfunction main() { clean() }', /^warning wrong-entry: `main`.*`clean` will be called/],
    ['function clean() {}\nexport const step = () => 1', /^warning wrong-entry: `step`/],
    ['function clean() {}\nexport function step() {}', /^warning wrong-entry: `step`/],
    ['function clean(a) {}\nfunction total(inputs) { return inputs.map(clean) }', /^warning wrong-entry: `total`/],
    ['function run(query) {}\nasync function main() { run() }', /^warning wrong-entry: `main`/],
    ['export default { run() {} }', /^error no-entry: .*export default function run/],
    ['const step = { main: () => 1 }; export default step', /^error no-entry: .*function main/],
    ['export default 5', /^error no-entry/],
  ])('of the script %j is reported', async (code, finding) => {
    expect(await findingsOf(code)).toEqual([expect.stringMatching(finding)]);
  });

  test.each([
    'function total(inputs) { return clean(inputs) }\nexport function clean(a) {}',
    'function main() { return run() }\nconst run = () => 1',
    'function run() {}\nexport const unused = () => 1\nfunction main() {}',
    'function clean() {}\nfunction main() {}\nexport default main',
    'function a(n) { return n && b(n - 1) }\nfunction b(n) { return a(n) }',
    'export default wrap(() => 1)',
  ])('of the script %j passes', async (code) => {
    expect(await findingsOf(code)).toEqual([]);
  });

  test.each([
    ['async function main() {}', '`main`'],
    ['function helper() {}; exports.handler = async () => 1', '`handler`'],
    ['function run() {}; module.exports = { run, limit: 1 }', '`run`'],
    ['export async function main() {}', '`main`'],
    ['export default { run() {} }', '`run`'],
    ['module.export = () => 1', '`export`'],
    ['exports = () => 1', 'result is {}'],
    ['return [{ json: {} }]', 'result is {}'],
  ])('of the core.code file %j is reported', async (code, cause) => {
    const findings = await findingsOf(code, commonjs);
    expect(findings).toEqual([expect.stringMatching(/^warning no-export: The file exports no function/)]);
    expect(findings[0]).toContain(cause);
  });

  test.each([
    'function main() {}; module.exports = main; module.exports.helper = () => 1',
    'exports.default = () => 1',
    'module.exports = { default() {} }',
    'function sum() {}; module.exports = { total: sum() }',
    'exports.total = 5',
    'export const helper = () => 1; export default () => 1',
    'Object.defineProperty(exports, "default", { value: () => 1 })',
    'export = function (n: number) {}',
  ])('of the core.code file %j passes', async (code) => {
    expect(await findingsOf(code, commonjs)).toEqual([]);
  });
});

describe('advice', () => {
  const sandbox = api.createSandbox({ isolation, libraries: { lodash: '' } });
  afterAll(() => sandbox.close());

  test.each([
    ['Buffer', {}, 'utils.base64Encode'],
    ['Buffer', { modules: ['buffer'] }, "const { Buffer } = require('buffer')"],
    ['crypto', { modules: ['crypto'] }, "const crypto = require('crypto')"],
    ['fetch', { modules: ['axios'] }, "require('axios')"],
    ['axios', { apis: ['fetch'] }, 'with fetch'],
    ['setTimeout', { modules: ['timers/promises'] }, "require('timers/promises')"],
    ['AbortController', { apis: ['timers'] }, 'does not offer'],
    ['_', { modules: [] }, "const _ = require('lodash')"],
    ['_', {}, 'the global lodash'],
    ['utils', {}, 'second parameter'],
    ['$json', {}, 'n8n'],
  ])('for %s under %j is the same from a check and from a run', async (name, grants, advice) => {
    const code = `function run() { return ${name} }`;
    const { error } = await sandbox.executeCodeNode({ code, ...grants });
    expect(error).toMatchObject({ message: `${name} is not defined`, advice: expect.stringContaining(advice) });
    expect(await findingsOf(code, grants, sandbox.checkCode)).toEqual([expect.stringContaining(error.advice)]);
  });

  test('there is none for a misspelt variable, or for a global that the code or the host supplies', async () => {
    expect((await sandbox.executeCodeNode({ code: body('return totl') })).error).not.toHaveProperty('advice');
    const code = body('globalThis.process = {}; process.a = setTimeout(host.ping)');
    expect(await findingsOf(code, { apis: ['timers'], hostFunctions: {} })).toEqual([]);
  });
});

describe('refuse', () => {
  const refuse = { db: 'Use a', 'steps.*.params': 'Use b', 'open().raw': 'Use c', process: 'Use d' };
  const found = async (code, options) =>
    (await checkCode(code, { form: 'body', refuse, ...options })).diagnostics.map(
      ({ severity, code: id, message }) => `${severity} ${id} ${message}`,
    );

  test.each([
    ['db.query()', 'db'],
    ['[1].map(() => this.db)', 'db'],
    ['globalThis["db"]', 'db'],
    ['steps[inputs.name].params.a', 'steps.*.params'],
    ['steps.first?.params', 'steps.*.params'],
    ['open(1).raw()', 'open().raw'],
    ['process.env', 'process'],
  ])('finds %s', async (code, name) => {
    expect(await found(code)).toEqual([`error refused-name \`${name}\` is not available here. ${refuse[name]}`]);
  });

  test.each([
    'const db = 1; return db',
    'inputs.db; "db"; // db',
    'class A { get() { return this.db } } new A()',
    'if (typeof db !== "undefined") db.query()',
    'for (db of inputs.list) db.query()',
    'let a; try { a = db.name } catch {}',
    'steps.params; open.raw; open().text',
  ])('leaves %s alone', async (code) => {
    expect(await found(code)).toEqual([]);
  });

  test('gives way to a global that is defined', async () => {
    expect(await found('db; process', { globals: { db: 1 }, prelude: 'const process = {}' })).toEqual([]);
  });
});
