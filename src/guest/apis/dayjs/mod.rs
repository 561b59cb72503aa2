//! dayjs's locales, each compiled when a guest first names it.

use crate::engine::{Args, Bytecode, Js, Script, Value};
use crate::guest::modules::{Natives, compile_once};
use crate::slot::Shared;

/// Each locale's name and UMD source.
const LOCALES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/dayjs_locales.rs"));

static BYTECODE: [Shared<Bytecode>; LOCALES.len()] = [const { Shared::new() }; LOCALES.len()];

pub const NATIVES: Natives = &[("locale", 1, locale)];

fn locale(args: Args) -> Js {
    let name = args[0].to_utf8()?;
    let Some(index) = LOCALES.iter().position(|(known, _)| *known == name) else { return Ok(Value::UNDEFINED) };
    let compile =
        || Script::compile(&format!("(function (module, exports, require) {{{}\n}})", LOCALES[index].1), c"built-in");
    Script::load(compile_once(&BYTECODE[index], false, compile)?)?.run()
}
