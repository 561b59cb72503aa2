import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { APIS, MODULE_NAMES } from '../../src/guest/catalog.ts';
import { api, body, errorOf, isolation, output, root, sandboxWith, SPIN } from '../support/api.mjs';

const outputIn = async (sandbox, text, options) =>
  api.unwrap(await sandbox.executeCodeNode({ code: body(text), ...options }));
const source = (path) => readFileSync(join(root, 'node_modules', path), 'utf8');

/** One sandbox for a whole table of cases, since with process isolation each sandbox starts a process. */
function sharedSandbox(libraries, options) {
  const sandbox = api.createSandbox({ isolation, processes: 1, libraries, ...options });
  afterAll(() => sandbox.close());
  return sandbox;
}

/** Gives each row a library of its own, named for its index. */
const librariesOf = (rows, sourceOf) => Object.fromEntries(rows.map((row, index) => [`lib${index}`, sourceOf(row)]));
const numbered = (rows) => rows.map((row, index) => [...[row].flat(), `lib${index}`]);

/** Takes 1 MB as it loads. That counts against a run only if the run has had to load it. */
const BALLAST = 'globalThis.ballast = new Uint8Array(1e6);';
async function loadsInTheRun(sandbox, text, options) {
  const result = await sandbox.executeCodeNode({ code: body(text), ...options });
  api.unwrap(result);
  return result.stats.peakMemoryBytes > 1e6;
}

describe('finding a library', () => {
  const simple = sharedSandbox({ lib: 'exports.n = 7' }, { modules: [] });

  test('lodash and luxon are globals, fresh in every run, and in no other sandbox', async () => {
    const sandbox = sandboxWith({
      libraries: { _: source('lodash/lodash.js'), luxon: source('luxon/build/node/luxon.js') },
    });
    const text = `const seen = [_.chunk([1, 2, 3], 2), _.uniqueId(), luxon.DateTime.fromMillis(0).toLocaleString({ month: 'long', hour: 'numeric' })];
      _.chunk = null; return seen`;
    const seen = (date) => [[[1, 2], [3]], '1', expect.stringMatching(date)];
    expect(await outputIn(sandbox, text, { timezone: 'Asia/Tokyo', locale: 'de' })).toEqual(seen(/^Januar .*09/));
    expect(await outputIn(sandbox, text, { timezone: 'UTC', locale: 'fr' })).toEqual(seen(/^janvier .*00/));
    expect(await output('return typeof _')).toBe('undefined');
  });

  test("a package's name is required wherever there is a require, and an identifier is also a global", async () => {
    const libraries = {
      'js-yaml': 'exports.n = 1',
      '@shop/tax/de': 'exports.n = 2',
      plain: 'exports.n = 3',
      class: '',
    };
    const sandbox = sandboxWith({ libraries });
    const text = `return [require('js-yaml').n, require('@shop/tax/de').n, require('plain') === plain, require('class'),
      'js-yaml' in globalThis]`;
    expect(await outputIn(sandbox, text, { modules: [] })).toEqual([1, 2, true, {}, false]);
    expect((await sandbox.executeCoreCode({ code: `module.exports = ${body(text)}` })).json.result[0]).toBe(1);
    expect(await outputIn(sandbox, 'return [typeof require, plain.n]')).toEqual(['undefined', 3]);
    const refusal = await errorOf(sandbox.executeCodeNode({ code: body('require("yaml")'), modules: [] }));
    expect(refusal.message).toMatch(/'yaml'.*js-yaml, @shop\/tax\/de, plain/);
  });

  test.each([
    'globalThis["l" + "ib"].n',
    'require("l" + "ib").n',
    '(0, eval)("l" + "ib.n")',
    'new Function("return l" + "ib.n")()',
    '(await import("l" + "ib")).n',
    '(Object.freeze(globalThis), globalThis["l" + "ib"].n)',
  ])('%s loads it on first use', async (expression) => {
    expect(await outputIn(simple, `return ${expression}`)).toBe(7);
  });

  test('any other name is still not defined', async () => {
    const sandbox = sandboxWith({ libraries: { lib: '' } });
    expect((await errorOf(sandbox.executeCodeNode({ code: body('lob') }))).message).toBe('lob is not defined');
    expect(await outputIn(sandbox, 'return [typeof lob, String(globalThis), Object.keys(globalThis)]')).toEqual(
      await output('return [typeof lob, String(globalThis), Object.keys(globalThis)]'),
    );
  });

  test.each(['const lib = 1', 'var lib = 1', 'lib = 1', 'function lib() {}; lib = 1'])(
    'the code can take its name: %s',
    async (declaration) => {
      const code = `${declaration}; function run() { return lib }`;
      expect(api.unwrap(await simple.executeCodeNode({ code }))).toBe(1);
      expect(await outputIn(simple, 'return lib', { globals: { lib: 2 } })).toBe(2);
    },
  );

  test("Node's own modules go before a library, and a library before one of our packages", async () => {
    const sandbox = sandboxWith({ libraries: { crypto: 'exports.isMine = true', dayjs: 'exports.isMine = true' } });
    const text = `return ['isMine' in require('crypto'), crypto.isMine, require('dayjs').isMine]`;
    expect(await outputIn(sandbox, text, { modules: ['crypto', 'dayjs'] })).toEqual([false, true, true]);
    expect(await outputIn(sandbox, text, { modules: [] })).toEqual([true, true, true]);
  });

  test.each(['', 'a b', './a', 'node:fs', '@scope'])('%j is no name for one', (name) => {
    expect(() => api.createSandbox({ libraries: { [name]: '' } })).toThrow('libraries');
  });
});

