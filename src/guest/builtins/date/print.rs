//! A date as V8 prints it.

use super::calendar::{DAY, days_to_month, offset_at, split, weekday};
use crate::engine::{Js, Value};
use crate::guest::region;
use crate::text::Str;

pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

pub fn iso(time: i64) -> Js {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let mut text = *b"+YYYYYY-MM-DDTHH:mm:ss.sssZ";
    let places = [1..7, 8..10, 11..13, 14..16, 17..19, 20..22, 23..26];
    for (place, number) in places.into_iter().zip([year.abs(), month + 1, day, hour, minute, second, millisecond]) {
        let mut rest = number as u32;
        for digit in text[place].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
    }
    if year < 0 {
        text[0] = b'-';
    }
    let start = if (0..=9999).contains(&year) { "+YY".len() } else { 0 };
    Value::text(Str::Latin1(&text[start..]))
}

pub fn date(time: i64) -> String {
    let local = time + offset_at(time);
    let [year, month, day, ..] = split(local);
    let year = if year < 0 { format!("-{:04}", -year) } else { format!("{year:04}") };
    format!("{} {} {day:02} {year}", WEEKDAYS[weekday(local) as usize], MONTHS[month as usize])
}

pub fn time(time: i64) -> String {
    let offset = offset_at(time);
    let [_, _, _, hour, minute, second, _] = split(time + offset);
    let sign = if offset / 60_000 < 0 { '-' } else { '+' };
    let minutes = offset.abs() / 60_000;
    let Ok(name) = region::zone().name_at(naming_time(time), region::locale());
    format!("{hour:02}:{minute:02}:{second:02} GMT{sign}{:02}{:02} ({name})", minutes / 60, minutes % 60)
}

pub fn date_and_time(moment: i64) -> String {
    format!("{} {}", date(moment), time(moment))
}

/// To name the zone, V8 moves a time that does not fit 31 bits of seconds to a year from 2008 on with the same calendar.
fn naming_time(time: i64) -> i64 {
    if (0..=i64::from(i32::MAX) * 1000).contains(&time) {
        return time;
    }
    let [year, ..] = split(time);
    let start_of = |year: i64| days_to_month(year, 0) * DAY;
    let is_leap = start_of(year + 1) - start_of(year) == 366 * DAY;
    // 2012 and 2023 begin on a Sunday, twelve years later is one weekday later, and 28 years make no difference.
    let alike = if is_leap { 2012 } else { 2023 } + 12 * weekday(start_of(year));
    time - start_of(year) + start_of(2008 + (alike - 2008) % 28)
}
