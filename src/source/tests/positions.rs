use super::super::position::Location;
use super::super::{Form, Language, code_frame, locate};
use super::{check, evaluate, prepare};

/// Where the innermost frame of the source's error is, as a line and a column.
fn failure_location(source: &str, form: Form) -> (u32, u32) {
    let prepared = prepare(source, Language::Either, form).expect(source);
    let error = evaluate(&format!("{}.call({{}}, {{}}, 0, 0, () => {{}})", prepared.text)).expect_err(source);
    // The engine's "column" is one more than an offset in the whole text.
    let column: u32 = error.lines().nth(1).unwrap().trim_end_matches(')').rsplit(':').next().unwrap().parse().unwrap();
    let location = prepared.positions.locate(source, prepared.positions.source_offset(column - 1));
    (location.line, location.column)
}

#[test]
fn engine_positions_map_to_the_source() {
    for (source, expected) in [
        ("function run() { missing }", (1, 18)),
        ("export default () => missing", (1, 22)),
        ("export\ndefault\n() => missing", (3, 7)),
        ("\u{feff}function run() { '😀é'; missing }", (1, 25)),
        ("function run() {\r\n\r\n  missing\r\n}", (3, 3)),
        ("/*\r\u{2028}*/ '\u{2028}'; `\r\u{2029}`\u{2028}//\rfunction run() {\n  missing\n}", (9, 3)),
        ("enum E {\n  A,\n}\ntype T = 1\nfunction run(i: T) {\n    i = '😀' as T; missing\n}", (6, 20)),
        ("\u{feff}export default (a: 'é') => missing", (1, 28)),
    ] {
        assert_eq!(failure_location(source, Form::Script), expected, "{source}");
    }
    assert_eq!(failure_location("'use strict'; export const a = missing", Form::CommonJs), (1, 32));
}

#[test]
fn early_errors_left_to_the_engine_map_too() {
    assert_eq!(failure_location("function run(inputs) {\n  const inputs = {};\n}", Form::Script).0, 2);
    assert_eq!(failure_location("function run() {\n  break\n}", Form::Script).0, 3);
}

#[test]
fn locates_as_v8_does() {
    assert_eq!(locate("\u{feff}ab", 4), Location { line: 1, column: 2 });
    assert_eq!(locate("a\r\n😀b", 7), Location { line: 2, column: 3 });
    assert_eq!(locate("a\n😀b", 4), Location { line: 2, column: 1 });
    assert_eq!(locate("a\n", 99), Location { line: 2, column: 1 });
}

#[test]
fn draws_a_frame() {
    let source = format!("{}a\r\n\tb\u{1b} c\r\nd\r\ne", "\n".repeat(7));
    assert_eq!(code_frame(&source, 14), "   7 |\n   8 | a\n>  9 | \tb\u{fffd} c\n     | \t   ^\n  10 | d");

    let long = format!("{}X{}", "é".repeat(1000), "z".repeat(1000));
    let expected = format!("> 1 | …{}X{}…\n    | {}^", "é".repeat(60), "z".repeat(59), " ".repeat(61));
    assert_eq!(code_frame(&long, 2000), expected);
}

#[test]
fn every_place_in_every_half_typed_source_is_within_it() {
    let whole =
        "\u{feff}#!é\r\nenum É { a }\u{2028}export default (a: É) => /😀[/]/u.test(`${a}\r`) < a > (fetch) // é";
    for source in whole.char_indices().flat_map(|(cut, _)| [&whole[..cut], &whole[cut..]]) {
        for offset in 0..source.len() + 2 {
            assert!(code_frame(source, offset).contains('^'));
        }
        for form in [Form::Script, Form::CommonJs] {
            let report = check(source, Language::Either, form);
            let Ok(prepared) = prepare(source, Language::Either, form) else {
                assert!(!report.ok, "{source}");
                continue;
            };
            for in_text in [0, 5, 40, u32::MAX] {
                assert!(prepared.positions.source_offset(in_text) <= source.len());
            }
        }
    }
}
