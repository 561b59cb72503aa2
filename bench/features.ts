// The cost of each feature and interface, with isolated-vm beside it where it has the same.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { api, type CodeNodeRequest } from './api.ts';
import {
  type Action,
  atLeast,
  atMost,
  longestBlock,
  median,
  printHeading,
  printRow,
  race,
  throughput,
  timed,
} from './measure.ts';
import { freshIsolate, librarySource, ours, type Runner, sharedIsolate } from './peers.ts';
import { node, orders, reshape, small } from './workloads.ts';

const [run, fresh] = [ours(), freshIsolate()];
const request = { code: small.code, inputs: small.inputs };
const inProcess = api.createSandbox({ isolation: 'process' });

async function compare(name: string, own: Action, peer: Action, floor?: number): Promise<void> {
  const [ownMs, peerMs] = await race([own, peer]);
  printRow(name, ownMs, peerMs, peerMs / ownMs, floor ? atLeast(peerMs / ownMs, floor) : '');
}

async function besideIsolatedVm(): Promise<void> {
  printHeading('Beside a fresh isolate, median ms', 'case', 'this package', 'isolated-vm', 'ratio', 'target');
  const shared = sharedIsolate();
  await compare(
    'small call, beside a shared isolate',
    () => run(request),
    () => shared(request),
    10,
  );
  let serial = 0;
  const differing = (code: string) => ({ ...request, code: `${code} // ${serial++}` });
  await compare(
    'source that differs on every call',
    () => run(differing(request.code)),
    () => fresh(differing(request.code)),
  );

  const helper = (index: number, type: string): string =>
    `function step${index}(value${type})${type} {\n  const next = value + ${index};\n  return next % 7;\n}\n`;
  const file = (type: string): string =>
    Array.from({ length: 500 }, (_, index) => helper(index, type)).join('') + node('return step499(inputs.user.id)');
  const [typescript, javascript] = [file(': number'), file('')];
  await compare(
    '2,000 lines of TypeScript (isolated-vm gets JavaScript)',
    () => run({ ...request, code: typescript }),
    () => fresh({ ...request, code: javascript }),
  );
  await compare(
    'the same, new on every call',
    () => run(differing(typescript)),
    () => fresh(differing(javascript)),
  );

  const lodash = librarySource('_');
  const [withLodash, freshWithLodash] = [ours(api.createSandbox({ libraries: { _: lodash } })), freshIsolate('_')];
  const chunks = {
    code: node("return _.chunk(_.sortBy(inputs.rows, 'n'), 2)"),
    inputs: { rows: [{ n: 3 }, { n: 1 }, { n: 2 }] },
  };
  await compare(
    'a call that uses lodash',
    () => withLodash(chunks),
    () => freshWithLodash(chunks),
    20,
  );

  await compare(
    'small call, process isolation',
    () => ours(inProcess)(request),
    () => fresh(request),
    15,
  );
  for (const [size, bytes] of [
    ['20 KB', 2e4],
    ['2 MB', 2e6],
  ] as const) {
    const sized = reshape(bytes);
    await compare(
      `reshape ${size}, process isolation`,
      () => ours(inProcess)(sized),
      () => fresh(sized),
    );
  }

  printHeading('Small calls a second, 64 in flight', 'case', 'this package', 'isolated-vm', 'ratio', 'target');
  const rateOf = (runner: Runner): Promise<number> => throughput(() => runner(request), 64, 2000);
  const [threads, processes, peer] = [await rateOf(run), await rateOf(ours(inProcess)), await rateOf(fresh)];
  printRow(
    'threads',
    threads,
    peer,
    threads / peer,
    `${atLeast(threads, 30_000)} and ratio ${atLeast(threads / peer, 30)}`,
  );
  printRow('process isolation', processes, peer, processes / peer, '');
}

async function guestApis(): Promise<void> {
  printHeading('µs for one use, in a loop of 500', 'expression', 'µs');
  const expressions = [
    'utils.uuid()',
    "utils.pick(order, 'id', 'status')",
    "utils.omit(order, 'items')",
    "utils.groupBy(orders, 'status')",
    "utils.keyBy(orders, 'id')",
    "utils.uniqBy(orders, 'customer.city')",
    'utils.base64Encode(order.createdAt)',
    "utils.base64Decode('b3JkXzEwMDAwMA==')",
    'utils.hash(order.id)',
    "utils.hmac(order.id, 'key')",
    "utils.dayjs(order.createdAt).tz('Asia/Tokyo')",
    'console.log(order.id, order.customer)',
    'structuredClone(order)',
    "new URL('https://example.com/a?b=1').href",
    'await host.echo(order.id)',
  ];
  const options = { inputs: orders(2500), hostFunctions: { echo: (value: unknown) => value } };
  for (const expression of expressions) {
    const code = `async function run({ orders }, utils) { const [order] = orders; for (let i = 0; i < 500; i++) ${expression} }`;
    printRow(`\`${expression}\``, 2 * (await race([() => run({ code, ...options })], { rounds: 2 }))[0]);
  }
}

