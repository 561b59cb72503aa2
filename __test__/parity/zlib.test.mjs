import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { errorOf, run } from '../support/api.mjs';
import { everything, expectSameAsNode, expectSameExpressions, inGuest, inNode } from '../support/modules.mjs';
import { seeded, times } from '../support/oracle.mjs';

const random = seeded(6);
const PAIRS = [
  ['gzip', 'gunzip'],
  ['gzip', 'unzip'],
  ['deflate', 'inflate'],
  ['deflate', 'unzip'],
  ['deflateRaw', 'inflateRaw'],
];
const text = () =>
  random.list(random.pick([3, 300, 9000]), () => random.pick(['word ', 'я', random.int(1e4)])).join('');

test.each([
  ['from the guest to Node', inGuest, inNode],
  ['from Node to the guest', inNode, inGuest],
])('%s', async (_, packer, unpacker) => {
  const items = times(150, () => ({
    names: random.pick(PAIRS),
    text: text(),
    options: random.options({ level: [0, 1, 9], memLevel: [1, 9], strategy: [1, 2, 3, 4], windowBits: [9, 12] }),
  }));
  const packed = await packer(
    (item) => [item.names[1], require('zlib')[`${item.names[0]}Sync`](item.text, item.options).toString('base64')],
    items,
  );
  const unpacked = await unpacker(
    async ([name, data]) => `${await require('util').promisify(require('zlib')[name])(Buffer.from(data, 'base64'))}`,
    packed,
  );
  expect(unpacked).toEqual(items.map((item) => item.text));
});

test('damaged, cut and joined streams', async () => {
  const items = times(400, () => {
    const [pack, unpack] = random.pick(PAIRS);
    const whole = zlib[`${pack}Sync`](text().slice(0, 400));
    const flipped = Buffer.from(whole);
    flipped[random.int(whole.length)] ^= 1 << random.int(8);
    const followed = Buffer.concat([whole, random.pick([whole, Buffer.alloc(3), Buffer.from('more')])]);
    const bytes = random.pick([flipped, followed, whole.subarray(0, random.int(whole.length))]);
    return { name: `${unpack}Sync`, hex: bytes.toString('hex'), options: random.options({ finishFlush: [2] }) };
  });
  await expectSameAsNode(
    ({ name, hex, options }) => require('zlib')[name](Buffer.from(hex, 'hex'), options).toString('latin1'),
    items,
  );
});

test('options and mistakes', () =>
  expectSameExpressions('const zlib = require("zlib"), dictionary = Buffer.from("hello world")', [
    'zlib.inflateSync(zlib.deflateSync("hello", { dictionary }), { dictionary })',
    'zlib.inflateRawSync(zlib.deflateRawSync("hello", { dictionary }), { dictionary })',
    'zlib.inflateSync(zlib.deflateSync("hello", { dictionary }))',
    'zlib.gunzipSync(zlib.gzipSync(new Uint16Array(9).buffer), { maxOutputLength: 17 })',
    'zlib.gunzipSync(zlib.gzipSync(new Uint16Array(9)), { maxOutputLength: 18 })',
    'zlib.gzipSync("a", { level: 10 })',
    'zlib.gzipSync({})',
    'zlib.gzip("a")',
    'new Promise((resolve) => zlib.gunzip("plain text", (error) => resolve([error.message, error.errno])))',
  ]));

test('the memory limit ends a small file that swells', async () => {
  const inputs = zlib.gzipSync(Buffer.alloc(1e7)).toString('base64');
  const bomb = 'require("zlib").gunzipSync(Buffer.concat(Array(200).fill(Buffer.from(inputs, "base64"))))';
  expect((await errorOf(run(`try { ${bomb} } catch {}`, { ...everything, inputs }))).kind).toBe('memory');
});
