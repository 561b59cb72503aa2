import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { messageOf } from '../backend';
import type { Sandbox } from '../sandbox';
import type { CodeNodeRequest } from '../types';
import * as is from '../validate';
import { differences } from './difference';
import { ExitCode, print, printError, showProgress } from './terminal';

/** Enough to keep the threads busy. The size bounds memory when lines are large. */
const MAX_IN_FLIGHT = { lines: 32, characters: 32 * 2 ** 20 };
const MAX_DIFFERENCES = 10;
const PROGRESS_MS = 100;

interface Finding {
  verdict: 'same' | 'different' | 'bad';
  notes: string[];
}

async function replayLine(sandbox: Sandbox, text: string, number: number): Promise<Finding> {
  let label = `line ${number}`;
  try {
    const record = is.record(JSON.parse(text), 'a line');
    const { id, code, inputs, output, globals, timezone, locale, now, seed } = record;
    if (id !== undefined) label += ` (${JSON.stringify(id).slice(0, 80)})`;
    if (!('output' in record)) throw new Error('it has no output');
    const request = {
      code,
      inputs,
      globals,
      timezone,
      locale,
      seed,
      now: typeof now === 'string' ? new Date(now) : now,
    };
    const result = await sandbox.executeCodeNode(request as CodeNodeRequest);
    const notes: string[] = [];
    for (const note of result.ok
      ? differences(output, result.output)
      : [`now fails (${result.error.kind}): ${result.error.message.slice(0, 300)}`]) {
      if (notes.push(`${label}: ${notes.length < MAX_DIFFERENCES ? note : 'and more'}`) > MAX_DIFFERENCES) break;
    }
    return { verdict: notes.length > 0 ? 'different' : 'same', notes };
  } catch (error) {
    return { verdict: 'bad', notes: [`${label}: bad line: ${messageOf(error)}`] };
  }
}

export async function replay(sandbox: Sandbox, file: string): Promise<number> {
  const counts = { same: 0, different: 0, bad: 0 };
  const summary = (): string => `${counts.same} the same, ${counts.different} different, ${counts.bad} bad`;
  const inFlight: { finding: Promise<Finding>; size: number }[] = [];
  let [number, characters, shownAt] = [0, 0, 0];

  const reportOldest = async (): Promise<void> => {
    const { finding, size } = inFlight.shift()!;
    const { verdict, notes } = await finding;
    characters -= size;
    counts[verdict] += 1;
    if (notes.length > 0) showProgress('');
    notes.forEach((note) => print(note));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    if (Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    showProgress(summary());
  };

  for await (const text of linesOf(file === '-' ? process.stdin : createReadStream(file))) {
    number += 1;
    // Also drops a byte order mark.
    const line = text.trim();
    if (line === '') continue;
    inFlight.push({ finding: replayLine(sandbox, line, number), size: line.length });
    characters += line.length;
    while (inFlight.length >= MAX_IN_FLIGHT.lines || characters > MAX_IN_FLIGHT.characters) await reportOldest();
  }
  while (inFlight.length > 0) await reportOldest();
  showProgress('');
  printError(summary());
  return counts.different + counts.bad > 0 ? ExitCode.failed : ExitCode.ok;
}

/** `node:readline` also ends a line at U+2028, which JSON allows in a string, and reads far ahead of a slow consumer. */
async function* linesOf(stream: NodeJS.ReadableStream): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    yield* lines;
  }
  yield unfinished;
}
