import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';

const random = seeded(22);
const NARROW = [...'aaabbcAB01_ -.\n\réÉ'];
const WIDE = [...NARROW, ...'яяЯб\u2028\u0161😀😀😁', '\ud83d', '\ude00'];
const CLASSES =
  '. . \\w \\W \\d \\D \\s \\S [ab] [^a] [^ab\\n] [a-z] [A-Zé] [^] [] [\\s\\S] [а-я] [^я] [\\w.-] [^\\s] [😀a] [^😀] \\p{L} \\P{Ll}';
const QUANTIFIERS = '* * + + ? ? {2} {0,2} {1,3} {2,} {0}'.split(' ');
const ASSERTIONS = ['^', '$', '\\b', '\\B'];
const TEMPLATES = ['', '-', 'я', '[$&]', '$2$1', '$$1', "$`|$'", '$<n0>$<none>$<', '$0$00$01$10$', '$3 $x'];

function pattern(letters) {
  let named = 0;
  const quantified = (atom) =>
    random.next() < 0.45 ? atom + random.pick(QUANTIFIERS) + random.pick(['', '', '?']) : atom;
  const term = (depth) => {
    const choice = random.int(depth > 0 ? 20 : 13);
    if (choice < 6) return quantified(random.pick(letters).replace('.', '\\.'));
    if (choice < 11) return quantified(random.pick(CLASSES.split(' ')));
    if (choice < 12) return random.pick(ASSERTIONS);
    if (choice < 13) return random.next() < 0.5 ? quantified(`(?:\\${1 + random.int(2)})`) : 'ab';
    if (choice < 15) return `(?${random.pick(['=', '!', '<=', '<!'])}${alternatives(depth - 1)})`;
    return quantified(
      `(${random.pick(['', '', '?:', '?:', 'name']).replace('name', () => `?<n${named++}>`)}${alternatives(depth - 1)})`,
    );
  };
  const sequence = (depth) => random.list(4, () => term(depth)).join('');
  const alternatives = (depth) => [sequence(depth), ...random.list(random.int(3), () => sequence(depth))].join('|');
  const longList = () => Array.from({ length: random.pick([12, 70]) }, () => term(0) + sequence(0)).join('|');
  return random.next() < 0.1
    ? `(${longList()})${random.pick(['', '*', '+', '?a', '$', '??\\b'])}`
    : alternatives(random.pick([0, 1, 1, 2]));
}

function generatedCase(index) {
  const letters = index % 3 ? NARROW : WIDE;
  const flags = [...'dgimsuy'].filter((flag) => random.next() < (flag === 'g' ? 0.6 : flag === 'y' ? 0.1 : 0.25));
  const text = () => random.list(random.pick([3, 12]), () => random.pick(letters)).join('');
  // V8 tries the middle of a pair in Unicode mode, against the standard, so only an empty match could start there.
  const source = pattern(letters);
  return {
    source: flags.includes('u') && letters === WIDE ? `(?=[^])(?:${source})` : source,
    flags: flags.join(''),
    texts: [text(), text(), text()],
    template: random.pick(TEMPLATES),
    lastIndex: flags.includes('u') ? 0 : random.pick([0, 0, 1, 3, 99]),
  };
}

function useEveryMethod({ source, flags, texts, template, lastIndex }) {
  const regexp = new RegExp(source, flags);
  const describe = (match) => match && [[...match], match.index, match.groups, match.indices, match.indices?.groups];
  const calls = [
    (text) => describe(regexp.exec(text)),
    (text) => regexp.test(text) && [RegExp.$1, RegExp.$2, RegExp.lastMatch, RegExp.lastParen, RegExp.leftContext],
    (text) => describe(text.match(regexp)),
    (text) => regexp.global && [...text.matchAll(regexp)].map(describe),
    (text) => text.search(regexp),
    (text) => [text.split(regexp), text.split(regexp, 2)],
    (text) => text.replace(regexp, template),
    // Node 20 sometimes passes '' for a group that took no part.
    (text) => text.replace(regexp, (...parts) => JSON.stringify(parts, (_, part) => part ?? '')),
    (text) => regexp.global && text.replaceAll(regexp, template),
  ];
  return texts.map((text) =>
    calls.map((call) => {
      regexp.lastIndex = lastIndex;
      return [call(text), regexp.lastIndex];
    }),
  );
}

