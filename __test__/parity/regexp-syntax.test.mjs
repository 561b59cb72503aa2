// What a pattern's text means, and whether it is a pattern at all. `regexp.test.mjs` has the matching.
import { test } from 'vitest';
import { expectSameAsV8, expectSameValues, nodeMajor, seeded, times } from '../support/oracle.mjs';

const random = seeded(41);
const words = (text) => text.trim().split(/\s+/);

/** Node 20 has no modifiers, lets no two groups share a name, and misreads negated classes under the flag `v`. */
const isRecent = nodeMajor >= 24;
const FLAGS = ['', '', 'i', 'u', 'iu', ...(isRecent ? ['v', 'v', 'iv'] : [])];

const MARKS = [...'-----^$.*+?()[]{}|/&!#%,:;<=>@`~_ '];
const LETTERS = [...'abckpuxzAKS01589é'];
const ESCAPES = words(String.raw`
  \d \D \s \S \w \W \b \B \- \/ \] \. \& \_ \a \e \n \0 \00 \08 \1 \2 \12 \377 \400 \8 \c \cA \c1 \c_ \x4 \x41 \u004 \u0041
  \u{41} \u{110000} \ud83d\ude00 \k \k<a> \k<b> \k< \p \p{L} \P{Lu} \p{L=} \p{gc=Nd} \p{sc=Latn} \p{Latin} \p{lu} \p{ASCII}
  \p{Emoji_Keycap_Sequence} \P{Emoji_Keycap_Sequence} \q{ab|c} \q{} \q{a} \q \\`);
const QUANTIFIERS = words('* + ? *? +? ?? ** {1} {2} {1,} {0,2} {2,1} {,1} {1 {1,2}? {1}{2} {a}');
const GROUPS = words(String.raw`( ( (?: (?= (?! (?<= (?<! (? (?< (?<1> (?<é> (?<a> (?<b> (?<\u0061>`);
const RECENT_GROUPS = words(String.raw`(?i: (?-i: (?s-m: (?i-i: (?-: (?ii: (?i)`);

function characterClass(depth) {
  const operand = () => {
    if (depth > 0 && random.next() < 0.15) return characterClass(depth - 1);
    return random.pick(random.pick([LETTERS, LETTERS, ESCAPES, MARKS]));
  };
  const joint = random.pick(['', '', '', '-', '--', '&&']);
  const members = random.list(4, () => operand() + (random.next() < 0.2 ? '-' : ''));
  return `[${random.pick(['', '', '^'])}${members.join(joint)}]`;
}

function pattern(depth) {
  const atom = () => {
    const choice = random.int(depth > 0 ? 12 : 9);
    if (choice < 5) return random.pick(random.pick([LETTERS, LETTERS, ESCAPES, MARKS]));
    if (choice < 8) return characterClass(1);
    if (choice < 9) return '|';
    return `${random.pick(isRecent && random.next() < 0.5 ? RECENT_GROUPS : GROUPS)}${pattern(depth - 1)})`;
  };
  return random.list(3, () => atom() + (random.next() < 0.2 ? random.pick(QUANTIFIERS) : '')).join('');
}

test('generated pattern text is refused or read as V8 does', async () => {
  // V8 accepts some repeated names that the standard refuses.
  const repeatsName = ([source]) => /\(\?<(\w|é)>.*\(\?<\1>/.test(source.replaceAll('\\u0061', 'a'));
  // Under the flag `v`, V8 gets the reach of a modifier wrong, and the case of one letter in `\q{…}`.
  const misreadsCase = ([source, flags]) =>
    (flags.includes('v') && /\(\?-?i/.test(source)) || (flags === 'iv' && source.includes('\\q{'));
  const cases = times(20_000, () => [pattern(2), random.pick(FLAGS)]).filter(
    (each) => !repeatsName(each) && !misreadsCase(each),
  );
  const probe = ([source, flags]) => {
    const ascii = String.fromCharCode(...Array(128).keys());
    return `${ascii} aab AK é É 11 \u00ff ${source}`.match(new RegExp(source, `g${flags}`))?.join('·');
  };
  await expectSameAsV8(probe, cases);
});

test('group names', () =>
  expectSameValues([
    String.raw`/(?<a>(b))\k<c>(?<c>c)\k<c>/.exec('bcc')`,
    String.raw`/(?<a>\()\k<b>(?<b>b)\k<b>/.exec('(bb')`,
    String.raw`new RegExp('(?<n>' + Array.from({ length: 600 }, (_, n) => 'w' + n).join('|') + ')$').exec('w599').groups.n`,
    String.raw`new RegExp('(?<a>x)(?:y(?<a>z))')`,
    String.raw`new RegExp('(?<a>x)(?:y|z)(?<a>w)')`,
    String.raw`new RegExp('(?:(?<a>x)|y)(?<a>w)')`,
    String.raw`new RegExp('(?<a>x)[\\k]')`,
    ...(isRecent ? [String.raw`new RegExp('(?<a>x)|(?<=\\k<a>(?<a>y))z').exec('yz yyz').index`] : []),
  ]));

test('an expression without `exec` is matched as any other', () =>
  expectSameValues(
    ['r.test("ab")', '"ab".match(r)', '"ab".replace(r, "")', '"ab".search(r)'].map(
      (use) => `{ /(a)/.test('a'); const r = /(b)/; r.exec = undefined; [${use}, RegExp.$1] }`,
    ),
  ));
