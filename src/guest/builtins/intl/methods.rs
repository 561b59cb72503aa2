//! The locale-aware methods of strings, numbers and dates.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::formatter::{Formatter, Recent};
use super::output::Output;
use super::{helper, options};
use crate::engine::{self, Args, Class, ErrorType, Js, JsString, Type, Value, throw};
use crate::guest::builtins::date::this_time;
use crate::guest::builtins::numbers::this_number;
use crate::guest::builtins::strings;
use crate::guest::{built_in, per_run, region};
use crate::text::Text;

pub fn install() -> Js<()> {
    override_methods!("String.prototype", {
        "localeCompare" => locale_compare,
        "toLocaleLowerCase" => |args| change_case(args, "toLocaleLowerCase", strings::to_lower_case),
        "toLocaleUpperCase" => |args| change_case(args, "toLocaleUpperCase", strings::to_upper_case),
    });
    override_methods!("Date.prototype", {
        "toLocaleString" => |args| format_date(args, "DateTimeFormat:toLocaleString"),
        "toLocaleDateString" => |args| format_date(args, "DateTimeFormat:toLocaleDateString"),
        "toLocaleTimeString" => |args| format_date(args, "DateTimeFormat:toLocaleTimeString"),
    });
    override_methods!("Number.prototype", {
        "toLocaleString" => |args| format_number(args, this_number(args.this, "toLocaleString")?.into()),
    });
    built_in("BigInt.prototype")?.define_methods(&[("toLocaleString", 0, format_big_int)])
}

fn open(service: &'static str, locales: &Value, options: &Value) -> Js<Rc<Formatter>> {
    per_run::<Recent>().open(service, locales, options)
}

fn this_string(args: Args, method: &str) -> Js<JsString> {
    if args.this.is_nullish() {
        return Err(throw(ErrorType::TypeError, format!("String.prototype.{method} called on null or undefined")));
    }
    args.this.to_string()
}

fn locale_compare(args: Args) -> Js {
    #[derive(Default)]
    struct WithDefaults(OnceCell<Rc<Formatter>>);
    // A sort makes this call so often that even finding the recent formatter would be a third of it.
    if let (Some(left), [right]) = (args.this.as_string(), args.all)
        && let Some(right) = right.as_string()
    {
        let known = &per_run::<WithDefaults>().0;
        if let Some(formatter) = known.get() {
            return formatter.compare(left, right);
        }
        let formatter = open("Collator", &args[1], &args[2])?;
        return known.get_or_init(|| formatter).compare(left, right);
    }
    let left = this_string(args, "localeCompare")?;
    let right = args[0].to_string()?;
    open("Collator", &args[1], &args[2])?.compare(&left, &right)
}

/// Only a few languages have their own rules for case, and only for them is the helper asked.
fn change_case(args: Args, method: &str, plainly: fn(Args) -> Option<Js>) -> Js {
    let text = this_string(args, method)?;
    let locale = options::locale_list(&args[0])?
        .into_iter()
        .next()
        .map_or_else(|| Value::string(region::locale()), |tag| Ok(tag.into()))?;
    #[derive(Default)]
    struct LastPlainLocale(RefCell<Value>);
    let last_plain = &engine::session_local::<LastPlainLocale>().0;
    if last_plain.borrow().is(&locale) || !helper::query("hasOwnCaseRules", std::slice::from_ref(&locale))?.is_truthy()
    {
        last_plain.replace(locale);
        let text = Value::from(text);
        let args = args.on(&text);
        return plainly(args).unwrap_or_else(|| args.in_engine());
    }
    // No rule looks across white space, so long text goes in pieces that end there.
    let mut rest = text.units();
    let mut changed = Text::default();
    while !rest.is_empty() {
        let window = rest.within(8 * 1024);
        let after_space = || (0..window.len()).rev().find(|&at| window.unit(at) <= Some(0x20)).map(|at| at + 1);
        let end = if window.len() == rest.len() { window.len() } else { after_space().unwrap_or(window.len()) };
        let arguments = [Value::string(method)?, Value::text(rest.truncated(end))?, locale.clone()];
        changed.push(helper::query("changeCase", &arguments)?.to_string()?.units());
        rest = rest.slice(end..rest.len());
    }
    Value::text(changed.as_str())
}

fn format_date(args: Args, service: &'static str) -> Js {
    match this_time(args.this)? {
        time if time.is_nan() => Value::string("Invalid Date"),
        time => open(service, &args[0], &args[1])?.format_date(Output::Text, time),
    }
}

fn format_number(args: Args, number: Value) -> Js {
    open("NumberFormat", &args[0], &args[1])?.format_number(Output::Text, &number)
}

fn format_big_int(args: Args) -> Js {
    let number = args.this.unboxed().filter(|_| args.this.class() == Class::Boxed).unwrap_or_else(|| args.this.clone());
    if number.type_of() != Type::BigInt {
        return Err(throw(ErrorType::TypeError, "BigInt.prototype.toLocaleString requires that 'this' be a BigInt"));
    }
    format_number(args, number)
}
