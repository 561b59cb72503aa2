// A stand-in takes the child's place, and answers its first run as one that a guest had taken over might.
import { expect, test } from 'vitest';
import { body } from '../support/api.mjs';
import { backend } from '../support/node.mjs';

const standIn = (answer) => `
  const u32 = (n) => Buffer.from(new Uint32Array([n]).buffer);
  const field = (value) => {
    const [tag, data] = value === null ? [0, []] : typeof value === 'number' ? [1, new Float64Array([value]).buffer] : [2, value];
    return Buffer.concat([Buffer.from([tag]), u32(Buffer.from(data).length), Buffer.from(data)]);
  };
  const frame = (...fields) => ((body) => Buffer.concat([u32(body.length), body]))(Buffer.concat(fields.map(field)));
  const settled = (text, details = null, logs = null) => frame(1, 1, text, details, logs, 0, 0, 0, 0);
  const channel = new (require('node:net').Socket)({ fd: 1, readable: true, writable: true });
  channel.once('data', () => channel.write(${answer})).on('error', () => {}).write(frame(0));`;

async function resultOf(answer) {
  const script = `const processes = require('node:child_process'), { spawn } = processes, calls = [];
    processes.spawn = (program, _, options) => spawn(program, ['-e', ${JSON.stringify(standIn(answer))}], options);
    const hostFunctions = { granted: (...args) => calls.push(args) };
    const sandbox = api.createSandbox({ isolation: 'process', processes: 1, maxOutputBytes: 100, maxLogLines: 1, hostFunctions });
    const { output, error } = await sandbox.executeCodeNode({ code: '${body('')}' });
    await sandbox.close();
    console.log(JSON.stringify({ output, error, calls }))`;
  const { status, stdout } = await backend(script);
  expect(status).toBe(0);
  return JSON.parse(stdout);
}

test.each([
  ['a huge frame', 'u32(2 ** 32 - 1)'],
  ['a broken frame', 'Buffer.concat([u32(3), Buffer.alloc(3, 2)])'],
  ['an unknown type', 'frame(9)'],
  ["another run's result", 'frame(1, 2, "1", null, null, 0, 0, 0, 0)'],
  ['output that is not JSON', 'settled("{")'],
  ['output over the limit', 'settled(JSON.stringify("x".repeat(200)))'],
  ['logs over the limit', 'settled("1", null, \'"a","b"\')'],
  ['an error with a field of its own', 'settled("", \'{"error":{"kind":"runtime","__proto__":{}}}\')'],
  ['a call of an unknown service', 'frame(2, 1, 0, 99, "")'],
])('%s gets the child killed', async (_, answer) => {
  expect((await resultOf(answer)).error).toMatchObject({
    kind: 'crashed',
    message: expect.stringContaining('bad message'),
  });
});

test('only what was granted can be called', async () => {
  const call = (name) => `frame(2, 1, 0, 1, '["${name}",[1]]')`;
  const answer = `Buffer.concat([${['constructor', '__proto__', 'granted'].map(call)}, settled("7")])`;
  expect(await resultOf(answer)).toEqual({ output: 7, calls: [[1]] });
});

test.runIf(process.platform === 'linux')('where a child cannot be locked, creating the sandbox says why', async () => {
  const script = `require('node:child_process').spawnSync = () => ({ status: 1, stderr: 'seccomp is off' });
    try { api.createSandbox({ isolation: 'process' }) } catch (error) { console.log(error.message) }`;
  expect(await backend(script)).toMatchObject({
    status: 0,
    stdout: 'Process isolation cannot lock its children here: seccomp is off\n',
  });
});
