//! An Intl object as the guest holds it: a spec that the helper has accepted, and a shortcut if there is one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::collator::{Collation, Collator};
use super::date_pattern::DatePattern;
use super::number_pattern::NumberPattern;
use super::{helper, options};
use crate::engine::{self, ErrorType, Js, JsString, Type, Value, throw};
use crate::text::{Str, Text};

/// The parts of the helper's description that matter here.
#[derive(Default, Deserialize)]
struct Shortcuts {
    pattern: Option<NumberPattern>,
    collation: Option<Collation>,
}

pub struct Formatter {
    index: usize,
    spec: Text,
    description: Text,
    pattern: Option<NumberPattern>,
    collator: Option<Collator>,
    /// Asked for when the first date is written.
    date_pattern: OnceCell<Option<DatePattern>>,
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
        let Shortcuts { pattern, collation } =
            serde_json::from_str(&description.as_str().to_utf8()).unwrap_or_default();
        let index = table.all.borrow().len();
        let collator = collation.and_then(Collator::new);
        let formatter = Rc::new(Self { index, spec, description, pattern, collator, date_pattern: OnceCell::new() });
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

    pub fn format_number(&self, value: &Value) -> Js {
        let value = value.to_primitive(engine::Hint::Number)?;
        // A string is formatted with all of its digits, so it may become a number only if that keeps them.
        if matches!(value.type_of(), Type::String | Type::BigInt) && !is_short_decimal(&value) {
            return self.call("format", &[value]);
        }
        match (value.to_number()?, &self.pattern) {
            (number, Some(pattern)) if number.is_finite() => Value::string(&pattern.format(number)),
            (number, _) => self.call("format", &[number.into()]),
        }
    }

    pub fn format_date(&self, time: f64) -> Js {
        let written = self.date_pattern()?.and_then(|pattern| pattern.format(time, &|time| self.zone_name(time)));
        written.unwrap_or_else(|| self.call("format", &[time.into()]))
    }

    pub fn format_date_to_parts(&self, time: f64) -> Js {
        let parts =
            self.date_pattern()?.and_then(|pattern| pattern.format_to_parts(time, &|time| self.zone_name(time)));
        parts.unwrap_or_else(|| self.call("formatToParts", &[time.into()]))
    }

    fn ask_once(&self, method: &str, arguments: &[Value]) -> Js<Text> {
        helper::ask_once(helper::question(self.spec.as_str(), method, arguments)?.as_str())
    }

    fn date_pattern(&self) -> Js<Option<&DatePattern>> {
        if self.date_pattern.get().is_none() {
            let answer = self.ask_once("datePattern", &[])?;
            self.date_pattern.get_or_init(|| serde_json::from_str(&answer.as_str().to_utf8()).unwrap_or_default());
        }
        Ok(self.date_pattern.get().and_then(Option::as_ref))
    }

    fn zone_name(&self, time: i64) -> Js<String> {
        helper::value_of(&self.ask_once("zoneName", &[(time as f64).into()])?)?.to_utf8()
    }

    pub fn compare(&self, left: JsString, right: JsString) -> Js {
        match &self.collator {
            Some(collator) => Ok((collator.compare(left.units(), right.units()) as i32).into()),
            None => self.call("compare", &[left.into(), right.into()]),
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
