//! The pieces that V8 sees in a date string.

use super::print::MONTHS;
use crate::text::Str;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// The value of its first nine significant digits, and its length with leading zeroes.
    Number {
        value: i64,
        len: usize,
    },
    /// One of `:+-.)`.
    Symbol(u8),
    Month(i64),
    /// The hours that `am` or `pm` adds.
    HalfDay(i64),
    /// In hours.
    Zone(i64),
    Z,
    T,
    Word,
    Space,
    /// Other punctuation, or text in parentheses.
    Ignored,
    End,
}

const ZONES: [(&str, i64); 11] = [
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

pub struct Tokens<'a> {
    text: Str<'a>,
    at: usize,
    pub upcoming: Token,
}

fn is_space(unit: u16) -> bool {
    matches!(unit, 0x09 | 0x0B | 0x0C | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// Everything from `A` up counts as a letter.
fn is_letter(unit: u16) -> bool {
    unit >= 0x41 && !is_space(unit)
}

impl<'a> Tokens<'a> {
    pub fn new(text: Str<'a>) -> Self {
        let mut tokens = Self { text, at: 0, upcoming: Token::End };
        tokens.take();
        tokens
    }

    pub fn take(&mut self) -> Token {
        let scanned = self.scan();
        std::mem::replace(&mut self.upcoming, scanned)
    }

    pub fn skip(&mut self, symbol: u8) -> bool {
        self.take_if(|token| (token == Token::Symbol(symbol)).then_some(())).is_some()
    }

    pub fn take_if<T>(&mut self, read: impl FnOnce(Token) -> Option<T>) -> Option<T> {
        read(self.upcoming).inspect(|_| {
            self.take();
        })
    }

    /// A NUL ends the text.
    fn unit(&self) -> u16 {
        self.text.unit(self.at).unwrap_or(0)
    }

    fn scan(&mut self) -> Token {
        let start = self.at;
        let first = self.unit();
        let token = match first {
            0 => return Token::End,
            0x30..=0x39 => {
                let mut value = 0;
                while let digit @ 0x30..=0x39 = self.unit() {
                    value = if value < 100_000_000 { value * 10 + i64::from(digit - 0x30) } else { value };
                    self.at += 1;
                }
                return Token::Number { value, len: self.at - start };
            }
            _ if is_letter(first) => {
                while is_letter(self.unit()) {
                    self.at += 1;
                }
                return word(self.text.slice(start..self.at));
            }
            0x28 => return self.parenthesized(),
            0x29 | 0x2B | 0x2D | 0x2E | 0x3A => Token::Symbol(first as u8),
            _ if is_space(first) || first == 0x0A || first == 0x0D => Token::Space,
            _ => Token::Ignored,
        };
        self.at += 1;
        token
    }

    fn parenthesized(&mut self) -> Token {
        let mut depth = 0;
        loop {
            depth += i32::from(self.unit() == 0x28) - i32::from(self.unit() == 0x29);
            self.at += 1;
            if depth == 0 || self.unit() == 0 {
                return Token::Ignored;
            }
        }
    }
}

/// Only its first three letters make a word a month.
fn word(word: Str) -> Token {
    let starts_with = |name: &str| {
        word.len() >= name.len()
            && name.bytes().zip(word.units()).all(|(letter, unit)| u16::from(letter | 0x20) == unit | 0x20)
    };
    let is = |name: &str| word.len() == name.len() && starts_with(name);
    let fixed = [("t", Token::T), ("z", Token::Z), ("am", Token::HalfDay(0)), ("pm", Token::HalfDay(12))];
    let fixed = fixed.into_iter().find(|(name, _)| is(name)).map(|(_, token)| token);
    let month = || MONTHS.iter().position(|name| starts_with(name)).map(|index| Token::Month(index as i64 + 1));
    let zone = || ZONES.iter().find(|(name, _)| is(name)).map(|&(_, hours)| Token::Zone(hours));
    fixed.or_else(month).or_else(zone).unwrap_or(Token::Word)
}
