// Writes a `core.code` node's console lines to the host's own console.
import { escapeControls } from '../escape';
import type { Steps } from '../steps';
import type { CoreCodeOptions } from './core-code';

/** How many units one step escapes. A line counts for a good part of that, since writing it may be a system call. */
const STEP_UNITS = 8 * 1024;
const LINE_UNITS = 512;

export function* echoLines(lines: string[], echo: Exclude<CoreCodeOptions['echo'], false | undefined>): Steps {
  let units = 0;
  for (const line of lines) {
    let escaped = '[user] ';
    // No character that is escaped is part of a surrogate pair, so a line can be cut anywhere.
    for (let start = 0; start < line.length; start += STEP_UNITS) {
      if (start > 0) yield;
      escaped += escapeControls(line.slice(start, start + STEP_UNITS));
    }
    if (typeof echo === 'function') echo(escaped);
    else echo.log(escaped);
    units += LINE_UNITS + line.length;
    if (units < STEP_UNITS) continue;
    units = 0;
    yield;
  }
}
