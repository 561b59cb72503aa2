// Steps that hand the work to a real library.
import { csv, instant, list, name, type Order, order, price, sentence, ticket, word } from '../data.ts';
import { type Step, step } from './step.ts';

type Fields = Record<string, unknown>;

interface DateTime {
  plus(duration: object): DateTime;
  startOf(unit: string): DateTime;
  toFormat(format: string): string;
}

declare const Papa: { parse(text: string, options: object): { data: Fields[] }; unparse(rows: Fields[]): string };
declare const fxp: { XMLParser: new (options: object) => { parse(text: string): unknown } };
declare const marked: { parse(text: string): string };
declare const jsyaml: { load(text: string): unknown; dump(value: unknown): string };
declare const jsonata: (query: string) => { evaluate(data: object): Promise<unknown> };
declare const luxon: { DateTime: { fromISO(text: string, options: object): DateTime } };
declare const _: {
  cloneDeep<T>(value: T): T;
  get(source: object, path: string): unknown;
  groupBy<T>(rows: T[], path: string): Record<string, T[]>;
  mapValues<T>(source: Record<string, T>, map: (value: T) => unknown): Fields;
  orderBy<T>(rows: T[], paths: string[], directions: string[]): T[];
  sumBy<T>(rows: T[], value: (row: T) => number): number;
  uniqBy<T>(rows: T[], path: string): T[];
};

export const libraries: Step[] = [
  step({
    name: 'papaparse: read, filter and write',
    library: 'Papa',
    inputs: (records) => ({ file: csv(records) }),
    run({ file }) {
      const { data } = Papa.parse(file, { header: true, dynamicTyping: true, skipEmptyLines: true });
      return Papa.unparse(data.filter((row) => (row.amount as number) > 25_000));
    },
  }),
  step({
    name: 'fast-xml-parser: read a feed',
    library: 'fxp',
    inputs(records) {
      const item = (id: number): string =>
        `  <item id="${id}"><title>${name()} &amp; Co</title><price currency="EUR">${price()}</price><updated>${instant()}</updated></item>`;
      return { xml: `<?xml version="1.0"?>\n<feed>\n${list(records, item).join('\n')}\n</feed>` };
    },
    run({ xml }) {
      return new fxp.XMLParser({ ignoreAttributes: false }).parse(xml);
    },
  }),
  step({
    name: 'marked: render comments',
    library: 'marked',
    inputs(records) {
      const blocks = [
        () => `## ${name()}`,
        () => `${sentence()} **${word()}** and [${word()}](https://example.com/${word()}).`,
        () => `- ${word()}\n- \`${word()}\` _${word()}_`,
        () => `> ${sentence()}`,
      ];
      return { comments: list(records / blocks.length, () => blocks.map((block) => block()).join('\n\n')) };
    },
    run({ comments }) {
      return comments.map((comment) => marked.parse(comment));
    },
  }),
  step({
    name: 'lodash: group, order and copy',
    library: '_',
    inputs: (records) => ({ orders: list(records, order) }),
    run({ orders }) {
      const total = (each: Order): number => _.sumBy(each.items, (item) => item.qty * item.price);
      const rows = _.cloneDeep(orders).map((each) => Object.assign(each, { total: total(each) }));
      return _.mapValues(_.groupBy(rows, 'customer.city'), (group) => ({
        customers: _.uniqBy(group, 'customer.email').length,
        top: _.orderBy(group, ['status', 'total'], ['asc', 'desc'])
          .slice(0, 10)
          .map((each) => _.get(each, 'items[0].sku')),
      }));
    },
  }),
  step({
    name: 'js-yaml: write and read back',
    library: 'jsyaml',
    inputs: (records) => ({ tickets: list(records, ticket) }),
    run({ tickets }) {
      return jsyaml.load(jsyaml.dump(tickets));
    },
  }),
  step({
    name: 'luxon: the week of each renewal',
    library: 'luxon',
    inputs: (records) => ({ dates: list(records, instant) }),
    run({ dates }) {
      return dates.map((at) =>
        luxon.DateTime.fromISO(at, { zone: 'utc' }).plus({ months: 3 }).startOf('week').toFormat('yyyy-MM-dd'),
      );
    },
  }),
  step({
    name: 'jsonata: filter and reshape',
    library: 'jsonata',
    inputs: (records) => ({ orders: list(records, order) }),
    async run(inputs) {
      const query = 'orders[status = "paid"].{ "id": id, "city": customer.city, "total": $sum(items.(qty * price)) }';
      return jsonata(query).evaluate(inputs);
    },
  }),
];