describe('what a library can use', () => {
  test('other libraries, in any order and in a cycle, and a name that it declares', async () => {
    const sandbox = sandboxWith({
      libraries: {
        a: 'exports.early = 1; exports.n = require("b").n + 1',
        b: 'exports.n = require("a").early + require("c").n',
        c: '\ufeffvar c = { n: 10 } // end',
        plugin: 'exports.n = c.n * 2',
      },
    });
    expect(await outputIn(sandbox, 'return [a.n, b.n, c.n, plugin.n]')).toEqual([12, 11, 10, 20]);
  });

  const granted = (options) => {
    const probe = 'let has; try { has = !!require("axios") } catch {}; module.exports = [has ?? false, typeof fetch]';
    return outputIn(sandboxWith({ libraries: { probe } }), 'return probe', options);
  };

  test('a network only as its run has one, whichever run came first', async () => {
    for (let round = 0; round < 2; round++) {
      expect(await granted({ modules: ['axios'] })).toEqual([true, 'undefined']);
      expect(await granted({})).toEqual([false, 'undefined']);
      expect(await granted({ apis: ['fetch'] })).toEqual([false, 'function']);
    }
  });

  const modules = MODULE_NAMES.filter((name) => name !== 'axios');
  const apiGlobals = Object.values(APIS).flatMap(Object.values).flat();
  const globals = [...apiGlobals.filter((name) => name !== 'fetch'), 'process', 'performance', 'global'];

  test('every other module and API, none of which its guest gets', async () => {
    const lib = `global.Buffer = Buffer; Object.defineProperty(globalThis, 'process', { value: process });
      module.exports = [${modules.map((name) => `require('${name}')`)}, ${globals}, ${globals.map((name) => `global.${name}`)}]`;
    const text = `const required = inputs.modules.filter((name) => { try { return require(name) } catch {} });
      return [lib.every(Boolean), required, inputs.globals.filter((name) => name in globalThis), typeof __scope]`;
    const inputs = { modules: [...modules, 'process', 'sandbox:bundle'], globals };
    const sandbox = sandboxWith({ libraries: { lib }, modules: [] });
    expect(await outputIn(sandbox, text, { inputs })).toEqual([true, [], [], 'undefined']);
  });

  test("the same Buffer as its guest's, and none of the guest's variables in place of Node's globals", async () => {
    const lib = `exports.use = () => {
      const { Buffer: own } = { Buffer }; let process = 'own'; ({ Event } = { Event: 1 });
      with ({ URL: 'property' }) var fromWith = URL;
      return [own === require('buffer').Buffer, process, Event, fromWith, new URL('a:b').href, typeof setTimeout, globalThis.crypto.randomUUID().length];
    }`;
    const code =
      'const URL = 1, Buffer = 2; var crypto = 3; function run() { setTimeout = 4; return [lib.use(), typeof Event] }';
    const result = await sandboxWith({ libraries: { lib } }).executeCodeNode({ code });
    expect(api.unwrap(result)).toEqual([[true, 'own', 1, 'property', 'a:b', 'function', 36], 'undefined']);
  });

  test("Node's globals, though it is too large for its syntax tree", async () => {
    const lib = `'use strict'; /*${' '.repeat(7e6)}*/ exports.seen = [typeof Buffer, process.pid, (function () { return !this })()]`;
    expect(await outputIn(sandboxWith({ libraries: { lib } }), 'return lib.seen')).toEqual(['function', 1, true]);
  });

  test('a process that tells nothing of the host, and whose ticks wait for promise jobs', async () => {
    const lib = `exports.about = [process.env, process.argv, process.cwd(), process.pid, process === require('node:process')];
      exports.order = async (seen) => {
        await null;
        process.nextTick((mark) => seen.push(mark), 'tick');
        for (let turn = 0; turn < 9; turn++) await null;
        seen.push('jobs');
        return new Promise((resolve) => process.nextTick(resolve, seen));
      }`;
    expect(await outputIn(sandboxWith({ libraries: { lib } }), 'return [lib.about, await lib.order([])]')).toEqual([
      [{ NODE_ENV: 'production' }, [], '/', 1, true],
      ['jobs', 'tick'],
    ]);
  });

  test('a member that a module lacks is undefined to it, and still throws for the guest', async () => {
    const sandbox = sandboxWith({
      modules: ['zlib'],
      libraries: { lib: 'exports.type = typeof require("zlib").other' },
    });
    const text = 'try { require("zlib").other } catch (error) { return [lib.type, error.message] }';
    expect(await outputIn(sandbox, text)).toEqual(['undefined', expect.stringContaining('zlib.other')]);
  });

  test("its own sandbox's libraries, though another has registered the same text", async () => {
    const shared = 'try { exports.owner = require("own" + "er").name } catch { exports.owner = "nobody" }';
    const ofOwner = (name) => sandboxWith({ libraries: { shared, owner: `exports.name = '${name}'` } });
    const sandboxes = [sandboxWith({ libraries: { shared } }), ofOwner('Ada'), ofOwner('Bo')];
    const owners = [];
    for (const sandbox of [...sandboxes, ...sandboxes]) owners.push(await outputIn(sandbox, 'return shared.owner'));
    expect(owners).toEqual(['nobody', 'Ada', 'Bo', 'nobody', 'Ada', 'Bo']);
  });

  test.each(['', 'Math.random();'])('no logs, as it loads: %j', async (draw) => {
    const sandbox = sandboxWith({ libraries: { at: `${draw} console.log("loading"); module.exports = 1` } });
    expect(await sandbox.executeCodeNode({ code: body('return at') })).toMatchObject({ output: 1, logs: [] });
  });

  test("nothing of the run's own, if it is loaded ahead", async () => {
    const sandbox = sandboxWith({ libraries: { at: 'module.exports = typeof secret' } });
    expect(await outputIn(sandbox, 'return at', { globals: { secret: 1 } })).toBe('undefined');
  });
});

