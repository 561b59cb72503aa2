// Cuts a program down to what still makes it differ.

const depthOf = (line) => line.search(/\S/);

/** The source without one statement, or with a compound one replaced by its first block. Guards stay, so it ends. */
function* withoutStatements(source) {
  const lines = source.split('\n');
  for (let start = lines.length - 3; start > 1; start--) {
    if (/^\s*(spend\(\)|if \(!more|\})/.test(lines[start])) continue;
    const closing = (test) =>
      lines.findIndex((line, at) => at > start && depthOf(line) === depthOf(lines[start]) && test(line));
    const end = lines[start].endsWith('{') ? closing((line) => /^\s*\}(?!.*\{$)/.test(line)) : start;
    const replaced = (middle) => [...lines.slice(0, start), ...middle, ...lines.slice(end + 1)].join('\n');
    yield replaced([]);
    if (end > start)
      yield replaced(lines.slice(start + 1, closing(Boolean)).filter((line) => !line.includes('more()')));
  }
}

/** The source with a constant for what is in one pair of parentheses. */
function* withoutExpressions(source) {
  const open = [];
  for (const { 0: bracket, index } of source.matchAll(/[()]/g)) {
    if (bracket === '(') open.push(index);
    else if (!/^\(.?$|more\(|spend\(|^\('/.test(source.slice(open.at(-1), index)))
      yield `${source.slice(0, open.pop())}(1${source.slice(index)}`;
    else open.pop();
  }
}

export async function reduce(comparison, difference) {
  for (const candidatesOf of [withoutStatements, withoutExpressions]) {
    for (const source of candidatesOf(difference.source)) {
      // A candidate that V8 refuses is no program.
      const [found] = await comparison.differing([{ seed: difference.seed, source }]).catch(() => []);
      if (found) return reduce(comparison, found);
    }
  }
  return difference;
}
