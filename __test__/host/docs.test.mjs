// Runs the examples in the docs. What one prints, or a Code node returns, must match its `// →` comments.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { MODULE_NAMES } from '../../src/guest/catalog.ts';
import { api, root } from '../support/api.mjs';
import { node, tempDir } from '../support/node.mjs';

const pagesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((file) => file.endsWith('.md'))
    .map((file) => join(folder, file));
const read = (page) => readFileSync(join(root, page), 'utf8').replaceAll('\r\n', '\n');
const pages = ['.', 'docs', 'examples'].flatMap(pagesIn);
const packed = ['README.md', 'LICENSE', ...JSON.parse(read('package.json')).files];
const isPacked = (path) => packed.includes(path.split(sep)[0]);

const examples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```[jt]s\n(?!\/\/ Before)([^]*?)^```/gm)].map(([, code], index) => ({
    name: `${page}, example ${index + 1}`,
    code,
    wanted: code.match(/(?<=\/\/ → ).*/g).join('\n'),
  })),
);
const isBackend = ({ code }) => /^import /m.test(code);

/** A project that has this package and lodash installed, and the backend examples as its files. */
function project() {
  const dir = tempDir();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(root, join(dir, 'node_modules/code-node-sandbox'), 'junction');
  for (const name of ['lodash', '@types'])
    symlinkSync(join(root, 'node_modules', name), join(dir, 'node_modules', name), 'junction');
  const files = examples.filter(isBackend).map((example, index) => {
    writeFileSync(join(dir, `${index}.mts`), example.code);
    return { ...example, file: join(dir, `${index}.mts`) };
  });
  return { dir, files };
}

test('the backend examples are strict TypeScript, and print what they say', async () => {
  const { dir, files } = project();
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    skipLibCheck: true,
    types: ['node'],
  };
  const program = ts.createProgram(
    files.map(({ file }) => file),
    options,
  );
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options))).toBe('');
  program.emit();
  expect(files.length).toBeGreaterThan(10);
  for (const { name, file, wanted } of files) {
    const printed = await node([file.replace(/mts$/, 'mjs')], { cwd: dir, env: { FORCE_COLOR: '0' } });
    expect(printed, name).toMatchObject({ status: 0, stdout: `${wanted}\n` });
  }
});

test.each(examples.filter((example) => !isBackend(example)))('$name returns what it says', async ({ code, wanted }) => {
  expect(api.unwrap(await api.executeCodeNode({ code, modules: MODULE_NAMES, outputAs: 'json' }))).toBe(wanted);
});

describe.each(pages)('%s', (page) => {
  test('has no link that is broken, or that leaves the package', () => {
    const anchorsOf = (target) =>
      read(target)
        .match(/(?<=^#+ ).*/gm)
        .map((heading) =>
          heading
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-'),
        );
    const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !isPacked(target) || !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
