// Expressions of each kind. No value may double in each turn of a loop, so one operand of `+` is always a number or a
// constant, and whatever joins strings, arrays or BigInts is cut to size.

const NUMBERS = ['0', '1', '2', '3', '7', '31', '(-1)', '0.5', '(-0)', '2147483647', '(-2147483648)', '65536', '1e10'];
const STRINGS = ["'a'", "''", "','", "'12'", "'é'", "'b '", 'LONG'];
const ARITHMETIC = ['-', '*', '*', '/', '%', '&', '|', '^', '<<', '>>', '>>>'];
const COMPARISONS = ['<', '<=', '>', '>=', '==', '!=', '===', '!=='];
export const KEYS = ['p', 'q', 'r'];

const LEAVES = {
  number: NUMBERS,
  string: STRINGS,
  bigint: ['1n', '(-3n)', '4294967296n', '(-9007199254740993n)'],
  array: ['[1, 2, 3]', '[4, , 6]'],
  object: ['({ p: 1, q: 2 })'],
};

/** An expression of this kind that can be an operand as it stands. */
export function expression(scope, kind, depth = 2) {
  const { random } = scope;
  if (depth <= 0 || random.int(6) === 0) return random.int(4) ? scope.variable(kind) : random.pick(LEAVES[kind]);
  return random.pick((scope.isPure ? PURE_RULES : RULES)[kind])(parts(scope, depth - 1));
}

export const condition = (scope, depth = 1) =>
  scope.random.pick(scope.isPure ? PURE_CONDITIONS : CONDITIONS)(parts(scope, depth));

/** What the rules build from. Each read of a getter makes new text. */
class Parts {
  constructor(scope, depth) {
    this.scope = scope;
    this.depth = depth;
  }
  get number() {
    return expression(this.scope, 'number', this.depth);
  }
  get string() {
    return expression(this.scope, 'string', this.depth);
  }
  get bigint() {
    return expression(this.scope, 'bigint', this.depth);
  }
  get array() {
    return expression(this.scope, 'array', this.depth);
  }
  get object() {
    return expression(this.scope, 'object', this.depth);
  }
  get scalar() {
    return this.scope.random.int(4) ? this.number : this.string;
  }
  get test() {
    return condition(this.scope, this.depth - 1);
  }
  get key() {
    return this.one(...KEYS);
  }
  /** Small enough to write at, though not always a valid index. */
  get index() {
    return `${this.number} ${this.one('& 3', '% 9', '% 40')}`;
  }
  /** Somewhere to store a number. */
  get place() {
    const { scope } = this;
    if (scope.random.int(2)) return this.target('number');
    return scope.random.int(2)
      ? `${scope.variable('object')}.${this.key}`
      : `${scope.variable('array')}[${this.index}]`;
  }
  target(kind) {
    return this.scope.variable(kind, { toWrite: true });
  }
  one(...choices) {
    return this.scope.random.pick(choices);
  }
  /** An arrow function of two numbers, which may first change something, such as the array that it is called for. */
  callback(result, array = this.scope.variable('array')) {
    const inside = parts(this.scope.inFunction(), Math.max(this.depth, 1));
    const parameters = `${inside.scope.declare('number')}, ${inside.scope.declare('number')}`;
    const effect = this.one('', '', '', `${array}.pop(), `, `${array}.length = 1, `, `${array}[5] = 2.5, `);
    return `(${parameters}) => (spend(), ${effect}${inside[result]})`;
  }
  /** A call of an array's method that takes a callback. */
  visit(method, result, rest = '') {
    const array = this.scope.variable('array');
    return `${array}.${method}(${this.callback(result, array)}${rest})`;
  }
  /** Calls a function of one of these forms, if there is any. */
  call(...forms) {
    const fitting = this.scope.functions.filter(({ form }) => forms.includes(form));
    if (fitting.length === 0) return undefined;
    const { name, kinds, form } = this.one(...fitting);
    const values = kinds.slice(0, this.one(9, 9, 9, 1)).map((kind) => this[kind]);
    if (form === 'class') return `new ${name}(${values})`;
    return this.one(
      `${name}(${values})`,
      `${name}(${values})`,
      `${name}(...[${values}])`,
      `${name}.call(0, ${values})`,
    );
  }
}

export const parts = (scope, depth = 1) => new Parts(scope, depth);

