// Long BigInts leave the engine's algorithms for faster ones, from about 750 bits on.
import { test } from 'vitest';
import { expectSameAsV8, expectSameValues, seeded, times } from '../support/oracle.mjs';

const random = seeded(40);

/** Hexadecimal text with runs of zeros and of ones, which carries and borrows have to cross. */
function operand() {
  const limbs = random.pick([1, 22, 23, 24, 47, random.int(100), random.int(100), random.int(1200)]) + random.int(3);
  const limb = random.pick([
    () => 0,
    () => 2 ** 32 - 1,
    () => random.pick([0, 2 ** 31, 2 ** 32 - 1]),
    () => random.int(2 ** 32),
  ]);
  const rest = Array.from({ length: limbs }, () => limb().toString(16).padStart(8, '0'));
  return [random.pick([1, -1]), `0x${random.pick(['1', '7fffffff', '80000000', 'ffffffff'])}${rest.join('')}`];
}

test('long BigInts are multiplied, divided, printed and read as in V8', () => {
  const probe = ([operands, radix]) => {
    const [a, b] = operands.map(([sign, digits]) => BigInt(sign) * BigInt(digits));
    const results = [a * b, a * a, a / b, a % b, (a * b - 1n) / b, (a * b - 1n) % b, BigInt(` ${a} `)];
    return [`${a}`, b.toString(radix), ...results.map((result) => result.toString(16))];
  };
  return expectSameAsV8(
    probe,
    times(400, () => [[operand(), operand()], 2 + random.int(35)]),
  );
});

test('BigInts near the largest size, and round ones', () =>
  expectSameValues([
    'String(-(3n ** 600000n))',
    '(7n ** 300000n / 11n ** 100000n).toString(36)',
    `BigInt('9'.repeat(300000)).toString(16)`,
    `[String(10n ** 5000n), (36n ** 5000n - 1n).toString(36), BigInt('-' + '0'.repeat(999) + '1'.repeat(999)).toString(32)]`,
    `eval('1_0'.repeat(300) + 'n').toString(16)`,
    `BigInt('1'.repeat(999) + '_1')`,
  ]));
