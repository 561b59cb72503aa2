// What compiled code remembers of objects and their prototypes, against V8.
import { describe, test } from 'vitest';
import { expectSameWhenCompiled } from '../support/compiled.mjs';

describe('a change after the code was made is noticed', () => {
  // Each probe reads, makes the change when it is told to, and reads again.
  test.each([
    ['a deleted property', 'o.b', 'delete o.a'],
    ['a new getter', 'o.b', 'Object.defineProperty(o, "b", { get: () => 9 })'],
    ['a frozen object', '(o.b = o.b + 1, o.b)', 'Object.freeze(o)'],
    ['a shadowed method', 'o.m()', 'o.m = () => 8'],
    ['a replaced method', 'o.m()', 'Object.getPrototypeOf(o).m = () => 8'],
    ['a method in between', 'o.deep()', 'Object.getPrototypeOf(o).deep = () => 8'],
    ['another prototype', 'o.m()', 'Object.setPrototypeOf(o, { m: () => 8 })'],
    ['a proxy as prototype', 'o.none', 'Object.setPrototypeOf(o, new Proxy({}, { get: () => 8 }))'],
    [
      'an inherited setter',
      '(o.c = 1, delete o.c, o.seen)',
      'Object.getPrototypeOf(o).__defineSetter__("c", () => (o.seen = 8))',
    ],
    ['a property that was missing', 'o.none', 'Object.prototype.none = 8'],
    ['a deleted method', 'o.m?.()', 'delete Thing.prototype.m'],
    [
      'a method that moves',
      'o.deep()',
      'for (let i = 0; i < 300; i++) Base.prototype["k" + i] = i; Base.prototype.deep = () => 8',
    ],
    ['a method that becomes a getter', 'o.m()', 'Thing.prototype.__defineGetter__("m", () => () => 8)'],
    ["another prototype's prototype", 'o.deep()', 'Object.setPrototypeOf(Thing.prototype, { deep: () => 8 })'],
    ['a replaced getter', 'o.twice', 'Base.prototype.__defineGetter__("twice", () => 8)'],
    ['a getter that loses its half', 'o.twice', 'Object.defineProperty(Base.prototype, "twice", { get: undefined })'],
    ['a replaced setter', '(o.twice = 6, o.a)', 'Base.prototype.__defineSetter__("twice", () => {})'],
    [
      'a setter that is hidden',
      '(o.twice = 6, o.a)',
      'Object.defineProperty(Thing.prototype, "twice", { value: 1, writable: true })',
    ],
    ['a setter for a key that was added', 'added().fresh', 'Object.prototype.__defineSetter__("fresh", () => {})'],
    [
      'a read-only key that was added',
      'added().fresh',
      'Object.defineProperty(Object.prototype, "fresh", { value: 8 })',
    ],
    ["a string's method", '"ab".at(0)', 'delete String.prototype.at; Object.prototype.at = () => 8'],
    ['a deleted global', 'typeof escape', 'delete globalThis.escape'],
    ['a global that moves', 'isNaN(o.a)', 'for (let i = 0; i < 300; i++) globalThis["k" + i] = i; isNaN = () => 8'],
    ['a computed key that was missing', 'o["no" + "ne"]', 'Base.prototype.none = 8'],
    ['a new `super`', 'o.up()', 'Object.setPrototypeOf(Thing.prototype, { deep: () => 8 })'],
    ['a replaced built-in', 'Math.floor(o.b / 4)', 'Math.floor = (x) => x + 8'],
    ['a replaced global', 'Math.max(o.a, o.b)', 'globalThis.Math = { max: () => 8 }'],
    ['a replaced push', '[1].push(2)', 'Array.prototype.push = () => 8'],
    [
      "a typed array's length",
      'Int8Array.of(1).length',
      'Object.getPrototypeOf(Int8Array.prototype).__defineGetter__("length", () => 8)',
    ],
    ['a captured variable', 'captured + (bump(), captured)', 'captured = "text"'],
    ['a value that only the heap held', '[o.list, (o.list = [o.a]), o.list]', 'o.a = 8'],
    ['a key that stands twice', '({ a: o.a, b: o.b, a: 3 })', 'o.b = 8'],
    ['a literal that is left half-way', '({ a: o.a, b: o.b + 1, c: o.a ? 1 : 2, ...o, d: 4 })', 'o.b = "text"'],
  ])('%s', (_, read, change) =>
    expectSameWhenCompiled(
      `(() => {
        class Base { deep() { return 2 } get twice() { return 2 * this.a } set twice(value) { this.a = value / 2 } }
        class Thing extends Base { a = 1; b = 2; list = [0]; m() { return 1 } up() { return super.deep() } }
        const added = () => { const made = {}; made.fresh = 1; return made };
        let captured = 0;
        const bump = () => (captured += 1), read = (o) => ${read};
        const probe = (changes) => { const o = new Thing(), before = read(o); if (changes) { ${change} } return [before, read(o)] };
        return Object.assign(probe, { subject: read });
      })()`,
      '() => [[false], [true], [false]]',
    ),
  );
});

