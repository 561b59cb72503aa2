// Every line passes through here, since most hold text that a guest or a file chose.
import { escapeControls } from '../escape';

export const ExitCode = { ok: 0, failed: 1, usage: 2 } as const;

export function print(line: string): void {
  process.stdout.write(`${escapeControls(line)}\n`);
}

export function printError(line: string): void {
  process.stderr.write(`${escapeControls(line)}\n`);
}

/** Tabs stay, so a code frame's caret keeps its place. */
export function printBlock(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${text.replace(/[^\n\t]+/g, escapeControls)}\n`);
}

/** Rewrites the terminal's last line. Does nothing if stderr is not a terminal. */
export function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}

/** Ends the process once all is printed. A config module may have left a connection or a timer open. */
export function exit(): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}
