//! The run's time zone and locale: those that it was given, or else the host's.

use std::cell::OnceCell;

use jiff::tz::{Offset, TimeZone};

use super::libraries::depends_on_run;
use super::per_run;
use crate::run::{Region, Run, Service, Settings, with_run};
use crate::text::Str;

#[derive(Default)]
struct HostRegion(OnceCell<Region>);

fn host_region() -> &'static Region {
    let ask = |run: &Run| {
        let answer = run.ask(Service::Region, Str::Latin1(b"")).text;
        serde_json::from_str(&answer.as_str().to_utf8()).expect("the host layer answers with its region")
    };
    per_run::<HostRegion>()
        .0
        .get_or_init(|| with_run(|run| run.settings().host_region.clone().unwrap_or_else(|| ask(run))))
}

fn chosen(option: fn(&Settings) -> &Option<String>) -> Option<String> {
    depends_on_run();
    with_run(|run| option(run.settings()).clone())
}

pub fn locale() -> &'static str {
    #[derive(Default)]
    struct Name(OnceCell<String>);
    per_run::<Name>()
        .0
        .get_or_init(|| chosen(|settings| &settings.locale).unwrap_or_else(|| host_region().locale.clone()))
}

pub fn zone_name() -> &'static str {
    #[derive(Default)]
    struct Name(OnceCell<String>);
    per_run::<Name>()
        .0
        .get_or_init(|| chosen(|settings| &settings.timezone).unwrap_or_else(|| host_region().timezone.clone()))
}

#[inline]
pub fn with_zone<T>(action: impl FnOnce(&TimeZone) -> T) -> T {
    with_run(|run| {
        action(run.zone.get().unwrap_or_else(|| {
            let name = zone_name();
            // jiff keeps the zones that it has read in a static.
            run.zone.get_or_make_outside(|| find_zone(name).unwrap_or(TimeZone::UTC))
        }))
    })
}

/// Takes an IANA name, or an offset such as `+05:30`. Call it outside a slot.
pub fn find_zone(name: &str) -> Option<TimeZone> {
    let fixed = || {
        let (hours, minutes) = name.strip_prefix(['+', '-'])?.split_once(':')?;
        let seconds = i32::from(hours.parse::<u8>().ok()?) * 3600 + i32::from(minutes.parse::<u8>().ok()?) * 60;
        Offset::from_seconds(if name.starts_with('-') { -seconds } else { seconds }).ok().map(TimeZone::fixed)
    };
    fixed().or_else(|| TimeZone::get(name).ok())
}
