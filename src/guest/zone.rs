//! A time zone's offsets, as the host's Node has them. The host is asked about a *span* of two years at a time, and its
//! answers are kept for all runs. A time is milliseconds since 1970.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::num::NonZero;

use lru::LruCache;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::builtins::date::calendar::{DAY, DAYS_IN_400_YEARS};
use crate::slot::{Guarded, Shared};
use crate::text::{Str, Text};

/// A whole number of spans makes up the calendar's cycle of 400 years.
const SPAN_DAYS: i64 = 773;
pub const SPAN: i64 = SPAN_DAYS * DAY;
const SPANS_IN_CYCLE: i64 = DAYS_IN_400_YEARS / SPAN_DAYS;
/// Starts in 1800. No zone's offset changed before that.
const FIRST_SPAN: i64 = -80;
/// Starts in 2200. From there on a zone has only yearly rules, which repeat with the calendar.
const FIRST_REPEATING_SPAN: i64 = 109;

/// A stretch of time with one offset. The next one may have the same.
#[derive(Clone, Copy, Default)]
pub struct Period {
    pub start: i64,
    pub end: i64,
    /// In milliseconds east of UTC.
    pub offset: i64,
}

/// Beyond any date, but safe to add an offset to.
const ALL_TIME: Period = Period { start: i64::MIN / 2, end: i64::MAX / 2, offset: 0 };

/// Puts a question to src/host/zones.ts, on one of the host's threads.
type Ask<Error> = fn(Str) -> Result<Text, Error>;

/// The time at which an offset comes into force, and that offset.
type Change = (i64, i64);

pub struct Zone<Error> {
    /// One that the host's Intl has accepted.
    name: String,
    ask: Ask<Error>,
    /// By span. Each list starts with the offset at the span's start.
    changes: RefCell<FxHashMap<i64, Vec<Change>>>,
    latest: Cell<Period>,
    /// By the start of a period.
    names: RefCell<FxHashMap<i64, String>>,
}

impl<Error> Zone<Error> {
    pub fn new(name: &str, ask: Ask<Error>) -> Self {
        let latest = if name == "UTC" { ALL_TIME } else { Period::default() };
        Self {
            name: name.to_owned(),
            ask,
            changes: RefCell::default(),
            latest: Cell::new(latest),
            names: RefCell::default(),
        }
    }

    #[inline]
    pub fn period_at(&self, time: i64) -> Result<Period, Error> {
        let latest = self.latest.get();
        if !(latest.start..latest.end).contains(&time) {
            self.latest.set(self.find_period(time)?);
        }
        Ok(self.latest.get())
    }

    /// The offset of a local time. One that was skipped or repeated has the offset from before the change.
    #[inline]
    pub fn offset_of_local(&self, local: i64) -> Result<i64, Error> {
        let mut period = self.period_at(local - DAY)?;
        while local >= period.end + period.offset {
            let next = self.period_at(period.end)?;
            if local < period.end + next.offset {
                break;
            }
            period = next;
        }
        Ok(period.offset)
    }

    /// What `Date#toString` calls the zone in the period that has this time. `locale` is the same in every call.
    pub fn name_at(&self, time: i64, locale: &str) -> Result<String, Error> {
        let start = self.period_at(time)?.start.max(0);
        Ok(match self.names.borrow_mut().entry(start) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.query("nameInDateString", &format!("\"{locale}\",{start}"))?),
        }
        .clone())
    }

    fn find_period(&self, time: i64) -> Result<Period, Error> {
        let span = time.div_euclid(SPAN);
        if span < FIRST_SPAN {
            let first = self.find_period(FIRST_SPAN * SPAN)?;
            return Ok(Period { start: ALL_TIME.start, ..first });
        }
        let cycles_ahead = (span - FIRST_REPEATING_SPAN).max(0) / SPANS_IN_CYCLE;
        let span = span - cycles_ahead * SPANS_IN_CYCLE;
        let shift = cycles_ahead * SPANS_IN_CYCLE * SPAN;
        let span_end = (span + 1) * SPAN;

        let mut known = self.changes.borrow_mut();
        let changes = match known.entry(span) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.query("offsetChanges", &format!("{},{span_end}", span * SPAN))?),
        };
        let next = changes.partition_point(|&(start, _)| start + shift <= time);
        let (start, offset) = changes[next - 1];
        let end = changes.get(next).map_or(span_end, |&(start, _)| start);
        Ok(Period { start: start + shift, end: end + shift, offset })
    }

    /// Calls one of the host's `ZONE_QUERIES` for this zone, unless some run has done so already.
    fn query<T: DeserializeOwned>(&self, name: &str, arguments: &str) -> Result<T, Error> {
        let question = format!("\n{name}\n[\"{}\",{arguments}]", self.name);
        let answer = match answers().fetch(|answers| answers.get(&question).cloned()) {
            Some(answer) => answer,
            None => {
                let answer = (self.ask)(Str::Latin1(question.as_bytes()))?.as_str().to_string();
                answers().with(|answers| drop(answers.put(question.clone(), answer.clone())));
                answer
            }
        };
        Ok(serde_json::from_str(&answer).expect("the host layer answers with JSON of this type"))
    }
}

/// A question and its answer take about 300 bytes.
fn answers() -> &'static Guarded<LruCache<String, String>> {
    static ANSWERS: Shared<Guarded<LruCache<String, String>>> = Shared::new();
    ANSWERS.get_or_make_outside(|| Guarded::new(LruCache::new(NonZero::new(8192).expect("not zero"))))
}
