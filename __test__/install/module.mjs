import { createSandbox, executeCodeNode, unwrap } from 'code-node-sandbox';

const request = { code: 'export default (n: number) => n.toLocaleString("de")', inputs: 1234.5 };
const isolated = createSandbox({ isolation: 'process' });
console.log(unwrap(await executeCodeNode(request)), unwrap(await isolated.executeCodeNode(request)));
