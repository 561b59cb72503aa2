import { afterAll, describe, expect, test } from 'vitest';
import { api, errorOf, executeCodeNode, isolation } from '../support/api.mjs';

const MD5_OF_NOTHING = 'd41d8cd98f00b204e9800998ecf8427e';
const libraries = {
  'as-commonjs': 'module.exports = Object.assign(() => "called", { a: 1, "b c": 2 })',
  'as-module': 'Object.defineProperty(exports, "__esModule", { value: true }); exports.default = "own"; exports.a = 3',
};
const modules = ['crypto', 'buffer'];
const sandbox = api.createSandbox({ isolation, libraries });
afterAll(() => sandbox.close());

describe.each(['script', 'commonjs'])('in the %s form', (form) => {
  async function resultOf(code) {
    if (form === 'commonjs') return (await sandbox.executeCoreCode({ code }, { modules })).json.result;
    return api.unwrap(await sandbox.executeCodeNode({ code, modules }));
  }
  const failureOf = (code) => resultOf(code).then(expect.unreachable, (error) => error.details);

  test.each([
    ['import crypto from "crypto"', 'crypto === require("crypto")', true],
    ['import { createHash as make } from "node:crypto"', 'make("md5").digest("hex")', MD5_OF_NOTHING],
    ['import * as all from "crypto"', '[all.default === require("crypto"), "createHash" in { ...all }]', [true, true]],
    ['import f, { a, "b c" as b, default as g } from "as-commonjs"', '[f(), a, b, f === g]', ['called', 1, 2, true]],
    ['import own, * as all from "as-module"', '[own, all.default, all.a]', ['own', 'own', 3]],
    ['import { createECDH, createHash } from "crypto"', 'typeof createHash', 'function'],
    ['import { a } from "as-module"', 'eval("a")', 3],
    ['import "as-module"; import {} from "crypto"', '1', 1],
    ['const early = a\nimport { a } from "as-module"\n;[early].length', 'early', 3],
    ['import { a as module, a as __import } from "as-module"', '[module, __import]', [3, 3]],
    ['"use strict"\nimport { a } from "as-module"', '(function () { return [a, this] })()', [3, null]],
    ['\ufeffimport { a } from "as-module"\r\n', 'a', 3],
    ['#!/usr/bin/env node\nimport { a } from "as-module"', 'a', 3],
    ['import { a, type T } from "as-module"; import { Shape } from "only-types"', 'a as Shape', 3],
    ['import f = require("as-commonjs")', 'f()', 'called'],
    ['export { a as b } from "as-module"; export * from "as-module"; export * as c from "crypto"', '1', 1],
    ['', '(await import("as-module")).default', 'own'],
    ['', '(await import("cry" + "pto")).createHash("md5").digest("hex")', MD5_OF_NOTHING],
    ['const later = import("buffer")', '(await later).Buffer.from("a").toString("hex")', '61'],
    ['', 'await import("fs").catch((error) => error.code)', 'MODULE_NOT_FOUND'],
  ])('%j gives %s', async (imports, expression, wanted) => {
    expect(await resultOf(`${imports}\nexport default async () => ${expression}`)).toEqual(wanted);
  });

  test("a module's function can be the entry", async () => {
    expect(await resultOf('export { default } from "as-commonjs"')).toBe('called');
  });

  test('a refused name fails before any code runs, at its statement', async () => {
    expect(await failureOf('for (;;);\n  import fs from "fs"\nexport default () => fs')).toMatchObject({
      kind: 'syntax',
      message: expect.stringMatching(/'fs'.*not allowed.*crypto, buffer, as-commonjs/),
      line: 2,
      column: 3,
    });
  });

  test('errors keep their places', async () => {
    const code = 'import {\n  a,\n} from "as-module"; export default async () => { await import("crypto"); a.b.c }';
    expect(await failureOf(code)).toMatchObject({ name: 'TypeError', line: 3, column: 78 });
    expect(await failureOf('import { a } from "as-module"\nexport default () => { a = 1 }')).toMatchObject({ line: 2 });
    const twice = 'import { a } from "as-module"\nlet a\nexport default () => 1';
    expect(await failureOf(twice)).toMatchObject({ kind: 'syntax', line: 2 });
  });
});

test.each(['import { createHash } from "crypto"; const a: number = 1', 'import "crypto"'])(
  'without the grant, %j is refused even after it has run with it',
  async (imports) => {
    const code = `${imports}; function run() { return 1 }`;
    expect(api.unwrap(await executeCodeNode({ code, modules: ['crypto'] }))).toBe(1);
    expect(await errorOf(executeCodeNode({ code }))).toMatchObject({
      kind: 'syntax',
      message: expect.stringContaining("modules can't be imported"),
    });
  },
);

test('without require, import() rejects even for a library', async () => {
  const result = sandbox.executeCodeNode({ code: 'function run() { return import("as-module") }' });
  expect(await errorOf(result)).toMatchObject({ message: expect.stringContaining("modules can't be imported") });
});
