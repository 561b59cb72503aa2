//! What the guest has beyond the engine's built-ins, and the built-ins that are replaced to answer as V8's do.
//! Each API has a folder, with its TypeScript half beside its Rust half. All of this runs inside a slot.

mod arrays;
mod clone;
mod console;
mod date;
mod dayjs;
mod encoding;
pub mod errors;
mod host_calls;
mod intl;
mod json;
mod modules;
mod node;
mod numbers;
mod random;
mod regexp;
mod region;
mod url;
mod utils;

use std::cell::OnceCell;

use crate::engine::{self, Attributes, Js, Value};
use crate::run::{Settings, Stage, with_run};
pub use host_calls::settle_next as settle_next_host_call;
pub use modules::{compile_once, granted_modules, likely_modules};
pub use region::find_zone;

#[derive(Default)]
struct Utils(OnceCell<Value>);

/// Fits a new engine out for guests, and loads the `preloaded` modules.
pub fn install(preloaded: u32) -> Js<()> {
    for install in [
        errors::install,
        arrays::install,
        console::install,
        date::install,
        intl::install,
        json::install,
        numbers::install,
        random::install,
        regexp::install,
    ] {
        install()?;
    }
    let utils = modules::load("prelude")?;
    utils::install(&utils)?;
    engine::local::<Utils>().0.get_or_init(|| utils);
    modules::preload(preloaded)
}

pub fn utils() -> Value {
    engine::local::<Utils>().0.get().cloned().unwrap_or_default()
}

/// Defines the globals for what the host has granted to this run.
pub fn grant(settings: &Settings) -> Js<()> {
    if let Some(names) = &settings.host_functions {
        engine::global().define("host", host_calls::host_object(names)?, Attributes::Hidden)?;
    }
    if settings.modules.is_some() && settings.form == crate::source::Form::Script {
        engine::global().define("require", require()?, Attributes::Hidden)?;
    }
    Ok(())
}

pub use node::require;

/// A built-in by its path from the global object, such as `Array.prototype`. For use before any guest code runs.
fn built_in(path: &str) -> Js {
    path.split('.').try_fold(engine::global(), |object, key| object.get(key))
}

fn is_booting() -> bool {
    with_run(|run| run.stage() == Stage::Booting)
}

/// State that must not pass from a boot into the runs that start from its image.
fn per_run<T: Default + 'static>() -> &'static T {
    #[derive(Default)]
    struct WhileBooting<T>(T);
    if is_booting() { &engine::local::<WhileBooting<T>>().0 } else { engine::local() }
}
