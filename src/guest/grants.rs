//! Gives a run the modules and the APIs that its host has granted.

use std::cell::OnceCell;

use super::catalog::{self, GLOBALS, Module};
use super::modules;
use crate::engine::{self, Args, Atom, Attributes, Js, Value};

/// The module that `require(specifier)` gives, if it is among the `granted`.
pub fn load_module(specifier: &str, granted: &[String]) -> Option<Js> {
    let module = Module::providing(specifier).filter(|module| granted.iter().any(|name| name == module.name))?;
    let name = catalog::without_scheme(specifier);
    if name == module.name {
        return Some(modules::load(&format!("node/{name}")));
    }
    Some(modules::load("subpaths").and_then(|load| load.call(&Value::UNDEFINED, &[Value::string(name)?])))
}

/// Stands for a global until the guest first reads or writes it.
struct Placeholder {
    key: Atom,
    /// Both the getter and the setter.
    accessor: Value,
}

/// In the order of `GLOBALS`. They are made at boot, so that granting an API costs a run next to nothing.
#[derive(Default)]
struct Placeholders(OnceCell<Vec<Placeholder>>);

pub fn install() -> Js<()> {
    let access = Value::function("", 0, replace_placeholder)?;
    let placeholders = GLOBALS.iter().zip(0..).map(|(global, index)| {
        let accessor = access.invoke("bind", &[Value::UNDEFINED, Value::from(index)])?;
        Ok(Placeholder { key: Atom::new(global.name), accessor })
    });
    let placeholders = placeholders.collect::<Js<_>>()?;
    engine::local::<Placeholders>().0.get_or_init(|| placeholders);
    Ok(())
}

/// Takes the global's index and, as a setter, the new value.
fn replace_placeholder(args: Args) -> Js {
    let global = &GLOBALS[args[0].as_int().expect("bound at boot") as usize];
    let value = match args.all.get(1) {
        Some(assigned) => assigned.clone(),
        None => modules::load(global.bundle)?.get(global.name)?,
    };
    // This fails only if the guest has frozen the global object, and then the placeholder goes on answering.
    if let Err(thrown) = engine::global().define(global.name, value.clone(), Attributes::Hidden) {
        thrown.catch();
    }
    Ok(value)
}

/// Defines the globals of these APIs. Each loads on first use.
pub fn define_apis(apis: &[String]) -> Js<()> {
    let placeholders = engine::local::<Placeholders>().0.get().expect("installed at boot");
    let global_object = engine::global();
    for (global, Placeholder { key, accessor }) in GLOBALS.iter().zip(placeholders) {
        if apis.iter().any(|api| api == global.api) {
            global_object.define_accessor(key, accessor, accessor)?;
        }
    }
    Ok(())
}
