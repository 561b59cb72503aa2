import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';

const random = seeded(23);
const ALPHABETS = [
  [...'ab'],
  [...'aB, é$'],
  [...'aā\u0100\u6161\u6100я'],
  [...'AßÿµİΣσяЯ ǅ😀𐐀\u0301\u0323ﬁ한'],
  ['e', '\u0301', '\ud800'],
];
const text = (alphabet, maxLength) => random.list(maxLength, () => random.pick(alphabet)).join('');

test('searching, splitting and replacing agree with V8', async () => {
  const cases = times(3000, () => {
    const alphabet = random.pick(ALPHABETS);
    return [
      text(alphabet, random.pick([4, 30, 400])),
      text(random.next() < 0.8 ? alphabet : random.pick(ALPHABETS), random.pick([1, 2, 6])),
      random.pick([0, 1, 2, 7, -1, 1000, 1.5, '2', null]),
      random.pick(['', 'я', '$&$&', '$1$<a>$$', "$'", '$']),
    ];
  });
  await expectSameAsV8(
    ([whole, part, number, template]) => [
      [whole.indexOf(part), whole.indexOf(part, number), whole.includes(part), whole.includes(part, number)],
      [whole.lastIndexOf(part), whole.lastIndexOf(part, number), part.repeat(Math.abs(number) % 50)],
      [whole < `${whole.slice(0, -1)}${part}`, whole === `${whole.slice(0, -1)}${part}`],
      [whole.split(part), whole.split(part, number), whole.split(part).join(template)],
      [whole.replace(part, template), whole.slice(0, 40).replaceAll(part, template)],
      [whole.toLowerCase(), whole.toUpperCase(), whole.normalize(), whole.normalize('NFD'), whole.normalize('NFKC')],
    ],
    cases,
  );
});

test('what is no plain string or array is left to the standard steps', async () => {
  await expectSameValues([
    "[1, -0, 2.5, true, null, undefined, 'я', 10n, [2, [3]], { toString: () => 'x' }].join('-')",
    '[[1, , 2].join(), Object.assign([1], { length: 3 }).join(), [].join(), [1, 2].join(0), [1, 2].join(null)]',
    '[Symbol()].join()',
    '{ const list = [1, { toString: () => list.pop() }, 3]; list.join() }',
    "Array.prototype.join.call({ length: 2, 0: 'a' })",
    "[new String('a,b').split(','), 'a1b'.split(1), 'ab'.split(), 'ab'.split({ [Symbol.split]: () => 1 })]",
    "['a1'.replace(1, 2), 'aa'.replaceAll('a', (_, index) => index), 'a'.replace('a'), 'undefined'.indexOf()]",
    "'a'.includes(/a/)",
    "'a'.replaceAll(/a/, '')",
    "'a'.normalize('nfc')",
    "String.prototype.split.call(null, ',')",
    '[String.prototype.split.name, String.prototype.split.length, String(RegExp.prototype.exec).includes("native")]',
  ]);
});

test('a date becomes a number by the methods that it has', async () => {
  const withChanged = (key, expression) => `{
    const before = Object.getOwnPropertyDescriptor(Date.prototype, ${key});
    Object.defineProperty(Date.prototype, ${key}, { value: () => 7 });
    try { ${expression} } finally { Object.defineProperty(Date.prototype, ${key}, before); }
  }`;
  await expectSameValues([
    '[new Date(5) - new Date(2), +new Date(NaN), new Date(1) < new Date(2), typeof (new Date(0) + 1)]',
    '+Object.assign(new Date(5), { valueOf: () => 7 })',
    '+new (class extends Date { valueOf() { return 7; } })(5)',
    withChanged("'valueOf'", '+new Date(5)'),
    withChanged('Symbol.toPrimitive', '+new Date(5)'),
  ]);
});

test('numbers become text, and text numbers, as in V8', async () => {
  const digits = () => random.list(random.pick([2, 9, 25]), () => random.pick([...'0012345599'])).join('');
  const cases = times(4000, () => [
    random.pick(['', '', '-', '+', ' ', '--', '\u2003\n'.repeat(200), '0x', 'Infinity']) +
      digits() +
      random.pick(['', '.', '.', '.', '-', ',']) +
      digits() +
      random.pick(['', '', '', 'e3', 'e-9', 'E', 'px', '.5', ' ', ' я'.repeat(200), 'x'.repeat(300)]),
    random.pick([0, 1, 2, 2, 5, 20, 100, 101, -1, 1.5]),
  ]);
  await expectSameAsV8(([written, places]) => {
    const numbers = [parseFloat(written), parseInt(written), parseInt(parseFloat(written), 10), Number(written)];
    return numbers.map((number) => [`${number}`, Object.is(number, -0), number.toFixed(places), number.toFixed()]);
  }, cases);
});

test('encodeURIComponent agrees with V8', async () => {
  const alphabet = [...Array.from({ length: 256 }, (_, unit) => String.fromCharCode(unit)), 'я', '€', '😀', '\ud800'];
  await expectSameAsV8(
    (plain) => encodeURIComponent(plain),
    times(500, () => text(alphabet, 12)),
  );
});

test('text of any length changes case as in V8', () => {
  const letters = ['az', 'AZ', '@[`{09 ', 'aZ', 'aZé', 'aZя'];
  return expectSameAsV8(
    (word) => [word.toLowerCase(), word.toUpperCase(), word.toLocaleLowerCase('en'), word.toLocaleUpperCase('de')],
    letters.flatMap((some) => times(70, (length) => Array.from({ length }, () => random.pick(some)).join(''))),
  );
});

test("the locale's case does not depend on the guest's `toLowerCase`", async () =>
  expect(await output('String.prototype.toLowerCase = () => "changed"; return "AB".toLocaleLowerCase()')).toBe('ab'));

test('a short text changes its case whichever of its letters has to', () => {
  const withOne = (length, odd) =>
    Array.from({ length }, (_, at) => '-'.repeat(at) + odd + '-'.repeat(length - at - 1));
  const texts = Array.from({ length: 35 }, (_, length) => [...'aZéß'].flatMap((odd) => withOne(length, odd))).flat();
  return expectSameAsV8((word) => [word.toLowerCase(), word.toUpperCase()], texts);
});
