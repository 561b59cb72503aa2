//! A date as V8 prints it.

use super::calendar::{DAY, instant, offset_at, split, weekday};
use super::now;
use crate::engine::Js;
use crate::guest::builtins::intl;
use crate::guest::region::with_zone;

pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

pub fn iso(time: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let mut text = String::with_capacity(27);
    let mut push = |number: i64, digits: u32, after: char| {
        text.extend((0..digits).rev().map(|place| char::from(b'0' + (number / 10_i64.pow(place) % 10) as u8)));
        text.push(after);
    };
    let is_extended = !(0..=9999).contains(&year);
    if is_extended {
        push(0, 0, if year < 0 { '-' } else { '+' });
    }
    push(year.abs(), if is_extended { 6 } else { 4 }, '-');
    for (number, after) in [(month + 1, '-'), (day, 'T'), (hour, ':'), (minute, ':'), (second, '.')] {
        push(number, 2, after);
    }
    push(millisecond, 3, 'Z');
    text
}

pub fn date(time: i64) -> Js<String> {
    let local = time + offset_at(time);
    let [year, month, day, ..] = split(local);
    let year = if year < 0 { format!("-{:04}", -year) } else { format!("{year:04}") };
    Ok(format!("{} {} {day:02} {year}", WEEKDAYS[weekday(local) as usize], MONTHS[month as usize]))
}

pub fn time(time: i64) -> Js<String> {
    let offset = offset_at(time);
    let [_, _, _, hour, minute, second, _] = split(time + offset);
    let sign = if offset / 60_000 < 0 { '-' } else { '+' };
    let minutes = offset.abs() / 60_000;
    let name = intl::zone_name_at(naming_instant(time))?;
    Ok(format!("{hour:02}:{minute:02}:{second:02} GMT{sign}{:02}{:02} ({name})", minutes / 60, minutes % 60))
}

pub fn date_and_time(moment: i64) -> Js<String> {
    Ok(format!("{} {}", date(moment)?, time(moment)?))
}

/// V8 gives any date the name that the zone has today, in its summer or standard form. Few distinct instants come out
/// of this, so the names are asked for once.
fn naming_instant(time: i64) -> i64 {
    let is_summer = |time: i64| with_zone(|zone| zone.to_offset_info(instant(time)).dst().is_dst());
    let today = now() as i64 / DAY * DAY;
    let seasons = [today, today - 91 * DAY, today - 182 * DAY, today - 273 * DAY];
    seasons.into_iter().find(|&season| is_summer(season) == is_summer(time)).unwrap_or(time)
}
