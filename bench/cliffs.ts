// Uncommon work that an engine can be many times slower at than V8. `--only <pattern>` picks cases.
import { deepStrictEqual } from 'node:assert';
import { parseArgs } from 'node:util';
import { atMost, printHeading, printRow, race } from './measure.ts';
import { freshIsolate, ours } from './peers.ts';

const MOST_TIMES_V8 = 3;

/** What every case may use. `many` makes a list, and `digest` keeps a list of texts from becoming a large output. */
const HELPERS = String.raw`
  let seed = 1;
  const int = (below) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * below);
  const pick = (choices) => choices[int(choices.length)];
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const digest = (texts) => [texts.join('').length, texts.slice(-20)];
  const moment = () => 1e12 + int(1e9) * 900;
  const word = () => many(3 + int(7), () => pick('eeettaaooiinnsshhrdlcumwfgypbvk')).join('');
  const prose = (words) => many(20, () => many(500, () => (int(20) ? word() : pick(words))).join(' ')).join('\n');`;

const plurals = (options: string, value: string): string => `
  const all = ['en', 'fr', 'ru', 'pl', 'ar', 'cy', 'lv', 'hi'].map((tag) => new Intl.PluralRules(tag, ${options}));
  return digest(many(40000, () => pick(all).select(${value})));`;

const relativeTimes = (options: string, call: string): string => `
  const all = ['en', 'de', 'ru', 'ar-EG', 'ja'].map((tag) => new Intl.RelativeTimeFormat(tag, ${options}));
  const unit = () => pick(['seconds', 'minute', 'hours', 'day', 'month']);
  return digest(many(20000, () => pick(all).${call}));`;

const dates = (tags: string, options: string, call = 'format(moment())'): string => `
  const all = '${tags}'.split(' ').map((tag) => new Intl.DateTimeFormat(tag, { timeZone: 'Europe/Paris', ${options} }));
  return digest(many(15000, () => pick(all).${call}));`;

const alternation = (regexp: string, makeWord = 'word'): string => `
  const words = many(500, ${makeWord});
  const regexp = ${regexp};
  const text = prose(words);
  return many(8, (skipped) => text.slice(skipped).replace(regexp, '<$&>').length);`;