describe('what a library reads as it loads', () => {
  const inRuns = async (sandbox, text, options) => {
    const outputs = [];
    for (const each of options) outputs.push(await outputIn(sandbox, text, each));
    return outputs;
  };

  const draws = [
    'Math.random()',
    '__utils.uuid()',
    'require("crypto").randomBytes(8).toString("hex")',
    'require("crypto").randomUUID()',
    'crypto.getRandomValues(new Uint32Array(2)).join()',
    'require("other").id',
  ];
  const idGenerators = librariesOf(draws, (draw) => `const prefix = ${draw}; exports.next = () => prefix`);
  const drawing = sharedSandbox(
    { ...idGenerators, other: 'exports.id = Math.random()' },
    { modules: ['crypto'], apis: ['crypto'] },
  );

  test.each(numbered(draws))('%s is new in every run', async (_, name) => {
    expect(new Set(await inRuns(drawing, `return ${name}.next()`, Array(12).fill(undefined))).size).toBe(12);
  });

  test('a draw in a promise job is new in every run too', async () => {
    const sandbox = sandboxWith({ libraries: { ids: 'Promise.resolve().then(() => (exports.id = Math.random()))' } });
    expect(new Set(await inRuns(sandbox, 'return ids.id', Array(12).fill(undefined))).size).toBe(12);
  });

  test('a timer that it starts fires in every run', async () => {
    const ready = 'module.exports = new Promise((resolve) => setTimeout(resolve, 1, "ready"))';
    const sandbox = sandboxWith({ apis: ['timers'], libraries: { ready } });
    expect(await inRuns(sandbox, 'return ready', [{}, {}, {}])).toEqual(['ready', 'ready', 'ready']);
  });

  test('a seed replays it, from the first run on', async () => {
    const sandbox = sandboxWith({ libraries: { ids: 'module.exports = [Math.random(), __utils.uuid()]' } });
    const [first, other, again] = await inRuns(
      sandbox,
      'return [ids, Math.random()]',
      [1, 2, 1].map((seed) => ({ seed })),
    );
    expect(again).toEqual(first);
    expect(other[0]).not.toEqual(first[0]);
  });

  const readings = [
    ['Date.now()', [{ now: 5 }, { now: 6 }], [5, 6]],
    ['+new Date()', [{ now: 5 }, { now: 6 }], [5, 6]],
    ['new Date(0).getHours()', [{ timezone: 'UTC' }, { timezone: 'Asia/Tokyo' }], [0, 9]],
    ['+new Date(1970, 0, 1, 9)', [{ timezone: 'UTC' }, { timezone: 'Asia/Tokyo' }], [9 * 3_600_000, 0]],
    ['(1234.5).toLocaleString()', [{ locale: 'en' }, { locale: 'de' }], ['1,234.5', '1.234,5']],
    ['"ä".localeCompare("z")', [{ locale: 'de' }, { locale: 'sv' }], [-1, 1]],
    ['new Intl.NumberFormat().resolvedOptions().locale', [{ locale: 'en' }, { locale: 'de' }], ['en', 'de']],
    [
      'Intl.DateTimeFormat("en").resolvedOptions().timeZone',
      [{ timezone: 'UTC' }, { timezone: 'Asia/Tokyo' }],
      ['UTC', 'Asia/Tokyo'],
    ],
    ['__utils.dayjs().year()', [{ now: 1e12 }, { now: 2e12 }], [2001, 2033]],
  ];
  const reading = sharedSandbox(librariesOf(readings, ([text]) => `const at = ${text}; exports.get = () => at`));

  test.each(numbered(readings))("%s is the run's own", async (_, options, wanted, name) => {
    expect(await inRuns(reading, `return ${name}.get()`, [...options, ...options])).toEqual([...wanted, ...wanted]);
  });
});