function inNewProcess(script: string): number {
  const root = JSON.stringify(fileURLToPath(new URL('..', import.meta.url)));
  return Number(
    execFileSync(process.execPath, [
      '-e',
      `const root = ${root}; (async () => console.log(String(await (async () => { ${script} })())))()`,
    ]),
  );
}

async function costs(): Promise<void> {
  printHeading('Other costs', 'case', 'measured', 'target');
  const workflow = { outputs: { a: small.inputs }, failedNodeIds: new Set<string>(), emit() {}, log() {} };
  const step = { id: 'b', code: small.code, fieldMappings: { user: '{{a.user}}' } };
  const core = { code: `export default ${small.code}`, codeParams: small.inputs };
  const [plain, ...nodeTypes] = await race([
    () => api.executeCodeNode(request),
    () => api.handleCodeNode(step, workflow),
    () => api.executeCoreCode(core),
  ]);
  ['handleCodeNode', 'executeCoreCode'].forEach((name, at) => {
    const extra = (nodeTypes[at]! - plain) * 1000;
    printRow(`µs that ${name} adds`, extra, atMost(extra, 20));
  });

  const waiter = { code: node('return host.wait()'), hostFunctions: { wait: () => sleep(300) } };
  const waited = await timed(() => Promise.all(Array.from({ length: 200 }, () => run(waiter))));
  printRow('ms for 200 runs that each wait 300 ms', waited, atMost(waited, 1000));

  for (const script of ['ascii', 'cyrillic'] as const) {
    const json = JSON.stringify(orders(1e7, script));
    for (const [form, inputsJson] of Object.entries({ string: json, bytes: Buffer.from(json) })) {
      const blocks = [];
      while (blocks.length < 9)
        blocks.push(await longestBlock(() => run({ code: node('return inputs'), inputsJson, outputAs: 'json' })));
      printRow(
        `ms that 10 MB of JSON in and out blocks the loop: ${script}, ${form}`,
        median(blocks),
        atMost(median(blocks), 5),
      );
    }
  }

  const [large, huge] = [reshape(2e6), reshape(2e7)];
  const [largeMs, hugeMs, peerLargeMs, peerHugeMs] = await race(
    [() => run(large), () => run(huge), () => fresh(large), () => fresh(huge)],
    { rounds: 3 },
  );
  const peakOf = async (sized: CodeNodeRequest): Promise<number> =>
    (await api.executeCodeNode(sized)).stats.peakMemoryBytes;
  const growth = (await peakOf(huge)) / (await peakOf(large));
  // It is over 10, since the smaller partly fits the processor's cache and reuses resident pages.
  printRow('time of 20 MB over that of 2 MB', hugeMs / largeMs, atMost(hugeMs / largeMs, 20));
  printRow('the same for isolated-vm', peerHugeMs / peerLargeMs, '');
  printRow('memory of 20 MB over that of 2 MB', growth, atMost(growth, 12));

  for (const [name, text] of [
    ['a small call', 'return 1'],
    ['a dayjs call', 'return utils.dayjs().format()'],
    ['an Intl call', 'return (1).toLocaleString()'],
  ] as const) {
    const script = `const start = performance.now(); await require(root).executeCodeNode({ code: '${node(text)}' }); return performance.now() - start`;
    const ms = median(Array.from({ length: 7 }, () => inNewProcess(script)));
    printRow(`ms from require to the result of ${name}`, ms, name === 'an Intl call' ? '' : atMost(ms, 50));
  }

  const perSlot = `const api = require(root), hold = () => new Promise(() => {}), pause = () => new Promise((done) => setTimeout(done, 1500));
    await api.executeCodeNode({ code: '${node('')}' }); const before = process.memoryUsage.rss();
    for (let i = 0; i < 200; i++) api.executeCodeNode({ code: '${node('return host.hold()')}', hostFunctions: { hold }, timeoutMs: 1700 });
    await pause(); return (process.memoryUsage.rss() - before) / 200 / 1024`;
  printRow('resident KiB for each idle slot', inNewProcess(perSlot), '');
}

await besideIsolatedVm();
await inProcess.close();
await guestApis();
await costs();
