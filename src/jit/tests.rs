//! The compiler's parts by themselves, and all of them together on a slot, without a scheduler or a host.

use std::time::{Duration, Instant};

use quickjs as qjs;
use quickjs::layout as c;

use super::bytecode::{Arithmetic, FunctionBytecode, Op, Variable, decode};
use super::code::Entry;
use super::events::Refusal;
use super::feedback::Feedback;
use super::function::Function;
use super::runtime::RawBytecode;
use super::types::Types;
use super::{JitMode, Pins, cache, queue};
use crate::engine::{self, Js, Script};
use crate::limits::MIB;
use crate::slot::Guarded;
use crate::slot::tests::inside_with;

/// All tests share the cache, and one of them fills it.
static CACHE_IN_USE: Guarded<()> = Guarded::new(());
const BUDGET: usize = 64 * MIB;

fn evaluate(source: &str) -> Js {
    Script::compile(source, c"test")?.run()
}

fn bytecode_of(function: &str) -> Result<FunctionBytecode, Refusal> {
    inside_with(function, |source| {
        engine::boot().unwrap();
        let function = evaluate(&format!("({source})")).ok().unwrap();
        RawBytecode::of(&function).unwrap().snapshot()
    })
}

#[test]
fn a_set_of_one_type_gives_its_tag_back() {
    for tag in [qjs::JS_TAG_INT, qjs::JS_TAG_FLOAT64, qjs::JS_TAG_STRING, qjs::JS_TAG_OBJECT, qjs::JS_TAG_BIG_INT] {
        assert_eq!(Types::of(tag).tag(), Some(tag));
        assert_eq!(Types::of(tag).is(Types::COUNTED), tag < 0);
    }
    assert_eq!(Types::NUMBER.tag(), None);
}

#[test]
fn polymorphism_counts_the_cases_past_the_first() {
    let feedback = Feedback::default();
    feedback.add_operand(0, Types::INT);
    feedback.add_kind(3);
    assert_eq!(feedback.seen().polymorphism(), 0);
    feedback.add_operand(0, Types::FLOAT | Types::STRING);
    feedback.add_kind(5);
    feedback.add_irregularity();
    assert_eq!(feedback.seen().polymorphism(), 4);
}

#[test]
fn a_function_is_decoded() {
    let instructions = decode(&bytecode_of("(a, b) => ({ sum: a + b, a })").unwrap()).unwrap();
    let get = |local| Op::Get { variable: Variable::Local(local), is_checked: false };
    let sum = Op::Arithmetic(Arithmetic::Add);
    let wanted = [Op::NewObject(2), get(0), get(1), sum, Op::DefineField, get(0), Op::DefineField, Op::Return];
    assert_eq!(instructions.iter().map(|instruction| instruction.op).collect::<Vec<_>>(), wanted);
}

#[test]
fn a_refusal_has_its_reason() {
    let refusal = |source: &str| bytecode_of(source).and_then(|bytecode| decode(&bytecode)).err();
    assert_eq!(refusal("function (a) { with (a) return a }"), Some(Refusal::Opcode("with_get_var")));
    assert_eq!(refusal(&format!("(f) => f({})", "1,".repeat(600))), Some(Refusal::FrameTooLarge));
    assert_eq!(refusal(&format!("(a) => {{ {} }}", "a.b = a.c;".repeat(10_000))), Some(Refusal::TooLong));
}

#[test]
fn a_copy_holds_no_names() {
    let code = |source| bytecode_of(source).unwrap().code;
    assert_eq!(code("(row) => row.price"), code("(item) => item.count"));
    assert_ne!(code("(row) => row.price"), code("(row) => row.length"));
}

#[test]
fn every_mode_gives_the_interpreters_answer() {
    const PROGRAM: &str = "
        function f(a, b) { let sum = 0; for (const x of a) sum += x * b; return { sum, text: a[0] + '' } }
        var log = JSON.stringify([[[1, 2], 3], [[1, 2], 3], [[2 ** 31], 2], [[0.5], '4'], ['12', 1]].map((c) => f(...c)));
        f";
    let _cache = CACHE_IN_USE.lock();
    let outcome = |mode| {
        let pins = Pins::default();
        inside_with(PROGRAM, move |source| {
            engine::boot().unwrap();
            engine::capture_built_ins();
            super::with_compiler(mode, &pins, || {
                let function = evaluate(&format!("{}{source}", " ".repeat(mode as usize))).ok().unwrap();
                let log = evaluate("log").and_then(|log| log.to_utf8()).ok().unwrap();
                (log, RawBytecode::of(&function).unwrap().is_linked(Entry::Call))
            })
        })
    };
    let (wanted, is_compiled) = outcome(JitMode::Off);
    assert!(wanted.contains("4294967296") && !is_compiled);
    for mode in [JitMode::Speculative, JitMode::Exhaustive] {
        assert_eq!(outcome(mode), (wanted.clone(), true));
    }
}

/// A function that only returns, which `origin` tells from others.
fn trivial(origin: u64, length: usize) -> FunctionBytecode {
    let mut code = vec![c::OP_nop as u8; length];
    code.push(c::OP_return_undef as u8);
    let (constants, is_captured, label) = Default::default();
    FunctionBytecode {
        code,
        constants,
        is_captured,
        argument_count: 0,
        stack_size: 1,
        reference_count: 0,
        is_strict: false,
        origin,
        label,
    }
}

/// Uses the function in a run that ends at once.
fn use_once(bytecode: &FunctionBytecode) -> std::sync::Weak<Function> {
    Pins::default().pin(bytecode, BUDGET, |function| function.this.clone()).unwrap()
}

#[test]
fn a_flood_of_one_offs_evicts_only_one_offs_that_no_run_holds() {
    let _cache = CACHE_IN_USE.lock();
    let regular = [use_once(&trivial(1, 100)), use_once(&trivial(1, 100))];
    assert!(regular[0].ptr_eq(&regular[1]));
    let one_off = use_once(&trivial(2, 100));
    let run = Pins::default();
    let held = run.pin(&trivial(3, 100), BUDGET, |function| function.this.clone()).unwrap();
    for origin in 100..140 {
        use_once(&trivial(origin, cache::room(BUDGET) / 16));
    }
    assert!(one_off.upgrade().is_none());
    assert!(regular[0].ptr_eq(&use_once(&trivial(1, 100))));
    assert!(held.ptr_eq(&use_once(&trivial(3, 100))));
}

#[test]
fn only_a_function_that_a_run_uses_is_compiled() {
    let _cache = CACHE_IN_USE.lock();
    let run = Pins::default();
    let [abandoned, used] =
        [use_once(&trivial(4, 1)), run.pin(&trivial(5, 2), BUDGET, |function| function.this.clone()).unwrap()];
    let [abandoned, used] = [abandoned, used].map(|function| function.upgrade().unwrap());
    // The smaller would go first.
    [&abandoned, &used].into_iter().for_each(|function| queue::submit(function, Entry::Call, JitMode::On));
    let start = Instant::now();
    while used.tier(Entry::Call).latest().is_none() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(abandoned.tier(Entry::Call).latest().is_none());
    assert!(abandoned.tier(Entry::Call).close(), "a later run can ask for it");
}
