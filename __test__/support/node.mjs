import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from './api.mjs';

/** Runs Node with these arguments. A hang shows as the signal SIGKILL. */
export function node(args, { input = '', env, ...options } = {}) {
  return new Promise((resolve) => {
    const all = { timeout: 45_000, killSignal: 'SIGKILL', env: { ...process.env, ...env }, ...options };
    const child = execFile(process.execPath, args, all, (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, signal: error?.signal ?? null, stdout, stderr });
    });
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Runs the body of an async function in a new process, with the package as `api` and its path as `root`. */
export function backend(script, { flags = [], ...options } = {}) {
  const prelude = `const root = ${JSON.stringify(root)}, api = require(root);
    const run = (text, options) => api.executeCodeNode({ code: 'async function run(inputs) {' + text + '}', ...options });`;
  return node([...flags, '-e', `${prelude} (async () => { ${script} })()`], options);
}

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'code-node-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
