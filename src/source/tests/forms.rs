use super::super::{Form, Language, SourceErrorKind};
use super::{assert_results, evaluate, prepare, refusal};

#[test]
fn chooses_the_entry() {
    assert_results(&[
        ("function run() { return 1 }\nexport default function main() { return 2 }", "2"),
        ("function helper() { return 1 }\nfunction run() { return helper() + 1 }", "2"),
        ("function first() { return 1 }\nfunction other() { return 2 }", "1"),
        ("function first() { return 1 }\nexport function run() { return 2 }", "2"),
        ("// function run() {}\nconst s = 'function x() {}'\nfunction go() { return 3 } // end", "3"),
        ("function* run() {}", "{}"),
        ("\u{feff}#!/usr/bin/env node\r\nfunction run() {\r\n  return 1\r\n}", "1"),
    ]);
}

#[test]
fn takes_every_shape_of_default_export() {
    assert_results(&[
        ("export default () => 1", "1"),
        ("export default (() => 1) // note", "1"),
        ("export default function () { return 1 }\n(0)", "1"),
        ("export default function* () {}", "{}"),
        ("export default async function () {}", "{}"),
        ("export default main\nfunction main() { return 1 }", "1"),
        ("export { go as default }; const go = () => 1", "1"),
        ("const go = () => 1; export { go as 'default', go }", "1"),
        ("export/* a */default/* b */function () { return arguments.callee.name }", "\"default\""),
        ("const __default = 1, __default$ = 2; export default () => __default + __default$", "3"),
    ]);
}

#[test]
fn removing_an_export_changes_no_meaning() {
    assert_results(&[
        ("let a = 1\nexport { a }\n[a] = [2]\nfunction run() { return a }", "2"),
        ("export const { a, b: [c] } = { a: 1, b: [2] }\nexport class K {}\nexport default () => a + c", "3"),
        ("export default function () { total = 3; return total }", "3"),
        ("export {}\n'use strict'\nfunction run() { return !this }", "false"),
        ("'use strict'\nexport default function () { return !this }", "true"),
        ("export function run( ) { return `${run}` /**/ }", "\"function run( ) { return `${run}` /**/ }\""),
    ]);
}

#[test]
fn needs_an_entry() {
    for source in ["", "const run = () => 1", "{ function run() {} }", "declare function run(): void"] {
        let error = refusal(source);
        assert_eq!((error.kind, error.offset), (SourceErrorKind::Entry, None));
        assert_eq!(error.message, "Code must define a named function (e.g. function run(inputs, utils) { ... })");
    }
}

#[test]
fn explains_what_it_refuses() {
    for (source, offset, words) in [
        ("import fs from 'fs'", 0, "modules can't be imported"),
        ("import 'fs'", 0, "modules can't be imported"),
        ("import {} from 'fs'", 0, "modules can't be imported"),
        ("import { type A, b } from 'fs'", 0, "modules can't be imported"),
        ("import fs = require('fs')", 0, "modules can't be imported"),
        ("export * from 'fs'", 0, "modules can't be imported"),
        ("export { a } from 'fs'", 0, "modules can't be imported"),
        ("function run() { import a from 'a' }", 17, "modules can't be imported"),
        ("f(import.meta)", 2, "not an ES module"),
        ("await f()", 0, "async function run"),
        ("for await (a of b);", 4, "async function run"),
        ("return 1", 0, "inside function run"),
        ("{ export const a = 1 }", 2, "top level"),
        ("@sealed class A {}", 0, "Decorators"),
        ("namespace N { export let a = 1 }", 25, "Use `const`"),
        ("let a: number = ;", 16, "Unexpected token `;`"),
        ("let a =", 7, "Unexpected end of input"),
        ("export default 1; export default 2", 18, "default"),
    ] {
        let error = refusal(source);
        assert_eq!((error.kind, error.offset), (SourceErrorKind::Syntax, Some(offset)), "{source}: {error:?}");
        assert!(error.message.contains(words), "{source}: {error:?}");
    }
}

#[test]
fn refuses_more_scopes_than_the_engine_can_number() {
    let with_ifs =
        |count| format!("function run() {{ let x = 7; {} {{ let y = x; return y }} }}", "if(x){}".repeat(count));
    assert!(prepare(&with_ifs(65_531), Language::Either, Form::Script).is_ok());
    assert!(refusal(&with_ifs(65_532)).message.contains("65535 scopes"));
    assert!(prepare(&with_ifs(40_000).repeat(2), Language::Either, Form::Script).is_ok());
}

#[test]
fn a_common_js_file_is_a_function_body() {
    for (source, expected) in [
        ("module.exports = 1; return; module.exports = 2", "1"),
        ("#!/bin/node\nthis.a = require; exports.b = 2 // end", r#"{"a":"required","b":2}"#),
        ("var module = module || 0; module.exports = 1", "1"),
        ("const module = 1, require = 2; class exports {}; export default module + require", "3"),
        ("export default class module { static toJSON() { return 1 } }", "1"),
        ("'use strict'\nexport default (function () { return !this })()", "true"),
        ("return\nexport default function main() {}", "undefined"),
        ("export let a = 1; const Object = 2; export { Object as 'b c' }; a++", r#"{"a":2,"b c":2}"#),
        ("export enum E { A }; return", r#"{"E":{"0":"A","A":0}}"#),
        ("const a: number = 1; export = a", "1"),
    ] {
        let text = prepare(source, Language::Either, Form::CommonJs).expect(source).text;
        let result = evaluate(&format!(
            "const m = {{ exports: {{}} }}; let get = () => m.exports;
            {text}.call(m.exports, m.exports, 'required', m, (getter) => {{ get = getter }});
            String(JSON.stringify(get()))"
        ));
        assert_eq!(result.as_deref(), Ok(expected), "{source}");
    }
}
