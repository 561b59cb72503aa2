// Statements, as lists of lines. A block's lines are indented, which is how the reducer finds them.
import { condition, expression, parts } from './expressions.mjs';
import { FORMS, KINDS } from './scope.mjs';

const indented = (lines) => lines.map((line) => `  ${line}`);

/** One to three statements, in `scope` itself. */
function block(scope, depth) {
  const { random } = scope;
  const statement = () => random.pick(depth > 0 && random.int(2) ? COMPOUND : SIMPLE)(parts(scope), depth - 1);
  return indented(Array.from({ length: scope.isSmall ? 1 : 1 + random.int(3) }, statement).flat());
}

const innerBlock = (a, depth) => block(a.scope.inner(), depth);

/** `head` declares the loop's variables in the scope that it gets. */
function loop(a, depth, head, end = '}') {
  const labels = a.scope.random.list(a.one(0, 1, 2), () => a.scope.name('label'));
  const jumps = ['break', 'continue', ...labels.flatMap((label) => [`break ${label}`, `continue ${label}`])];
  const scope = a.scope.inner({ jumps: [...a.scope.jumps, ...jumps] });
  const first = `${labels.map((label) => `${label}: `).join('')}${head(scope)} {`;
  return [first, '  if (!more()) break;', ...block(scope, depth), end];
}

/** The source of an array or object pattern, and its value. */
function destructuring(a, target) {
  const [first, second] = [a.number, a.number];
  if (a.one(true, false)) {
    const value = iterable(a, false);
    return `[${target('number')} = ${first}, ${a.one('', ', ')}${target('number')}${a.one(true, false) ? '' : `, ...${target('array')}`}] = ${value}`;
  }
  const value = a.object;
  const rest = a.one(true, false) ? '' : `, ...${target('object')}`;
  return `{ p: ${target('number')} = ${first}, [${a.one('"q"', 'log("r")')}]: ${target('number')} = ${second}${rest} } = ${value}`;
}

function declaration(a) {
  const kind = a.one(...KINDS);
  const value = expression(a.scope, kind);
  const keyword = a.one('let', 'let', 'const', 'var');
  return `${keyword} ${a.scope.declare(kind, { isWritable: keyword !== 'const' })} = ${value};`;
}

const SIMPLE = [
  declaration,
  declaration,
  (a) => `log(${expression(a.scope, a.one(...KINDS))});`,
  (a) => `log(${a.scalar} + ${a.scalar});`,
  (a) => `log(${a.call('pure number', 'pure array', 'pure object') ?? a.number});`,
  (a) => `${a.place} = ${expression(a.scope, 'number')};`,
  (a) => `${a.place} += +${a.number};`,
  (a) => `${a.target('string')} += ${a.one("'x'", "'€'", `+${a.number}`)};`,
  (a, _, kind = a.one(...KINDS)) => `${a.target(kind)} = ${a[kind]};`,
  (a) => `${a.array}.${a.one('push', 'push', 'unshift')}(${a.scalar});`,
  (a) => `${a.array}.length = ${a.number} & 7;`,
  (a) => (a.one(true, false) ? `delete ${a.object}.${a.key};` : `delete ${a.array}[${a.index}];`),
  (a) => `Object.setPrototypeOf(${a.object}, { ${a.key}: ${a.number} });`,
  (a) => a.one(`map.set(${a.scalar}, ${a.number});`, `map.delete(${a.scalar});`),
  (a) => `shared.${a.key} = ${a.number};`,
  (a) => `let ${destructuring(a, (kind) => a.scope.declare(kind))};`,
  (a) => `(${destructuring(a, (kind) => a.target(kind))});`,
  (a) => `[${a.place}, ${a.target('object')}, ${a.place}] = [${a.number}, ${a.object}${a.one('', `, ${a.number}`)}];`,
  (a) => `later(() => [${a.scope.variable('number')}, ${a.target('number')}++]);`,
  (a) => `later(() => ${a.scope.variables.at(-1).name});`,
  (a) => `if (${a.test}) ${a.one(...a.scope.jumps, `return ${a.number}`)};`,
  (a) => `if (${a.test}) ${a.one(...a.scope.jumps, `throw ${a.scalar}`)};`,
  (a) => (a.scope.isGenerator ? `log(yield${a.one(` ${a.number}`, `* ${delegate(a)}`)});` : `log(${a.number});`),
  (a) =>
    a.scope.isAsync
      ? `log(await ${a.one('', '', 'Promise.resolve', 'Promise.reject')}(${a.number}));`
      : `${a.visit('forEach', 'number')};`,
  (a) => `start(${a.call('async') ?? `Promise.resolve(${a.number})`});`,
];

/** Against the standard, Node 24's `for await` closes a plain iterator that has thrown, so it gets no `counter`. */
function iterable(a, isAsync = a.scope.isAsync) {
  const generated = (isAsync && a.call('asyncGenerator')) || (a.one(true, false) && a.call('generator'));
  return generated || a.one(a.array, a.array, 'map.keys()', isAsync ? a.array : `counter(${a.number})`);
}

/** Node 20 follows an older standard when an async generator delegates to an iterator that has no `throw`. */
const delegate = (a) =>
  a.scope.isAsync ? (a.call('asyncGenerator', 'generator') ?? '(function* () { yield 1; })()') : iterable(a);

function countingHead(a, scope) {
  const limit = a.one('3', '4', `${a.scope.variable('array')}.length`);
  const [keyword, start] = a.one(['let', 0], ['let', 0], ['var', 0], ['let', a.number]);
  const counter = scope.declare('number');
  return `for (${keyword} ${counter} = ${start}; ${counter} < ${limit}; ${counter}${a.one('++', '++', ' += 0.75')})`;
}

