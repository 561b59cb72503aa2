//! Writes numbers, prices, measures and relative times in a pattern that the helper has read off the host's own formatter.

use serde::Deserialize;

use super::output::{Glyphs, Output, Writer};
use super::plurals::Plurals;
use super::rounding::{Rounded, Rounding};
use crate::engine::Js;

/// The type and the text of each part. One of the type `digits` stands for the number, which a form may leave out.
type Form = Vec<(String, String)>;

/// One for each plural category if the pattern has `plurals`, and otherwise only one. `None` if the helper found none.
type Forms = Vec<Option<Form>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NumberPattern {
    rounding: Rounding,
    plurals: Option<Plurals>,
    positive: Forms,
    negative: Forms,
    /// For what rounds to zero, which `signDisplay` can treat differently.
    zero: Forms,
    negative_zero: Forms,
    glyphs: Glyphs,
    group: String,
    decimal: String,
    /// The size of the last group, and of each before it.
    group_sizes: [usize; 2],
    /// A whole part with fewer digits is not grouped.
    min_digits_to_group: usize,
}

impl NumberPattern {
    /// `None` for a number that the helper has to write. A relative time has a `unit`.
    pub fn format(&self, output: Output, number: f64, unit: Option<&str>) -> Option<Js> {
        let rounded = self.rounding.round(number)?;
        let forms = match (number.is_sign_negative(), rounded.is_zero()) {
            (false, false) => &self.positive,
            (true, false) => &self.negative,
            (false, true) => &self.zero,
            (true, true) => &self.negative_zero,
        };
        let category = self.plurals.as_ref().map_or(Some(0), |plurals| plurals.category(&rounded))?;
        let mut writer = output.writer(unit);
        for (kind, text) in forms.get(category)?.as_ref()? {
            if kind == "digits" { self.write_digits(&rounded, &mut writer) } else { writer.push(kind, text) }
        }
        Some(writer.finish())
    }

    fn write_digits(&self, rounded: &Rounded, writer: &mut Writer) {
        let (mut whole, fraction) = rounded.split();
        let [last_size, size] = self.group_sizes;
        let is_grouped = whole.len() >= self.min_digits_to_group;
        while is_grouped && whole.len() > last_size {
            let (group, rest) = whole.split_at((whole.len() - last_size - 1) % size + 1);
            writer.push_digits("integer", group, &self.glyphs);
            writer.push("group", &self.group);
            whole = rest;
        }
        writer.push_digits("integer", whole, &self.glyphs);
        if !fraction.is_empty() {
            writer.push("decimal", &self.decimal);
            writer.push_digits("fraction", fraction, &self.glyphs);
        }
    }
}

/// How one unit of time is written.
#[derive(Deserialize)]
pub struct RelativePattern {
    /// The counts that have a word, such as "yesterday".
    words: Vec<(f64, String)>,
    numeric: NumberPattern,
}

impl RelativePattern {
    pub fn format(&self, output: Output, count: f64, unit: &str) -> Option<Js> {
        // ICU compares them in whole hundredths.
        let hundredths = (count * 100.0 + 0.5_f64.copysign(count)).trunc();
        let Some((_, word)) = self.words.iter().find(|(named, _)| named * 100.0 == hundredths) else {
            return self.numeric.format(output, count, Some(unit));
        };
        let mut writer = output.writer(None);
        writer.push("literal", word);
        Some(writer.finish())
    }
}
