// Samples of the host's plural rules, against which src/guest/builtins/intl/plurals.rs checks its own.
import { remembering } from '../remembering';

export const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'];

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

const FRACTIONS = '0 1 2 3 4 5 9 00 01 02 05 10 11 12 15 20 21 000 001 011 100 101 110 0001'.split(' ');

/** Rules look at small numbers, at the last digits of the whole part and of the fraction, and at round numbers. */
export const SAMPLES = [
  ...range(230),
  ...[100, 1000, 1e4, 1e5, 1e6].flatMap((size) => range(22).flatMap((n) => [(n + 1) * size, (n + 1) * size + n])),
  ...[0, 1, 2, 3, 4, 5, 7, 10, 11, 12, 20, 21, 101, 1e6].flatMap((n) => FRACTIONS.map((digits) => `${n}.${digits}`)),
].map(String);

const rulesByKey = remembering((key) => new Intl.PluralRules(...JSON.parse(key)), 32);

export const pluralRulesOf = (locale: string, options: object): Intl.PluralRules =>
  rulesByKey(JSON.stringify([locale, options]));

export function pluralSamples(locale: string, type: string): [number: string, category: string][] {
  const byFractionDigits = range(5).map((digits) =>
    pluralRulesOf(locale, { type, minimumFractionDigits: digits, maximumFractionDigits: digits }),
  );
  return SAMPLES.map((text) => [text, byFractionDigits[text.split('.')[1]?.length ?? 0]!.select(Number(text))]);
}
