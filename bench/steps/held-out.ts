// Steps that no tuning has looked at, which are reported apart. Profiling one moves it to another file.
import { email, instant, list, name, order, pick, price, random, sentence, ticket, word } from '../data.ts';
import { type Step, step } from './step.ts';

export const heldOut: Step[] = [
  step({
    name: 'shortest routes between depots',
    inputs: (records) => ({
      roads: list(records, () => [random(records / 4), random(records / 4), 1 + random(99)] as const),
    }),
    run({ roads }) {
      const next = new Map<number, [number, number][]>();
      for (const [from, to, km] of roads) {
        for (const [a, b] of [
          [from, to],
          [to, from],
        ] as const) {
          if (!next.has(a)) next.set(a, []);
          next.get(a)!.push([b, km]);
        }
      }
      const best = new Map([[roads[0]![0], 0]]);
      for (const queue = [roads[0]![0]]; queue.length;) {
        const here = queue.shift()!;
        for (const [there, km] of next.get(here)!) {
          const total = best.get(here)! + km;
          if (total >= (best.get(there) ?? Infinity)) continue;
          best.set(there, total);
          queue.push(there);
        }
      }
      return [...best].filter(([, km]) => km < 120);
    },
  }),
  step({
    name: 'shuffle into balanced groups',
    inputs: (records) => ({ members: list(records, (id) => ({ id, skill: random(100) })) }),
    run({ members }) {
      let seed = 7;
      const draw = (): number => (seed = (seed * 16_807) % 2_147_483_647) / 2_147_483_647;
      let best = { spread: Infinity, sums: [0] };
      for (let attempt = 0; attempt < 10; attempt++) {
        const deck = [...members];
        for (let i = deck.length - 1; i > 0; i--) {
          const j = Math.floor(draw() * (i + 1));
          [deck[i], deck[j]] = [deck[j]!, deck[i]!];
        }
        const sums = [0, 0, 0, 0];
        deck.forEach(({ skill }, index) => (sums[index % 4]! += skill));
        const spread = Math.max(...sums) - Math.min(...sums);
        if (spread < best.spread) best = { spread, sums };
      }
      return best;
    },
  }),
  step({
    name: 'invoice totals with money objects',
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      type Money = { cents: number; currency: string };
      const money = (amount: number, currency = 'EUR'): Money => ({ cents: Math.round(amount * 100), currency });
      const add = (a: Money, b: Money): Money => ({ ...a, cents: a.cents + b.cents });
      const times = (a: Money, factor: number): Money => ({
        cents: Math.round(a.cents * factor),
        currency: a.currency,
      });
      const show = ({ cents, currency }: Money): string => `${(cents / 100).toFixed(2)} ${currency}`;
      return orders.map(({ id, items, customer }) => {
        const net = items.map((item) => times(money(item.price), item.qty)).reduce(add, money(0));
        const discounted = customer.vip ? times(net, 0.9) : net;
        return { id, net: show(discounted), gross: show(add(discounted, times(discounted, 0.19))) };
      });
    },
  }),
  step({
    name: 'bucket users by a pasted murmur hash',
    inputs: (records) => ({ users: list(records, email), tests: list(8, () => word('ascii', 3)) }),
    run({ users, tests }) {
      function scramble(k: number): number {
        k = Math.imul(k, 0xcc9e2d51);
        return Math.imul((k << 15) | (k >>> 17), 0x1b873593);
      }
      function hash(key: string): number {
        let h = 0;
        for (let i = 0; i < key.length; i += 2) {
          h ^= scramble(key.charCodeAt(i) | ((key.charCodeAt(i + 1) || 0) << 16));
          h = (((h << 13) | (h >>> 19)) * 5 + 0xe6546b64) | 0;
        }
        h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
        return (h ^ (h >>> 13)) >>> 0;
      }
      return users.map((user) => tests.filter((test) => hash(`${test}:${user}`) % 100 < 20));
    },
  }),
  step({
    name: 'tag tickets by keyword rules',
    inputs: (records) => ({
      tickets: list(records, ticket),
      rules: list(40, (id) => ({ label: `L${id}`, state: pick(['open', 'closed']), words: list(3, () => word()) })),
    }),
    run({ tickets, rules }) {
      return tickets.map(({ id, state, tags }) => ({
        id,
        labels: rules
          .filter((rule) => rule.state === state && rule.words.some((each) => tags.includes(each)))
          .map((rule) => rule.label),
      }));
    },
  }),
  step({
    name: 'merge overlapping bookings',
    inputs: (records) => ({
      bookings: list(records, () => ({ room: word(), start: instant(), hours: 1 + random(900) })),
    }),
    run({ bookings }) {
      class Span {
        from: number;
        to: number;
        constructor(from: number, to: number) {
          this.from = from;
          this.to = to;
        }
        get hours(): number {
          return (this.to - this.from) / 36e5;
        }
        meets(other: Span): boolean {
          return other.from <= this.to;
        }
      }
      const rooms: Record<string, Span[]> = {};
      for (const { room, start, hours } of bookings)
        (rooms[room] ||= []).push(new Span(Date.parse(start), Date.parse(start) + hours * 36e5));
      return Object.keys(rooms).map((room) => {
        const merged: Span[] = [];
        for (const span of rooms[room]!.sort((a, b) => a.from - b.from)) {
          const last = merged.at(-1);
          if (last?.meets(span)) last.to = Math.max(last.to, span.to);
          else merged.push(span);
        }
        return { room, hours: merged.reduce((sum, span) => sum + span.hours, 0) };
      });
    },
  }),
  step({
    name: 'changes between two exports',
    inputs(records) {
      const before = list(records, order);
      return { before, after: before.map((each) => (random(4) ? each : { ...each, status: word(), note: name() })) };
    },
    run({ before, after }) {
      function* changes(a: unknown, b: unknown, path: string[]): Generator<string> {
        if (!a || !b || typeof a !== 'object' || typeof b !== 'object') {
          if (a !== b) yield path.join('.');
          return;
        }
        const [left, right] = [a, b] as Record<string, unknown>[];
        for (const key of new Set([...Object.keys(a), ...Object.keys(b)]))
          yield* changes(left![key], right![key], [...path, key]);
      }
      return before.flatMap((each, index) => [...changes(each, after[index], [each.id])]);
    },
  }),
  step({
    name: 'similar titles by trigrams',
    inputs: (records) => ({ titles: list(records, () => sentence()), wanted: list(3, () => sentence()) }),
    run({ titles, wanted }) {
      function trigrams(text: string): Set<string> {
        const plain = text.toLowerCase().replace(/[^a-z ]/g, '');
        const all = new Set<string>();
        for (let i = 0; i + 3 <= plain.length; i++) all.add(plain.substring(i, i + 3));
        return all;
      }
      const targets = wanted.map(trigrams);
      return titles.map((title) => {
        const own = trigrams(title);
        return targets.map((target) => Math.round((100 * [...target].filter((t) => own.has(t)).length) / target.size));
      });
    },
  }),
  step({
    name: 'forecast with a regression',
    inputs: (records) => ({
      rows: list(records, () => ({ features: list(4, () => random(100) / 100), sold: price() })),
    }),
    run({ rows }) {
      const dot = (a: number[], b: number[]): number => a.reduce((sum, value, index) => sum + value * b[index]!, 0);
      let weights = [0, 0, 0, 0];
      for (let epoch = 0; epoch < 8; epoch++) {
        for (const { features, sold } of rows) {
          const error = dot(weights, features) - sold;
          weights = weights.map((weight, index) => weight - 0.01 * error * features[index]!);
        }
      }
      return weights;
    },
  }),
  step({
    name: 'enrich records through async helpers',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    async run({ tickets }) {
      const owners = new Map<string, string>();
      async function ownerOf(tag = 'none'): Promise<string> {
        if (!owners.has(tag)) owners.set(tag, await Promise.resolve(`${tag}@example.com`));
        return owners.get(tag)!;
      }
      const results = [];
      for (const { tags, amount, ...rest } of tickets) {
        const owner = await ownerOf(tags[0]).then((address) => address.toUpperCase());
        results.push({ ...rest, owner, band: amount > 25_000 ? 'high' : 'low' });
      }
      return results;
    },
  }),
];
