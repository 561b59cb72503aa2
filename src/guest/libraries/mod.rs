//! Evaluates a sandbox's libraries, in a boot or in a run, each once.

mod dependence;
mod scope;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::CStr;

use oxc::syntax::identifier::is_identifier_name;
use oxc::syntax::keyword::is_reserved_keyword;
use rustc_hash::FxHashMap;

use super::apis::timers::ticks;
use super::modules::{self, BUILT_IN_FILE, Natives};
use super::require::require_for_library;
use super::{built_in, compile_once, grants};
use crate::catalog::REACHING_NETWORK;
use crate::engine::{self, Args, Atom, Attributes, Bytecode, ErrorType, Js, Script, Thrown, Value};
use crate::limits::Limits;
use crate::run::{Fingerprint, Library, Run, with_run};
use crate::slot::{self, Ending};
use crate::text::Text;
pub use dependence::{clock_for_image, depends_on_run, is_fit_for_image};
use scope::SCOPE;

const LIBRARY_FILE: &CStr = c"library";

pub const HTTP_NATIVES: Natives =
    &[("nextTick", 1, ticks::next_tick), ("mayRequest", 0, |_| Ok(with_run(may_request).into()))];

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
    /// Of the libraries that the image was booted for.
    image: Cell<Fingerprint>,
    depends_on_run: Cell<bool>,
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

pub fn is_loaded(library: &Library) -> bool {
    state().modules.borrow().contains_key(&library.id)
}

pub fn image_fingerprint() -> &'static Cell<Fingerprint> {
    &state().image
}

/// Whether it is a library's code that has called the built-in which is running.
pub fn is_calling() -> bool {
    let [built_in, library] = [BUILT_IN_FILE, LIBRARY_FILE].map(|file| Atom::new(&file.to_string_lossy()));
    engine::find_frame(|frame| !frame.is_native() && !frame.is_in(&built_in)).is_some_and(|frame| frame.is_in(&library))
}

fn may_request(run: &Run) -> bool {
    let settings = run.settings();
    settings.modules.iter().flatten().chain(&settings.apis).any(|name| REACHING_NETWORK.contains(&name.as_str()))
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
    while_loading(run, index, || evaluate(run, library, &module)).map_err(|thrown| {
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

fn evaluate(run: &Run, library: &Library, module: &Value) -> Js {
    if library.is_too_large_for(state().image.get()) {
        if run.is_boot {
            return Err(engine::throw(ErrorType::Error, "It is too large for an image"));
        }
        // A boot has the default limit, so only a higher one is worth another try.
        if run.limits().memory_bytes() <= Limits::default().memory_bytes() {
            slot::end(Ending::Memory);
        }
    }
    let prepared = state().bodies.borrow().get(&library.id).cloned();
    let body = prepared.map_or_else(|| body_of(library), Ok)?;
    let exports = Value::object();
    module.define("exports", exports.clone(), Attributes::Enumerable)?;
    body.call(&exports, &[exports.clone(), require_for_library()?, module.clone(), modules::load("library/scope")?])?;
    module.get("exports")
}

fn body_of(library: &Library) -> Js {
    Script::load(bytecode_of(library)?)?.run()
}

/// Compiles the library, unless any slot has done so.
pub fn bytecode_of(library: &Library) -> Js<&Bytecode> {
    compile_once(&library.bytecode, true, || {
        let source = library.source.trim_start_matches('\u{feff}');
        let comment = if source.starts_with("#!") { "//" } else { "" };
        let footer = if is_global(library) { export_of_declared(&library.name) } else { String::new() };
        let body = || scope::in_scope(&format!("{comment}{source}\n;{footer}"));
        let text = [&format!("(function (exports, require, module, {SCOPE}) {{"), &body(), "})"].concat();
        Script::compile(&text, LIBRARY_FILE)
    })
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

/// The same for a library that is to load when the global is first read.
pub fn define_global_lazily(library: &Library, index: usize) -> Js<()> {
    if !is_global(library) {
        return Ok(());
    }
    let access = Value::function("", 0, |args| {
        let index = args[0].as_int().expect("it is bound") as usize;
        with_run(|run| grants::replace_placeholder(&run.libraries()[index].name, args, || load(run, index)))
    })?;
    let accessor = access.invoke("bind", &[Value::UNDEFINED, Value::from(index as i32)])?;
    engine::global().define_accessor(library.name.as_str(), &accessor, &accessor)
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