describe('one site meets objects that share a shape and behave differently', () => {
  const cases = (first) => `(only) => only ? [[${first}]] : [
    {}, { k: 1 }, { j: 1, k: 2 }, Object.create(null), Object.create({ k: 3 }), Object.preventExtensions({}), Object.freeze({ k: 4 }),
    new Proxy({ k: 5 }, {}), Object.setPrototypeOf(Int8Array.of(1), Object.prototype), Object.getPrototypeOf(Object.create({})),
    { get k() { delete this.k; return 6 } }, { set k(value) { throw new RangeError() } }, [], 'text', 7, true, null,
  ].map((value) => [value])`;
  test.each([
    '(o) => o.k',
    '(o) => (o.k = 8, [o.k, o])',
    "(o) => { 'use strict'; o.k = 8; return o }",
    "(o) => { for (const key of ['k', 'never' + 'seen']) o[key] = o[key] ?? key; return o }",
  ])('%s', async (probe) => {
    for (const first of ['{}', '{ k: 1 }', 'Object.create(null)', '{ get k() { return 1 }, set k(value) {} }']) {
      await expectSameWhenCompiled(`${probe} // ${first}\n`, cases(first));
    }
  });
});

test('a private method checks the class of each receiver', () =>
  expectSameWhenCompiled(
    `(() => {
      const make = () => class { #own() { return 1 } static call(o) { return o.#own() } };
      const [One, Other] = [make(), make()];
      const receivers = { one: new One(), other: new Other(), plain: {}, number: 1 };
      return Object.assign((isOther, name) => (isOther ? Other : One).call(receivers[name]), { subject: One.call });
    })()`,
    "() => [false, true].flatMap((isOther) => ['one', 'other', 'plain', 'number'].map((name) => [isOther, name]))",
  ));

test.each([
  'function () { return [this === globalThis, typeof this] }',
  'function (a) { a = 9; return [...arguments] }',
  "function (a) { 'use strict'; a = 9; return [...arguments] }",
  'function (a, ...rest) { return rest }',
])('the receiver and the arguments of %s', (subject) =>
  expectSameWhenCompiled(
    `((subject) => Object.assign((...args) => subject.call(...args), { subject }))(${subject})`,
    "() => [[undefined, 1], [null], [{}, 1, 2, 3], ['text', 1], [5]]",
  ),
);

test.each([
  '[a, b] = [b, a]',
  '[o.k, o.j] = [a + b, { b }]',
  '[o[0], , o[1] = a, b] = [[a], {}, b * 2]',
  '[[a], ...b] = [[b], a, a + b]',
  'o = [a, b] = [{ b }, a]',
  'try { [a, o.k.k] = [[b], [a]] } catch {}',
  'for (const each of [a, [b]]) o = [o, each]',
])('destructuring a literal: %s', (text) =>
  expectSameWhenCompiled(
    `(a, b, o) => { ${text}; return [a, b, o] }`,
    "() => [[1, 2, { k: {} }], ['x', [2], []], [{}, 0.5, {}], [1, 2n, {}], [1, 2, null], [1, 2, { set k(value) { throw new RangeError() } }]]",
  ),
);

