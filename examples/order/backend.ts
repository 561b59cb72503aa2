// What a backend does with the code that its user saved.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { executeCodeNode } from 'code-node-sandbox';

const read = (file: string): string => readFileSync(join(__dirname, file), 'utf8');

async function main(): Promise<void> {
  const result = await executeCodeNode({ code: read('step.ts'), inputs: JSON.parse(read('inputs.json')) });
  for (const line of result.logs) console.error(line);
  if (result.ok) return console.log(JSON.stringify(result.output, null, 2));
  console.error(`${result.error.kind}: ${result.error.message}\n${result.error.frame ?? ''}`);
  process.exitCode = 1;
}

void main();
