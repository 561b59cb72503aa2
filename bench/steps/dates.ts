// Steps that parse, compare and print dates.
import { list, ticket } from '../data.ts';
import { type Step, step } from './step.ts';

export const dates: Step[] = [
  step({
    name: 'dayjs on each record',
    inputs: (records) => ({ tickets: list(records, ticket), today: '2024-06-15T12:00:00Z' }),
    run({ tickets, today }, { dayjs }) {
      const now = dayjs(today);
      return tickets.map((row) => {
        const due = dayjs(row.at).add(14, 'day');
        return { id: row.id, due: due.format('YYYY-MM-DD'), age: now.diff(row.at, 'day'), isLate: due.isBefore(now) };
      });
    },
  }),
  step({
    name: 'sort by new Date(a.at) - new Date(b.at)',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      // The casts are for TypeScript alone, and leave no trace in the code that runs.
      return tickets.sort((a, b) => (new Date(a.at) as unknown as number) - (new Date(b.at) as unknown as number));
    },
  }),
  step({
    name: 'totals by week with Date',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      const weeks = new Map<string, number>();
      for (const row of tickets) {
        const day = new Date(row.at);
        day.setDate(day.getDate() - ((day.getDay() + 6) % 7));
        const monday = day.toISOString().split('T')[0]!;
        weeks.set(monday, (weeks.get(monday) ?? 0) + row.amount);
      }
      return Array.from(weeks, ([monday, total]) => ({ monday, total: +total.toFixed(2) }));
    },
  }),
  step({
    name: 'local dates and prices',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      const time = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short', timeZone: 'Europe/London' });
      const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
      return tickets.map((row) => {
        const at = new Date(row.at);
        return `${at.toLocaleDateString('en-US')} ${time.format(at)}: ${dollars.format(row.amount)}`;
      });
    },
  }),
];
