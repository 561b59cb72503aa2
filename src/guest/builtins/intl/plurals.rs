//! Chooses plural categories on ICU4X. The host's Node may have another version of the rules, so rules are used only if they
//! agree with the host's on the helper's samples.

use std::cell::OnceCell;

use fixed_decimal::UnsignedDecimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralOperands, PluralRuleType, PluralRules};
use serde::Deserialize;

use super::helper;
use super::rounding::Rounded;
use crate::engine::{Js, Thrown, Value};
use crate::text::{Str, Text};

/// In the order of ICU4X's `PluralCategory`.
pub const CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// Languages with rules that many others share. They stand in where ICU4X lacks a language, or has other rules for it.
const COMMON_RULES: [&str; 9] = ["ja", "en", "tr", "hi", "pa", "hy", "fr", "ar", "sat"];

/// The host's ICU applies the rules to doubles, which may not hold more.
const MAX_DIGITS: usize = 15;

#[derive(Deserialize)]
pub struct Plurals {
    locale: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(skip)]
    rules: OnceCell<Option<PluralRules>>,
}

impl Plurals {
    /// An index of `CATEGORIES`, or `None` if the helper has to choose.
    pub fn category(&self, number: &Rounded) -> Option<usize> {
        let operands = match number.split() {
            (whole, fraction) if whole.len().max(fraction.len()) > MAX_DIGITS => return None,
            (whole, "") => whole.parse::<u64>().ok()?.into(),
            (whole, fraction) => operands_of(&[whole, fraction].join("."))?,
        };
        let find = || self.rules_of(&self.agreeing_locale().map_err(Thrown::catch).ok()?.as_str().to_utf8());
        Some(self.rules.get_or_init(find).as_ref()?.category_for(operands) as usize)
    }

    fn rules_of(&self, locale: &str) -> Option<PluralRules> {
        let kind = if self.kind == "ordinal" { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
        PluralRules::try_new(Locale::try_from_str(locale).ok()?.into(), kind.into()).ok()
    }

    /// The locale whose rules in ICU4X are the host's for this one, or empty text. It is kept for all runs.
    fn agreeing_locale(&self) -> Js<Text> {
        let arguments = [Value::string(&self.locale)?, Value::string(&self.kind)?];
        let question = helper::question(Str::Latin1(b""), "pluralSamples", &arguments)?;
        helper::remember(question.as_str(), || {
            let samples: Vec<(String, String)> = helper::parse(&helper::ask(question.as_str())?).unwrap_or_default();
            let agree = |rules: PluralRules| {
                let category_of = |number| Some(CATEGORIES[rules.category_for(operands_of(number)?) as usize]);
                !samples.is_empty() && samples.iter().all(|(number, category)| category_of(number) == Some(category))
            };
            let mut candidates = [self.locale.as_str()].into_iter().chain(COMMON_RULES);
            Ok(Text::from(candidates.find(|locale| self.rules_of(locale).is_some_and(agree)).unwrap_or_default()))
        })
    }
}

/// Zeros at the end of the fraction count.
fn operands_of(number: &str) -> Option<PluralOperands> {
    UnsignedDecimal::try_from_str(number).ok().map(|decimal| (&decimal).into())
}
