// Steps that copy, rename, group and merge records.
import { email, instant, list, name, order, pick, price, random, ticket, word } from '../data.ts';
import { type Step, step } from './step.ts';

type Fields = Record<string, unknown>;

export const objects: Step[] = [
  step({
    name: 'rename keys deeply',
    isMostlyBuiltIns: true,
    inputs: (records) =>
      list(records, (id) => ({
        user_id: id,
        full_name: name(),
        created_at: instant(),
        billing_address: { postal_code: String(random(1e5)), street_name: word() },
        line_items: list(1 + random(2), () => ({ unit_price: price(), is_taxable: true })),
      })),
    run(inputs) {
      const camel = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
      function convert(value: unknown): unknown {
        if (Array.isArray(value)) return value.map(convert);
        if (value === null || typeof value !== 'object') return value;
        return Object.fromEntries(Object.entries(value).map(([key, inner]) => [camel(key), convert(inner)]));
      }
      return convert(inputs);
    },
  }),
  step({
    name: 'flatten to dotted keys',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      function flatten(source: object, prefix = ''): Fields {
        const flat: Fields = {};
        for (const key in source) {
          const value = (source as Fields)[key];
          if (value && typeof value === 'object') Object.assign(flat, flatten(value, `${prefix}${key}.`));
          else flat[prefix + key] = value;
        }
        return flat;
      }
      return orders.map((each) => flatten(each));
    },
  }),
  step({
    name: 'defaults, spread and rest',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      const defaults = { priority: 'normal', assignee: null, state: 'open' };
      return tickets
        .map(({ tags, at, ...rest }) => ({ ...defaults, ...rest, meta: { at, tags: [...tags, 'imported'] } }))
        .map((row) => (row.votes > 40 ? { ...row, priority: 'high' } : row));
    },
  }),
  step({
    name: 'copy through JSON and redact',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      return orders.map((each) => {
        const copy = JSON.parse(JSON.stringify(each));
        delete copy.customer.email;
        delete copy.status;
        copy.items.forEach((item: Fields) => delete item.price);
        return copy;
      });
    },
  }),
  step({
    name: 'pivot with reduce',
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      const lines = orders.flatMap((each) =>
        each.items.map((item) => ({ ...item, month: each.createdAt.slice(0, 7) })),
      );
      const pivot = lines.reduce<Record<string, Record<string, number>>>((table, { sku, month, qty }) => {
        table[sku] = table[sku] || {};
        table[sku][month] = (table[sku][month] || 0) + qty;
        return table;
      }, {});
      return Object.keys(pivot)
        .sort()
        .map((sku) => ({ sku, total: Object.values(pivot[sku]!).reduce((a, b) => a + b, 0), ...pivot[sku] }));
    },
  }),
  step({
    name: 'compare two lists with Map and Set',
    inputs(records) {
      const before = list(records, (id) => ({ id: `c${id}`, email: email(), plan: pick(['free', 'pro']), seats: 1 }));
      const kept = before.filter(() => random(10) > 0);
      return { before, after: kept.map((row) => (random(5) ? row : { ...row, seats: random(9) })) };
    },
    run({ before, after }) {
      const old = new Map<string, Fields>(before.map((row) => [row.id, row]));
      const ids = new Set(after.map((row) => row.id));
      const changed = [];
      for (const row of after) {
        const changes: Fields = {};
        for (const [key, value] of Object.entries(row)) {
          if (old.get(row.id)![key] !== value) changes[key] = value;
        }
        if (Object.keys(changes).length) changed.push({ id: row.id, changes });
      }
      const plans = [...new Set(after.map((row) => row.plan))];
      return { changed, plans, removed: [...old.keys()].filter((id) => !ids.has(id)) };
    },
  }),
  step({
    name: 'index by numeric id',
    inputs: (records) => ({ events: list(records, () => ({ userId: 1e4 + random(records), amount: price() })) }),
    run({ events }) {
      const byUser: Record<number, { count: number; total: number }> = {};
      events.forEach((event) => {
        if (!byUser[event.userId]) byUser[event.userId] = { count: 0, total: 0 };
        byUser[event.userId]!.count++;
        byUser[event.userId]!.total += event.amount;
      });
      return Object.entries(byUser).map(([id, { count, total }]) => ({ id: Number(id), mean: total / count }));
    },
  }),
  step({
    name: 'async map in batches',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    async run({ tickets }) {
      const score = async (votes: number): Promise<number> => votes * 2;
      function* batches<T>(items: T[], size: number): Generator<T[]> {
        for (let i = 0; i < items.length; i += size) yield items.slice(i, i + size);
      }
      const results = [];
      for (const batch of batches(tickets, 50)) {
        const done = await Promise.all(batch.map(async (row) => ({ ...row, score: await score(row.votes) })));
        results.push(...done);
      }
      return results;
    },
  }),
  step({
    name: 'sort by a[key] - b[key]',
    inputs: (records) => ({ tickets: list(records, ticket), keys: ['votes', 'amount'] as const }),
    run({ tickets, keys }) {
      return keys.map((key) => [...tickets].sort((a, b) => a[key] - b[key]).map((row) => row.id));
    },
  }),
  step({
    name: 'sort by text with < and >',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      return tickets.sort((a, b) => {
        if (a.state !== b.state) return a.state < b.state ? -1 : 1;
        return a.title.toLowerCase() > b.title.toLowerCase() ? 1 : -1;
      });
    },
  }),
];
