import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { body, root, SPIN } from '../support/api.mjs';
import { node, tempDir } from '../support/node.mjs';

function cli(args, files = {}, input = '') {
  const cwd = tempDir();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return node([join(root, 'dist/cli.js'), ...args.split(' ')], { cwd, input });
}

const asOnWindows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
const savedAs = [
  ['clean', (text) => text],
  ['with a BOM and CRLF', asOnWindows],
];

test.each(['--help', 'run --help', 'check --help', 'replay --help'])(
  '%s gives the usage and the exit codes',
  async (args) => {
    expect(await cli(args)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Usage:[^]*Exit codes/) });
  },
);

test.each([
  ['walk', "unknown command 'walk'"],
  ['run', "missing required argument 'file'"],
  ['run absent.js', 'cannot read absent.js'],
  ['run step.js --inputs absent.json', 'cannot read absent.json'],
  ['run step.js --timeout-ms soon', 'not a number'],
  ['run step.js --timezone Mars/Base', 'timezone must be'],
  ['run latin1.js', 'cannot read latin1.js'],
  ['replay absent.jsonl', 'absent.jsonl'],
])('%s is bad usage', async (args, cause) => {
  const files = { 'step.js': body(''), 'latin1.js': Buffer.from(body('return "é"'), 'latin1') };
  expect(await cli(args, files)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

describe('run', () => {
  const step =
    'export default (inputs: { n: number }) => {\n  console.warn(`n is\n${inputs.n}`);\n  return [inputs.n + 1];\n}\n';

  test.each(savedAs)('prints the output and the logs apart, from files %s', async (_, save) => {
    const files = { 'step.ts': save(step), 'inputs.json': save('{\n"n": 1\n}\n') };
    const wanted = { status: 0, stdout: '[2]\n', stderr: '[warn] n is\\n1\n' };
    expect(await cli('run step.ts --inputs inputs.json', files)).toMatchObject(wanted);
    expect(await cli('run step.ts', files, files['inputs.json'])).toMatchObject(wanted);
  });

  test.each(savedAs)('places an error in a file %s', async (_, save) => {
    const { status, stdout, stderr } = await cli('run step.ts', {
      'step.ts': save('function run(inputs: any) {\n  return inputs.a.b;\n}\n'),
    });
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^step\.ts:2:\d+: TypeError: Cannot read properties of undefined \(reading 'b'\)\n/);
    expect(stderr).toMatch(/return inputs\.a\.b;\n.*\^[^]*at run \(step\.ts:2:\d+\)/);
  });

  test.each(savedAs)('places a mistake in inputs %s', async (_, save) => {
    const files = { 'step.ts': step, 'inputs.json': save('{\n  "n": 1,\n}') };
    expect(await cli('run step.ts --inputs inputs.json', files)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^inputs\.json: .*line 3 column 1/),
    });
  });

  test('takes the options of a run', async () => {
    const files = {
      'a.js': body('return [new Date().toLocaleString(), typeof require("crypto")]'),
      'spin.js': body(SPIN),
    };
    const options = '--timezone Asia/Tokyo --locale de --now 2024-01-02T03:04:05Z --modules crypto --isolation process';
    expect(await cli(`run a.js ${options}`, files)).toMatchObject({ stdout: '["2.1.2024, 12:04:05","object"]\n' });
    expect(await cli('run spin.js --timeout-ms 20', files)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('timeoutMs'),
    });
  });

  test("a guest's text cannot control the terminal, and its output stays the same JSON", async () => {
    const text = '\x1b[2J\x9b\x7f\u2028\r';
    const literal = `\`${text.slice(0, 4)}\` + ${JSON.stringify(text.slice(4))}`;
    const files = {
      'out.js': body(`console.log(${literal}); return ${literal}`),
      'fail.js': body(`throw new Error(${literal})`),
    };
    const [printed, failed] = await Promise.all([cli('run out.js', files), cli('run fail.js', files)]);
    expect(JSON.parse(printed.stdout)).toBe(text);
    expect(printed.stdout + printed.stderr + failed.stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe('check', () => {
  test.each(savedAs)('names the entry and places warnings in a file %s, and runs nothing', async (_, save) => {
    expect(
      await cli('check step.js', { 'step.js': save(`function main() {\n  fetch('x');\n}\n${SPIN}`) }),
    ).toMatchObject({
      status: 0,
      stdout: 'step.js: ok, the entry is main\n',
      stderr: expect.stringMatching(/^step\.js:2:3: warning: .*fetch/),
    });
  });

  test('fails if any file has an error', async () => {
    expect(
      await cli('check bad.js good.js', { 'bad.js': 'function run() {\n  let = = 1 }', 'good.js': body('') }),
    ).toMatchObject({
      status: 1,
      stdout: 'good.js: ok, the entry is run\n',
      stderr: expect.stringMatching(/^bad\.js:2:\d+: error: /),
    });
  });
});

describe('replay', () => {
  const echo = body('return inputs');
  const journal = (...lines) =>
    lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

  test.each(savedAs)('reports differences by path, and goes on past bad lines, in a file %s', async (_, save) => {
    const runs = journal(
      { code: echo, inputs: { a: 1, b: '\u2028' }, output: { b: '\u2028', a: 1 } },
      {
        id: 'r2',
        code: echo,
        inputs: { rows: [{ 'unit price': 2 }], extra: null },
        output: { rows: [{ 'unit price': 3 }, 1] },
      },
      '{"code": ',
      '',
      { code: echo, inputs: 1 },
      { code: body('throw new Error("no")'), output: 1 },
      { code: body('return new Date().getHours()'), now: '2024-01-01T00:00:00Z', timezone: 'Asia/Tokyo', output: 9 },
    );
    const { status, stdout, stderr } = await cli('replay runs.jsonl', { 'runs.jsonl': save(runs) });
    expect([status, stderr]).toEqual([1, '2 the same, 2 different, 2 bad\n']);
    expect(stdout.trimEnd().split('\n')).toEqual([
      'line 2 ("r2"): output.rows[0]["unit price"]: was 3, now 2',
      'line 2 ("r2"): output.rows[1]: was 1, now nothing',
      'line 2 ("r2"): output.extra: was nothing, now null',
      expect.stringMatching(/^line 3: bad line: .*JSON/),
      'line 5: bad line: it has no output',
      'line 6: now fails (runtime): no',
    ]);
  });

  test('reads more lines from stdin than may be queued at once', async () => {
    const runs = journal(...Array.from({ length: 12_000 }, (_, n) => ({ code: echo, inputs: n, output: n })));
    expect(await cli('replay -', {}, runs)).toMatchObject({
      status: 0,
      stdout: '',
      stderr: '12000 the same, 0 different, 0 bad\n',
    });
  });
});
