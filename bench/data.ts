// Generated records and documents. `SEED` changes them all.
export type Script = keyof typeof SCRIPTS;

const SEED = Number(process.env.SEED) || 1;
let state = SEED;

/** Starts the sequence again, so that a step's data does not depend on which steps ran before it. */
export const restart = (): void => void (state = SEED);
export const random = (below: number): number => (state = (state * 48_271) % 2_147_483_647) % below;
export const pick = <T>(choices: readonly T[]): T => choices[random(choices.length)]!;
export const list = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

const SCRIPTS = {
  ascii: {
    cities: ['Berlin', 'Lisbon', 'Austin', 'Osaka', 'Leeds'],
    syllables: 'an be co da el fi go ha is jo ku ma'.split(' '),
  },
  cyrillic: {
    cities: ['Москва', 'Казань', 'Пермь', 'Омск', 'Тверь'],
    syllables: 'ан бе во да ел жи ко ма ни ро ёр юл'.split(' '),
  },
};

const capitalized = (text: string): string => text.replace(/./, (first) => first.toUpperCase());

export const word = (script: Script = 'ascii', least = 1): string =>
  list(least + random(3), () => pick(SCRIPTS[script].syllables)).join('');
export const name = (script: Script = 'ascii'): string => list(2, () => capitalized(word(script, 2))).join(' ');
export const sentence = (script: Script = 'ascii'): string =>
  capitalized(list(6 + random(10), () => word(script) + pick(['', '', '', '', ','])).join(' ')) + pick(['.', '!', '?']);
export const email = (): string => `user${random(1e5)}@example.com`;
export const instant = (): string => new Date(1.7e12 + random(3e7) * 1000).toISOString();
export const price = (): number => random(5e6) / 100;

export interface Order {
  id: string;
  status: string;
  createdAt: string;
  customer: { name: string; email: string; city: string; vip: boolean };
  items: { sku: string; qty: number; price: number }[];
}

export const order = (index: number, script: Script = 'ascii'): Order => ({
  id: `ord_${100_000 + index}`,
  status: pick(['paid', 'paid', 'new', 'refunded']),
  createdAt: instant(),
  customer: { name: name(script), email: email(), city: pick(SCRIPTS[script].cities), vip: random(5) === 0 },
  items: list(1 + random(3), () => ({ sku: `SKU-${random(500)}`, qty: 1 + random(5), price: price() })),
});

export interface Ticket {
  id: number;
  title: string;
  state: string;
  votes: number;
  amount: number;
  at: string;
  tags: string[];
}

export const ticket = (id: number, script: Script = 'ascii'): Ticket => ({
  id,
  title: name(script),
  state: pick(['open', 'open', 'closed']),
  votes: random(50),
  amount: price(),
  at: instant(),
  tags: list(random(4), () => word(script)),
});

/** Records that add up to about `bytes` of JSON. */
export function ofSize<T>(bytes: number, make: (index: number) => T): T[] {
  const all: T[] = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(JSON.stringify(all.at(-1)))) all.push(make(all.length));
  return all;
}

export const csv = (rows: number): string =>
  [
    'id,name,email,amount,created,note',
    ...list(rows, (id) => [id, name(), email(), price(), instant(), `"${word()}, ""${word()}"" ${word()}"`].join(',')),
  ].join('\r\n');