describe('who pays for a library', () => {
  test.each(['lodash/lodash.js', 'lodash/lodash.min.js'])(
    '%s reads the clock, and is still loaded ahead',
    async (file) => {
      const sandbox = sandboxWith({ libraries: { _: BALLAST + source(file), ids: `Math.random(); require('_')` } });
      expect(await loadsInTheRun(sandbox, 'return _.partial(_.add, 1)(2)')).toBe(false);
      // Only the library that draws a value is left to the runs.
      expect(await loadsInTheRun(sandbox, 'return ids')).toBe(false);
    },
  );

  test('one that draws a value is loaded by each run that uses it', async () => {
    const sandbox = sandboxWith({ libraries: { ids: `${BALLAST} Math.random()` } });
    expect(await loadsInTheRun(sandbox, 'return ids')).toBe(true);
  });

  test.each(['ids', 'require("ids")', '(await import("ids"))', 'URL'])(
    '%s loads such a one when it is reached',
    async (use) => {
      const drawing = `${BALLAST} exports.id = Math.random()`;
      const sandbox = sandboxWith({ modules: [], libraries: { ids: drawing, URL: drawing } });
      const text = `if (inputs && ${use}.id !== ${use}.id + 0) throw new Error('it loaded twice')`;
      for (const inputs of [false, true, false]) expect(await loadsInTheRun(sandbox, text, { inputs })).toBe(inputs);
    },
  );

  test.each(['return 1', 'const lib = 1; return [0].map((lib) => lib) /* lib */', 'return { lib: "lib" }.lib'])(
    'it is never loaded for %j',
    async (text) => {
      const sandbox = sandboxWith({ libraries: { lib: SPIN } });
      for (let round = 0; round < 3; round++)
        expect(await loadsInTheRun(sandbox, text, { timeoutMs: 5000 })).toBe(false);
    },
  );

  test('a run never starts from an image with a library that it does not use', async () => {
    const sandbox = sandboxWith({ processes: 1, libraries: { a: 'globalThis.seen = 1', b: '' } });
    expect(await outputIn(sandbox, 'return [a, b, typeof seen]')).toEqual([{}, {}, 'number']);
    expect(await outputIn(sandbox, 'return [b, typeof seen]')).toEqual([{}, 'undefined']);
  });
});