// What is pure changes nothing and calls little, so that the compiler can inline a function that is made of it.
const PURE_CONDITIONS = [
  (a) => `(${a.number} ${a.one(...COMPARISONS)} ${a.number})`,
  (a) => `(${a.number} ${a.one(...COMPARISONS)} ${a.number})`,
  (a) => `(${a.number} & 1)`,
  (a) => `(!${a.scalar})`,
  (a) => `(${a.string} ${a.one(...COMPARISONS)} ${a.scalar})`,
  (a) => `(${a.number} ${a.one('==', '===', '!==')} ${a.one('null', 'undefined')})`,
  (a) => `(typeof ${a.scalar} === '${a.one('number', 'string', 'undefined', 'object')}')`,
  (a) => (a.depth > 0 ? `(${a.test} ${a.one('&&', '||')} ${a.test})` : a.number),
];

const CONDITIONS = [
  ...PURE_CONDITIONS,
  (a) => `(${a.string} + ${a.scalar} ${a.one(...COMPARISONS)} [${a.string}, ${a.scalar}].join(''))`,
  (a) => `(${a.bigint} ${a.one(...COMPARISONS)} ${a.scalar})`,
  (a) => `(${a.index} in ${a.array})`,
  (a) => `('${a.key}' in ${a.object})`,
  (a) => `${a.array}.includes(${a.number})`,
];

const PURE_RULES = {
  number: [
    (a) => `(${a.number} + +${a.number})`,
    (a) => `(${a.one(...NUMBERS)} + ${a.number})`,
    (a) => `(${a.number} ${a.one(...ARITHMETIC)} ${a.number})`,
    (a) => `(${a.number} ${a.one(...ARITHMETIC)} ${a.number})`,
    (a) => `(${a.number} ${a.one('&&', '||', '??')} ${a.number})`,
    (a) => `(${a.one('-', '+', '~')}${a.scalar})`,
    (a) => `(${a.test} ? ${a.number} : ${a.scalar})`,
    (a) => `${a.array}[${a.number}]`,
    (a) => `${a.array}[${a.index}]`,
    (a) => `${a.object}${a.one('.', '.', '?.')}${a.key}`,
    (a) => `${a.object}[${a.test} ? 'p' : 'q']`,
    (a) => `${a[a.one('array', 'string')]}.length`,
    (a) => `Math.${a.one('min', 'max', 'imul')}(${a.number}, ${a.number})`,
    (a) => `Math.${a.one('abs', 'floor', 'ceil', 'round', 'trunc', 'sqrt', 'sign', 'fround')}(${a.number})`,
    (a) => a.call('pure number') ?? a.number,
  ],
  string: [(a) => `(typeof ${a.number})`, (a) => `${a.string}[${a.index}]`],
  bigint: [(a) => `(${a.one('-', '~')}${a.bigint})`],
  array: [(a) => `[${a.number}, ${a.scalar}]`, (a) => a.call('pure array') ?? a.array],
  object: [(a) => `({ ${a.key}: ${a.number}, q: ${a.scalar} })`, (a) => a.call('pure object') ?? a.object],
};

