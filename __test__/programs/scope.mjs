// What the generator knows at one place in a program.

/** A variable mostly holds its kind. A `number` can hold any small value, so that operators see mixed types. */
export const KINDS = ['number', 'number', 'number', 'string', 'array', 'object', 'bigint'];

export class Scope {
  variables = [];
  /** Each is `{ name, kinds, form }`, where `form` is a key of FORMS, 'class', or 'pure' and the kind of its result. */
  functions = [];
  /** Each is a `break` or `continue` that is allowed here. */
  jumps = [];
  form = 'plain';
  names = { count: 0 };

  /** In a small program each block has one statement. */
  constructor(random, isSmall) {
    this.random = random;
    this.isSmall = isSmall;
  }

  /** A scope inside this one. */
  inner(changes) {
    const { variables, functions, jumps, form, names } = this;
    const inherited = { variables: [...variables], functions: [...functions], jumps, form, names };
    return Object.assign(new Scope(this.random, this.isSmall), inherited, changes);
  }

  inFunction(form = 'plain') {
    return this.inner({ form, jumps: [] });
  }

  get isPure() {
    return this.form.startsWith('pure');
  }

  get isAsync() {
    return this.form.startsWith('async');
  }

  get isGenerator() {
    return this.form.endsWith('enerator');
  }

  name(prefix) {
    return prefix + this.names.count++;
  }

  declare(kind, { isWritable = true } = {}) {
    const name = this.name(kind[0]);
    this.variables.push({ name, kind, isWritable });
    return name;
  }

  /** A variable of this kind, more often a recent one. */
  variable(kind, { toWrite = false } = {}) {
    const fitting = this.variables.filter((known) => known.kind === kind && (known.isWritable || !toWrite));
    return fitting[Math.max(this.random.int(fitting.length), this.random.int(fitting.length))].name;
  }
}

/** The keywords that start each form of function. */
export const FORMS = {
  plain: 'function',
  generator: 'function*',
  async: 'async function',
  asyncGenerator: 'async function*',
};
