import { expect, test } from 'vitest';
import { output } from '../support/api.mjs';
import { expectSameAsV8, seeded, times } from '../support/oracle.mjs';

const random = seeded(24);

test('a number is read from a long text as from a short one', async () => {
  const pieces = [...'-+.e017я_,\0 ', '0x', '0b', 'e-', 'Infinity', 'abcdefabcdef', '\u2003', ' '.repeat(70)];
  const padding = () => random.pick(['', ' '.repeat(70), '\ufeff'.repeat(70)]);
  const text = () => padding() + random.list(5, () => random.pick(pieces)).join('') + padding();
  // The last digits of a long number are left open in a radix that is not 10 or a power of two.
  const read = (source) => [+source, parseFloat(source), parseInt(source), parseInt(source, 32)].map(String);
  await expectSameAsV8(read, times(5000, text));
});

test('a short decimal is read to the last digit', () => {
  const text = () => random.list(18, () => random.pick([...'001234567899.'])).join('');
  const texts = times(20_000, () => random.pick(['', '', '-']) + text());
  return expectSameAsV8((source) => [String(+source), String(1 / source), Number.isInteger(+source)], texts);
});

// Each would copy a hundred gigabytes if a call copied its text.
test.each([
  ['isNaN(rest)', 'word '],
  ['isNaN(rest)', 'xxxxx'],
  ['parseFloat(rest) === 12.5', '12.5,'],
  ['parseInt(rest, 10) === 12', '12-1+'],
])('%s reads only the start of a long text of "%s"', async (condition, piece) => {
  const code = `
    let count = 0;
    for (let rest = '${piece}'.repeat(2e5); rest; rest = rest.slice(5)) count += ${condition};
    return count`;
  expect(await output(code)).toBe(2e5);
});

test('a whole number prints in every radix', () => {
  const numbers = '0 -0 1 -1 35 36 255 2147483648 4294967295 4294967296'.split(' ');
  const radixes = [1.9, 2, 2.5, 10.5, 16, 36, 36.9, 37, 'x'];
  const cases = numbers.flatMap((number) => radixes.map((radix) => [number, radix]));
  return expectSameAsV8(([number, radix]) => Number(number).toString(radix), cases);
});

test('a remainder is exact, and has the sign of the dividend', async () => {
  const sizes = '0 0.1 1 2.5 12 1000 86400000 4294967296 1700000000123.25 9007199254740991 1e300 5e-324 Infinity NaN';
  const numbers = sizes.split(' ').flatMap((size) => [size, `-${size}`]);
  const remainder = ([dividend, divisor]) => [String(dividend % divisor), String(1 / (dividend % divisor))];
  await expectSameAsV8(
    remainder,
    numbers.flatMap((dividend) => numbers.map((divisor) => [dividend, divisor])),
  );
});