test('generated patterns match as in V8, through every method', async () => {
  await expectSameAsV8(useEveryMethod, times(2500, generatedCase));
});

test('generated patterns match as in V8 after a search has backtracked too much', async () => {
  const cases = times(600, generatedCase).filter(({ source }) => !/\\[12]/.test(source));
  // The first alternative fails in 2 ** 16 ways.
  const probe = ({ source, flags, texts }) =>
    texts.map((text) => [
      ...('#'.repeat(16) + text).matchAll(
        new RegExp(`^(?:#|#)*%|(?!#)(?:${source})`, `g${flags.replace(/[gy]/g, '')}`),
      ),
    ]);
  await expectSameAsV8(probe, cases);
});

test('generated patterns match as in V8 in a text where most tries fail', async () => {
  const cases = times(400, (index) => {
    const letters = index % 3 ? NARROW : WIDE;
    const { source, flags } = generatedCase(index);
    const start = random.pick(['[ab]', 'a.?', '\\b[ab]', '(?:a|bc)', '[a-c]{2}']);
    const text = Array.from({ length: 12 }, () => random.pick(letters)).join('');
    // The first alternative gives up after four units, again and again.
    return [`xxxx%|${start}(?:${source})`, flags.replace(/[gy]/g, ''), `${'xxxx#'.repeat(250)}${text}`];
  }).filter(([source]) => !/\(\?<[=!]/.test(source));
  const probe = ([source, flags, text]) =>
    [...text.matchAll(new RegExp(source, `g${flags}`))].map((match) => [match.index, ...match]);
  await expectSameAsV8(probe, cases);
});

test('a pattern that starts at the edge of a word finds each', () => {
  const word = () => random.list(4, () => random.pick([...'aks_1ſ\u212aя'])).join('');
  const text = () => random.list(8, word).join(random.pick([' ', '-', '']));
  const sources = String.raw`\b\w \b[ks]+ (\b)a \b\W \b. \ba|k (?:\bs)?k \b$`.split(' ');
  const probe = ([source, flags, subject]) =>
    [...subject.matchAll(new RegExp(source, flags))].map(({ index }) => index);
  return expectSameAsV8(
    probe,
    times(1000, () => [random.pick(sources), random.pick(['g', 'gi', 'giu']), text()]),
  );
});

test('long lists of words match as in V8', async () => {
  const generated = () => {
    const flags = random.pick(['g', 'gi', 'gmu', 'giu']);
    // With the flag `i` alone, V8 confuses a long s and a kelvin sign with the plain letters in a list.
    const folded = flags === 'gi' ? 'aksµÿŸ' : 'aksſ\u212aµÿŸ';
    const letters = [...random.pick(['ab', 'abcAB', 'abcdefghé', folded, 'яЯбa\u0161😀😁'])];
    const stem = random.pick(['', '', 'ab'.repeat(random.int(20))]);
    const word = () => stem + [0, ...random.list(6, () => 0)].map(() => random.pick(letters)).join('');
    const words = Array.from({ length: random.pick([12, 30, 64, 65, 511, 512, 513, 1100]) }, word);
    const shapes = String.raw`\b@\b ^@ @$ @s? (?:@) (?<!a)@ (?=@). @(?!b)\w .@ [^b]@ \w@ a*@ (?:a|b)@ (?:@)+`.split(
      ' ',
    );
    const share = random.pick([0, 0.05, 1]);
    const shaped = (each, index) =>
      random.next() < share ? random.pick(index < 50 ? ['(@)', ...shapes] : shapes).replace('@', each) : each;
    const around = random.pick(String.raw`@ \b(@)\b (@)+ (?:@){2}\s (?<=@)\s (?:@|)$ (?!@)\S`.split(' '));
    const text = Array.from(
      { length: 40 },
      () => random.pick([word(), random.pick(words)]) + random.pick(['', ' ', '\n']),
    );
    return [around.replace('@', () => words.map(shaped).join('|')), flags, text.join('')];
  };
  // V8 may match nothing in the middle of a pair.
  const probe = ([source, flags, text]) =>
    [...text.matchAll(new RegExp(source, flags))].filter(([all]) => all).map((match) => [match.index, ...match]);
  await expectSameAsV8(probe, times(100, generated));
});

test('patterns that do not all fit the cache are still told apart', async () => {
  const code = `const matches = (n) => new RegExp('^\\\\p{L}+' + n + '$', 'u').test('é' + (n - (n % 2)));
    return Array.from({ length: 3000 }, (_, n) => matches(n % 1000)).every((found, n) => found === (n % 2 === 0))`;
  expect(await output(code, { memoryLimitMb: 24 })).toBe(true);
});

test('everyday patterns match as in V8 on long text of both widths', async () => {
  const words = 'the Quick ann.lee@example.com 12.50 2026-01-31 <b>bold</b> "a, b" https://x.io/a?b=1 \n\n \t'.split(
    ' ',
  );
  const sources = [
    /[\w.]+@[\w.]+\.\w+/,
    /<(\w+)>([\s\S]*?)<\/\1>/,
    /"[^"]*"|[^,\s]+/,
    /^.*bold.*$/,
    /\s+$|^\s+/,
    /\bquick\b/,
    /ann\.lee@example\.org|x\.io/,
    /e\.com 12/,
    /(?<y>\d{4})-(\d\d)-(\d\d)/,
    /https?:\/\/\S+/,
    /\B(?=(\d{2})+(?!\d))/,
    /[^\p{L}]+/u,
    /мир|ёж/,
    /"(?:[^"\\]|\\.)*"/,
    /(?:[a-z]|-)+\d|.{3}$/,
  ];
  const cases = sources.flatMap(({ source, flags }) =>
    ['g', 'gim'].flatMap((more) =>
      [words, [...words, 'Мир', 'ЁЖ', '😀']].map((choices) => ({
        source,
        flags: flags + more,
        text: times(400, () => random.pick(choices)).join(' '),
      })),
    ),
  );
  await expectSameAsV8(({ source, flags, text }) => text.replace(new RegExp(source, flags), '[$1|$&]'), cases);
});