const RULES = {
  number: [
    ...PURE_RULES.number,
    (a) => `(${a.place}${a.one('++', '--')})`,
    (a) => `(${a.one('++', '--')}${a.place})`,
    (a) => `(${a.place} ${a.one('', '&&', '||', '??', ...ARITHMETIC)}= ${a.number})`,
    (a) => `${a.string}.${a.one('charCodeAt', 'codePointAt', 'indexOf')}(${a.number})`,
    (a) => `${a.array}.${a.one('indexOf', 'lastIndexOf', 'at')}(${a.number})`,
    (a) => `${a.array}.${a.one('pop', 'shift')}()`,
    (a) => `Number(${a[a.one('bigint', 'string')]})`,
    (a) => a.visit(a.one('find', 'findIndex', 'findLast', 'some', 'every'), 'test'),
    (a) => a.visit(a.one('reduce', 'reduceRight'), 'number', ', 0'),
    (a) => `log(${a.number})`,
    (a) => `({ valueOf: ${a.callback('number')} } ${a.one('-', '*', '<', '|')} ${a.number})`,
    (a) => a.one(`map.get(${a.scalar})`, 'map.size'),
    (a) => `${a.object}.method?.(${a.number})`,
    (a) => a.call('plain') ?? a.number,
    (a) => a.call('pure number') ?? a.number,
    (a) => `${a.call('pure object') ?? a.object}.${a.key}`,
    (a) => `${a.call('pure array') ?? a.array}[${a.index}]`,
    (a) => (a.scope.isAsync ? `(await ${a.call('async') ?? a.number})` : a.number),
    (a) => (a.scope.isGenerator ? `(yield ${a.number})` : a.number),
  ],
  string: [
    ...PURE_RULES.string,
    (a) => `(${a.string} + ${a.one(...STRINGS)})`,
    (a) => `(${a.scalar} + ${a.string} + '').slice(-1500)`,
    (a) => `\`\${${a.scalar}}-\${${a[a.one('array', 'bigint', 'number')]}}\`.slice(0, 700)`,
    (a) => `${a.string}.${a.one('slice', 'substring')}(${a.number}, ${a.number})`,
    (a) => `${a.string}.${a.one('toUpperCase', 'trim')}()`,
    (a) => `JSON.stringify([${a[a.one('array', 'object', 'scalar')]}]).slice(0, 90)`,
    (a) =>
      `${a.string}.slice(0, 20).${a.one('replace', 'replaceAll')}(${a.one('/\\w/g', "'b'", '/(\\d)|$/g')}, ${a.one("'$&$1'", a.callback('number'))}).slice(0, 700)`,
    (a) => `${a.string}.${a.one('padStart', 'padEnd')}(${a.number} & 15, ${a.string})`,
    (a) => `(+${a.number}).${a.one('toFixed(2)', 'toString(16)', 'toPrecision(3)')}`,
  ],
  bigint: [
    ...PURE_RULES.bigint,
    (a) => `BigInt.asIntN(${a.one(32, 64, 90)}, ${a.bigint} ${a.one(...'+-*/%&|^')} ${a.bigint})`,
    (a) => `BigInt.asUintN(70, ${a.bigint} ${a.one('<<', '>>')} ${a.bigint} % 70n)`,
    (a) => `BigInt(${a.number} | 0)`,
  ],
  array: [
    ...PURE_RULES.array,
    (a) => `[${a.number}, ${a.one('', a.scalar)}, ${a.number}]`,
    (a) => `[${a.number}, ...${a[a.one('array', 'array', 'string')]}].slice(0, 8)`,
    (a) => `[...${a.call('generator') ?? a.array}].slice(0, 8)`,
    (a) => `${a.array}.concat(${a.array}).slice(${a.number}).slice(-8)`,
    (a) => `${a.array}.splice(${a.number}, ${a.number}${a.one('', ', 1', ', 1, 2, 3')})`,
    (a) => `${a.array}.${a.one('reverse()', 'sort()', 'fill(1.5, 2)', 'copyWithin(1, 0)', 'toReversed()')}`,
    (a) => `Object.${a.one('keys', 'values')}(${a[a.one('array', 'object')]})`,
    (a) => `[...new Set(${a.array})]`,
    (a) => a.visit('map', 'number'),
    (a) => a.visit('filter', 'test'),
    (a) => `${a.visit('flatMap', 'array')}.slice(0, 8)`,
    (a) => `${a.string}.split(${a.one("''", "','", '/\\s+/')}, 8)`,
    (a) => `Array.from(${a.one('map.values()', `counter(${a.number})`, a.array)}, ${a.callback('number')})`,
  ],
  object: [
    ...PURE_RULES.object,
    (a) => `({ ${a.key}: ${a.number}, [${a.one('log("q")', '1')}]: ${a.scalar} })`,
    (a) => `({ ...${a.object}, ${a.key}: ${a.number} })`,
    (a) => `({ q: 1, get p() { return (${a.callback('number')})(this.q, delete this.r); }, r: 2 })`,
    (a) => `({ __proto__: ${a.object}, ${a.key}: ${a.number} })`,
    (a) => `Object.assign({}, ${a.object}, ${a.object})`,
    (a) => `Object.fromEntries(Object.entries(${a.object}))`,
    (a) => `({ p: ${a.number}, method(value) { return log(this.p++) - value; } })`,
    (a) => `({ q: ${a.number}, get r() { return this.q ${a.one(...ARITHMETIC)} ${a.scope.variable('number')}; } })`,
    (a) => a.call('class') ?? a.object,
  ],
};
