const { createSandbox, executeCodeNode, unwrap } = require('code-node-sandbox');

const request = { code: 'export default (n: number) => n.toLocaleString("de")', inputs: 1234.5 };
Promise.all([executeCodeNode(request), createSandbox({ isolation: 'process' }).executeCodeNode(request)]).then(
  (results) => console.log(...results.map(unwrap)),
);
