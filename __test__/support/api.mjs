// The public API, in the isolation mode that this vitest project tests.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, onTestFinished } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const api = createRequire(import.meta.url)(root);
export const isolation = process.env.ISOLATION;

const shared = isolation === 'process' ? api.createSandbox({ isolation }) : api;
afterAll(() => shared.close?.());

export const { executeCodeNode, handleCodeNode, executeCoreCode, checkCode } = shared;

/** A sandbox that is closed after the test. */
export function sandboxWith(options) {
  const sandbox = api.createSandbox({ isolation, ...options });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

export const body = (text) => `async function run(inputs, utils) { ${text} }`;
export const run = (text, options) => executeCodeNode({ code: body(text), ...options });
export const output = async (text, options) => api.unwrap(await run(text, options));

export async function errorOf(result) {
  const { ok, error, output: unexpected } = await result;
  expect(ok, `it gave ${JSON.stringify(unexpected)?.slice(0, 200)}`).toBe(false);
  return error;
}

export const SPIN = 'for (;;);';
/** Never polls for an interrupt. */
export const SPIN_IN_BUILT_IN = 'Array.prototype.reverse.call({ length: 2 ** 53 - 1 })';
