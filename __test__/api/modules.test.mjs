import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { errorOf, output, run } from '../support/api.mjs';

const modules = ['crypto', 'buffer'];
const prelude = 'const crypto = require("node:crypto"), { Buffer } = require("buffer");';

test.each([
  'crypto.createHmac("sha256", "key").update("я").update(Buffer.from([1])).digest("hex")',
  'crypto.createHmac("SHA1", Buffer.from("00ff", "hex")).update("aGk=", "base64").digest("base64url")',
  'crypto.createHash("md5").update(new Uint16Array([1, 2])).digest()',
  '((hash) => [hash.copy().update("b").digest("base64"), hash.digest("hex")])(crypto.createHash("sha512").update("a"))',
  '((hash) => [hash.digest("hex"), hash.digest("hex")])(crypto.createHash("sha1"))',
  'crypto.createHash("sha1").update(5)',
  '[crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from("ab")), crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from("ac"))]',
  'crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("ab"))',
  'crypto.timingSafeEqual("a", "a")',
  '[crypto.randomBytes(70000).length, crypto.randomBytes(0).length, crypto.randomUUID().length, crypto.randomInt(5, 6)]',
  '[...new Set(Array.from({ length: 200 }, () => crypto.randomInt(3)))].sort()',
  'crypto.randomInt(3, 3)',
  'crypto.randomBytes(-1)',
  '["utf8", "base64", "base64url", "hex", "latin1", "ascii", "utf16le"].map((to) => Buffer.from("é я?>😀").toString(to))',
  '[["a G\\nk=x", "base64"], ["Pz8_YQ", "base64url"], ["6162zz63", "hex"], ["616", "hex"], ["éя", "binary"]].map((args) => Buffer.from(...args))',
  '[Buffer.byteLength("я"), Buffer.concat([Buffer.alloc(2, "a"), Buffer.from([255])]).toString("utf8", 1), Buffer.from("abcd").readUInt32BE()]',
  'Buffer.from("a", "nope")',
  '((bytes) => [Buffer.from("ab").copy(bytes.subarray(1)), bytes, Buffer.from("\\0ab").equals(bytes)])(new Uint8Array(3))',
  '((bytes) => [bytes.write("Pz8_", 1, "base64url"), bytes])(Buffer.alloc(5))',
])("answers as Node's does: %s", async (expression) => {
  const text = `${prelude} try { return ${expression} } catch (error) { return error.name }`;
  const wanted = new Function('require', text)(createRequire(import.meta.url));
  expect(await output(text, { modules, outputAs: 'json' })).toBe(JSON.stringify(wanted));
});

test('any other member of crypto throws, naming itself', async () => {
  expect((await errorOf(run(`${prelude} crypto.createCipheriv()`, { modules }))).message).toContain(
    'crypto.createCipheriv',
  );
  expect(await output(`${prelude} return typeof (await crypto).createHash`, { modules })).toBe('function');
});

test.each(['axios', 'fs', 'prelude', './x', 'node:node:crypto'])('require refuses %s', async (name) => {
  expect((await errorOf(run('require(inputs)', { inputs: name, modules }))).message).toContain(`'${name}'`);
});

test('a module that cannot load can be asked for any number of times', async () => {
  const text = `Symbol.for = () => { throw 1 };
    let failures = 0;
    for (let count = 0; count < 12000; count++) try { require('buf' + 'fer') } catch { failures++ }
    return failures`;
  expect(await output(text, { modules })).toBe(12_000);
});