describe('walking an array by its index', () => {
  const ITERATOR = '[].values().__proto__';
  const walks = [
    'for (const item of list) { notes.push(item); change(list) }',
    'for (const item of list) { change(list); break }',
    'for (const item of list) { change(list); return item }',
    'try { for (const item of list) { change(list); throw 0 } } catch {}',
    'const [first = 0, second = change(list), third] = list; notes.push(first, third)',
    'let first, last; [first, list[change(list)], last] = [{}, 2, list]; notes.push(first, last)',
    'change(list); const [first, ...rest] = list; notes.push(first, rest)',
    'const inner = (function* () { yield* list })(); inner.next(); change(list); notes.push(inner.next(), inner.return(1))',
  ];
  test.each([
    'list.length = 1',
    'if (list.length < 6) list.push(list.length)',
    'list.length = 5; Array.prototype[4] = "inherited"',
    'Object.defineProperty(list, 2, { get() { throw new RangeError() } })',
    'Object.prototype.return = function () { notes.push(this.next?.()); return {} }',
    `${ITERATOR}.return = () => 1`,
    `${ITERATOR}.next = () => ({ done: true })`,
    'Array.prototype[Symbol.iterator] = function* () { yield "other" }',
    'list[Symbol.iterator] = () => ({ next: 0 })',
  ])('%s', async (change) => {
    for (const walk of walks) {
      // Whatever was changed is put back, since the test's own code walks arrays too.
      const probe = `(() => {
        const { next } = ${ITERATOR}, iterator = ${ITERATOR}, values = [].values;
        let notes, changes;
        const change = (list) => { if (changes) { ${change} } };
        const subject = (list) => { ${walk} };
        return Object.assign((wanted) => {
          (notes = []), (changes = wanted);
          try { notes.push(subject([1, undefined, 3])) } finally {
            delete Object.prototype.return, delete iterator.return, (Array.prototype.length = 0);
            (iterator.next = next), (Array.prototype[Symbol.iterator] = values);
          }
          return notes;
        }, { subject });
      })()`;
      await expectSameWhenCompiled(probe, '() => [[false], [true], [false]]');
    }
  });
});

test('a string never finds the symbol that was made of it', () =>
  expectSameWhenCompiled(
    `(() => {
      let made = 0;
      const subject = (o, key) => [o[key], (o[key] = 2)];
      // The two share a bucket of the table of names only now and then.
      return Object.assign(() => Array.from({ length: 5 }, () => {
        const key = ['k', made++, 'x'].join(''), symbol = Symbol.for(key), o = { [symbol]: 1 };
        if (subject(o, key)[0] !== undefined || o[symbol] !== 1) globalThis.isMixedUp = true;
        return globalThis.isMixedUp;
      }), { subject });
    })()`,
    '() => [[]]',
  ));

test("a class that is still being defined does not have its parent's brand", () =>
  expectSameWhenCompiled(
    `(() => {
      class Parent { static #own() {} static use() { this.#own() } }
      const probe = (isEarly) => {
        class Child extends Parent {
          static #method() { return 1 }
          [((probe.subject = (o) => o.#method()), isEarly && probe.subject(Parent))]() {}
        }
        return probe.subject(Child);
      };
      return probe;
    })()`,
    '() => [[false], [true]]',
  ));

test('a string that was a key is not taken for the key that has its place now', () =>
  expectSameWhenCompiled(
    `(index) => {
      const [key, other] = [['first', index].join(), ['second', index].join()];
      // The first object has the key through another string, and takes it away when it goes.
      const before = { [['first', index].join()]: 1 }[key];
      const object = { [other]: 2 };
      if (index === 3) Symbol.for(key);
      return [before, object[key], key in object, object[other], Object.keys({ ...object, [key]: 3 })];
    }`,
    '() => [[1], [2], [3], [1]]',
  ));

test('a computed key that changes each time finds what it names', () =>
  expectSameWhenCompiled(
    `(holder, keys) => {
      const seen = [];
      for (const key of keys) {
        seen.push(holder[key]);
        holder[key] = 2;
      }
      for (const key of keys) seen.push(holder[key]);
      return seen;
    }`,
    `(only) => [{ a: 1, b: 3 }, ...(only ? [] : [
      Object.defineProperties({}, { a: { value: 1 }, b: { get: () => 5 }, 0: { value: 6, writable: true }, '-1': { value: 7 } }),
      [7, 8, 9], Object.assign([], { a: 1, 5000: 1, 0: 4 }), new String('xy'), Object.create({ a: 1 }), function (x) {},
    ])].map((holder) => [holder, only ? ['a', 'b'] : 'a b length 0 -1 a'.split(' ')])`,
  ));