describe('a library that fails', () => {
  const failures = [
    ['throw new Error("boom")', 'runtime', 'boom'],
    ['Promise.reject(new Error("later"))', 'runtime', 'later'],
    ['require("fs")', 'runtime', "'fs'"],
    ['let a; let a', 'runtime', 'failed to load'],
    [SPIN, 'timeout', 'timed out'],
    [`Math.random(); ${SPIN}`, 'timeout', 'timed out'],
    ['const a = []; for (;;) a.push(new Uint8Array(1e6))', 'memory', 'memory'],
  ];
  const failing = sharedSandbox(librariesOf(failures, ([text]) => text));

  test.each(numbered(failures))('%s gives an error that names it', async (_, kind, cause, name) => {
    const timeoutMs = kind === 'timeout' ? 300 : 30_000;
    const error = await errorOf(failing.executeCodeNode({ code: body(`return ${name}`), timeoutMs }));
    expect([error.kind, error.message]).toEqual([kind, expect.stringContaining(cause)]);
    expect(error.message).toContain(`library "${name}"`);
  });

  test('one that is too large is tried once, and again only under a higher limit', async () => {
    const sandbox = sandboxWith({
      processes: 1,
      libraries: { large: 'exports.parts = Array.from({ length: 30 }, () => new Uint8Array(1e7))' },
    });
    const code = body('return inputs && large.parts.length');
    await sandbox.executeCodeNode({ code, inputs: true });
    const { error, stats } = await sandbox.executeCodeNode({ code, inputs: true });
    expect(error).toMatchObject({ kind: 'memory', message: expect.stringContaining('library "large"') });
    expect(stats.peakMemoryBytes).toBeLessThan(1e6);
    expect(await sandbox.executeCodeNode({ code, inputs: false })).toMatchObject({ output: false });
    expect(await sandbox.executeCodeNode({ code, inputs: true, memoryLimitMb: 400 })).toMatchObject({ output: 30 });
  });

  test('one that is too large fails none of several first runs that only name it', async () => {
    const libraries = { endless: 'for (const kept = []; ; ) kept.push(new Uint8Array(3e7))' };
    const sandbox = sandboxWith({ processes: 1, libraries });
    const runs = Array.from({ length: 4 }, () => outputIn(sandbox, 'return Math.PI > 3 || endless'));
    expect(await Promise.all(runs)).toEqual([true, true, true, true]);
  });

  test('fails where the code asks for it, which can catch that', async () => {
    const sandbox = sandboxWith({ modules: [], libraries: { broken: 'throw new RangeError("boom")' } });
    expect(await outputIn(sandbox, 'try { require("broken") } catch ({ cause }) { return cause.name }')).toBe(
      'RangeError',
    );
    const code = '\n\nimport broken from "broken"; function run() {}';
    expect(await errorOf(sandbox.executeCodeNode({ code }))).toMatchObject({ kind: 'runtime', line: 3 });
  });
});
