//! The TypeScript halves, bundled at build time. Each is evaluated on first use, so an image holds only what its runs
//! are likely to need, and restoring it stays cheap.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::apis::{clone, dayjs, encoding, node, url};
use super::builtins::intl;
use crate::engine::{self, Bytecode, ErrorType, Js, Native, Script, Value, throw};
use crate::run::Settings;
use crate::slot::outside;

/// What a host can grant through `require`.
pub const REQUIRABLE: [&str; 3] = ["crypto", "buffer", "axios"];

pub type Natives = &'static [(&'static str, i32, Native)];

struct Definition {
    name: &'static str,
    source: &'static str,
    natives: Natives,
    /// Source that contains one of these probably uses the module.
    hints: &'static [&'static str],
}

macro_rules! define {
    ($name:literal, $natives:expr, $hints:expr) => {
        Definition {
            name: $name,
            source: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js")),
            natives: $natives,
            hints: $hints,
        }
    };
}

static DEFINITIONS: [Definition; 9] = [
    define!("prelude", &[], &[]),
    define!("dayjs", dayjs::NATIVES, &["dayjs"]),
    define!("intl", intl::NATIVES, &["Intl.", ".tz"]),
    define!("url", url::NATIVES, &["new URL", "URL.canParse", "URL.parse"]),
    define!("encoding", encoding::NATIVES, &["TextEncoder", "TextDecoder"]),
    define!("clone", clone::NATIVES, &["structuredClone"]),
    define!("buffer", node::BUFFER_NATIVES, &[]),
    define!("crypto", node::CRYPTO_NATIVES, &[]),
    define!("axios", node::AXIOS_NATIVES, &[]),
];

static BYTECODE: [OnceLock<Bytecode>; DEFINITIONS.len()] = [const { OnceLock::new() }; DEFINITIONS.len()];

#[derive(Default)]
struct Loaded(RefCell<[Option<Value>; DEFINITIONS.len()]>);

fn index_of(name: &str) -> Option<usize> {
    DEFINITIONS.iter().position(|definition| definition.name == name)
}

fn bits(names: &[&str]) -> u32 {
    names.iter().filter_map(|name| index_of(name)).fold(0, |bits, index| bits | 1 << index)
}

fn mentions(source: &str, word: &str) -> bool {
    memchr::memmem::find(source.as_bytes(), word.as_bytes()).is_some()
}

/// The modules that this source seems to use, and those that it would load if `require` let it.
pub fn likely_modules(source: &str) -> u32 {
    let is_hinted = |definition: &Definition| definition.hints.iter().any(|hint| mentions(source, hint));
    let hinted =
        DEFINITIONS.iter().enumerate().fold(0, |bits, (index, module)| bits | u32::from(is_hinted(module)) << index);
    let needs: [&[&str]; 3] = [&["buffer"], &["crypto", "buffer"], &["axios", "buffer", "url"]];
    let required = needs.into_iter().filter(|names| mentions(source, "require") && mentions(source, names[0]));
    required.fold(hinted, |all, names| all | bits(names))
}

pub fn granted_modules(settings: &Settings) -> u32 {
    match settings {
        Settings { check: Some(_), .. } => 0,
        Settings { modules: None, .. } => !bits(&REQUIRABLE),
        _ => u32::MAX,
    }
}

pub fn preload(modules: u32) -> Js<()> {
    (0..DEFINITIONS.len()).filter(|index| modules >> index & 1 == 1).try_for_each(|index| load_at(index).map(drop))
}

/// Compiles for the first slot that needs the script, and loads that bytecode in every slot.
pub fn compile_once(cache: &OnceLock<Bytecode>, keep_source: bool, compile: impl FnOnce() -> Js<Script>) -> Js<Script> {
    if let Some(bytecode) = cache.get() {
        return Script::load(bytecode);
    }
    let bytecode = compile()?.to_bytecode(keep_source)?;
    Script::load(outside(|| cache.get_or_init(|| bytecode.clone())))
}

/// A module's default export.
pub fn load(name: &str) -> Js {
    load_at(index_of(name).ok_or_else(|| throw(ErrorType::Error, format!("No guest module is named {name}")))?)
}

fn load_at(index: usize) -> Js {
    let loaded = &engine::local::<Loaded>().0;
    if let Some(exported) = &loaded.borrow()[index] {
        return Ok(exported.clone());
    }
    let (definition, natives) = (&DEFINITIONS[index], Value::object());
    natives.define_methods(definition.natives)?;
    natives.define_methods(&[("load", 1, |args| load(&args[0].to_utf8()?))])?;
    let script = compile_once(&BYTECODE[index], false, || Script::compile(definition.source, c"built-in"))?;
    let exported = script.run()?.call(&Value::UNDEFINED, &[natives])?;
    loaded.borrow_mut()[index] = Some(exported.clone());
    Ok(exported)
}
