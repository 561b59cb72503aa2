//! What is read in place, against what the engine itself says.

use super::*;
use crate::engine::runtime::engine;
use crate::engine::{self, Atom, Js, Script, global};
use crate::slot::tests::inside;
use crate::text::Str;

type Checks = Vec<(&'static str, bool)>;

fn eval(source: &str) -> Js {
    Script::compile(source, c"test")?.run()
}

fn expect(checks: fn() -> Js<Checks>) -> Result<(), String> {
    engine::boot().unwrap();
    let checks = checks().map_err(|thrown| thrown.catch().to_utf8().unwrap_or_default())?;
    checks.into_iter().find(|(_, holds)| !holds).map_or(Ok(()), |(name, _)| Err(name.to_owned()))
}

#[test]
fn classes_and_payloads() {
    fn checks() -> Js<Checks> {
        let classes = [
            ("({})", Class::Plain),
            ("[]", Class::Array),
            ("new TypeError()", Class::Error),
            ("Object(1)", Class::Boxed),
            ("Object('a')", Class::Boxed),
            ("Object(true)", Class::Boxed),
            ("Object(Symbol())", Class::Boxed),
            ("Object(1n)", Class::Boxed),
            ("new Date()", Class::Date),
            ("JSON.rawJSON('1')", Class::RawJson),
            ("new Map()", Class::Other),
            ("(function () { return arguments })()", Class::Other),
        ];
        let mut checks = classes
            .into_iter()
            .map(|(source, class)| Ok((source, eval(source)?.class() == class)))
            .collect::<Js<Vec<_>>>()?;
        let date = eval("globalThis.date = new Date(5)")?;
        checks.push(("a date's time", date.unboxed().and_then(|time| time.as_number()) == Some(5.0)));
        date.set_time(6.0);
        checks.push(("a date that was set", eval("date.getTime() === 6")?.is_truthy()));
        checks.push(("a dense element", eval("[4, 5]")?.dense_element(1).and_then(|item| item.as_int()) == Some(5)));
        checks.push(("a sparse element", eval("[4, , 6]")?.dense_element(1).is_none()));
        Ok(checks)
    }
    assert_eq!(inside(|| expect(checks)), Ok(()));
}

#[test]
fn strings_of_every_kind() {
    fn checks() -> Js<Checks> {
        let reads = |source: &'static str, wanted: String| Ok((source, eval(source)?.to_utf8()? == wanted));
        global().set("narrow", Value::text(Str::Utf16(&[0x61, 0xE9]))?)?;
        global().set("wide", Value::string("aя")?)?;
        Ok(vec![
            reads("'aé'", "aé".into())?,
            reads("'aя'", "aя".into())?,
            reads("('ab' + 'я'.repeat(9000)).toLowerCase().slice(2)", "я".repeat(9000))?,
            reads("('ab' + 'c'.repeat(9000)).toLowerCase().slice(2)", "c".repeat(9000))?,
            reads("'a'.repeat(9000) + 'b'.repeat(9000)", "a".repeat(9000) + &"b".repeat(9000))?,
            (
                "strings made here",
                eval("narrow === 'aé' && ({ 'aя': 1 })[wide] === 1 && narrow + wide === 'aéaя'")?.is_truthy(),
            ),
        ])
    }
    assert_eq!(inside(|| expect(checks)), Ok(()));
}

#[test]
fn shapes() {
    fn checks() -> Js<Checks> {
        let keys = ["a", "b", "c"].map(Atom::new);
        let shape_of = |source| Ok(Shape::of(&eval(source)?, keys.iter()));
        let shape = shape_of("({ a: 0, b: 0, c: 0 })")?.expect("it is plain");
        let build = || shape.build(&mut vec![1.into(), Value::object(), 3.into()]);
        let first = build();
        let second = build();
        global().set("built", Value::array([first.clone(), second.clone()])?)?;
        let changed = eval("built[0].d = 4; delete built[0].a; JSON.stringify(built)")?.to_utf8()?;
        let reads = [&first, &second].map(|object| shape.read(object, 2).and_then(|value| value.as_int()));
        drop(shape);
        // SAFETY: no operation of the engine is under way.
        unsafe { qjs::JS_RunGC(engine().runtime) };
        Ok(vec![
            ("objects that were built", changed == r#"[{"b":{},"c":3,"d":4},{"a":1,"b":{},"c":3}]"#),
            ("reads by shape", reads == [None, Some(3)]),
            ("an object that outlives the handle", second.get("a")?.as_int() == Some(1)),
            ("another order", shape_of("({ b: 0, a: 0, c: 0 })")?.is_none()),
            ("a getter", shape_of("({ a: 0, get b() {}, c: 0 })")?.is_none()),
            ("a frozen object", shape_of("Object.freeze({ a: 0, b: 0, c: 0 })")?.is_none()),
        ])
    }
    assert_eq!(inside(|| expect(checks)), Ok(()));
}

#[test]
fn the_poll_counter_counts_down_from_the_engines_interval() {
    fn checks() -> Js<Checks> {
        // SAFETY: the counter is a live field of the context.
        let count = || unsafe { poll_counter().read() };
        eval("1")?;
        let before = count();
        eval("for (let i = 0; i < 100; i++);")?;
        Ok(vec![
            ("its range", (9_000..=10_000).contains(&before)),
            ("its pace", (100..400).contains(&(before - count()))),
        ])
    }
    assert_eq!(inside(|| expect(checks)), Ok(()));
}

#[test]
fn the_docs_name_the_embedded_release() {
    // SAFETY: it returns a constant, terminated string.
    let version = unsafe { std::ffi::CStr::from_ptr(quickjs::JS_GetVersion()) }.to_string_lossy();
    assert!(include_str!("../../../docs/guarantees.md").contains(&format!("quickjs-ng {version},")));
}
