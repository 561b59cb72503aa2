//! Reads a constructor's arguments as the standard does, in its order, into a *spec*: the JSON of
//! `[service, locales, options]`, with the run's locale and zone filled in. The helper judges the values.

use std::cell::OnceCell;

use super::helper::too_large;
use crate::boundary::push_quoted;
use crate::engine::{self, Atom, Attributes, ErrorType, Js, JsString, Type, Value, throw};
use crate::guest::region;
use crate::limits::MAX_INTL_REQUEST;
use crate::text::Text;

const MAX_LOCALES: u64 = 256;

macro_rules! digits {
    () => {
        "minimumIntegerDigits minimumFractionDigits maximumFractionDigits minimumSignificantDigits \
         maximumSignificantDigits roundingIncrement roundingMode roundingPriority trailingZeroDisplay"
    };
}

/// Each service's options after `localeMatcher`. A `?` marks a boolean, and `~` one that may also be a string.
const OPTIONS: [(&str, &str); 9] = [
    ("Collator", "usage collation ?numeric caseFirst sensitivity ?ignorePunctuation"),
    (
        "NumberFormat",
        concat!(
            "numberingSystem style currency currencyDisplay currencySign unit unitDisplay notation ",
            digits!(),
            " compactDisplay ~useGrouping signDisplay"
        ),
    ),
    (
        "DateTimeFormat",
        "calendar numberingSystem ?hour12 hourCycle timeZone weekday era year month day dayPeriod hour minute second \
         fractionalSecondDigits timeZoneName formatMatcher dateStyle timeStyle",
    ),
    ("PluralRules", concat!("type notation compactDisplay ", digits!())),
    ("RelativeTimeFormat", "numberingSystem style numeric"),
    ("ListFormat", "type style"),
    ("Segmenter", "granularity"),
    ("DisplayNames", "style type fallback languageDisplay"),
    (
        "DurationFormat",
        "numberingSystem style years yearsDisplay months monthsDisplay weeks weeksDisplay days daysDisplay hours \
         hoursDisplay minutes minutesDisplay seconds secondsDisplay milliseconds millisecondsDisplay microseconds \
         microsecondsDisplay nanoseconds nanosecondsDisplay fractionalDigits",
    ),
];

const BOXES_OPTIONS: [&str; 5] = ["Collator", "NumberFormat", "DateTimeFormat", "PluralRules", "RelativeTimeFormat"];

#[derive(Default)]
struct Keys {
    options: [OnceCell<Vec<(&'static str, Atom)>>; OPTIONS.len()],
    /// Under this key an `Intl.Locale` holds its tag.
    locale_tag: OnceCell<Atom>,
}

pub fn mark_locale(locale: &Value, tag: &Value) -> Js<()> {
    let key = Atom::private()?;
    locale.define(engine::local::<Keys>().locale_tag.get_or_init(|| key), tag.clone(), Attributes::Hidden)
}

fn tag_of(locale: &Value) -> Js<Option<JsString>> {
    let key = engine::local::<Keys>().locale_tag.get().filter(|_| locale.is_object());
    let tag = key.map_or(Ok(locale.clone()), |key| locale.get(key))?;
    tag.is_string().then(|| tag.to_string()).transpose()
}

/// The standard's CanonicalizeLocaleList, up to where it looks at the tags.
pub fn locale_list(locales: &Value) -> Js<Vec<JsString>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if let Some(tag) = tag_of(locales)? {
        return Ok(vec![tag]);
    }
    let list = locales.to_object()?;
    let len = list.length()?;
    if len > MAX_LOCALES {
        return Err(throw(ErrorType::RangeError, format!("Intl takes at most {MAX_LOCALES} locales in one call")));
    }
    let tag = |locale: Value| match locale.type_of() {
        Type::String | Type::Object => tag_of(&locale)?.map_or_else(|| locale.to_string(), Ok),
        _ => Err(throw(ErrorType::TypeError, "Language ID should be string or object.")),
    };
    (0..len).filter_map(|index| list.present_element(index).transpose()).map(|locale| tag(locale?)).collect()
}

/// `service` is a constructor's name, which may be followed by a colon and the method of `Date` that wants it.
pub fn spec(service: &str, locales: &Value, options: &Value) -> Js<Text> {
    let mut spec = Text::with_room(128, false);
    ["[\"", service, "\",["].into_iter().for_each(|part| spec.push_str(part));
    for tag in locale_list(locales)? {
        push_string(&mut spec, &tag)?;
        spec.push_byte(b',');
    }
    ["\"", region::locale(), "\"],"].into_iter().for_each(|part| spec.push_str(part));
    let mut has_zone = false;
    match options.type_of() {
        Type::Object => has_zone = push_options(&mut spec, service, options)?,
        Type::Undefined => spec.push_str("{}"),
        Type::Null => spec.push_str("null"),
        // The older services box a primitive, and the newer ones refuse it.
        _ if BOXES_OPTIONS.iter().any(|name| service.starts_with(name)) => {
            has_zone = push_options(&mut spec, service, &options.to_object()?)?;
        }
        _ => spec.push_str("true"),
    }
    if service.starts_with("DateTimeFormat") && !has_zone {
        [",\"", region::zone_name(), "\""].into_iter().for_each(|part| spec.push_str(part));
    }
    spec.push_byte(b']');
    Ok(spec)
}

fn push_string(spec: &mut Text, string: &JsString) -> Js<()> {
    if spec.len() + string.units().len() > MAX_INTL_REQUEST {
        return Err(too_large());
    }
    push_quoted(spec, string.units());
    Ok(())
}

/// Tells whether they name a time zone. Numbers cross as text, which the helper reads back to the same number.
fn push_options(spec: &mut Text, service: &str, options: &Value) -> Js<bool> {
    let index = OPTIONS.iter().position(|(name, _)| service.starts_with(name));
    let index = index.ok_or_else(|| throw(ErrorType::TypeError, format!("Intl.{service} is not supported")))?;
    let keys = engine::local::<Keys>().options[index].get_or_init(|| {
        let names = ["localeMatcher"].into_iter().chain(OPTIONS[index].1.split_whitespace());
        names.map(|name| (name, Atom::new(name.trim_start_matches(['?', '~'])))).collect()
    });
    let mut has_zone = false;
    let mut separator = "\"";
    spec.push_byte(b'{');
    for (name, key) in keys {
        let value = options.get(key)?;
        if value.is_undefined() {
            continue;
        }
        has_zone |= *name == "timeZone";
        let parts = [std::mem::replace(&mut separator, ",\""), name.trim_start_matches(['?', '~']), "\":"];
        parts.into_iter().for_each(|part| spec.push_str(part));
        let is_boolean = name.starts_with('?') || (name.starts_with('~') && !value.is_truthy());
        if is_boolean || value.type_of() == Type::Boolean {
            spec.push_str(if value.is_truthy() { "true" } else { "false" });
        } else if value.is_nullish() {
            spec.push_str("null");
        } else if value.is_object() && (name.ends_with("Digits") || *name == "roundingIncrement") {
            push_string(spec, &Value::from(value.to_number()?).to_string()?)?;
        } else {
            push_string(spec, &value.to_string()?)?;
        }
    }
    spec.push_byte(b'}');
    Ok(has_zone)
}