test('the i flag folds letters as V8 does', async () => {
  const letters = [...'aKkSsßẞµΜμÿŸéÉ×÷ſ\u212aıİσςΣвВ\u1c80Ǆǅǆå\u212b𐐀𐐨'];
  const cases = letters.flatMap((letter) =>
    [letter, `[${letter}]`, `[^${letter}]`, `\\b${letter}`, `(${letter})\\1`].flatMap((source) => [
      [source, 'gi'],
      [source, 'giu'],
    ]),
  );
  const text = JSON.stringify(letters.map((letter) => letter + letter.toUpperCase()).join(' '));
  await expectSameAsV8(`([source, flags]) => ${text}.match(new RegExp(source, flags))`, cases);
});

test('a getter of the prototype that is replaced after much use is obeyed', async () => {
  const code = `const mark = () => 'a1b2'.replace(/\\d/g, '-');
    const before = Array.from({ length: 100 }, mark).pop();
    Object.defineProperty(RegExp.prototype, 'flags', { get: () => '' });
    return [before, mark()]`;
  expect(await output(code)).toEqual(['a-b-', 'a-b2']);
});

test('a changed expression, prototype or subclass is obeyed', async () => {
  const uses = `[
    () => regexp.test('a1b2'), () => regexp.exec('a1b2'), () => 'a1b2'.match(regexp), () => 'a1b2'.search(regexp),
    () => [...'a1b2'.matchAll(regexp)], () => 'a1b2'.replace(regexp, '[$&]'), () => 'a1b2'.replaceAll(regexp, () => '-'),
    () => 'a1b2'.split(regexp),
  ].map((use) => { try { return use(); } catch (error) { return error.name; } })`;
  const onPrototype = (key, descriptor) => `change(RegExp.prototype, ${key}, ${descriptor})`;
  const changes = [
    'regexp.exec = () => null',
    'Object.freeze(regexp)',
    'regexp.lastIndex = { valueOf: () => 2 }',
    'regexp.lastIndex = 2.5',
    'regexp.lastIndex = -1',
    "regexp.compile('[a-z]', 'g')",
    "Object.defineProperty(regexp, 'flags', { value: '' }); Object.defineProperty(regexp, 'global', { value: false })",
    "regexp = new (class extends RegExp { exec(text) { return super.exec(text.toUpperCase()); } })('A', 'g')",
    "regexp = new (class extends RegExp { [Symbol.replace]() { return 'mine'; } })('a', 'g')",
    onPrototype("'exec'", '{ value: () => null }'),
    onPrototype("'extra'", '{ value: 1, configurable: true }'),
    ...['match', 'matchAll', 'replace', 'search', 'split'].map((name) =>
      onPrototype(`Symbol.${name}`, "{ value: () => 'mine' }"),
    ),
    "change(RegExp, Symbol.species, { value: function (_, flags) { return new RegExp('b', flags); } })",
  ];
  // It undoes each change, since V8 runs it in the realm of the tests.
  const program = (change) => `{
    let regexp = /\\d/g;
    let undo = () => {};
    const change = (object, key, descriptor) => {
      const before = Object.getOwnPropertyDescriptor(object, key);
      Object.defineProperty(object, key, descriptor);
      undo = () => (before ? Object.defineProperty(object, key, before) : delete object[key]);
    };
    ${change};
    try { ${uses} } finally { undo(); }
  }`;
  await expectSameValues(changes.map(program));
});

