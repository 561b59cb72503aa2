//! The TypeScript halves, bundled at build time. Each is evaluated on first use, so an image holds only what its runs
//! are likely to need, and restoring it stays cheap.

use std::cell::RefCell;
use std::ffi::CStr;

use super::apis::{clone, dayjs, encoding, fetch, http, node, timers, url};
use super::builtins::intl;
use super::libraries;
use crate::engine::{self, Bytecode, ErrorType, Js, Native, Script, Value, throw};
use crate::run::Settings;
use crate::slot::Shared;

pub const BUILT_IN_FILE: &CStr = c"built-in";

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

const DEFINITIONS: &[Definition] = &[
    define!("prelude", &[], &[]),
    define!("dayjs", dayjs::NATIVES, &["dayjs"]),
    define!("intl", intl::NATIVES, &["Intl.", ".tz"]),
    define!("url", url::NATIVES, &["new URL", "URL.canParse", "URL.parse"]),
    define!("encoding", encoding::NATIVES, &["TextEncoder", "TextDecoder"]),
    define!("clone", clone::NATIVES, &["structuredClone"]),
    // From here on, a run needs a grant. One named `node/x` is also hinted at by `'x'` in quotes.
    define!("node/buffer", node::buffer::NATIVES, &["Buffer."]),
    define!("node/axios", &[], &[]),
    define!("node/crypto", node::crypto::NATIVES, &[]),
    define!("node/dayjs", &[], &[]),
    define!("node/events", &[], &[]),
    define!("node/form-data", node::FORM_DATA_NATIVES, &[]),
    define!("node/path", &[], &[]),
    define!("node/querystring", &[], &[]),
    define!("node/assert", node::UTIL_NATIVES, &[]),
    define!("node/stream", timers::ticks::NATIVES, &[".pipe(", "pipeline("]),
    define!("node/stream/promises", &[], &[]),
    define!(
        "node/stream/web",
        &[],
        &["ReadableStream", "WritableStream", "TransformStream", "getReader(", "pipeThrough("]
    ),
    define!("node/string_decoder", &[], &[]),
    define!("node/timers", &[], &[]),
    define!("node/timers/promises", &[], &[]),
    define!("node/url", &[], &[]),
    define!("node/util", node::UTIL_NATIVES, &[]),
    define!("node/zlib", node::zlib::NATIVES, &[]),
    define!("subpaths", node::SUBPATH_NATIVES, &[]),
    define!("inspect", node::INSPECT_NATIVES, &["inspect", "util.format", "%s", "%d", "%j", "%o", "%O"]),
    define!("timers", timers::NATIVES, &["setTimeout", "setInterval", "setImmediate"]),
    define!("http", http::NATIVES, &[]),
    define!("fetch", &[], &["fetch(", "new Headers", "new Request", "new Response"]),
    define!("blob", fetch::FORM_NATIVES, &["new Blob", "new File", "new FormData"]),
    define!("abort", &[], &["AbortController", "AbortSignal", "EventTarget"]),
    define!("webcrypto", &[], &["subtle", "webcrypto", "crypto.randomUUID", "crypto.getRandomValues"]),
    // Only libraries reach these.
    define!("library/scope", node::INSPECT_NATIVES, &[]),
    define!("library/process", timers::ticks::NATIVES, &[]),
    define!("library/bundle", &[], &[]),
    define!("library/http", libraries::HTTP_NATIVES, &[]),
];

/// Has a bit for each definition.
pub type ModuleSet = u64;
const _: () = assert!(DEFINITIONS.len() <= ModuleSet::BITS as usize);

static BYTECODE: [Shared<Bytecode>; DEFINITIONS.len()] = [const { Shared::new() }; DEFINITIONS.len()];

struct Loaded(RefCell<[Option<Value>; DEFINITIONS.len()]>);

impl Default for Loaded {
    fn default() -> Self {
        Self(RefCell::new([const { None }; DEFINITIONS.len()]))
    }
}

fn index_of(name: &str) -> Option<usize> {
    DEFINITIONS.iter().position(|definition| definition.name == name)
}

/// Whether the source has `'name'` or `'node:name'`, in any quotes.
fn quotes(source: &str, name: &str) -> bool {
    memchr::memmem::find_iter(source.as_bytes(), name).any(|start| {
        source[..start].ends_with(['\'', '"', '`', ':']) && source[start + name.len()..].starts_with(['\'', '"', '`'])
    })
}

/// The modules that this source seems to use.
pub fn likely_modules(source: &str) -> ModuleSet {
    let has_imports = source.contains("require") || source.contains("import");
    let is_hinted = |definition: &Definition| {
        let is_imported = has_imports && definition.name.strip_prefix("node/").is_some_and(|name| quotes(source, name));
        is_imported || definition.hints.iter().any(|hint| source.contains(hint))
    };
    DEFINITIONS.iter().enumerate().fold(0, |bits, (index, module)| bits | ModuleSet::from(is_hinted(module)) << index)
}

/// The modules that are worth loading ahead for a run with these settings.
pub fn granted_modules(settings: &Settings) -> ModuleSet {
    if settings.check.is_some() {
        0
    } else if settings.modules.is_none() && settings.apis.is_empty() {
        (1 << index_of("node/buffer").expect("it is defined")) - 1
    } else {
        ModuleSet::MAX
    }
}

pub fn preload(modules: ModuleSet) -> Js<()> {
    (0..DEFINITIONS.len()).filter(|index| modules >> index & 1 == 1).try_for_each(|index| load_at(index).map(drop))
}

/// Compiles for the first slot that needs the script, and gives that bytecode to every slot.
pub fn compile_once(
    cache: &Shared<Bytecode>,
    keep_source: bool,
    compile: impl FnOnce() -> Js<Script>,
) -> Js<&Bytecode> {
    match cache.get() {
        Some(bytecode) => Ok(bytecode),
        None => Ok(cache.keep(&compile()?.to_bytecode(keep_source)?)),
    }
}

/// A module's default export.
pub fn load(name: &str) -> Js {
    load_at(index_of(name).ok_or_else(|| throw(ErrorType::Error, format!("No guest module is named {name}")))?)
}

/// A module's default export, if something has loaded it.
pub fn if_loaded(name: &str) -> Option<Value> {
    engine::local::<Loaded>().0.borrow()[index_of(name)?].clone()
}

fn load_at(index: usize) -> Js {
    let loaded = &engine::local::<Loaded>().0;
    if let Some(exported) = &loaded.borrow()[index] {
        return Ok(exported.clone());
    }
    let definition = &DEFINITIONS[index];
    let natives = Value::object();
    natives.define_methods(definition.natives)?;
    natives.define_methods(&[
        ("load", 1, |args| load(&args[0].to_utf8()?)),
        ("isLibraryCalling", 0, |_| Ok(libraries::is_calling().into())),
    ])?;
    let bytecode = compile_once(&BYTECODE[index], false, || Script::compile(definition.source, BUILT_IN_FILE))?;
    let exported = Script::load(bytecode)?.run()?.call(&Value::UNDEFINED, &[natives])?;
    loaded.borrow_mut()[index] = Some(exported.clone());
    Ok(exported)
}
