// `run` and `check`.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../backend';
import type { CheckOptions } from '../check';
import type { Sandbox } from '../sandbox';
import type { CodeNodeError } from '../types';
import { ExitCode, print, printBlock, printError } from './terminal';

/** Refusing is better than running code or data whose letters have been replaced. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

async function readText(file: string): Promise<string> {
  try {
    return utf8.decode(await (file === '-' ? buffer(process.stdin) : readFile(file)));
  } catch (error) {
    throw new Error(`cannot read ${file === '-' ? 'stdin' : file}: ${messageOf(error)}`, { cause: error });
  }
}

async function readInputs(file: string | undefined): Promise<string | undefined> {
  if (file !== undefined) return readText(file);
  const piped = process.stdin.isTTY ? '' : await readText('-');
  return piped.trim() === '' ? undefined : piped;
}

function report(file: string, { kind, name, message, line, column, frame, stack }: CodeNodeError): void {
  printError(`${file}${line ? `:${line}:${column}` : ''}: ${name ?? `${kind} error`}: ${message}`);
  if (frame) printBlock(process.stderr, frame);
  for (const call of stack?.match(/^ {4}at .*/gm) ?? [])
    printError(call.replace(/\bcode\.js(?=:\d+:\d+\)?$)/, () => file));
}

export async function run(sandbox: Sandbox, file: string, inputsFile: string | undefined): Promise<number> {
  const code = await readText(file);
  const result = await sandbox.executeCodeNode({ code, inputsJson: await readInputs(inputsFile), outputAs: 'json' });
  result.logs.forEach((line) => printError(line));
  if (result.droppedLogs > 0) printError(`(${result.droppedLogs} more log lines were dropped)`);
  if (result.ok) {
    print(result.output);
    return ExitCode.ok;
  }
  const isBadInputs = result.error.kind === 'input' && result.error.message.startsWith('The inputs');
  report(isBadInputs ? (inputsFile ?? 'stdin') : file, result.error);
  return isBadInputs ? ExitCode.usage : ExitCode.failed;
}

export async function check(sandbox: Sandbox, files: string[], form: CheckOptions['form']): Promise<number> {
  let exitCode: number = ExitCode.ok;
  for (const file of files) {
    const { ok, entry, diagnostics } = await sandbox.checkCode(await readText(file), { form });
    for (const { severity, line, column, message, frame } of diagnostics) {
      printError(`${file}:${line}:${column}: ${severity}: ${message}`);
      if (frame) printBlock(process.stderr, frame);
    }
    if (ok) print(`${file}: ok${entry ? `, the entry is ${entry}` : ''}`);
    else exitCode = ExitCode.failed;
  }
  return exitCode;
}
