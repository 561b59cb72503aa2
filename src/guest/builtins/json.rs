//! The guest's `JSON`, on the boundary's reader and writer: they are faster than the engine's, and have V8's messages.

use crate::boundary::{self, Json, ReadError, Style};
use crate::engine::{self, Args, Atom, Class, ErrorType, Js, Type, Value};
use crate::text::Text;

/// V8's longest string.
const MAX_LEN: usize = (1 << 29) - 24;

pub fn install() -> Js<()> {
    override_methods!("JSON", {
        "parse" => parse,
        "stringify" => stringify,
    });
    Ok(())
}

/// Throws what `JSON.parse` throws.
pub fn read(json: crate::text::Str, max_depth: usize) -> Js {
    boundary::read(Json::Text(json), max_depth).map_err(|error| match error {
        ReadError::Syntax { message, .. } => {
            let error = Value::text(message.as_str()).and_then(|message| ErrorType::SyntaxError.create(message));
            error.map_or_else(|thrown| thrown, Value::throw)
        }
        ReadError::TooDeep => {
            engine::throw(ErrorType::RangeError, format!("The JSON is nested too deeply (maxJsonDepth is {max_depth})"))
        }
        ReadError::Thrown(thrown) => thrown,
    })
}

fn parse(args: Args) -> Js {
    let text = args[0].to_string()?;
    let value = read(text.units(), usize::MAX)?;
    // A reviver is shown each value's source text, which only the engine's parser keeps.
    if !args[1].is_function() {
        return Ok(value);
    }
    drop(value);
    args.with(&[text.into(), args[1].clone()]).in_engine()
}

fn stringify(args: Args) -> Js {
    let style = Style {
        replacer: args[1].is_function().then(|| args[1].clone()),
        only_keys: args[1].is_array()?.then(|| listed_keys(&args[1])).transpose()?,
        indent: indent(&args[2])?,
        ..Style::limited(MAX_LEN, usize::MAX)
    };
    let mut json = Text::with_room(128, false);
    let has_form = boundary::write(&mut json, &args[0], style).map_err(|error| error.throw())?;
    if has_form { Value::text(json.as_str()) } else { Ok(Value::UNDEFINED) }
}

/// The type of a primitive, boxed or not.
fn primitive_type(value: &Value) -> Type {
    value.unboxed().filter(|_| value.class() == Class::Boxed).map_or(value.type_of(), |inner| inner.type_of())
}

fn listed_keys(list: &Value) -> Js<Vec<Atom>> {
    let mut keys = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for index in 0..list.length()? {
        let key = list.get_index(index)?;
        if matches!(primitive_type(&key), Type::String | Type::Number) {
            let key = key.to_string()?;
            if seen.insert(key.units().units().collect::<Vec<_>>()) {
                keys.push(Atom::from_value(&key.into())?);
            }
        }
    }
    Ok(keys)
}

fn indent(space: &Value) -> Js<Text> {
    Ok(match primitive_type(space) {
        Type::Number => " ".repeat(space.to_number()?.clamp(0.0, 10.0) as usize).as_str().into(),
        Type::String => space.to_string()?.units().truncated(10).into(),
        _ => Text::default(),
    })
}
