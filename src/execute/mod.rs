//! The two bodies that run inside a slot: one boots its image, the other executes a request on that image.

mod compile;
mod entry;
mod error_data;
mod failure;
mod imports;
mod libraries;
mod lossy_json;
mod prelude;
mod transfer;

use crate::engine::{self, Attributes, Deferred, Js, PromiseState, Thrown, Value};
use crate::error::{Failure, Kind};
use crate::guest;
use crate::guest::builtins::errors::CODE_FILE;
use crate::jit;
use crate::run::{Boot, Fingerprint, Outcome, Output, Program, Run};
use crate::source::{self, Form, Prelude};

/// What an image holds beyond the built-ins. A run can start from any image that has just its libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ImageKey {
    /// Loaded ahead, which only saves time: the others load when the guest first uses them.
    pub modules: guest::ModuleSet,
    pub libraries: Fingerprint,
}

impl ImageKey {
    pub fn of(run: &Run) -> Self {
        let likely = |program: &Program| *program.modules.get_or_make(|| guest::likely_modules(&program.source));
        let modules = likely(run.program()) | run.prelude().map_or(0, likely);
        Self { modules: modules & guest::granted_modules(run.settings()), libraries: run.library_fingerprint() }
    }
}

pub fn boot(boot: &Boot) {
    if let Err(failure) = prepare_image(boot) {
        boot.failure.keep(&failure);
    }
}

fn prepare_image(boot: &Boot) -> Result<(), Failure> {
    engine::boot().map_err(|missing| Failure::new(Kind::Internal, format!("The engine has no {missing}")))?;
    engine::set_stack_limit(boot.run.limits().nested_calls(), boot.run.limits().stack_bytes());
    let internal = |thrown: Thrown| Failure { kind: Kind::Internal, ..thrown.into() };
    engine::with_session(&boot.run, || {
        guest::install(boot.modules).and_then(|()| jit::install_probe()).map_err(internal)
    })?;
    // In a new session nothing is remembered of the zone or of randomness, so a library that reads them is noticed.
    engine::with_session(&boot.run, || libraries::add_to_image(boot).map_err(internal))
}

pub fn execute(run: &Run) {
    engine::set_stack_limit(run.limits().nested_calls(), run.limits().stack_bytes());
    engine::with_session(run, || {
        let outcome = jit::with_compiler(run.settings().jit, &run.compiled, || {
            let outcome = if run.settings().check.is_some() { check(run) } else { run_code(run) };
            outcome.map_err(|failure| error_data::added_to(run, failure))
        });
        engine::collect_if_overdrawn();
        run.set_outcome(&outcome);
        // The reset frees everything at once.
        std::mem::forget(outcome);
    });
}

fn check(run: &Run) -> Outcome {
    let grants = run.grants();
    let prelude = run.prelude().map(|prelude| Prelude::of(&prelude.source, prelude.reading(), &grants));
    let report = source::check(&run.program().source, run.program().reading(), &grants, &prelude.unwrap_or_default());
    let json = serde_json::to_string(&report).expect("a report is plain data");
    Ok(Output { value: transfer::write_report(&json)?, is_item: false })
}

fn run_code(run: &Run) -> Outcome {
    libraries::insist_on_image(run);
    let script = compile::script(run, run.program(), CODE_FILE);
    let data = run.wait_for_data().ok_or_else(Failure::aborted)?;
    transfer::check_input_size(run, data)?;
    let script = script?;
    guest::grant(run.settings())?;
    libraries::start(run)?;
    imports::link(run.program())?;
    if let Some(globals) = &data.globals {
        let globals = transfer::read_input(run, globals, "globals")?;
        let global = engine::global();
        for key in globals.keys()? {
            if global.define(&key, globals.get(&key)?, Attributes::Enumerable).map_err(Thrown::catch).is_err() {
                return Err(Failure::new(
                    Kind::Input,
                    format!("A global cannot be named {}", key.to_value()?.to_utf8()?),
                ));
            }
        }
    }
    // Read first, so that broken inputs run none of the code. They are never freed: the reset does that at once.
    let arguments = Box::leak(Box::new([transfer::read_input(run, &data.inputs, "inputs")?, guest::utils()]));
    engine::postpone_collection();
    let wrapper = prelude::run(run)?;
    let entry = entry::find(run, script)?;
    let result = match wrapper {
        _ if !entry.is_function() => entry,
        Some(wrapper) => wrapper.call(&Value::UNDEFINED, &[entry, arguments[0].clone(), arguments[1].clone()])?,
        None => entry.call(&Value::UNDEFINED, &*arguments)?,
    };
    let result = &*Box::leak(Box::new(settled(result)?));
    let is_item = run.settings().form == Form::CommonJs && entry::is_item(result)?;
    let value = transfer::write_output(run, result)?;
    Ok(Output { value, is_item })
}

/// Awaits the result, serving the host's replies and the timers meanwhile.
fn settled(result: Value) -> Result<Value, Failure> {
    let awaited = result.is_object().then(|| as_promise(&result)).transpose()?;
    loop {
        guest::run_jobs()?;
        let value = match awaited.as_ref().and_then(Value::promise_state) {
            Some(PromiseState::Rejected(reason)) => return Err(failure::of_thrown(&reason)),
            Some(PromiseState::Pending) if guest::next_event()? => continue,
            Some(PromiseState::Pending) => None,
            Some(PromiseState::Fulfilled(value)) => Some(value),
            None => Some(result),
        };
        if let Some(reason) = engine::first_unhandled_rejection() {
            return Err(failure::of_thrown(&reason));
        }
        let message = "The code returned a promise that nothing can settle any more";
        return value.ok_or_else(|| Failure::new(Kind::Unsettled, message));
    }
}

/// As with `await`, a plain promise is watched itself, whatever has become of `Promise.prototype.then`.
fn as_promise(result: &Value) -> Js {
    let deferred = Deferred::new()?;
    if result.promise_state().is_some() && result.inherits("constructor", &deferred.promise.get("constructor")?)? {
        return Ok(result.clone());
    }
    deferred.resolve.call(&Value::UNDEFINED, std::slice::from_ref(result))?;
    Ok(deferred.promise)
}
