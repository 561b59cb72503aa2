// Steps that hand the work to a library, and that no tuning has looked at.
import { list, order, price, sentence, ticket } from '../data.ts';
import { type Step, step } from './step.ts';

interface Decimal {
  plus(other: Decimal): Decimal;
  times(other: number | string): Decimal;
  toFixed(places: number): string;
}

declare const Decimal: new (value: number) => Decimal;
declare const Handlebars: { compile(template: string): (data: object) => string };
declare const CryptoJS: { MD5(text: string): object };
declare const _: {
  countBy<T>(rows: T[], path: string): object;
  isEqual(a: unknown, b: unknown): boolean;
  kebabCase(text: string): string;
  merge(...sources: object[]): object;
  pick(source: object, paths: string[]): object;
};

export const heldOutLibraries: Step[] = [
  step({
    name: 'decimal.js: interest on balances',
    library: 'Decimal',
    inputs: (records) => ({ balances: list(records, price) }),
    run({ balances }) {
      return balances.map((amount) => new Decimal(amount).plus(new Decimal(amount).times('0.0375')).toFixed(2));
    },
  }),
  step({
    name: 'handlebars: a letter for each order',
    library: 'Handlebars',
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      const lines = '{{#each items}}<li>{{qty}} x {{sku}}</li>{{/each}}';
      const letter = Handlebars.compile(`Dear {{customer.name}},{{#if customer.vip}} thanks!{{/if}} <ul>${lines}</ul>`);
      return orders.map((each) => letter(each));
    },
  }),
  step({
    name: 'crypto-js: a digest of each message',
    library: 'CryptoJS',
    inputs: (records) => ({ messages: list(records, () => sentence()) }),
    run({ messages }) {
      return messages.map((message) => String(CryptoJS.MD5(message)));
    },
  }),
  step({
    name: 'lodash: pick, merge and compare',
    library: '_',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      const rows = tickets.map((each) =>
        _.merge({ meta: { slug: _.kebabCase(each.title) } }, _.pick(each, ['id', 'state', 'tags'])),
      );
      return { rows, states: _.countBy(rows, 'state'), repeats: rows.some((row, at) => _.isEqual(row, rows[at + 1])) };
    },
  }),
];
