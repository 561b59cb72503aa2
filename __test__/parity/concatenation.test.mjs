import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const random = seeded(21);

/** Long strings share their memory, so every one that was ever made is kept and checked at the end. */
function buildStrings(steps) {
  const variables = ['', 'a', 'я'];
  const kept = [];
  const digest = (text) => {
    let hash = text.length;
    for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
    return hash;
  };
  for (const [action, target, source, unit, count] of steps) {
    const piece = unit.repeat(count);
    const text = variables[source];
    if (action === 'append') variables[target] += piece;
    if (action === 'prepend') variables[target] = piece + variables[target];
    if (action === 'wrap') variables[target] = `${piece}${text}${count}`;
    if (action === 'concat') variables[target] = variables[target].concat(text.slice(0, 3000), piece);
    if (action === 'loop') for (let turn = 0; turn < count; turn++) variables[target] += unit + turn;
    if (action === 'slice') variables[target] = text.slice(count, count % 2 ? undefined : -count);
    if (action === 'read') kept.push(text.at(-1), text[count], text.indexOf(piece));
    if (action === 'discard') kept.push((text + piece).length, (piece + text).at(-1));
    if (action === 'keep') kept.push(text);
    if (action === 'compare') kept.push(text === variables[target], text < variables[target]);
    if (action === 'key') kept.push(new Set([text, [...text].join('')]).size, Object.keys({ [text]: 1 })[0]);
  }
  return [...kept, ...variables].map((value) => (typeof value === 'string' ? digest(value) : value));
}

test('strings that are built from each other keep their own text', async () => {
  const actions = 'append append prepend prepend wrap concat loop slice read read discard keep compare key'.split(' ');
  const step = (units) => () => [
    random.pick(actions),
    random.int(3),
    random.int(3),
    random.pick(units),
    random.pick([0, 1, 2, 7, 40, 129, 300]),
  ];
  const programs = times(200, (index) => random.list(80, step(index % 2 ? ['a', 'bé'] : ['a', 'bé', 'c', 'я'])));
  await expectSameAsV8(buildStrings, programs);
});

// Each would copy hundreds of gigabytes if a step copied the string.
test.each([
  'text += piece',
  'text = piece + text',
  'text = `${text}${piece}`',
  'text = text.concat(piece)',
  'text = piece.slice(50) + text + piece.slice(50)',
  'holder.text = text; holder.text += piece; text = holder.text',
  'if ((text + piece).length > 0) text += piece',
])('%s takes linear time, also when the text is read', async (statement) => {
  const loop = (read) => `
    let text = '', holder = {}, piece = 'x'.repeat(100);
    for (let turn = 0; turn < 1e5; turn++) { ${statement}; ${read} }
    return text.length`;
  expect(await output(loop(''))).toBe(1e7);
  expect(await output(loop('text.endsWith("y")'))).toBe(1e7);
});

test('many strings share one long start until they are read', async () => {
  const code = 'const start = "x".repeat(1e6); return Array.from({ length: 1000 }, (_, n) => `${start}: ${n}`).length';
  expect(await output(code, { memoryLimitMb: 16 })).toBe(1000);
});

test.each([
  ['text += line; versions.push(text + "!")', 'lines.join("") + "!"'],
  ['text = line + text; versions.push("!" + text)', '"!" + lines.reverse().join("")'],
])('the versions that %s keeps share their text', async (statement, last) => {
  const code = `
    const lines = Array.from({ length: 1e5 }, (_, n) => 'line ' + n + '\\n');
    let text = '', versions = [];
    for (const line of lines) { ${statement} }
    const isRight = versions.at(-1) === ${last};
    versions = text = null;
    return isRight`;
  expect(await output(code, { memoryLimitMb: 64 })).toBe(true);
});
