//! An Intl object as the guest holds it: a spec that the helper has accepted, and a shortcut if there is one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::collator::{Collation, Collator};
use super::date_pattern::DatePattern;
use super::number_pattern::{NumberPattern, RelativePattern};
use super::output::Output;
use super::plurals::{CATEGORIES, Plurals};
use super::rounding::Rounding;
use super::{helper, options};
use crate::engine::{self, ErrorType, Js, JsString, Type, Value, throw};
use crate::text::{Str, Text};

const TIME_UNITS: [&str; 8] = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

/// The parts of the helper's description that matter here.
#[derive(Default, Deserialize)]
struct Shortcuts {
    pattern: Option<NumberPattern>,
    collation: Option<Collation>,
    selection: Option<Selection>,
}

/// What an `Intl.PluralRules` does with a number.
#[derive(Deserialize)]
struct Selection {
    rounding: Rounding,
    plurals: Plurals,
}

/// A pattern that the helper is asked for when it is first needed, and may not have.
type LazyPattern<T> = OnceCell<Option<Box<T>>>;

fn get_or_ask<T: DeserializeOwned>(pattern: &LazyPattern<T>, ask: impl FnOnce() -> Js<Text>) -> Js<Option<&T>> {
    if pattern.get().is_none() {
        let answer = ask()?;
        pattern.get_or_init(|| helper::parse(&answer));
    }
    Ok(pattern.get().and_then(Option::as_deref))
}

pub struct Formatter {
    index: usize,
    spec: Text,
    description: Text,
    pattern: Option<NumberPattern>,
    collator: Option<Collator>,
    selection: Option<Selection>,
    date_pattern: LazyPattern<DatePattern>,
    relative_patterns: [LazyPattern<RelativePattern>; TIME_UNITS.len()],
}

#[derive(Default)]
struct Table {
    all: RefCell<Vec<Rc<Formatter>>>,
    by_spec: RefCell<FxHashMap<String, Rc<Formatter>>>,
}

impl Formatter {
    pub fn open(service: &str, locales: &Value, options: &Value) -> Js<Rc<Self>> {
        let spec = options::spec(service, locales, options)?;
        let table = engine::local::<Table>();
        if let Some(known) = table.by_spec.borrow().get(&*spec.as_str().to_utf8()) {
            return Ok(known.clone());
        }
        let description = helper::ask_once(helper::question(spec.as_str(), "describe", &[])?.as_str())?;
        let Shortcuts { pattern, collation, selection } = helper::parse(&description).unwrap_or_default();
        let formatter = Rc::new(Self {
            index: table.all.borrow().len(),
            spec,
            description,
            pattern,
            collator: collation.and_then(Collator::new),
            selection,
            date_pattern: OnceCell::new(),
            relative_patterns: Default::default(),
        });
        table.all.borrow_mut().push(formatter.clone());
        table.by_spec.borrow_mut().insert(formatter.spec.as_str().to_string(), formatter.clone());
        Ok(formatter)
    }

    pub fn handle(&self) -> Value {
        (self.index as f64).into()
    }

    pub fn at(handle: &Value) -> Js<Rc<Self>> {
        let found =
            handle.as_int().and_then(|index| engine::local::<Table>().all.borrow().get(index as usize).cloned());
        found.ok_or_else(|| throw(ErrorType::TypeError, "Intl method called on incompatible receiver"))
    }

    pub fn resolved_options(&self) -> Js {
        helper::value_of(&self.description)?.get("resolved")
    }

    pub fn call(&self, method: &str, arguments: &[Value]) -> Js {
        helper::value_of(&helper::ask_once_in_run(helper::question(self.spec.as_str(), method, arguments)?.as_str())?)
    }

    pub fn format_number(&self, output: Output, value: &Value) -> Js {
        let value = value.to_primitive(engine::Hint::Number)?;
        // A string is formatted with all of its digits, so it may become a number only if that keeps them.
        if matches!(value.type_of(), Type::String | Type::BigInt) && !is_short_decimal(&value) {
            return self.call(output.method(), &[value]);
        }
        let number = value.to_number()?;
        let written = self.pattern.as_ref().and_then(|pattern| pattern.format(output, number, None));
        written.unwrap_or_else(|| self.call(output.method(), &[number.into()]))
    }

    pub fn format_date(&self, output: Output, time: f64) -> Js {
        let ask = |method: &str, arguments: &[Value]| self.ask_once(method, arguments);
        let pattern = get_or_ask(&self.date_pattern, || ask("datePattern", &[]))?;
        let written = pattern.and_then(|pattern| pattern.format(output, time, &ask));
        written.unwrap_or_else(|| self.call(output.method(), &[time.into()]))
    }

    pub fn format_relative(&self, output: Output, count: &Value, unit: &Value) -> Js {
        let count = count.to_number()?;
        let unit = unit.to_string()?;
        let name = unit.to_utf8();
        let singular = name.strip_suffix('s').unwrap_or(&name);
        if let Some(index) = TIME_UNITS.iter().position(|&known| known == singular) {
            let ask = || self.ask_once("relativePattern", &[Value::string(singular)?]);
            let pattern = get_or_ask(&self.relative_patterns[index], ask)?;
            if let Some(written) = pattern.and_then(|pattern| pattern.format(output, count, singular)) {
                return written;
            }
        }
        self.call(output.method(), &[count.into(), unit.clone().into()])
    }

    pub fn select(&self, number: f64) -> Js {
        let category = self
            .selection
            .as_ref()
            .and_then(|Selection { rounding, plurals }| plurals.category(&rounding.round(number)?));
        category.map_or_else(|| self.call("select", &[number.into()]), |index| Value::string(CATEGORIES[index]))
    }

    fn ask_once(&self, method: &str, arguments: &[Value]) -> Js<Text> {
        helper::ask_once(helper::question(self.spec.as_str(), method, arguments)?.as_str())
    }

    #[inline]
    pub fn compare(&self, left: &JsString, right: &JsString) -> Js {
        match &self.collator {
            Some(collator) => Ok((collator.compare(left.units(), right.units()) as i32).into()),
            None => self.call("compare", &[left.clone().into(), right.clone().into()]),
        }
    }
}

/// A number holds any 15 digits.
fn is_short_decimal(value: &Value) -> bool {
    let Some(Str::Latin1(bytes)) = value.as_string().map(|text| text.units()) else { return false };
    bytes.len() <= 15 && bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'))
}

/// The formatter of the last call that had no options, so a loop of such calls builds no spec.
#[derive(Default)]
pub struct Recent(RefCell<Option<(&'static str, Value, Rc<Formatter>)>>);

impl Recent {
    #[inline]
    pub fn open(&self, service: &'static str, locales: &Value, options: &Value) -> Js<Rc<Formatter>> {
        if !options.is_undefined() || locales.is_object() {
            return Formatter::open(service, locales, options);
        }
        if let Some((last_service, last_locales, formatter)) = &*self.0.borrow()
            && *last_service == service
            && last_locales.is(locales)
        {
            return Ok(formatter.clone());
        }
        let formatter = Formatter::open(service, locales, options)?;
        self.0.replace(Some((service, locales.clone(), formatter.clone())));
        Ok(formatter)
    }
}
