// Writes a patch from edits to a copy of the engine's source. CONTRIBUTING.md shows how to use it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffArrays } from 'diff';
import * as series from './series.mjs';

/** @typedef {{ start: number, removed: string[], added: string[] }} Change Lines of the old text, from `start` on. */

const COPY = join(series.ROOT, 'target', 'engine');
/** Changes with fewer unchanged lines than this between them are easier to read as one hunk. */
const JOINING_DISTANCE = 4;

/** @type {(before: string[], after: string[]) => Change[][]} */
function nearbyChanges(before, after) {
  /** @type {Change[][]} */
  const groups = [];
  let start = 0;
  let distance = Infinity;
  for (const { added, removed, value: lines } of diffArrays(before, after)) {
    if (added || removed) {
      if (distance >= JOINING_DISTANCE) groups.push([]);
      groups.at(-1)?.push({ start, removed: removed ? lines : [], added: added ? lines : [] });
    }
    distance = added || removed ? 0 : start === 0 ? Infinity : lines.length;
    if (!added) start += lines.length;
  }
  return groups;
}

/** Gives each hunk the least context that makes it unique. @type {(before: string, after: string) => string[]} */
function diffLines(before, after) {
  const lines = before.split('\n');
  /** @type {string[]} */
  const diff = [];
  let shift = 0;
  for (const changes of nearbyChanges([...lines], after.split('\n'))) {
    const first = (changes[0]?.start ?? 0) + shift;
    /** @type {string[]} */
    const body = [];
    let end = first;
    for (const { start, removed, added } of changes) {
      body.push(...lines.slice(end, start + shift).map((line) => ` ${line}`));
      body.push(...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`));
      end = start + shift + removed.length;
    }
    const text = lines.join('\n');
    let start = first;
    const isPlaced = () => {
      const old = `${lines.slice(start, end).join('\n')}\n`;
      return /\w/.test(old) && series.findOnce(text, old) >= 0;
    };
    for (let turn = 0; !isPlaced(); turn++) {
      if (turn % 2 === 0) body.unshift(` ${lines[--start]}`);
      else body.push(` ${lines[end++]}`);
    }
    const replacement = body.filter((line) => !line.startsWith('-')).map((line) => line.slice(1));
    const enclosing = lines.slice(0, start + 1).findLast((line) => /^[a-z].*[^:;]$/i.test(line)) ?? '';
    diff.push(`@@ -${start - shift + 1},${end - start} +${start + 1},${replacement.length} @@ ${enclosing}`, ...body);
    shift += replacement.length - (end - start);
    lines.splice(start, end - start, ...replacement);
  }
  return diff;
}

/** @type {(names: string[]) => series.Sources} */
const sourcesWith = (names) => series.applyPatches(series.readSources(join(series.crateFolder(), 'quickjs')), names);

/** Makes the copy, with the patches up to and including `name`, or with all. @type {(name?: string) => void} */
function open(name) {
  mkdirSync(COPY, { recursive: true });
  const names = series.patchNames().filter((other) => name === undefined || other <= name);
  for (const [file, text] of sourcesWith(names)) writeFileSync(join(COPY, file), text);
  console.log(`The source is in ${COPY}`);
}

/** Saves how the copy differs from the patches before `name`. @type {(name: string) => void} */
function save(name) {
  const path = join(series.PATCHES, name);
  const reason = existsSync(path) ? series.parsePatch(series.readText(path)).reason : '';
  if (!reason) throw new Error(`First write the patch's reason, and an "Upstream:" line, in ${path}`);
  const edited = series.readSources(COPY);
  const diff = [...sourcesWith(series.patchNames().filter((other) => other < name))].flatMap(([file, text]) => {
    const changed = edited.get(file) ?? text;
    return changed === text ? [] : [`--- a/${file}`, `+++ b/${file}`, ...diffLines(text, changed)];
  });
  writeFileSync(path, `${reason.trimEnd()}\n\n${diff.join('\n')}\n`);
  sourcesWith(series.patchNames());
}

const [command, name] = process.argv.slice(2);
if (command === 'open') open(name);
else if (command === 'save' && name !== undefined) save(name);
else throw new Error('Usage: npm run engine -- open [<patch>] | save <patch>');
