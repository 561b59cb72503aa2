import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { APIS, MODULES } from '../../src/guest/catalog.ts';
import { root } from '../support/api.mjs';

const file = join(root, 'dist/guest.d.ts');
const program = ts.createProgram([file], { lib: ['lib.es2024.d.ts'], types: [] });
const checker = program.getTypeChecker();

test.each(Object.entries(MODULES))('the types have %s, with just the members that it has', (name, { members }) => {
  const module = checker.getAmbientModules().find((each) => each.name === `"${name}"`);
  const declared = checker.getTypeOfSymbol(checker.resolveExternalModuleSymbol(module)).getProperties();
  const names = declared.map((member) => member.name).filter((member) => member !== 'prototype');
  expect(names.sort()).toEqual(members?.toSorted() ?? expect.any(Array));
});

test("the types have every API's globals", () => {
  const declared = checker.getSymbolsInScope(program.getSourceFile(file), ts.SymbolFlags.Value).map(({ name }) => name);
  const globals = Object.values(APIS).flatMap(Object.values).flat();
  expect(globals.filter((name) => !declared.includes(name))).toEqual([]);
});
