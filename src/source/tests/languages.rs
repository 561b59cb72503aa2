use super::super::{Form, Language};
use super::{assert_results, check, evaluate, prepare, run_as};

#[test]
fn sloppy_javascript_reaches_the_engine_as_typed() {
    for code in [
        "<!-- old\n--> style\nvar\u{a0}a = 1",
        "with ({}) { var a = 010 + '\\07' + 089 }",
        "var await, yield, let, type, as, async, of, static, interface, declare, namespace; await = yield",
        "function twice(a, a) {} function twice() {} if (1) function late() {} label: function named() {}",
        "var a, b, c, d; a ? (b) : c => d; a < b > c; a < b && c > (d); delete a",
        "for (var a = 1 in {}); try {} catch (e) { var e }",
        "var a = /]{(?=a)*\\8/",
    ] {
        let source = format!("{code}\nfunction run() {{ return 1 }}");
        let text = prepare(&source, Language::Either, Form::Script).expect(code).text;
        assert_eq!(text, format!("\n{source}\n;run"));
        assert_eq!(run_as(&source, Language::Either), "1");
        let report = check(&source, Language::Either, Form::Script);
        assert!(report.ok, "{report:?}");
    }
}

#[test]
fn type_arguments_are_typescript_unless_told_otherwise() {
    let source = "const f = (x) => x, T = 1; function run() { return f<T>(5) }";
    assert_eq!(run_as(source, Language::Either), "5");
    assert_eq!(run_as(source, Language::JavaScript), "false");
    assert_results(&[
        ("function run() { return new Map<string, Set<number>>([[1, 2]]).size }", "1"),
        ("function run() { return String.raw<A | B>`a` }", "\"a\""),
        ("function run() { const a = new Set<string>\na.add(1)\nreturn a.size }", "1"),
    ]);
    assert!(prepare("function run(a: number) {}", Language::JavaScript, Form::Script).is_err());
}

#[test]
fn compiles_typescript() {
    assert_results(&[
        ("enum E { A, B } const enum F { C = E.B + 1 } function run() { return [E[0], F.C] }", r#"["A",2]"#),
        ("class C { constructor(public a = 1) {} } function run() { return new C() satisfies C }", r#"{"a":1}"#),
        ("namespace N { export const a = 1 } import b = N.a; function run() { return b }", "1"),
        ("declare function run(): void; function go(a: 1): 1; function go(a) { return 2 }", "2"),
        ("export default function go(): 1; export default function go() { return 1 }", "1"),
        ("type T = 1; export default T; function run() { leak = 1; return leak }", "1"),
        ("function run(): 1 { return 1 } function run(): 2 { return 2 }", "2"),
        ("'use strict'; export default function (this: void) { return !this }", "true"),
        ("function run(a?: any) { return a?.b ?? 2 ** 3 }", "8"),
    ]);
}

#[test]
fn any_one_sign_of_typescript_is_enough() {
    let failures: Vec<_> = [
        "import type A from 'a'",
        "import type { A } from 'a'",
        "import type A = require('a')",
        "import { type A } from 'a'",
        "export type { A } from 'a'",
        "export { type A } from 'a'",
        "export type * from 'a'",
        "export type {}",
        "export type A = 1",
        "export interface A {}",
        "export default interface A {}",
        "export declare const a",
        "export enum A {}",
        "export abstract class A {}",
        "export default abstract class A {}; export {}",
        "export as namespace A",
        "declare const a",
        "declare class A {}",
        "declare module 'a' { import b from 'b'; export default b }",
        "declare global {}",
        "enum A {}",
        "const enum A {}",
        "abstract class A { abstract a() }",
        "class A implements B {}",
        "class A<T> {}",
        "class A extends Array<T> {}",
        "class A { private a }",
        "class A { readonly a = 1 }",
        "class A { declare a }",
        "class A { public a() {} }",
        "class A { override a() {} }",
        "class A { a? }",
        "class A { abstract a }",
        "class A { a(): T {} }",
        "class A { static readonly a }",
        "class A { constructor(readonly a) {} }",
        "let a = 1; export { type a }",
        "import A = Math.abs",
        "class A { a?() {} }",
        "class A { a!: T }",
        "class A { a: T }",
        "class A { a(); a() {} }",
        "class A { [key: string]: T }",
        "class A { constructor(private a) {} }",
        "function f(); function f() {}",
        "function f(a?) {}",
        "function f(this) {}",
        "function f<T>() {}",
        "function f(...a: T) {}",
        "let f = <T>(a) => a",
        "let f = (a): T => a",
        "let a = { b<T>() {} }",
        "let a = 1 as T",
        "let a = 1 satisfies T",
        "let a = <T>1",
        "let a = Math!",
        "let a!: T",
        "let a = Array<T>;",
        "Array?.<T>()",
        "try {} catch (e: any) {}",
    ]
    .into_iter()
    .filter_map(|code| {
        let prepared = prepare(&format!("function run() {{}}\n{code}"), Language::Either, Form::Script);
        let result = prepared.map_err(|error| error.message).and_then(|it| evaluate(&(it.text + ".name")));
        result.err().map(|error| (code, error))
    })
    .collect();
    assert_eq!(failures, []);
}
