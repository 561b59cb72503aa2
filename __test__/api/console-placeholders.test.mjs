import { format } from 'node:util';
import { expect, test } from 'vitest';
import { executeCoreCode, run } from '../support/api.mjs';

async function logged(args) {
  const { json } = await executeCoreCode({ code: `module.exports = () => console.log(${args})` }, { echo: false });
  return json.logs[0].replace('[log] ', '');
}

test.each([
  `'%s=%d', 'a', 1`,
  `'%i of %f', 2.9, '1.50 kg', 'more', 3`,
  `'%j and %o and %O', { a: [1] }, 'text', new Map([[1, { b: 2 }]])`,
  `'%s, %s, %d', -0, 10n, {}`,
  `'%cred', 'color: red'`,
  `'%s and %s', 'one'`,
  `'100%% of %s, 5% off, %', 'it'`,
  `'100%%', 1`,
  `'100%% %s'`,
  `'%%%s%x%s', 1, 2`,
  `1, '%s', 2`,
])('in core.code, console.log(%s) reads as on Node', async (args) => {
  expect(await logged(args)).toBe(format(...new Function(`return [${args}]`)()));
});

test('values that no placeholder takes are still JSON, and logging still never throws', async () => {
  expect(await logged(`'%s:', 'order', { id: 1 }`)).toBe('order: {"id":1}');
  expect(await logged(`'%d', { valueOf() { throw 1 } }`)).toBe('%d {}');
});

test('a plain Code node joins its arguments as they are', async () => {
  expect((await run(`console.log('%s=%d', 'a', 1)`)).logs).toEqual(['[log] %s=%d a 1']);
});
