//! The standard's time arithmetic, and local time in the run's zone. A time is milliseconds since 1970, or NaN.

use std::cell::Cell;

use crate::engine;
use crate::guest::region::zone;

pub const DAY: i64 = 86_400_000;
const MAX_TIME: f64 = 8.64e15;
/// After this many days the calendar repeats, weekdays included.
pub const DAYS_IN_400_YEARS: i64 = 146_097;
/// From 1 March of the year 0, where a leap day is a year's last, to 1970.
const DAYS_TO_EPOCH: i64 = 719_468;

/// Year, month from zero, day, hour, minute, second and millisecond.
pub type Fields<T> = [T; 7];

pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time as i64 as f64 } else { f64::NAN }
}

pub fn weekday(time: i64) -> i64 {
    (time.div_euclid(DAY) + 4).rem_euclid(7)
}

#[inline]
pub fn split(time: i64) -> Fields<i64> {
    let days = time.div_euclid(DAY) + DAYS_TO_EPOCH;
    let of_day = time.rem_euclid(DAY);
    let era = days.div_euclid(DAYS_IN_400_YEARS);
    let of_era = days.rem_euclid(DAYS_IN_400_YEARS);
    let year = (of_era - of_era / 1460 + of_era / 36_524 - of_era / 146_096) / 365;
    let of_year = of_era - (365 * year + year / 4 - year / 100);
    let from_march = (5 * of_year + 2) / 153;
    let day = of_year - (153 * from_march + 2) / 5 + 1;
    let year = era * 400 + year + i64::from(from_march >= 10);
    [year, (from_march + 2) % 12, day, of_day / 3_600_000, of_day / 60_000 % 60, of_day / 1000 % 60, of_day % 1000]
}

/// The days from 1970 to the first of a month, which counts from zero.
#[inline]
pub fn days_to_month(year: i64, month: i64) -> i64 {
    let months = year * 12 + month - 2;
    let year = months.div_euclid(12);
    let from_march = months.rem_euclid(12);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * from_march + 2) / 5 - DAYS_TO_EPOCH
}

/// `trunc` is a call where the processor may lack the instruction, and a field is nearly always whole.
fn truncated(field: f64) -> f64 {
    if f64::from(field as i32) == field { field } else { field.trunc() }
}

/// Fields out of their range carry over, as in `new Date(2024, 14, 40)`.
pub fn join(fields: Fields<f64>) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(truncated);
    if !fields.iter().all(|field| field.is_finite()) || year.abs() > 1e6 || month.abs() > 1e7 {
        return f64::NAN;
    }
    let first_day = days_to_month(year as i64, month as i64);
    (first_day as f64 + day - 1.0) * DAY as f64 + (hour * 3.6e6 + minute * 6e4 + second * 1e3 + millisecond)
}

/// In milliseconds east of UTC.
#[inline]
pub fn offset_at(time: i64) -> i64 {
    let Ok(period) = zone().period_at(time);
    period.offset
}

/// The index of the weekday, among the fields that [`local_field`] reads.
pub const WEEKDAY: usize = 7;

/// One of a time's local [`Fields`], or its weekday. A guest usually reads several of them, one call after another.
#[inline]
pub fn local_field(time: i64, index: usize) -> i64 {
    #[derive(Default)]
    struct Last {
        time: Cell<Option<i64>>,
        fields: [Cell<i64>; WEEKDAY + 1],
    }
    let last = engine::session_local::<Last>();
    if last.time.get() != Some(time) {
        let local = time + offset_at(time);
        last.fields.iter().zip(split(local)).for_each(|(place, field)| place.set(field));
        last.fields[WEEKDAY].set(weekday(local));
        last.time.set(Some(time));
    }
    last.fields[index].get()
}

pub fn from_local(local: f64) -> f64 {
    if local.is_nan() || local.abs() > MAX_TIME + 10.0 * DAY as f64 {
        return f64::NAN;
    }
    let Ok(offset) = zone().offset_of_local(local as i64);
    local - offset as f64
}
