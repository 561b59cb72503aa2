// The source rewriter and `checkCode`. What passes the check must compile, in every form, and a body must parse as in V8.
import { equal, notEqual, ok } from 'node:assert/strict';
import { api, run } from '../support.mjs';

const AsyncFunction = (async () => {}).constructor;
const GRANTS = { modules: ['path', 'events'], hostFunctions: { f() {} } };

function parsesInV8(body) {
  try {
    return Boolean(AsyncFunction('inputs', 'utils', body));
  } catch {
    return false;
  }
}

export async function check(input) {
  const code = input.toString();
  const lines = code.split(/\r\n|[\n\r\u2028\u2029]/).length;
  for (const form of ['script', 'body', 'commonjs']) {
    const { diagnostics } = await api.checkCode(code, { ...GRANTS, form });
    ok(diagnostics.every((each) => each.code !== 'internal' && each.line >= 1 && each.endLine <= lines));
    if (form === 'commonjs') continue;
    const error = (await run({ ...GRANTS, code, form, cpuLimitMs: 20 }))?.error;
    ok(!error?.line || error.line <= lines, `line ${error?.line} of ${lines}`);
    if (diagnostics.every(({ severity }) => severity !== 'error')) notEqual(error?.kind, 'syntax', error?.message);
  }
  const { diagnostics } = await api.checkCode(code, { form: 'body', language: 'javascript' });
  if (parsesInV8(code)) equal(diagnostics.find((each) => each.code === 'syntax')?.message, undefined);
}

export const seeds = [
  '#!/bin/x\r\nimport p, { join as j } from "path"; export default async function run({ a = 1 }, utils) { return j(`${a}`) }',
  'enum E { A = 1, B } class C<T> { constructor(private x: T) {} } export const f = <T,>(x: T) => x satisfies T; function run() { null.x }',
  'const { x, ...rest } = inputs; for await (const y of [1]) if (host.f(y)) throw new Error("/*");\nreturn [1].sort((a, b) => a.n - b.n)',
  '"use strict"; module.exports = { async *g() { yield* await import("events") } }; a: do continue a; while (/[/]/g.test(1) / 2)',
  'import * as all from "events"; import type { T } from "x"; export { main as default }; function main() { return a?.[b]?.(...c) ?? 1n }',
];

export const finds = [`/\\${'5'.repeat(30)}/`];
