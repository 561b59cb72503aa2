// The work from which the release build learns what is hot. The argument is the folder of the package to run it in.
//
// None of it is in the benchmarks, so they still measure code that the build has not seen. What matters is breadth: a path
// that is taken only a few times here is optimized for size.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIBRARY_STEPS } from './libraries.mjs';
import { inputsOf } from './records.mjs';
import language from './steps/language.mjs';
import numbers from './steps/numbers.mjs';
import objects from './steps/objects.mjs';
import text from './steps/text.mjs';

/** @type {(name: string) => unknown} */
const load = (name) => createRequire(import.meta.url)(resolve(process.argv[2] ?? '.', 'dist', name));
const { createSandbox, unwrap } = /** @type {typeof import('../../src/host/index.ts')} */ (load('index.js'));
const { bundlePackage } = /** @type {typeof import('../../src/host/bundle/index.ts')} */ (load('bundle.js'));

/** @typedef {import('../../src/host/index.ts').CodeNodeRequest} Request */

const STEPS = Object.values({ ...language, ...numbers, ...objects, ...text }).map((step) =>
  String(step).replace(/^(async )?/, '$&function '),
);

const bundles = Object.keys(LIBRARY_STEPS).map(async (name) => [name, await bundlePackage(name)]);
const sandbox = createSandbox({
  libraries: Object.fromEntries(await Promise.all(bundles)),
  // An addon with counters is slow, and a machine that builds may be busy.
  timeoutMs: 600_000,
});

/** @type {(request: Request) => Promise<unknown>} */
const run = async (request) => unwrap(await sandbox.executeCodeNode(request));

/** Steps that arrive alone, with new code and then again. */
async function shortRuns() {
  for (let round = 0; round < 30; round++) {
    const inputs = inputsOf(3 + (round % 15));
    for (const step of STEPS) {
      const request = { code: `${'\n'.repeat(round)}${step}`, inputs };
      await run(request);
      if (round % 2) await sleep(1);
      await run(request);
    }
  }
}

/** Long enough to be compiled, with each way for data to cross. */
async function longRuns() {
  const inputs = inputsOf(1000);
  const inputsJson = JSON.stringify(inputs);
  for (const code of STEPS) {
    await run({ code, inputs, jit: false });
    await run({ code, inputs });
    await run({ code, inputs, timezone: 'America/Chicago' });
    await run({ code, inputs, serialization: 'clone' });
    await run({ code, inputsJson, outputAs: 'json' });
    await run({ code, inputs });
  }
}

async function libraryRuns() {
  const inputs = inputsOf(150);
  for (const code of Object.values(LIBRARY_STEPS)) {
    for (let round = 0; round < 4; round++) await run({ code, inputs, form: 'body', modules: [] });
  }
}

/** What a backend adds to a step: TypeScript, its own functions, live logs and richer data. */
async function integratedRuns() {
  const code = `interface Parcel { code: string; sent: Date; stops: Set<string> }
    export default async function ({ parcels }: { parcels: [number, Parcel][] }) {
      for (const [id, parcel] of parcels) console.log('parcel', id, rate(parcel.code), await host.track(parcel));
      return new Map(parcels);
    }`;
  const parcels = inputsOf(20).parcels.map(({ id, code: tracking, sentAt, stops }) => {
    const parcel = { code: tracking, sent: new Date(sentAt), stops: new Set(stops), scan: new Uint8Array(64) };
    return /** @type {const} */ ([id, parcel]);
  });
  for (let round = 0; round < 100; round++) {
    await run({
      code: `${code} // ${round}`,
      inputs: { parcels },
      serialization: round % 2 ? 'clone' : 'json',
      hostFunctions: { track: async (parcel) => parcel },
      syncFunctions: { rate: () => round },
      onLog: () => {},
    });
  }
}

await shortRuns();
await longRuns();
await libraryRuns();
await integratedRuns();
await sandbox.close();