function tryStatement(a, depth) {
  const caught = a.scope.inner();
  const error = caught.name('error');
  const handler = [`} catch (${error}) {`, `  later(() => ${error});`, ...block(caught, depth)];
  const finalizer = ['} finally {', ...innerBlock(a, depth)];
  return ['try {', ...innerBlock(a, depth), ...a.one(handler, handler, finalizer, [...handler, ...finalizer]), '}'];
}

function switchStatement(a, depth) {
  const scope = a.scope.inner({ jumps: [...a.scope.jumps, 'break'] });
  const head = `switch (${a.number}) {`;
  const clauses = a.one(['case 0', 'default', 'case 1'], ['case 2', "case '7'", 'case -0', 'default']);
  return [head, ...clauses.flatMap((clause) => [`${clause}:`, ...block(scope, Math.min(depth, 0))]), '}'];
}

function labelledBlock(a, depth) {
  const label = a.scope.name('label');
  return [`${label}: {`, ...block(a.scope.inner({ jumps: [...a.scope.jumps, `break ${label}`] }), depth), '}'];
}

export function functionDeclaration(outer, depth, form = outer.random.pick(['plain', 'plain', ...Object.keys(FORMS)])) {
  const { random } = outer;
  const scope = outer.inFunction(form);
  const kinds = ['number', ...random.list(3, () => random.pick(KINDS))];
  const parameters = kinds.map((kind) => {
    const initial = random.int(6) ? '' : ` = ${expression(scope.inFunction(), kind, 1)}`;
    return scope.declare(kind) + initial;
  });
  const name = outer.name('f');
  const body = [...block(scope, depth), ...block(scope, depth), `  return ${expression(scope, 'number')};`];
  outer.functions.push({ name, kinds, form });
  return [`${FORMS[form]} ${name}(${parameters.join(', ')}) {`, '  spend();', ...body, '}'];
}

/** What may come before a pure function's result. The last two are effects, on a path that may be rare. */
const PURE_STATEMENTS = [
  declaration,
  (a, kind) => `if (${a.test}) return ${a[kind]};`,
  (a) => `${a.scope.variables.findLast(({ kind, isWritable }) => kind === 'number' && isWritable).name} = ${a.number};`,
  (a, _, value = a.array) => `let [${a.scope.declare('number')}, ${a.scope.declare('number')}] = ${value};`,
  (a, _, value = a.object) => `let { ${a.key}: ${a.scope.declare('number')} } = ${value};`,
  (a) => `if (${a.test}) throw ${a.scalar};`,
  (a) => `if (${a.test}) ${a.one(`log(${a.number})`, `shared.${a.key} = ${a.number}`)};`,
];

/** Declares a function for the compiler to inline, and gives its lines. It calls only earlier ones, so it needs no fuel. */
export function pureDeclaration(outer) {
  const { random } = outer;
  const result = random.pick(['number', 'number', 'array', 'object']);
  const form = `pure ${result}`;
  const scope = outer.inFunction(form);
  const kinds = ['number', ...random.list(2, () => random.pick(KINDS))];
  const parameters = kinds.map((kind) => scope.declare(kind));
  const statements = random.list(2, () => random.pick(PURE_STATEMENTS)(parts(scope), result));
  const body = [...statements, `return ${expression(scope, result)};`];
  const name = outer.name('pure');
  outer.functions.push({ name, kinds, form });
  return [`function ${name}(${parameters.join(', ')}) {`, ...indented(body), '}'];
}

function classDeclaration(a) {
  const name = a.scope.name('Class');
  const parent = a.scope.functions.findLast(({ form }) => form === 'class')?.name;
  const member = () => parts(a.scope.inFunction());
  const made = member();
  const parameter = made.scope.declare('number');
  const members = [
    `#hidden = (spend(), ${member().number});`,
    `q = ${member().scope.variable('number')};`,
    `constructor(${parameter}) { ${parent ? `super(${made.number}); ` : ''}this.${a.key} = ${made.number}; }`,
    `get p() { spend(); return this.#hidden++ - ${parent ? 'super.p' : member().number}; }`,
    `set p(value) { this.#hidden = log(value); }`,
  ];
  a.scope.functions.push({ name, kinds: ['number'], form: 'class' });
  return [
    `class ${name}${parent ? ` extends ${parent}` : ''} {`,
    ...indented(members),
    '}',
    `${a.target('object')} = new ${name}(${a.number});`,
  ];
}

const COMPOUND = [
  (a, depth) => [`if (${condition(a.scope)}) {`, ...innerBlock(a, depth), '} else {', ...innerBlock(a, depth), '}'],
  (a, depth) => loop(a, depth, (scope) => countingHead(a, scope)),
  (a, depth) => loop(a, depth, (scope) => countingHead(a, scope)),
  (a, depth) => loop(a, depth, () => `while (${a.test})`),
  (a, depth) => loop(a, depth, () => 'do', `} while (${a.test});`),
  (a, depth) => loop(a, depth, (scope) => `for (let ${scope.declare('string')} in ${a[a.one('object', 'array')]})`),
  (a, depth) => loop(a, depth, (scope) => `for (let ${scope.declare('number')} of ${iterable(a, false)})`),
  (a, depth) =>
    loop(
      a,
      depth,
      (scope) => `for ${a.scope.isAsync ? 'await ' : ''}(let ${scope.declare('number')} of ${iterable(a)})`,
    ),
  tryStatement,
  tryStatement,
  switchStatement,
  labelledBlock,
  (a, depth) => functionDeclaration(a.scope, Math.min(depth, 0)),
  classDeclaration,
];
