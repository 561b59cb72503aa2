//! Evaluates a sandbox's libraries, in a boot or in a run, each once.

mod dependence;

use std::cell::{Cell, OnceCell, RefCell};

use oxc::syntax::identifier::is_identifier_name;
use oxc::syntax::keyword::is_reserved_keyword;
use rustc_hash::FxHashMap;

use super::{built_in, compile_once, require};
use crate::engine::{self, Args, Attributes, ErrorType, Js, Script, Thrown, Value};
use crate::run::{Library, Run, with_run};
use crate::text::Text;
pub use dependence::{clock_for_image, depends_on_run, leave_to_runs};

/// Libraries are kept by their ids, since an image serves sandboxes that list them differently.
#[derive(Default)]
struct State {
    /// Each one's `module` object, from when it starts to load.
    modules: RefCell<FxHashMap<u64, Value>>,
    /// The functions of those that an image holds, but may not evaluate.
    bodies: RefCell<FxHashMap<u64, Value>>,
    /// The indexes of those that are loading, the innermost last.
    loading: RefCell<Vec<usize>>,
    /// From then on a guest can steer what a library requires, so nothing more is learned about it.
    has_guest_started: Cell<bool>,
    as_globals: OnceCell<Value>,
}

fn state() -> &'static State {
    engine::local()
}

pub fn install() -> Js<()> {
    let as_globals = Value::with_lookup(find_global, &built_in("Object.prototype")?)?;
    state().as_globals.get_or_init(|| as_globals);
    Ok(())
}

pub fn is_loading() -> bool {
    !state().loading.borrow().is_empty()
}

pub fn note_guest_start() {
    state().has_guest_started.set(true);
}

/// Records that the library which is loading, if any is, has asked for this name.
pub fn note_required(run: &Run, specifier: &str) {
    if let Some(&index) = state().loading.borrow().last().filter(|_| !state().has_guest_started.get()) {
        run.libraries()[index].note_required(specifier);
    }
}

/// The library's exports. As in Node, a cycle sees them unfinished, and a load that has failed is tried again.
pub fn load(run: &Run, index: usize) -> Js {
    let library = &run.libraries()[index];
    let known = state().modules.borrow().get(&library.id).cloned();
    if let Some(module) = known {
        return module.get("exports");
    }
    let module = Value::object();
    state().modules.borrow_mut().insert(library.id, module.clone());
    while_loading(run, index, || evaluate(library, &module)).map_err(|thrown| {
        state().modules.borrow_mut().remove(&library.id);
        failed(library, thrown.catch())
    })
}

/// Whatever `action` does is the library's doing.
pub fn while_loading<T>(run: &Run, index: usize, action: impl FnOnce() -> T) -> T {
    state().loading.borrow_mut().push(index);
    run.set_loading(Some(index));
    let result = action();
    state().loading.borrow_mut().pop();
    let outer = state().loading.borrow().last().copied();
    run.set_loading(outer);
    result
}

/// Reads the library's bytecode, so that [`load`] has only to call it.
pub fn prepare(library: &Library) -> Js<()> {
    let body = body_of(library)?;
    state().bodies.borrow_mut().insert(library.id, body);
    Ok(())
}

fn evaluate(library: &Library, module: &Value) -> Js {
    let prepared = state().bodies.borrow().get(&library.id).cloned();
    let body = prepared.map_or_else(|| body_of(library), Ok)?;
    let exports = Value::object();
    module.define("exports", exports.clone(), Attributes::Enumerable)?;
    body.call(&exports, &[exports.clone(), require()?, module.clone()])?;
    module.get("exports")
}

fn body_of(library: &Library) -> Js {
    let compile = || {
        let source = library.source.trim_start_matches('\u{feff}');
        let comment = if source.starts_with("#!") { "//" } else { "" };
        let footer = if is_global(library) { export_of_declared(&library.name) } else { String::new() };
        Script::compile(&format!("(function (exports, require, module) {{{comment}{source}\n;{footer}}})"), c"library")
    };
    compile_once(&library.bytecode, true, compile)?.run()
}

/// A bundle for a `<script>` tag exports nothing, and declares its own name instead.
fn export_of_declared(name: &str) -> String {
    let is_empty = "typeof module.exports === 'object' && !Object.keys(module.exports ?? {}).length";
    format!("if ({is_empty} && typeof {name} !== 'undefined') module.exports = {name};")
}

/// Throws an error that names the library.
pub fn failed(library: &Library, cause: Value) -> Thrown {
    let error = || {
        let reason = if cause.is_error() { cause.get("message")? } else { cause.clone() };
        let mut message = Text::from(format!("The library {:?} failed to load: ", library.name).as_str());
        message.push(reason.display()?.units());
        let error = ErrorType::Error.create(Value::text(message.as_str())?)?;
        error.define("cause", cause, Attributes::Hidden)?;
        Ok(error)
    };
    error().map_or_else(|thrown| thrown, Value::throw)
}

fn is_global(library: &Library) -> bool {
    is_identifier_name(&library.name) && !is_reserved_keyword(&library.name)
}

/// Gives the global object a prototype that has the libraries whose names are identifiers. That costs the same however
/// many there are, and finds one whose name the code computes.
pub fn offer_as_globals() -> Js<()> {
    engine::global().set_prototype(state().as_globals.get().expect("installed at boot"))
}

/// Makes a library that is loaded an ordinary global, which is faster to read and replaces a built-in of its name.
pub fn define_global(library: &Library, exports: Value) -> Js<()> {
    if is_global(library) {
        engine::global().define(library.name.as_str(), exports, Attributes::Hidden)
    } else {
        Ok(())
    }
}

fn find_global(args: Args) -> Js {
    if !args[0].is_string() {
        return Ok(Value::UNDEFINED);
    }
    let name = args[0].to_utf8()?;
    with_run(|run| {
        let index = run.libraries().iter().position(|library| library.name == name && is_global(library));
        index.map_or(Ok(Value::UNDEFINED), |index| load(run, index))
    })
}
