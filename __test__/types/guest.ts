// Compiled by `tsc -p types`, against the declarations that ship.
interface Row {
  id: number;
  city: string;
}

export default async function run({ rows }: { rows: Row[] }, utils: CodeNode.Utils) {
  const groups: Record<string, Row[]> = utils.groupBy(rows, 'city');
  const ids: { id: number }[] = utils.pick(rows, ['id']);
  const city: string = __utils.omit(rows[0], 'id').city;
  const week: number = utils.dayjs.utc().tz('Asia/Tokyo').startOf('isoWeek').add(1, 'quarter').isoWeek();
  const hours: number = utils.dayjs.duration({ days: 1 }).asHours();
  const query: string | null = new URL('https://example.com').searchParams.get('q');
  console.warn(await host.lookUp(utils.hash(utils.uuid(), 'md5')), require('node:crypto'));
  // @ts-expect-error The key was omitted.
  void utils.omit(rows[0], 'id').id;
  // @ts-expect-error A guest has no process.
  void process;
  // @ts-expect-error Nor files.
  require('fs');
  return structuredClone({ groups, ids, city, week, hours, query, bytes: new TextEncoder().encode(btoa('a')) });
}
