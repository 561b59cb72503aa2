// What `modules` and `apis` grant. The parity tests compare each module with Node's.
import { expect, test } from 'vitest';
import { APIS, MODULES } from '../../src/guest/catalog.ts';
import { errorOf, executeCoreCode, output, run } from '../support/api.mjs';
import { backend } from '../support/node.mjs';
import { everything } from '../support/modules.mjs';

const modules = ['crypto', 'buffer'];
const globalsOf = (api) => Object.values(APIS[api]).flat();
const allGlobals = Object.keys(APIS).flatMap(globalsOf);
const listDefined = `${JSON.stringify(allGlobals)}.filter((name) => globalThis[name] !== undefined)`;

test.each(Object.entries(MODULES).filter(([, { members }]) => members))(
  '%s has what the catalog lists, and any other member throws, naming itself',
  async (name, { members }) => {
    const options = { modules: [name], inputs: `node:${name}` };
    const text = 'const it = await require(inputs); return Object.keys(it).filter((key) => it[key] !== undefined)';
    expect((await output(text, options)).sort()).toEqual(members.toSorted());
    expect((await errorOf(run('const { other } = require(inputs)', options))).message).toContain(`${name}.other`);
    expect((await errorOf(run('(await import(inputs)).other', options))).message).toContain(`${name}.other`);
  },
);

test.each(['axios', 'fs', 'prelude', 'webcrypto', './x', 'node:node:crypto', 'dayjs/plugin/utc', 'crypto/x'])(
  'require refuses %s',
  async (name) => {
    expect((await errorOf(run('require(inputs)', { inputs: name, modules }))).message).toContain(`'${name}'`);
  },
);

test('each API defines its own globals, and core.code has them all', async () => {
  for (const api of Object.keys(APIS)) {
    expect(await output(`return ${listDefined}`, { apis: [api] })).toEqual(globalsOf(api));
  }
  expect(await output(`require('axios'); return ${listDefined}`, { modules: ['axios'] })).toEqual([]);
  expect((await executeCoreCode({ code: `module.exports = ${listDefined}` })).json.result).toEqual(allGlobals);
  expect((await executeCoreCode({ code: `module.exports = ${listDefined}` }, { apis: [] })).json.result).toEqual([]);
});

test("the guest's own names replace the globals, and disturb no module", async () => {
  const code = `const URL = 1, window = {}, document = {}, process = 2, TextEncoder = 3; let Buffer = 4; var crypto = 5;
    function fetch() { return 6 }
    function run(names) {
      setTimeout = 7;
      const loaded = names.map((name) => typeof require(name));
      return [Buffer, crypto, fetch(), setTimeout, Blob, require('util').format(new Set(loaded)), require('path').resolve('a')];
    }`;
  const options = { ...everything, code, inputs: everything.modules, globals: { Blob: 8 } };
  expect(await output('', options)).toEqual([4, 5, 6, 7, 8, "Set(2) { 'object', 'function' }", '/a']);
});

test('a module that cannot load can be asked for any number of times', async () => {
  const text = `Symbol.for = () => { throw 1 };
    let failures = 0;
    for (let count = 0; count < 12000; count++) try { require('timers/' + 'promises') } catch { failures++ }
    return failures`;
  // In a process of its own, since a slot that another test has left may have the module loaded.
  const script = `console.log((await run(${JSON.stringify(text)}, { modules: ['timers/promises'] })).output)`;
  expect((await backend(script)).stdout).toBe('12000\n');
});
