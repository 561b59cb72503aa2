// Steps that spend their time in their own loops and callbacks.
import { email, list, name, price, random, sentence } from '../data.ts';
import { type Step, step } from './step.ts';

/** What a nested search looks through stops growing here, or the largest size would take minutes. */
const LOOKUP_SIZE = 2000;

export const computing: Step[] = [
  step({
    name: 'edit distance to known names',
    inputs: (records) => ({ names: list(records, () => name()), known: list(5, () => name()) }),
    run({ names, known }) {
      function distance(a: string, b: string): number {
        let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
        for (let i = 1; i <= a.length; i++) {
          const current = [i];
          for (let j = 1; j <= b.length; j++) {
            const cost = a[i - 1] === b[j - 1] ? 0 : 1;
            current[j] = Math.min(previous[j]! + 1, current[j - 1]! + 1, previous[j - 1]! + cost);
          }
          previous = current;
        }
        return previous[b.length]!;
      }
      return names.map((given) => {
        let best = { match: '', score: Infinity };
        for (const match of known) {
          const score = distance(given.toLowerCase(), match.toLowerCase());
          if (score < best.score) best = { match, score };
        }
        return best;
      });
    },
  }),
  step({
    name: 'cosine of vectors',
    inputs(records) {
      const vector = (): number[] => list(32, () => (random(2001) - 1000) / 1000);
      return { documents: list(records, (id) => ({ id, embedding: vector() })), queries: list(10, vector) };
    },
    run({ documents, queries }) {
      function cosine(a: number[], b: number[]): number {
        let dot = 0;
        let normA = 0;
        let normB = 0;
        for (let i = 0; i < a.length; i++) {
          dot += a[i]! * b[i]!;
          normA += a[i]! * a[i]!;
          normB += b[i]! * b[i]!;
        }
        return dot / (Math.sqrt(normA) * Math.sqrt(normB));
      }
      return queries.map((query) =>
        documents
          .map((document) => ({ id: document.id, score: cosine(query, document.embedding) }))
          .filter((hit) => hit.score > 0.3)
          .sort((a, b) => b.score - a.score)
          .slice(0, 5),
      );
    },
  }),
  step({
    name: 'CRC-32 of each message',
    inputs: (records) => ({ messages: list(records, () => sentence()) }),
    run({ messages }) {
      const table: number[] = [];
      for (let n = 0; n < 256; n++) {
        let c = n;
        for (let k = 0; k < 8; k++) c = c & 1 ? 0xedb88320 ^ (c >>> 1) : c >>> 1;
        table[n] = c >>> 0;
      }
      return messages.map((message) => {
        let crc = 0xffffffff;
        for (let i = 0; i < message.length; i++) crc = table[(crc ^ message.charCodeAt(i)) & 0xff]! ^ (crc >>> 8);
        return ((crc ^ 0xffffffff) >>> 0).toString(16).padStart(8, '0');
      });
    },
  }),
  step({
    name: 'find inside map',
    inputs(records) {
      const customers = list(Math.min(records, LOOKUP_SIZE), (id) => ({ id, name: name() }));
      const payments = list(records, (id) => ({ id, customerId: random(customers.length), total: price() }));
      return { customers, payments };
    },
    run({ customers, payments }) {
      return payments.map((payment) => {
        const customer = customers.find((candidate) => candidate.id === payment.customerId);
        return { id: payment.id, total: payment.total, customer: customer ? customer.name : null };
      });
    },
  }),
  step({
    name: 'findIndex inside filter',
    inputs(records) {
      const addresses = list(Math.min(records, LOOKUP_SIZE), email);
      return { leads: list(records, (id) => ({ id, email: addresses[random(addresses.length)]! })) };
    },
    run({ leads }) {
      return leads.filter((lead, index, all) => all.findIndex((other) => other.email === lead.email) === index);
    },
  }),
  step({
    name: 'moving average and outliers',
    inputs: (records) => ({ readings: list(records, (at) => ({ at, value: price() })) }),
    run({ readings }) {
      const values = readings.map((reading) => reading.value);
      const mean = (numbers: number[]): number => numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
      const outliers = [];
      for (let i = 20; i < values.length; i++) {
        const window = values.slice(i - 20, i);
        const average = mean(window);
        const deviation = Math.sqrt(mean(window.map((value) => (value - average) ** 2)));
        if (Math.abs(values[i]! - average) > 2 * deviation) outliers.push({ at: readings[i]!.at, average });
      }
      const sorted = [...values].sort((a, b) => a - b);
      return { outliers, max: Math.max(...values), p95: sorted[Math.floor(sorted.length * 0.95)] };
    },
  }),
  step({
    name: 'walk a tree with classes and a queue',
    inputs: (records) => ({ staff: list(records, (id) => ({ id, boss: id ? random(id) : null, salary: price() })) }),
    run({ staff }) {
      class Member {
        id: number;
        salary: number;
        reports: Member[] = [];
        constructor({ id, salary }: { id: number; salary: number }) {
          this.id = id;
          this.salary = salary;
        }
        get cost(): number {
          return this.reports.reduce((sum, report) => sum + report.cost, this.salary);
        }
      }
      const members = new Map(staff.map((person) => [person.id, new Member(person)]));
      for (const { id, boss } of staff) if (boss !== null) members.get(boss)!.reports.push(members.get(id)!);
      const teams = [];
      const queue: [Member, number][] = [[members.get(0)!, 0]];
      while (queue.length) {
        const [member, depth] = queue.shift()!;
        if (member.reports.length > 2) teams.push({ id: member.id, depth, cost: Math.round(member.cost) });
        for (const report of member.reports) queue.push([report, depth + 1]);
      }
      return teams;
    },
  }),
];
