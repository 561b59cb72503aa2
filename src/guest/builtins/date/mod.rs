//! `Date`, with the run's clock and zone. The engine's own local time follows the process's zone, is wrong near a
//! change of offset, and takes a lock in libc, so nothing that reaches it is left.

pub mod calendar;
mod parse;
mod print;
mod tokens;

use std::cell::OnceCell;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::engine::{self, Args, Attributes, Class, ErrorType, Hint, Js, Value, throw};
use crate::guest::{built_in, libraries};
use crate::run::with_run;
use calendar::{WEEKDAY, clip, from_local, join, local_field, offset_at, split};

#[derive(Default)]
struct Constructor(OnceCell<Value>);

pub fn install() -> Js<()> {
    override_methods!("Date.prototype", {
        "getFullYear" => |args| local(args, 0),
        "getYear" => |args| read(args, |time| local_field(time, 0) - 1900),
        "getMonth" => |args| local(args, 1),
        "getDate" => |args| local(args, 2),
        "getDay" => |args| local(args, WEEKDAY),
        "getHours" => |args| local(args, 3),
        "getMinutes" => |args| local(args, 4),
        "getSeconds" => |args| local(args, 5),
        "getMilliseconds" => |args| local(args, 6),
        "getUTCFullYear" => |args| read(args, |time| split(time)[0]),
        "getUTCMonth" => |args| read(args, |time| split(time)[1]),
        "getUTCDate" => |args| read(args, |time| split(time)[2]),
        "getUTCHours" => |args| read(args, |time| split(time)[3]),
        "getUTCMinutes" => |args| read(args, |time| split(time)[4]),
        "getUTCSeconds" => |args| read(args, |time| split(time)[5]),
        "getUTCDay" => |args| read(args, calendar::weekday),
        "getTimezoneOffset" => |args| read(args, |time| -offset_at(time) / 60_000),
        "setFullYear" => |args| set(args, 0..3),
        "setMonth" => |args| set(args, 1..3),
        "setDate" => |args| set(args, 2..3),
        "setHours" => |args| set(args, 3..7),
        "setMinutes" => |args| set(args, 4..7),
        "setSeconds" => |args| set(args, 5..7),
        "setMilliseconds" => |args| set(args, 6..7),
        "setYear" => set_year,
        "toString" => |args| printed(this_time(args.this)?, print::date_and_time),
        "toDateString" => |args| printed(this_time(args.this)?, print::date),
        "toTimeString" => |args| printed(this_time(args.this)?, print::time),
        "toISOString" => to_iso_string,
    });
    let prototype = built_in("Date.prototype")?;
    let constructor = Value::constructor("Date", 7, construct, &prototype)?;
    constructor.define_methods(&[
        ("now", 0, |_| Ok(now().into())),
        ("parse", 1, |args| Ok(parse::parse(args[0].to_string()?.units()).into())),
        ("UTC", 7, |args| Ok(clip(from_arguments(args)?).into())),
    ])?;
    engine::local::<Constructor>().0.get_or_init(|| constructor.clone());
    engine::global().define("Date", constructor, Attributes::Hidden)
}

pub fn now() -> f64 {
    let clock = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0.0, |elapsed| elapsed.as_millis() as f64);
    with_run(|run| if run.is_boot { libraries::clock_for_image() } else { run.settings().now }).unwrap_or_else(clock)
}

#[inline]
fn time_of(value: &Value) -> Option<f64> {
    value.unboxed().filter(|_| value.class() == Class::Date)?.as_number()
}

#[inline]
pub fn this_time(this: &Value) -> Js<f64> {
    time_of(this).ok_or_else(|| throw(ErrorType::TypeError, "this is not a Date object."))
}

fn construct(args: Args) -> Js {
    if args.this.is_undefined() {
        return printed(now(), print::date_and_time);
    }
    let time = match args.all {
        [] => now(),
        [value] => value.as_number().or_else(|| time_of(value)).map_or_else(|| from_one_value(value), Ok)?,
        _ => from_local(from_arguments(args)?),
    };
    let date = Value::date(time)?;
    if engine::local::<Constructor>().0.get().is_some_and(|own| own.address() != args.this.address()) {
        let prototype = args.this.get("prototype")?;
        if prototype.is_object() {
            date.set_prototype(&prototype)?;
        }
    }
    Ok(date)
}

fn from_one_value(value: &Value) -> Js<f64> {
    let primitive = value.to_primitive(Hint::Default)?;
    if primitive.is_string() { Ok(parse::parse(primitive.to_string()?.units())) } else { primitive.to_number() }
}

fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

fn from_arguments(args: Args) -> Js<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, value) in fields.iter_mut().zip(args.all) {
        *field = value.to_number()?;
    }
    fields[0] = full_year(fields[0]);
    Ok(join(fields))
}

#[inline]
fn read(args: Args, field: impl FnOnce(i64) -> i64) -> Js {
    let time = this_time(args.this)?;
    Ok(if time.is_nan() { time.into() } else { (field(time as i64) as i32).into() })
}

#[inline]
fn local(args: Args, field: usize) -> Js {
    read(args, |time| local_field(time, field))
}

/// Sets the first of these fields, and as many of the others as there are arguments for.
fn set(args: Args, fields: std::ops::Range<usize>) -> Js {
    let time = this_time(args.this)?;
    let local = if time.is_nan() { split(0) } else { std::array::from_fn(|field| local_field(time as i64, field)) };
    let mut local = local.map(|field| field as f64);
    for (argument, field) in fields.clone().enumerate().take(args.all.len().max(1)) {
        local[field] = args[argument].to_number()?;
    }
    // Only a year can make an invalid date valid.
    if time.is_nan() && fields.start > 0 {
        return Ok(time.into());
    }
    let time = clip(from_local(join(local)));
    args.this.set_time(time);
    Ok(time.into())
}

fn set_year(args: Args) -> Js {
    this_time(args.this)?;
    let year = [full_year(args[0].to_number()?).into()];
    set(args.with(&year), 0..1)
}

fn printed(time: f64, print: fn(i64) -> String) -> Js {
    if time.is_nan() { Value::string("Invalid Date") } else { Value::string(&print(time as i64)) }
}

fn to_iso_string(args: Args) -> Js {
    let time = Some(this_time(args.this)?).filter(|time| !time.is_nan());
    print::iso(time.ok_or_else(|| throw(ErrorType::RangeError, "Invalid time value"))? as i64)
}
