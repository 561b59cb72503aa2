// Generated data, and the Code nodes that run on it. `floor` is the speed-up over a fresh isolate that must hold.
import type { CodeNodeRequest } from './api.ts';

type Workload = CodeNodeRequest & { name: string; floor?: number };
export type Script = keyof typeof SCRIPTS;

let state = Number(process.env.SEED) || 1;
const random = (below: number): number => (state = (state * 48_271) % 2_147_483_647) % below;
const pick = (choices: string[]): string => choices[random(choices.length)]!;
const list = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));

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

function name(script: Script): string {
  const word = () =>
    list(2 + random(3), () => pick(SCRIPTS[script].syllables))
      .join('')
      .replace(/./, (first) => first.toUpperCase());
  return `${word()} ${word()}`;
}

const instant = (): string => new Date(1.7e12 + random(3e7) * 1000).toISOString();
const price = (): number => random(5e6) / 100;

/** About `bytes` of JSON. */
export function orders(bytes: number, script: Script = 'ascii'): { orders: object[] } {
  const all: object[] = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(JSON.stringify(all.at(-1)))) {
    all.push({
      id: `ord_${100_000 + all.length}`,
      status: pick(['paid', 'paid', 'new', 'refunded']),
      createdAt: instant(),
      customer: {
        name: name(script),
        email: `user${random(1e5)}@example.com`,
        city: pick(SCRIPTS[script].cities),
        vip: random(5) === 0,
      },
      items: list(1 + random(3), () => ({ sku: `SKU-${random(500)}`, qty: 1 + random(5), price: price() })),
    });
  }
  return { orders: all };
}

export const node = (body: string): string => `function run(inputs, utils) { ${body} }`;

const RESHAPE = node(`
  const rows = inputs.orders
    .filter((order) => order.status === 'paid')
    .map((order) => ({
      id: order.id,
      name: order.customer.name,
      city: order.customer.city,
      total: Math.round(order.items.reduce((sum, item) => sum + item.qty * item.price, 0) * 100) / 100,
    }));
  const byCity = {};
  for (const row of rows) (byCity[row.city] ??= []).push(row);
  for (const city in byCity) byCity[city].sort((a, b) => b.total - a.total);
  return byCity;`);

export const small = {
  name: 'return one field',
  code: node('return inputs.user.id'),
  inputs: { user: { id: 7, name: 'Ada' } },
  floor: 50,
};

const large = orders(2e6);
const prices = { prices: list(1000, price) };

export const workloads: Workload[] = [
  small,
  {
    name: 'one dayjs call',
    code: node("return utils.dayjs(inputs.at).add(3, 'day').format('YYYY-MM-DD')"),
    inputs: { at: instant() },
    floor: 20,
  },
  { name: 'reshape 2 KB', code: RESHAPE, inputs: orders(2e3), floor: 20 },
  { name: 'reshape 20 KB', code: RESHAPE, inputs: orders(2e4), floor: 6 },
  { name: 'reshape 200 KB', code: RESHAPE, inputs: orders(2e5), floor: 2 },
  { name: 'reshape 2 MB', code: RESHAPE, inputs: large, floor: 1.2 },
  { name: 'reshape 2 MB, Cyrillic', code: RESHAPE, inputs: orders(2e6, 'cyrillic'), floor: 1.2 },
  { name: '2 MB returned unchanged', code: node('return inputs'), inputs: large, floor: 1.2 },
  { name: '2 MB, one field read', code: node('return inputs.orders[0].id'), inputs: large, floor: 1.2 },
  {
    name: '1,000 toLocaleString prices',
    code: node("return inputs.prices.map((price) => price.toLocaleString('de-DE'))"),
    inputs: prices,
    floor: 1,
  },
  {
    name: '1,000 prices, one NumberFormat',
    code: node(
      "const euro = new Intl.NumberFormat('de-DE', { style: 'currency', currency: 'EUR' }); return inputs.prices.map((price) => euro.format(price))",
    ),
    inputs: prices,
    floor: 0.5,
  },
  {
    name: '1,000 names by localeCompare',
    code: node('return inputs.names.sort((a, b) => a.localeCompare(b))'),
    inputs: { names: list(1000, (index) => name(index % 2 ? 'ascii' : 'cyrillic')) },
    floor: 1,
  },
  {
    name: '1,000 toLocaleDateString',
    code: node("return inputs.dates.map((at) => new Date(at).toLocaleDateString('de-DE'))"),
    inputs: { dates: list(1000, instant) },
  },
  {
    name: '1,000 dayjs parse, add, format',
    code: node("return inputs.dates.map((at) => utils.dayjs(at).add(1, 'month').format('DD.MM.YYYY HH:mm'))"),
    inputs: { dates: list(1000, instant) },
    floor: 0.4,
  },
  {
    name: '2 MB of narrow rows, spread',
    code: node(`return inputs.rows
      .filter((row) => row.state === 'open')
      .map((row) => ({ ...row, label: row.title.toUpperCase() }))
      .sort((a, b) => b.votes - a.votes || a.id - b.id)
      .map(({ id, label }) => ({ id, label }))`),
    inputs: {
      rows: list(3e4, (id) => ({
        id,
        state: pick(['open', 'open', 'closed']),
        votes: random(50),
        title: name('ascii'),
      })),
    },
  },
  {
    name: '3 million loop turns',
    code: node('let sum = 0; for (let i = 0; i < inputs.turns; i++) sum = (sum + i * i) % 1000003; return sum'),
    inputs: { turns: 3e6 },
  },
];

export const reshape = (bytes: number): CodeNodeRequest => ({ code: RESHAPE, inputs: orders(bytes) });
