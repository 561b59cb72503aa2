#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from 'commander';
import { name, version } from '../../../package.json';
import { messageOf } from '../backend';
import { createSandbox, type Sandbox } from '../sandbox';
import type { SandboxOptions } from '../types';
import { check, run } from './commands';
import { replay } from './replay';
import { ExitCode, printError } from './terminal';

const TEXT_FILE = 'JavaScript or TypeScript';

function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('It is not a number.');
  return Number(text);
}

function parseTime(text: string): number {
  return /^-?\d+$/.test(text) ? Number(text) : parseNumber(`${Date.parse(text)}`);
}

const parseList = (text: string): string[] => text.split(',');

const program = new Command(name)
  .description('Runs workflow Code nodes in a sandbox.')
  .version(version)
  .showHelpAfterError('(use --help to see the usage)')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? ExitCode.ok : ExitCode.usage))
  .addHelpText(
    'afterAll',
    '\nExit codes: 0 success; 1 the code failed, has errors or gave other output; 2 bad usage or a bad file.',
  );

const modulesOption = (): Option =>
  new Option('--modules <names>', 'what require gives: crypto,buffer,axios').argParser(parseList);
const languageOption = (): Option =>
  new Option('--language <name>', 'default: either').choices(['javascript', 'typescript']);

function withRunOptions(command: Command): Command {
  return command
    .option('--timeout-ms <ms>', 'default: 30000', parseNumber)
    .option('--memory-limit-mb <MiB>', 'default: 128', parseNumber)
    .option('--timezone <zone>', "an IANA name (default: this machine's)")
    .option('--locale <tag>', "default: this machine's")
    .option('--now <time>', 'stop the clock at this ISO time, or at these milliseconds', parseTime)
    .option('--seed <number>', 'make Math.random and uuid repeat', parseNumber)
    .addOption(languageOption())
    .addOption(modulesOption())
    .addOption(new Option('--isolation <mode>', 'default: thread').choices(['thread', 'process']));
}

async function inSandbox(options: SandboxOptions, action: (sandbox: Sandbox) => Promise<number>): Promise<void> {
  const sandbox = createSandbox(options);
  try {
    process.exitCode = await action(sandbox);
  } finally {
    await sandbox.close();
  }
}

withRunOptions(program.command('run'))
  .description('Run a Code node. Its output goes to stdout as JSON, and its logs and errors to stderr.')
  .argument('<file>', TEXT_FILE)
  .option('--inputs <file>', 'a JSON file, or - (default: stdin, unless it is a terminal or empty)')
  .action((file: string, { inputs, ...options }) => inSandbox(options, (sandbox) => run(sandbox, file, inputs)));

program
  .command('check')
  .description('Report syntax errors, the entry function and likely mistakes, without running anything.')
  .argument('<files...>', TEXT_FILE)
  .addOption(languageOption())
  .addOption(modulesOption())
  .addOption(new Option('--form <form>', 'commonjs for a core.code file').choices(['script', 'commonjs']))
  .action((files: string[], { form, ...options }) => inSandbox(options, (sandbox) => check(sandbox, files, form)));

withRunOptions(program.command('replay'))
  .description('Run recorded { code, inputs, output } lines again, and report those whose output now differs.')
  .argument('<file>', 'JSON lines, or - for stdin; a line may also have id, globals, timezone, locale, now and seed')
  .action((file: string, options) => inSandbox(options, (sandbox) => replay(sandbox, file)));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? undefined : ExitCode.usage),
);

program.parseAsync().catch((error: unknown) => {
  printError(`error: ${messageOf(error)}`);
  process.exitCode = ExitCode.usage;
});