test('a replacing function may use and change the expression', async () => {
  await expectSameValues([
    "{ const r = /\\d/g; ['a1b2c3'.replace(r, () => { r.lastIndex = 0; return r.exec('x7')[0]; }), r.lastIndex] }",
    "{ const r = /\\d/g; 'a1b2'.replace(r, (digit) => { r.compile('[a-z]', 'g'); return digit + 'ab'.replace(r, '-'); }) }",
    "'a1b2'.replace(/(\\d)/g, () => RegExp.$1)",
    "[1.5, null, undefined, 2n, ['$&', 1]].map((replacement) => 'ab'.replace(/a/, replacement))",
    "'ab'.replace(/x/, Symbol())",
    "'ab'.replace(/(a)|b/g, (_, group) => typeof group)",
    "'a1b2'.replace(/\\d/g, (digit) => ({ toString: () => [digit, digit].join('я') }))",
    "'a1b2'.replace(/\\d/g, () => { throw new RangeError('no'); })",
    "/(a)/.test('a'); /(b)/.test('c'); 'x1'.split(/(\\d)/); RegExp.input = 'set'; [RegExp.$1, RegExp.$_, RegExp['$`']]",
    "[new RegExp('a/', 'g').flags, new RegExp('a', 'g') === new RegExp('a', 'g'), new RegExp('a/g').flags]",
    "new RegExp('a', 'g/'); new RegExp('a', '/')",
  ]);
});

test.each([
  ['("QUJD".repeat(1e6) + "!").match(/^(.+)!$/)[1].length', 4e6],
  ['"lorem ipsum ".repeat(2e5).replace(/\\s+/g, "_").length', 2.4e6],
  ['"a b ".repeat(2e5).replace(/ /g, () => "").length', 4e5],
  ['(() => { let s = ""; for (let n = 0; n < 3e5; n++) s += /\\n$/.test(s) ? "a" : "\\n"; return s.length })()', 3e5],
  ['/^(?:[^"\\\\]|\\\\.)*$/.test("a".repeat(5e6))', true],
  ['"a".repeat(2e6).search(/\\w+@/)', -1],
  [
    '(() => { let s = "ab ".repeat(3e5), n = 0; for (; s; n++) s = /^\\d/.test(s) || s.replace(/^\\w+ /, ""); return n })()',
    3e5,
  ],
  ['/^(\\w+\\s?)*$/.test("word ".repeat(4000) + "!")', false],
  ['/^(\\w+\\s?)*$/.test("a".repeat(5e4) + "!")', false],
  ['"a".repeat(2e4).search(/(a|aa)+?b/)', -1],
  ['/^(?:a{1,9}){2,50}b/.test("a".repeat(400))', false],
  ['/^(?=(a*)*b)|(?<=c(a+)+)$/.test("a".repeat(500))', false],
  ['/(.*),(.*),(.*),(.*),(.*);/.test("a,".repeat(5000))', false],
  ['("x".repeat(60) + "! xxy ").repeat(300).replace(/(x+x+)+y/g, "$1").length', 300 * 65],
  ['/(?:(?:(?=a)|\\b){99999999999}){99999999999,}a/.test("a")', true],
  ['Array.from({ length: 1e5 }, (_, n) => new RegExp(`^[a-c]${n}$`).test("b7")).indexOf(true)', 7],
])('%s needs little time and memory', async (expression, wanted) => {
  expect(await output(`return ${expression}`, { memoryLimitMb: 24 })).toBe(wanted);
});
