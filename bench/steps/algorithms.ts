// Steps that paste an algorithm, made of small functions and small objects.
import { list, name, price, random, sentence, word } from '../data.ts';
import { type Step, step } from './step.ts';

export const algorithms: Step[] = [
  step({
    name: 'schedule jobs with a heap of pairs',
    inputs: (records) => ({ jobs: list(records, (id) => ({ id, minutes: 1 + random(90), due: random(1e5) })) }),
    run({ jobs }) {
      type Pair = [number, number];
      const heap: Pair[] = [];
      function add(pair: Pair): void {
        heap.push(pair);
        for (let i = heap.length - 1; i > 0;) {
          const parent = (i - 1) >> 1;
          if (heap[parent]![0] <= heap[i]![0]) break;
          [heap[parent], heap[i]] = [heap[i]!, heap[parent]!];
          i = parent;
        }
      }
      function take(): Pair {
        const [first] = heap;
        const last = heap.pop()!;
        if (heap.length) heap[0] = last;
        for (let i = 0; ;) {
          let least = i;
          for (const child of [2 * i + 1, 2 * i + 2])
            if (child < heap.length && heap[child]![0] < heap[least]![0]) least = child;
          if (least === i) return first!;
          [heap[least], heap[i]] = [heap[i]!, heap[least]!];
          i = least;
        }
      }
      jobs.forEach((job, index) => add([job.due, index]));
      const late = [];
      for (let clock = 0; heap.length;) {
        const [due, index] = take();
        clock += jobs[index]!.minutes / 9;
        if (clock > due) late.push(jobs[index]!.id);
      }
      return late;
    },
  }),
  step({
    name: 'cluster points with small vectors',
    inputs: (records) => ({ points: list(records, () => ({ x: price(), y: price() })) }),
    run({ points }) {
      type Vector = { x: number; y: number };
      const plus = (a: Vector, b: Vector): Vector => ({ x: a.x + b.x, y: a.y + b.y });
      const minus = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y });
      const scaled = (a: Vector, by: number): Vector => ({ x: a.x * by, y: a.y * by });
      const size = ({ x, y }: Vector): number => Math.sqrt(x * x + y * y);
      let centres = points.slice(0, 6);
      for (let round = 0; round < 8; round++) {
        const sums = centres.map(() => ({ sum: { x: 0, y: 0 }, count: 0 }));
        for (const point of points) {
          let best = 0;
          for (let i = 1; i < centres.length; i++)
            if (size(minus(point, centres[i]!)) < size(minus(point, centres[best]!))) best = i;
          sums[best]!.sum = plus(sums[best]!.sum, point);
          sums[best]!.count++;
        }
        centres = sums.map(({ sum, count }) => scaled(sum, 1 / (count || 1)));
      }
      return centres;
    },
  }),
  step({
    name: 'pasted SHA-1 of each message',
    inputs: (records) => ({ messages: list(records, () => sentence()) }),
    run({ messages }) {
      const rotate = (x: number, n: number): number => (x << n) | (x >>> (32 - n));
      function mix(t: number, b: number, c: number, d: number): number {
        if (t < 20) return ((b & c) | (~b & d)) + 0x5a827999;
        if (t < 40) return (b ^ c ^ d) + 0x6ed9eba1;
        return t < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc : (b ^ c ^ d) + 0xca62c1d6;
      }
      function sha1(text: string): string {
        const words: number[] = [];
        for (let i = 0; i < text.length; i++) words[i >> 2]! |= text.charCodeAt(i) << (24 - (i % 4) * 8);
        words[text.length >> 2]! |= 0x80 << (24 - (text.length % 4) * 8);
        words[(((text.length + 8) >> 6) << 4) + 15] = text.length * 8;
        let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
        // oxlint-disable-next-line no-new-array -- as pasted hashes have it
        const w: number[] = new Array(80);
        for (let block = 0; block < words.length; block += 16) {
          let [a, b, c, d, e] = state as [number, number, number, number, number];
          for (let t = 0; t < 80; t++) {
            w[t] = t < 16 ? words[block + t]! | 0 : rotate(w[t - 3]! ^ w[t - 8]! ^ w[t - 14]! ^ w[t - 16]!, 1);
            const next = (rotate(a, 5) + mix(t, b, c, d) + e + w[t]!) | 0;
            [e, d, c, b, a] = [d, c, rotate(b, 30), a, next];
          }
          state = [a, b, c, d, e].map((value, index) => (value + state[index]!) | 0);
        }
        return state.map((value) => (value >>> 0).toString(16).padStart(8, '0')).join('');
      }
      return messages.map(sha1);
    },
  }),
  step({
    name: 'match names in nested loops',
    inputs: (records) => ({
      people: list(records, (id) => ({ id, name: name(), team: word() })),
      badges: list(200, (id) => ({ id, holder: name(), team: word() })),
    }),
    run({ people, badges }) {
      const found = [];
      for (const person of people) {
        for (const badge of badges) {
          if (badge.holder === person.name || (badge.team === person.team && badge.holder > person.name))
            found.push(person.id * 1000 + badge.id);
        }
      }
      return found.length;
    },
  }),
  step({
    name: 'accounts with private fields and getters',
    inputs: (records) => ({ entries: list(records, () => ({ account: word(), amount: price() - 25_000 })) }),
    run({ entries }) {
      class Account {
        #cents = 0;
        #moves: number[] = [];
        get balance(): number {
          return this.#cents / 100;
        }
        get isOverdrawn(): boolean {
          return this.balance < 0;
        }
        #rounded(amount: number): number {
          return Math.round(amount * 100);
        }
        book(...amounts: number[]): void {
          for (const amount of amounts) this.#cents += this.#rounded(amount);
          this.#moves.push(this.#cents);
        }
      }
      class Savings extends Account {
        override book(amount: number): void {
          super.book(amount, this.isOverdrawn ? -1 : this.balance / 1000);
        }
      }
      const accounts: Record<string, Account> = {};
      for (let month = 0; month < 12; month++) {
        for (const { account, amount } of entries)
          (accounts[account] ??= account.length > 4 ? new Savings() : new Account()).book(amount);
      }
      return Object.entries(accounts).map(([owner, { balance, isOverdrawn }]) => ({ owner, balance, isOverdrawn }));
    },
  }),
];
