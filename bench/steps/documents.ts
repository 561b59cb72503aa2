// Steps that read and write text.
import { email, list, name, order, pick, price, random, sentence, ticket, word } from '../data.ts';
import { type Step, step } from './step.ts';

export const documents: Step[] = [
  step({
    name: 'check IBANs and card numbers',
    inputs(records) {
      const digits = (count: number): string => list(count, () => random(10)).join('');
      return { payees: list(records, () => ({ iban: `DE${digits(2)} ${digits(8)} ${digits(10)}`, card: digits(16) })) };
    },
    run({ payees }) {
      function isIban(text: string): boolean {
        const compact = text.replace(/\s/g, '');
        const number = (compact.slice(4) + compact.slice(0, 4)).replace(/[A-Z]/g, (letter) =>
          String(letter.charCodeAt(0) - 55),
        );
        let rest = 0;
        for (const digit of number) rest = (rest * 10 + Number(digit)) % 97;
        return rest === 1;
      }
      const passesLuhn = (card: string): boolean =>
        card
          .split('')
          .toReversed()
          .map((digit, index) => parseInt(digit, 10) * (index % 2 ? 2 : 1))
          .reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) %
          10 ===
        0;
      return payees.map(({ iban, card }) => ({ iban: isIban(iban), card: passesLuhn(card) }));
    },
  }),
  step({
    name: 'mask personal data',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      notes: list(records, () => `${sentence()} Write to ${email()} or call 555-${1000 + random(9000)}. ${sentence()}`),
    }),
    run({ notes }) {
      return notes.map((note) =>
        note
          .replace(/\b([\w.+-])[\w.+-]*@([\w-]+\.[a-z]{2,})\b/gi, '$1***@$2')
          .replace(/\b\d{3}-(\d{4})\b/g, (_, last: string) => `***-${last.slice(-2).padStart(4, '*')}`),
      );
    },
  }),
  step({
    name: 'read JSON lines',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ file: list(records, (id) => JSON.stringify(order(id))).join('\n') + '\n' }),
    run({ file }) {
      return file
        .split(/\r?\n/)
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .filter((each) => each.customer.vip)
        .map((each) => JSON.stringify({ id: each.id, city: each.customer.city, lines: each.items.length }))
        .join('\n');
    },
  }),
  step({
    name: 'write an XML feed',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ items: list(records, (id) => ({ ...ticket(id), about: `${word()} & <${word()}>` })) }),
    run({ items }) {
      const escape = (text: string): string =>
        text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
      function element(tag: string, value: unknown, depth: number): string {
        const indent = '  '.repeat(depth);
        if (Array.isArray(value)) return value.map((each) => element(tag, each, depth)).join('');
        if (typeof value !== 'object') return `${indent}<${tag}>${escape(String(value))}</${tag}>\n`;
        const inner = Object.entries(value!).map(([key, each]) => element(key, each, depth + 1));
        return `${indent}<${tag}>\n${inner.join('')}${indent}</${tag}>\n`;
      }
      return element('feed', { item: items }, 0);
    },
  }),
  step({
    name: 'campaign parameters from links',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      links: list(
        records,
        () =>
          `https://example.com/${word()}?utm_source=${pick(['news', 'ads'])}&utm_term=${encodeURIComponent(name('cyrillic'))}&n=${random(99)}#top`,
      ),
    }),
    run({ links }) {
      return links.map((link) => {
        const query = link.split('#')[0]!.split('?')[1] ?? '';
        const campaign: Record<string, string> = {};
        for (const pair of query.split('&')) {
          const [key, value = ''] = pair.split('=');
          if (key!.startsWith('utm_')) campaign[key!.substring(4)] = decodeURIComponent(value);
        }
        return campaign;
      });
    },
  }),
  step({
    name: 'rank texts by TF-IDF',
    inputs: (records) => ({ texts: list(records, () => sentence()), query: list(4, () => word()) }),
    run({ texts, query }) {
      const bags = texts.map((text) => text.toLowerCase().match(/[a-z]+/g) ?? ([] as string[]));
      const frequency = new Map<string, number>();
      for (const words of bags) new Set(words).forEach((each) => frequency.set(each, (frequency.get(each) || 0) + 1));
      const weight = (term: string, words: string[]): number =>
        (words.filter((each) => each === term).length / words.length) *
        Math.log(bags.length / (1 + (frequency.get(term) || 0)));
      return bags
        .map((words, id) => ({ id, score: query.reduce((sum, term) => sum + weight(term, words), 0) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, 10);
    },
  }),
  step({
    name: 'wrap and cut Cyrillic messages',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ messages: list(records, () => `${sentence('cyrillic')} ${sentence('cyrillic')}`) }),
    run({ messages }) {
      return messages.map((message) => {
        const lines = [''];
        for (const each of message.split(' ')) {
          const last = lines.length - 1;
          if ((lines[last] + ' ' + each).length > 40) lines.push(each);
          else lines[last] += (lines[last] ? ' ' : '') + each;
        }
        return lines.length > 3 ? `${lines.slice(0, 3).join('\n')}…` : lines.join('\n');
      });
    },
  }),
  step({
    name: 'evaluate price formulas',
    inputs: (records) => ({
      rows: list(records, () => ({
        formula: `(net + ${random(20)}) * 1.19 - qty / ${1 + random(4)}`,
        net: price(),
        qty: 3,
      })),
    }),
    run({ rows }) {
      return rows.map((row) => {
        const tokens = row.formula.match(/[\d.]+|\w+|\S/g)!;
        let at = 0;
        function factor(): number {
          const token = tokens[at++]!;
          if (token !== '(') return token in row ? (row[token as 'net'] as number) : parseFloat(token);
          const inner = sum();
          at++;
          return inner;
        }
        function product(): number {
          let value = factor();
          while (tokens[at] === '*' || tokens[at] === '/')
            value = tokens[at++] === '*' ? value * factor() : value / factor();
          return value;
        }
        function sum(): number {
          let value = product();
          while (tokens[at] === '+' || tokens[at] === '-') value += tokens[at++] === '+' ? product() : -product();
          return value;
        }
        return sum();
      });
    },
  }),
];
