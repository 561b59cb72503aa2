// Makes the item that a `core.code` node gives from its code's result.
import { messageOf } from '../backend';
import { codeNodeError, type Settlement } from '../settlement';
import type { Steps } from '../steps';
import * as is from '../validate';
import type { BinaryEntry, CoreCodeResult } from './core-code';

const STEP_UNITS = 256 * 1024;
const STEP_ENTRIES = 256;

const withoutBreaks = (text: string): string => text.replace(/[\r\n]+/g, '');

/** Takes either alphabet, padded or not, with line breaks or without. Gives `undefined` for what is not base64. */
function* decodedLength(data: string): Steps<number | undefined> {
  let digits = 0;
  let padding = 0;
  for (let start = 0; start < data.length; start += STEP_UNITS) {
    if (start > 0) yield;
    const piece = withoutBreaks(data.slice(start, start + STEP_UNITS));
    // Once the padding has begun, nothing else may come.
    const found = padding > 0 ? 0 : piece.search(/[^\w+/-]/);
    const end = found < 0 ? piece.length : found;
    digits += end;
    padding += piece.length - end;
    if (padding > 2 || /[^=]/.test(piece.slice(end))) return undefined;
  }
  return digits % 4 === 1 ? undefined : Math.floor((digits * 3) / 4);
}

/** Checks the entries, and completes them in place. */
function* binaryEntries(binary: unknown): Steps<Record<string, BinaryEntry>> {
  const entries = is.record(binary, 'binary');
  let units = 0;
  for (const key of Object.keys(entries)) {
    const name = `binary.${key}`;
    const entry = is.record(entries[key], name);
    const { data, mimeType } = entry;
    const length = typeof data === 'string' ? yield* decodedLength(data) : undefined;
    if (length === undefined) is.wrongType(`${name}.data`, 'base64 text', data);
    if (typeof mimeType !== 'string' || !mimeType) is.wrongType(`${name}.mimeType`, 'a MIME type', mimeType);
    entry.fileSize ??= length;
    units += STEP_UNITS / STEP_ENTRIES + (data as string).length;
    if (units < STEP_UNITS) continue;
    units = 0;
    yield;
  }
  return entries as Record<string, BinaryEntry>;
}

/** Replaces a successful settlement's output with the item, or fails it. */
export function* toItem(settlement: Settlement): Steps {
  const item: CoreCodeResult = { __kind: 'json', json: { result: settlement.output, logs: settlement.logs } };
  const { json, binary } = Object(settlement.output) as { json?: unknown; binary?: unknown };
  settlement.output = item;
  if (!settlement.isItem) return;
  item.json = json ?? {};
  try {
    if (binary != null) item.binary = yield* binaryEntries(binary);
  } catch (error) {
    settlement.error = codeNodeError({ kind: 'output', message: messageOf(error) });
  }
}
