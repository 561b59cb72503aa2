import { type CodeNodeRequest, type ErrorKind, executeCodeNode, unwrap } from 'code-node-sandbox';

const request: CodeNodeRequest = { code: 'export default (n) => [n.toLocaleString("de")]', inputs: 1234.5 };
const result = await executeCodeNode<string[]>(request);

// @ts-expect-error There is no output until `ok` has been checked.
void result.output;
// @ts-expect-error An option is misspelled.
void (() => executeCodeNode({ code: '', timeout: 1 }));

const text: string | ErrorKind = result.ok ? result.output.join() : result.error.kind;
const json: string = unwrap(await executeCodeNode({ ...request, outputAs: 'json' }));
console.log(text, JSON.parse(json)[0]);