/** Each is the body of an async function. */
const CASES: Record<string, string> = {
  'pairs swapped by destructuring': `
    const deck = many(1000, (id) => ({ id }));
    for (let turn = 0; turn < 2e6; turn++) {
      const [i, j] = [turn % 1000, int(1000)];
      [deck[i], deck[j]] = [deck[j], deck[i]];
    }
    return deck.slice(-9);`,
  'pairs returned and destructured': `
    const split = (cents) => [Math.floor(cents / 100), cents % 100];
    let sum = 0;
    for (let turn = 0; turn < 2e6; turn++) {
      const [whole, rest] = split(int(1e5));
      sum += whole - rest;
    }
    return sum;`,
  'a hash whose products outgrow an int': `
    const text = many(20000, word).join(' ');
    return many(30, (hash) => {
      for (const character of text) hash = (hash * 37 + character.charCodeAt(0)) >>> 0;
      return hash;
    });`,
  'getters in a loop': `
    class Line {
      constructor(price, count) { this.price = price; this.count = count; }
      get net() { return this.price * this.count; }
      get gross() { return this.net * 1.19; }
    }
    const lines = many(1000, () => new Line(int(1e4) / 100, int(9)));
    let sum = 0;
    for (let round = 0; round < 1000; round++) for (const line of lines) sum += line.gross;
    return sum;`,
  'private fields and methods': `
    class Meter {
      #total = 0;
      #count = 0;
      #weight() { return 1 / ++this.#count; }
      add(value) { return (this.#total += value * this.#weight()); }
    }
    const meters = many(100, () => new Meter());
    return many(1e6, () => pick(meters).add(int(100))).at(-1);`,
  'a chain of 300,000 promises': `
    let last = Promise.resolve(0);
    for (let link = 0; link < 3e5; link++) last = last.then((count) => count + 1);
    return last;`,
  'a product of matrices': `
    const [a, b] = many(2, () => many(160, () => many(160, () => int(1000) / 8)));
    return a.map((row) => b[0].map((_, j) => row.reduce((sum, value, k) => sum + value * b[k][j], 0))).at(-1);`,
  'PluralRules, cardinal': plurals('{}', 'int(1e6)'),
  'PluralRules, ordinal': plurals(`{ type: 'ordinal' }`, 'int(1e5)'),
  'PluralRules, fractions': plurals('{ minimumFractionDigits: 1, maximumFractionDigits: 2 }', 'int(1e6) / 1000'),
  RelativeTimeFormat: relativeTimes('{}', 'format(int(2e4) / 4 - 2500, unit())'),
  'RelativeTimeFormat, words and parts': relativeTimes(
    `{ numeric: 'auto', style: 'short' }`,
    'formatToParts(int(800) - 400, unit()).at(-1).value',
  ),
  'NumberFormat, units': `
    const options = { style: 'unit', unit: 'kilometer', unitDisplay: 'long' };
    const all = ['en', 'pl', 'ar-EG'].map((tag) => new Intl.NumberFormat(tag, options));
    return digest(many(20000, () => pick(all).format(int(1e6) / 10)));`,
  'DateTimeFormat, styles': dates('en-US de ru ja zh-TW', `dateStyle: 'full', timeStyle: 'long'`),
  'DateTimeFormat, parts': dates(
    'en-GB fr pl',
    `weekday: 'long', month: 'long', day: 'numeric', hour: 'numeric'`,
    'formatToParts(moment())[2].value',
  ),
  'DateTimeFormat, generic zone names': dates('en es', `hour: 'numeric', timeZoneName: 'longGeneric'`),
  'DateTimeFormat, other digits': dates('ar-EG bn mr', `dateStyle: 'medium'`),
  'DateTimeFormat, other calendars': dates('th fa he-u-ca-hebrew ja-u-ca-japanese', `dateStyle: 'long'`),
  'DateTimeFormat, ranges': dates('en de', `dateStyle: 'medium'`, 'formatRange(moment(), moment())'),
  '500 words': alternation(`new RegExp(words.join('|'), 'g')`),
  '500 words, flag i and boundaries': alternation(String.raw`new RegExp('\\b(' + words.join('|') + ')\\b', 'gi')`),
  '500 words, each with boundaries': alternation(
    String.raw`new RegExp(words.map((each) => '(?:\\b' + each + 's?\\b)').join('|'), 'giu')`,
  ),
  '500 words with one prefix': alternation(`new RegExp(words.join('|'), 'g')`, `() => 'the_item_' + word()`),
  'BigInt, printing 250,000 digits': 'return String((1n << 830000n) / 7n).slice(-99);',
  'BigInt, printing in radixes 7, 16 and 36': `
    const huge = (1n << 300000n) / 1234567n;
    return [7, 16, 36].map((radix) => huge.toString(radix).slice(-99));`,
  'BigInt, parsing 250,000 digits': `return String(BigInt('1234567891'.repeat(25000)) % 1000003n);`,
  'BigInt, 1,000 digits there and back': `
    const large = 7n ** 1183n;
    return digest(many(1000, (index) => BigInt(String(large + BigInt(index))) > large));`,
  'BigInt, powers and quotients': 'return String((3n ** 500000n / 7n ** 120000n) % 1000003n);',
};

const { values: flags } = parseArgs({ options: { only: { type: 'string', default: '' } } });
const [own, peer] = [ours(), freshIsolate()];

printHeading('Cliffs: ms for a run', 'case', 'this package', 'isolated-vm', "times V8's", 'target');
for (const [name, body] of Object.entries(CASES).filter(([each]) => new RegExp(flags.only).test(each))) {
  const request = { code: `async function run() {${HELPERS}\n${body}\n}`, inputs: {} };
  deepStrictEqual(await own(request), await peer(request), name);
  const [ownMs, peerMs] = await race([() => own(request), () => peer(request)], { rounds: 3, ms: 0, calls: 1 });
  printRow(name, ownMs, peerMs, ownMs / peerMs, atMost(ownMs / peerMs, MOST_TIMES_V8));
}
