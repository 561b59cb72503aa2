//! `Intl`, `localeCompare` and the `toLocale…` methods. Stored steps expect V8's exact strings, so the host's own Intl
//! makes them, on a helper thread. What a step does for each of its records stays on this thread: comparing strings,
//! choosing plurals, and writing numbers, relative times and dates.

mod collator;
mod date_pattern;
mod formatter;
mod helper;
mod methods;
mod number_pattern;
mod options;
mod output;
mod plain_order;
mod plurals;
mod rounding;

use crate::engine::Value;
use crate::guest::modules::Natives;
use formatter::Formatter;
pub use methods::install;
use output::Output::{Parts, Text};

pub const NATIVES: Natives = &[
    ("open", 3, |args| Ok(Formatter::open(&args[0].to_utf8()?, &args[1], &args[2])?.handle())),
    ("resolved", 1, |args| Formatter::at(&args[0])?.resolved_options()),
    ("call", 3, |args| Formatter::at(&args[0])?.call(&args[1].to_utf8()?, &args.all[2..])),
    ("formatNumber", 2, |args| Formatter::at(&args[0])?.format_number(Text, &args[1])),
    ("formatNumberToParts", 2, |args| Formatter::at(&args[0])?.format_number(Parts, &args[1])),
    ("formatDate", 2, |args| Formatter::at(&args[0])?.format_date(Text, args[1].to_number()?)),
    ("formatDateToParts", 2, |args| Formatter::at(&args[0])?.format_date(Parts, args[1].to_number()?)),
    ("formatRelative", 3, |args| Formatter::at(&args[0])?.format_relative(Text, &args[1], &args[2])),
    ("formatRelativeToParts", 3, |args| Formatter::at(&args[0])?.format_relative(Parts, &args[1], &args[2])),
    ("select", 2, |args| Formatter::at(&args[0])?.select(args[1].to_number()?)),
    ("compare", 3, |args| Formatter::at(&args[0])?.compare(&args[1].to_string()?, &args[2].to_string()?)),
    ("query", 2, |args| helper::query(&args[0].to_utf8()?, &args.all[1..])),
    ("localeList", 1, |args| Value::array(options::locale_list(&args[0])?.into_iter().map(Value::from))),
    ("markLocale", 2, |args| options::mark_locale(&args[0], &args[1]).map(|()| Value::UNDEFINED)),
];
