//! Writes dates in a pattern that the helper has read off the host's own formatter.

use std::cell::{OnceCell, Ref, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::helper;
use super::output::{Glyphs, Output, Writer};
use crate::engine::{Js, Thrown, Value};
use crate::guest::builtins::date::calendar::{DAY, split, weekday};
use crate::guest::zone::{Period, SPAN, Zone};
use crate::text::Text;

/// From 1001 to 9000. A year has four digits there, and one era.
const PLAIN_TIMES: Range<i64> = -353_920 * DAY..2_567_655 * DAY;
/// From 1898 to 2101. Dates that are further apart would each need a span of their own, which costs more than writing one.
const TIMELINE_SPANS: Range<i64> = -34..62;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DatePattern {
    time_zone: String,
    parts: Vec<Part>,
    glyphs: Glyphs,
    keeps_narrow_spaces: bool,
    #[serde(skip)]
    zone: OnceCell<Zone<Thrown>>,
    #[serde(skip)]
    zone_names: Timeline<String>,
    /// By local time, for a calendar that is not Gregorian.
    #[serde(skip)]
    months: Timeline<Month>,
}

#[derive(Deserialize)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    field: Field,
    /// One for each value of the field that the helper has seen.
    texts: Vec<Option<String>>,
    #[serde(default)]
    digits: usize,
}

/// What decides a part's text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Field {
    Year,
    Month,
    Day,
    /// The month of a calendar that is not Gregorian, which decides its year and era too.
    OwnMonth,
    OwnDay,
    Weekday,
    #[serde(alias = "dayPeriod")]
    Hour,
    Minute,
    Second,
    FractionalSecond,
    TimeZoneName,
    #[serde(other)]
    Nothing,
}

/// A month, or as much of it as lies in one era.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Month {
    /// In days since 1970.
    first_day: i64,
    /// One for each of the pattern's parts, if the month decides it.
    texts: Vec<Option<String>>,
}

/// Something that changes now and then, which the helper is asked about for a span of time at once. A span has the times
/// of the changes, and the value from each on.
struct Timeline<T>(RefCell<FxHashMap<i64, Vec<(i64, T)>>>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: DeserializeOwned> Timeline<T> {
    fn at(&self, time: i64, ask: impl FnOnce(Range<i64>) -> Option<Text>) -> Option<Ref<'_, T>> {
        let span = Some(time.div_euclid(SPAN)).filter(|span| TIMELINE_SPANS.contains(span))?;
        if !self.0.borrow().contains_key(&span) {
            let changes = helper::parse(&ask(span * SPAN..(span + 1) * SPAN)?).unwrap_or_default();
            self.0.borrow_mut().insert(span, changes);
        }
        let value = Ref::filter_map(self.0.borrow(), |spans| {
            let changes = &spans[&span];
            changes[..changes.partition_point(|&(start, _)| start <= time)].last().map(|(_, value)| value)
        });
        value.ok()
    }
}

/// Puts a question about the formatter to the helper.
pub type Ask<'a> = &'a dyn Fn(&str, &[Value]) -> Js<Text>;

fn ask_about_times(ask: Ask, method: &str, times: &[i64]) -> Option<Text> {
    let arguments: Vec<_> = times.iter().map(|&time| Value::from(time as f64)).collect();
    ask(method, &arguments).map_err(Thrown::catch).ok()
}

// Each method gives `None` for a date that the helper has to write.
impl DatePattern {
    pub fn format(&self, output: Output, time: f64, ask: Ask) -> Option<Js> {
        let time = (!time.is_nan()).then_some(time as i64)?;
        let mut writer = output.writer(None);
        self.write(time, ask, &mut writer)?;
        if let Writer::Text(text) = &mut writer
            && !self.keeps_narrow_spaces
            && !text.is_ascii()
        {
            *text = text.replace('\u{202F}', " ");
        }
        Some(writer.finish())
    }

    fn write(&self, time: i64, ask: Ask, writer: &mut Writer) -> Option<()> {
        let local = time + self.period_at(time)?.offset;
        let [year, month, day, hour, minute, second, millisecond] = split(local);
        let own_month = || self.months.at(local, |span| ask_about_times(ask, "months", &[span.start, span.end]));
        let mut digits = itoa::Buffer::new();
        for (index, part) in self.parts.iter().enumerate() {
            let kind = part.kind.as_str();
            let entry = |value: i64| part.texts.get(value as usize)?.as_deref();
            match part.field {
                Field::Nothing => writer.push(kind, entry(0)?),
                Field::Weekday => writer.push(kind, entry(weekday(local))?),
                Field::Hour => writer.push(kind, entry(hour)?),
                Field::Minute => writer.push(kind, entry(minute)?),
                Field::Second => writer.push(kind, entry(second)?),
                Field::FractionalSecond => {
                    writer.push_digits(kind, digits.format(1000 + millisecond).get(1..=part.digits)?, &self.glyphs);
                }
                Field::TimeZoneName => writer.push(kind, &self.zone_name_at(time, ask)?),
                Field::OwnDay => writer.push(kind, entry(local.div_euclid(DAY) - own_month()?.first_day)?),
                Field::OwnMonth => writer.push(kind, own_month()?.texts.get(index)?.as_deref()?),
                Field::Day => writer.push(kind, entry(day - 1)?),
                Field::Month => writer.push(kind, entry(month)?),
                Field::Year => writer.push_digits(
                    kind,
                    digits.format(year).get(4_usize.checked_sub(part.digits)?..)?,
                    &self.glyphs,
                ),
            }
        }
        Some(())
    }

    /// A guest can name any zone here, so it is the helper that is asked, and not the host's own thread.
    fn period_at(&self, time: i64) -> Option<Period> {
        let zone = self.zone.get_or_init(|| Zone::new(&self.time_zone, helper::ask));
        PLAIN_TIMES.contains(&time).then(|| zone.period_at(time))?.map_err(Thrown::catch).ok()
    }

    /// The helper is told where the offset changes, since a name can last for only a moment there.
    fn zone_name_at(&self, time: i64, ask: Ask) -> Option<Ref<'_, String>> {
        self.zone_names.at(time, |span| {
            let mut bounds = vec![span.start];
            while let Some(&start) = bounds.last().filter(|&&start| start < span.end) {
                bounds.push(self.period_at(start)?.end.min(span.end));
            }
            ask_about_times(ask, "zoneNames", &bounds)
        })
    }
}
