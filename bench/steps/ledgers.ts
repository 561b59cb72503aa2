// Steps that calculate with records.
import { email, instant, list, name, order, pick, price, random, ticket } from '../data.ts';
import { type Step, step } from './step.ts';

type Fields = Record<string, unknown>;

export const ledgers: Step[] = [
  step({
    name: 'nearest store for each address',
    inputs(records) {
      const place = (id: number): { id: number; lat: number; lon: number } => ({
        id,
        lat: 36 + random(24_000) / 1000,
        lon: random(30_000) / 1000,
      });
      return { addresses: list(records, place), stores: list(12, place) };
    },
    run({ addresses, stores }) {
      const radians = (degrees: number): number => (degrees * Math.PI) / 180;
      return addresses.map((from) => {
        let nearest = { store: -1, km: Infinity };
        for (const to of stores) {
          const north = Math.sin(radians(to.lat - from.lat) / 2) ** 2;
          const east = Math.sin(radians(to.lon - from.lon) / 2) ** 2;
          const chord = north + Math.cos(radians(from.lat)) * Math.cos(radians(to.lat)) * east;
          const km = Math.round(12_742 * Math.asin(Math.sqrt(chord)));
          if (km < nearest.km) nearest = { store: to.id, km };
        }
        return nearest;
      });
    },
  }),
  step({
    name: 'loan schedules',
    inputs: (records) => ({ loans: list(records, (id) => ({ id, amount: price(), rate: (2 + random(70)) / 1000 })) }),
    run({ loans }) {
      return loans.map(({ id, amount, rate }) => {
        const monthly = rate / 12;
        const payment = (amount * monthly) / (1 - Math.pow(1 + monthly, -36));
        let balance = amount;
        let interest = 0;
        for (let month = 1; month <= 36; month++) {
          const due = Math.round(balance * monthly * 100) / 100;
          interest += due;
          balance -= payment - due;
        }
        return { id, payment: Number(payment.toFixed(2)), interest: Number(interest.toFixed(2)) };
      });
    },
  }),
  step({
    name: 'validate against rules',
    inputs: (records) => ({
      rows: list(records, (id): Fields => ({ ...ticket(id), owner: pick([email(), 'nobody', null]) })),
    }),
    run({ rows }) {
      const rules: Record<string, (value: unknown) => void> = {
        votes: (value) => ensure(Number.isInteger(value) && (value as number) < 48, 'is out of range'),
        owner: (value) => ensure(value === null || /^\S+@\S+$/.test(value as string), 'is no address'),
        state: (value) => ensure(['open', 'closed'].includes(value as string), 'is unknown'),
        at: (value) => ensure(!Number.isNaN(Date.parse(value as string)), 'is no date'),
      };
      function ensure(holds: boolean, problem: string): void {
        if (!holds) throw new Error(problem);
      }
      const problems = [];
      for (const row of rows) {
        for (const [field, check] of Object.entries(rules)) {
          try {
            check(row[field]);
          } catch (error) {
            problems.push(`row ${row.id}: ${field} ${(error as Error).message}`);
          }
        }
      }
      return problems;
    },
  }),
  step({
    name: 'merge settings deeply',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      base: { plan: 'free', limits: { seats: 1, api: { calls: 100, burst: 5 } }, flags: { beta: false } },
      accounts: list(records, (id) => ({ id, limits: { api: { calls: random(9000) } }, flags: { sso: !random(4) } })),
    }),
    run({ base, accounts }) {
      const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
      const merge = (left: Fields, right: Fields): Fields =>
        Object.keys(right).reduce(
          (merged, key) => ({
            ...merged,
            [key]: isObject(left[key]) && isObject(right[key]) ? merge(left[key], right[key]) : right[key],
          }),
          left,
        );
      return accounts.map((account) => merge(base, account));
    },
  }),
  step({
    name: 'sessions from page views',
    inputs: (records) => ({
      views: list(records, () => ({ user: `u${random(records / 10)}`, at: instant(), page: `/p/${random(40)}` })),
    }),
    run({ views }) {
      const byUser = new Map<string, { time: number; page: string }[]>();
      for (const { user, at, page } of views) {
        if (!byUser.has(user)) byUser.set(user, []);
        byUser.get(user)!.push({ time: new Date(at).getTime(), page });
      }
      return [...byUser].flatMap(([user, visits]) => {
        const sessions: { user: string; start: number; end: number; pages: string[] }[] = [];
        for (const { time, page } of visits.sort((a, b) => a.time - b.time)) {
          const last = sessions.at(-1);
          if (last && time - last.end < 30 * 86_400_000)
            Object.assign(last, { end: time, pages: [...last.pages, page] });
          else sessions.push({ user, start: time, end: time, pages: [page] });
        }
        return sessions;
      });
    },
  }),
  step({
    name: 'orders that have a recalled item',
    inputs: (records) => ({ orders: list(records, order), recalled: list(60, () => ({ sku: `SKU-${random(500)}` })) }),
    run({ orders, recalled }) {
      return orders
        .filter((each) => each.items.some((item) => recalled.some(({ sku }) => sku === item.sku)))
        .map(({ id, customer: { email: to }, items }) => ({ id, to, skus: items.map((item) => item.sku).join(', ') }));
    },
  }),
  step({
    name: 'allocate stock, oldest first',
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      class Warehouse {
        #stock = new Map<string, number>();
        take(sku: string, wanted: number): number {
          const held = this.#stock.get(sku) ?? 20;
          const taken = Math.min(held, wanted);
          this.#stock.set(sku, held - taken);
          return taken;
        }
      }
      const warehouse = new Warehouse();
      return orders
        .filter((each) => each.status !== 'refunded')
        .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
        .map((each) => {
          const lines = each.items.map(({ sku, qty }) => ({ sku, short: qty - warehouse.take(sku, qty) }));
          return { id: each.id, isComplete: lines.every((line) => line.short === 0), lines };
        });
    },
  }),
  step({
    name: 'due dates in working days, with dayjs',
    inputs: (records) => ({ tasks: list(records, (id) => ({ id, owner: name(), from: instant(), days: random(4) })) }),
    run({ tasks }, { dayjs }) {
      return tasks.map(({ id, from, days }) => {
        let due = dayjs(from).startOf('day');
        for (let left = days; left > 0;) {
          due = due.add(1, 'day');
          if (due.day() !== 0 && due.day() !== 6) left--;
        }
        return { id, due: due.format('ddd, D MMM YYYY') };
      });
    },
  }),
  step({
    name: 'histogram and percentiles',
    inputs: (records) => ({ samples: list(records, () => ({ route: `/r${random(8)}`, ms: price() / 50 })) }),
    run({ samples }) {
      const byRoute: Record<string, number[]> = {};
      samples.forEach(({ route, ms }) => (byRoute[route] ??= []).push(ms));
      return Object.entries(byRoute).map(([route, times]) => {
        const sorted = Float64Array.from(times).sort();
        const buckets: number[] = Array(12).fill(0);
        for (const ms of sorted) buckets[Math.min(11, Math.max(0, Math.floor(Math.log2(ms + 1))))]!++;
        const [p50, p99] = [0.5, 0.99].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
        return { route, p50, p99, buckets };
      });
    },
  }),
];
