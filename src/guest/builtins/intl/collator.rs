//! Compares strings on ICU4X, with the options as the host's Intl resolved them.

use std::cmp::Ordering;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;
use serde::Deserialize;

use super::plain_order::PlainOrder;
use crate::text::Str;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collation {
    locale: String,
    sensitivity: String,
    ignore_punctuation: bool,
    numeric: bool,
    case_first: String,
}

pub struct Collator {
    icu: CollatorBorrowed<'static>,
    plain: Option<PlainOrder>,
}

impl Collator {
    pub fn new(collation: Collation) -> Option<Self> {
        let mut preferences = CollatorPreferences::from(Locale::try_from_str(&collation.locale).ok()?);
        preferences.numeric_ordering =
            Some(if collation.numeric { CollationNumericOrdering::True } else { CollationNumericOrdering::False });
        preferences.case_first = Some(match collation.case_first.as_str() {
            "upper" => CollationCaseFirst::Upper,
            "lower" => CollationCaseFirst::Lower,
            _ => CollationCaseFirst::False,
        });
        let mut options = CollatorOptions::default();
        options.strength = Some(match collation.sensitivity.as_str() {
            "base" | "case" => Strength::Primary,
            "accent" => Strength::Secondary,
            _ => Strength::Tertiary,
        });
        options.case_level = Some(if collation.sensitivity == "case" { CaseLevel::On } else { CaseLevel::Off });
        options.alternate_handling = Some(if collation.ignore_punctuation {
            AlternateHandling::Shifted
        } else {
            AlternateHandling::NonIgnorable
        });
        let is_plain = !collation.numeric && !collation.ignore_punctuation && collation.case_first == "false";
        let plain = PlainOrder::of(&collation.locale, matches!(&*collation.sensitivity, "case" | "variant"));
        Some(Self { icu: CollatorBorrowed::try_new(preferences, options).ok()?, plain: plain.filter(|_| is_plain) })
    }

    #[inline]
    pub fn compare(&self, left: Str, right: Str) -> Ordering {
        match (left, right) {
            (Str::Latin1(left), Str::Latin1(right)) => {
                let plainly = self.plain.and_then(|plain| plain.compare(left, right));
                plainly.unwrap_or_else(|| self.icu.compare_latin1(left, right))
            }
            (Str::Latin1(left), Str::Utf16(right)) => self.icu.compare_latin1_utf16(left, right),
            (Str::Utf16(left), Str::Latin1(right)) => self.icu.compare_latin1_utf16(right, left).reverse(),
            (Str::Utf16(left), Str::Utf16(right)) => self.icu.compare_utf16(left, right),
        }
    }
}
