// Steps that are mostly regular expressions and strings.
import { csv, email, instant, list, name, pick, price, random, sentence, ticket, word } from '../data.ts';
import { type Step, step } from './step.ts';

export const text: Step[] = [
  step({
    name: 'count words',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ reviews: list(records, () => sentence()) }),
    run({ reviews }) {
      const counts: Record<string, number> = {};
      for (const review of reviews) {
        for (const token of review.toLowerCase().split(/\W+/)) if (token) counts[token] = (counts[token] || 0) + 1;
      }
      return Object.entries(counts)
        .sort((a, b) => b[1] - a[1])
        .slice(0, 20);
    },
  }),
  step({
    name: 'scrape a page',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      html: list(
        records,
        (id) =>
          `<li class="item">\n  <a class="title" href="/p/${id}?ref=${word()}">${name()}</a>\n  <p>${sentence()} &amp; ${random(9) ? word() : email()}</p>\n</li>`,
      ).join('\n'),
    }),
    run({ html }) {
      const links = [...html.matchAll(/<a[^>]*href="([^"]+)"[^>]*>(.*?)<\/a>/g)].map(([, url, title]) => ({
        url,
        title,
      }));
      const plain = html
        .replace(/<[^>]+>/g, ' ')
        .replace(/&amp;/g, '&')
        .replace(/\s+/g, ' ')
        .trim();
      return { links, emails: plain.match(/[\w.]+@[\w.]+\.\w+/g), summary: plain.slice(0, 500), length: plain.length };
    },
  }),
  step({
    name: 'write an HTML table',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ rows: list(records, (id) => ({ ...ticket(id), note: `${word()} <b> & "${word()}"` })) }),
    run({ rows }) {
      const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
      const escape = (value: unknown): string => String(value).replace(/[&<>"]/g, (found) => entities[found]!);
      let html = '<table>';
      for (const row of rows) {
        const cells = Object.values(row).map((value) => `<td>${escape(value)}</td>`);
        html += `<tr class="${row.state}">${cells.join('')}</tr>\n`;
      }
      return { html: html + '</table>' };
    },
  }),
  step({
    name: 'read CSV by character',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ file: csv(records) }),
    run({ file }) {
      const rows: string[][] = [];
      let row: string[] = [];
      let field = '';
      let quoted = false;
      for (let i = 0; i < file.length; i++) {
        const char = file[i];
        if (quoted) {
          if (char !== '"') field += char;
          else if (file[i + 1] === '"') field += file[++i];
          else quoted = false;
        } else if (char === '"') quoted = true;
        else if (char === ',' || char === '\n') {
          row.push(field);
          field = '';
          if (char === '\n') {
            rows.push(row);
            row = [];
          }
        } else if (char !== '\r') field += char;
      }
      rows.push([...row, field]);
      const header = rows.shift()!;
      return rows.map((cells) => Object.fromEntries(header.map((key, index) => [key, cells[index]])));
    },
  }),
  step({
    name: 'write CSV',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      rows: list(records, (id): Record<string, unknown> => ({ ...ticket(id), note: sentence() })),
    }),
    run({ rows }) {
      const columns = Object.keys(rows[0]!);
      const cell = (value: unknown): string => {
        const shown = Array.isArray(value) ? value.join(';') : String(value ?? '');
        return /[",\n]/.test(shown) ? `"${shown.replace(/"/g, '""')}"` : shown;
      };
      return [columns.join(','), ...rows.map((row) => columns.map((column) => cell(row[column])).join(','))].join('\n');
    },
  }),
  step({
    name: 'clean contacts',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      contacts: list(records, () => ({
        name: `  ${name().toUpperCase().replace(' ', '   ')} `,
        email: pick([` ${email().toUpperCase()}`, email(), 'n/a']),
        phone: `+1 (${200 + random(700)}) ${100 + random(900)}-${1000 + random(9000)}`,
      })),
    }),
    run({ contacts }) {
      return contacts
        .map((contact) => {
          const parts = contact.name.trim().split(/\s+/);
          const [first, last] = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1).toLowerCase());
          const phone = contact.phone.replace(/\D/g, '').replace(/^1?(\d{3})(\d{3})(\d{4})$/, '$1-$2-$3');
          return { first, last, phone, email: contact.email.trim().toLowerCase() };
        })
        .filter((contact) => /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(contact.email));
    },
  }),
  step({
    name: 'parse log lines',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      log: list(
        records,
        () =>
          `10.0.${random(9)}.${random(255)} [${instant()}] "${pick(['GET', 'POST'])} /api/${pick(['users', 'orders'])}/${random(999)}?q=${word()} HTTP/1.1" ${pick([200, 200, 404, 500])} ${price()}`,
      ).join('\n'),
    }),
    run({ log }) {
      const pattern =
        /^(?<ip>\S+) \[(?<at>[^\]]+)\] "(?<method>\w+) (?<url>\S+) [^"]*" (?<status>\d{3}) (?<ms>[\d.]+)$/;
      const routes: Record<string, { calls: number; errors: number; ms: number }> = {};
      for (const line of log.split('\n')) {
        const { method, url, status, ms } = pattern.exec(line)!.groups!;
        const route = `${method} ${url!.split('?')[0]!.replace(/\/\d+/g, '/:id')}`;
        routes[route] ??= { calls: 0, errors: 0, ms: 0 };
        routes[route].calls++;
        routes[route].ms += parseFloat(ms!);
        if (status!.startsWith('5')) routes[route].errors++;
      }
      return routes;
    },
  }),
  step({
    name: 'fill a template',
    isMostlyBuiltIns: true,
    inputs: (records) => ({
      template: 'Hello {{ user.name }},\n\nyour invoice {{id}} over {{ total }} is due. We wrote to {{user.email}}.',
      invoices: list(records, (id) => ({ id, total: price(), user: { name: name(), email: email() } })),
    }),
    run({ template, invoices }) {
      const get = (source: unknown, path: string): unknown =>
        path.split('.').reduce((value, key) => (value as Record<string, unknown>)?.[key], source);
      return invoices.map((invoice) =>
        template.replace(/\{\{\s*([\w.]+)\s*\}\}/g, (_, path: string) => {
          const value = get(invoice, path);
          return typeof value === 'number' ? value.toFixed(2) : String(value);
        }),
      );
    },
  }),
  step({
    name: 'Cyrillic: search and slugs',
    isMostlyBuiltIns: true,
    inputs: (records) => ({ posts: list(records, (id) => ({ id, title: sentence('cyrillic') })), query: 'Кома' }),
    run({ posts, query }) {
      const latin = 'a b v g d e zh z i y k l m n o p r s t u f h ts ch sh sch - y - e yu ya'.split(' ');
      const letters = Object.fromEntries([...'абвгдежзийклмнопрстуфхцчшщъыьэюя'].map((each, at) => [each, latin[at]]));
      return posts.map(({ id, title }) => {
        const lower = title.toLowerCase().replaceAll('ё', 'е');
        const slug = Array.from(lower.slice(0, 30))
          .map((letter) => letters[letter] ?? letter)
          .join('');
        return {
          id,
          slug: slug.replace(/[^a-z]+/g, '-').replace(/^-|-$/g, ''),
          words: lower.match(/\p{L}+/gu)!.length,
          isHit: lower.includes(query.toLowerCase()),
        };
      });
    },
  }),
];
