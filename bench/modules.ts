// Each module and API beside Node's own. Our time is a whole call: a fresh heap, the inputs, `require` and the output.
// Node's is the same function called directly, with its modules loaded and its code warm.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { api, type RunOptions } from './api.ts';
import { atMost, contest, printHeading, printRow, race } from './measure.ts';
import { localCases, networkCases } from './module-cases.ts';

const { only = '' } = parseArgs({ options: { only: { type: 'string' } } }).values;

const grants: RunOptions = {
  modules: [
    'crypto',
    'zlib',
    'axios',
    'form-data',
    'buffer',
    'querystring',
    'url',
    'path',
    'events',
    'timers/promises',
    'dayjs',
    'util',
  ],
  apis: ['timers', 'fetch', 'Buffer', 'crypto'],
};

const server = createServer(async (request, response) => response.end(await buffer(request)));
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const granted = api.createSandbox({ ...grants, http: { allow: [origin] } });

printHeading('Modules and APIs, ms', 'case', 'this package', 'Node', 'ratio', 'least, this package', 'least, Node');
for (const [name, body, inputs = null] of [...localCases, ...networkCases(origin)]) {
  if (!new RegExp(only).test(name)) continue;
  const code = `async function run(inputs) { ${body} }`;
  const direct = new Function('require', `return ${code}`)(createRequire(import.meta.url));
  const copy = JSON.parse(JSON.stringify(inputs));
  const inGuest = async () => api.unwrap(await granted.executeCodeNode({ code, inputs }));
  const onNode = () => direct(copy);
  assert.deepEqual(await inGuest(), await onNode(), name);
  const [ours, nodes] = await contest([inGuest, onNode], { rounds: 3 });
  printRow(name, ours.medianMs, nodes.medianMs, nodes.medianMs / ours.medianMs, ours.leastMs, nodes.leastMs);
}

printHeading('A small call that uses none of them, ms', 'no grants', 'every grant', 'ratio', 'target');
const request = { code: 'function run(inputs) { return inputs.a + 1 }', inputs: { a: 1 } };
const unused = api.createSandbox(grants);
const [plainMs, grantedMs] = await race([() => api.executeCodeNode(request), () => unused.executeCodeNode(request)]);
printRow(plainMs, grantedMs, grantedMs / plainMs, atMost(grantedMs / plainMs, 1.1));

await Promise.all([granted.close(), unused.close()]);
server.close().closeAllConnections();
