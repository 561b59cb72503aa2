// Single calls that each show one cost. `floor` is the speed-up over a fresh isolate that must hold.
import type { CodeNodeRequest } from './api.ts';
import { instant, list, name, ofSize, type Order, order, pick, price, random, type Script, ticket } from './data.ts';

type Workload = CodeNodeRequest & { name: string; floor?: number };

/** About `bytes` of JSON. */
export const orders = (bytes: number, script?: Script): { orders: Order[] } => ({
  orders: ofSize(bytes, (index) => order(index, script)),
});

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
  { name: 'reshape 2 MB', code: RESHAPE, inputs: large, floor: 1.5 },
  { name: 'reshape 2 MB, Cyrillic', code: RESHAPE, inputs: orders(2e6, 'cyrillic'), floor: 1.5 },
  { name: '2 MB returned unchanged', code: node('return inputs'), inputs: large, floor: 1.5 },
  { name: '2 MB, one field read', code: node('return inputs.orders[0].id'), inputs: large, floor: 1.5 },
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
    floor: 1.5,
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
    floor: 1.5,
  },
  {
    name: '2 MB sorted by a[key] - b[key]',
    code: node(`const { rows, key } = inputs;
      return rows.filter((row) => row.state === 'open').sort((a, b) => a[key] - b[key]).map((row) => [row.id, row[key]])`),
    inputs: { rows: ofSize(2e6, ticket), key: 'amount' },
    floor: 1.5,
  },
  {
    name: '2 MB sorted by text',
    code: node(`return inputs.rows
      .map(({ id, title, at }) => ({ id, title, day: at.slice(0, 10) }))
      .sort((a, b) => (a.day < b.day ? -1 : a.day > b.day ? 1 : 0))`),
    inputs: { rows: ofSize(2e6, ticket) },
    floor: 1.5,
  },
  {
    name: '2 MB of wide, uneven rows',
    code: node(`return inputs.rows
      .map((row) => ({ ...row, filled: Object.keys(row).length }))
      .filter((row) => row.filled > 30)
      .sort((a, b) => (b.field0 ?? 0) - (a.field0 ?? 0))`),
    inputs: {
      rows: ofSize(2e6, () =>
        Object.fromEntries(list(40, (at) => [`field${at}`, at % 2 ? name() : price()]).filter(() => random(4) > 0)),
      ),
    },
    floor: 1.5,
  },
  {
    name: '2 MB of rows as arrays',
    code: node(`return inputs.rows
      .filter((row) => row[2] > 10)
      .sort((a, b) => a[2] - b[2] || b[3] - a[3])
      .map(([id, title, , amount]) => ({ id, title, amount }))`),
    inputs: { rows: ofSize(2e6, (id) => [id, name(), random(50), price()]) },
    floor: 1.5,
  },
  {
    name: '3 million loop turns',
    code: node('let sum = 0; for (let i = 0; i < inputs.turns; i++) sum = (sum + i * i) % 1000003; return sum'),
    inputs: { turns: 3e6 },
    floor: 0.8,
  },
];

export const reshape = (bytes: number): CodeNodeRequest => ({ code: RESHAPE, inputs: orders(bytes) });
