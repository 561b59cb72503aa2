//! Collates ASCII text from a table, several times faster than the general algorithm does.

use std::cmp::Ordering;

/// These keep Unicode's own order for all of ASCII, and take no two Latin-1 characters for one letter.
const LANGUAGES: [&str; 13] = ["de", "en", "es", "fi", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "uk"];

/// The printable characters in that order, without the capitals.
const ORDER: &[u8] = br##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"##;

/// Each character's place, from 1. The others have 0.
const RANKS: [u8; 256] = {
    let mut ranks = [0; _];
    let mut place = 0;
    while place < ORDER.len() {
        ranks[ORDER[place] as usize] = place as u8 + 1;
        ranks[ORDER[place].to_ascii_uppercase() as usize] = place as u8 + 1;
        place += 1;
    }
    ranks
};

fn rank(character: u8) -> Option<u8> {
    Some(RANKS[usize::from(character)]).filter(|&rank| rank != 0)
}

#[derive(Clone, Copy)]
pub struct PlainOrder {
    heeds_case: bool,
}

impl PlainOrder {
    /// An extension, such as the phone book's order, may change anything.
    pub fn of(locale: &str, heeds_case: bool) -> Option<Self> {
        let language = locale.split('-').next()?;
        (LANGUAGES.contains(&language) && !locale.contains("-u-")).then_some(Self { heeds_case })
    }

    /// `None` if the order depends on a character that is not in the table.
    #[inline]
    pub fn compare(self, left: &[u8], right: &[u8]) -> Option<Ordering> {
        let mut by_case = Ordering::Equal;
        for (&one, &other) in left.iter().zip(right).filter(|(one, other)| one != other) {
            let by_letter = rank(one)?.cmp(&rank(other)?);
            if by_letter.is_ne() {
                return Some(by_letter);
            }
            // A small letter comes before its capital.
            by_case = by_case.then(other.cmp(&one));
        }
        match left.get(right.len()).or(right.get(left.len())) {
            Some(&further) => rank(further).map(|_| left.len().cmp(&right.len())),
            None if self.heeds_case => Some(by_case),
            None => Some(Ordering::Equal),
        }
    }
}

#[cfg(test)]
mod tests {
    use icu_collator::CollatorBorrowed;
    use icu_locale_core::Locale;

    use super::*;

    #[test]
    fn agrees_with_the_general_algorithm_in_each_language() {
        let letters = || b'A'..=b'z';
        let pairs = letters().flat_map(|first| letters().map(move |second| vec![first, second]));
        let mut texts: Vec<_> = (0..=u8::MAX).flat_map(|unit| [vec![unit], vec![b'l', unit]]).chain(pairs).collect();
        for language in LANGUAGES {
            let icu =
                CollatorBorrowed::try_new(Locale::try_from_str(language).unwrap().into(), Default::default()).unwrap();
            let plain = PlainOrder::of(language, true).unwrap();
            texts.sort_by(|left, right| icu.compare_latin1(left, right));
            let mut decided = 0;
            for (index, left) in texts.iter().enumerate() {
                for right in texts[index..].iter().take(4) {
                    let Some(order) = plain.compare(left, right) else { continue };
                    assert_eq!(order, icu.compare_latin1(left, right), "{language}: {left:?}, {right:?}");
                    decided += 1;
                }
            }
            assert!(decided > 3 * texts.len());
        }
    }
}
