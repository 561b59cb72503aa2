import { seeded } from '../support/seeded.mjs';
import { KINDS, Scope } from './scope.mjs';
import { functionDeclaration, pureDeclaration } from './statements.mjs';

/** How a round uses a function of each form. A generator is also resumed by `throw` or `return`. */
const USES = {
  plain: (call) => `log(${call});`,
  async: (call) => `start(${call});`,
  generator: (call, last) =>
    `for (const it of [${call}]) log(it.next()), log(it.next(3)), log(it.${last}(1)), log(it.next());`,
  asyncGenerator: (call, last) =>
    `for (const it of [${call}]) start(it.next()), start(it.next(3)), start(it.${last}(1));`,
};

/**
 * The source of the program for a seed: a function that takes the harness's tools, and returns the function that plays
 * a round. Its variables live on from round to round, and its functions get other types and shapes in later rounds.
 * A small one has a single function of two statements beside the pure ones, which is several times quicker to compile.
 */
export function programOf(seed, isSmall = false) {
  const random = seeded(seed);
  const scope = new Scope(random, isSmall);
  const variables = [...new Set(KINDS)].map((kind) => `${scope.declare(kind)} = input('${kind}')`);
  const pure = Array.from({ length: isSmall ? 2 : 3 }, () => pureDeclaration(scope)).flat();
  const helper = !isSmall && random.int(2) ? functionDeclaration(scope, 0) : [];
  const main = functionDeclaration(scope, random.pick(isSmall ? [0, 0, 1] : [1, 1, 2]));
  const { name, kinds, form } = scope.functions.at(-1);
  const call = `${name}(${kinds.map((kind) => `input('${kind}')`).join(', ')})`;
  return [
    `(function (tools) { ${random.int(3) ? '' : "'use strict'; "}const { log, input, more, spend, later, start, counter, LONG } = tools;`,
    `let ${variables.join(', ')};`,
    `const shared = ${scope.variable('object')}, map = new Map([[1, 2]]);`,
    ...(random.int(3) ? [] : [`${scope.variable('object')} = Object.create(shared);`]),
    ...pure,
    ...helper,
    ...main,
    `return () => { ${USES[form](call, random.pick(['next', 'return', 'throw']))} };`,
    '})',
  ].join('\n');
}
