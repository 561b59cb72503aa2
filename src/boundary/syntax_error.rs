//! What is wrong with a JSON text, in V8's words.

use crate::text::{Str, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Value,
    End,
    FirstKey,
    Key,
    Colon,
    CommaOrBrace,
    CommaOrBracket,
    StringCharacter,
    Escape,
    HexDigit,
    DigitAfterMinus,
    Fraction,
    Exponent,
}

#[derive(Clone, Copy, Debug)]
pub struct SyntaxError {
    pub expected: Expected,
    pub at: usize,
}

/// How much V8 quotes on each side of an unexpected token.
const CONTEXT: usize = 10;

impl SyntaxError {
    pub fn message(self, text: Str) -> Text {
        let found = text.unit(self.at);
        let problem = match (self.expected, found) {
            (Expected::End, _) => "Unexpected non-whitespace character after JSON",
            (Expected::FirstKey, _) => "Expected property name or '}' in JSON",
            (Expected::Key, _) => "Expected double-quoted property name in JSON",
            (Expected::Colon, _) => "Expected ':' after property name in JSON",
            (Expected::CommaOrBrace, _) => "Expected ',' or '}' after property value in JSON",
            (Expected::CommaOrBracket, _) => "Expected ',' or ']' after array element in JSON",
            (Expected::StringCharacter, None) => "Unterminated string in JSON",
            (Expected::StringCharacter, _) => "Bad control character in string literal in JSON",
            (Expected::Escape, Some(..0x100)) => "Bad escaped character in JSON",
            (Expected::HexDigit, _) => "Bad Unicode escape in JSON",
            (Expected::DigitAfterMinus, _) => "No number after minus sign in JSON",
            (Expected::Fraction, _) => "Unterminated fractional number in JSON",
            (Expected::Exponent, _) => "Exponent part is missing a number in JSON",
            (_, None) => return "Unexpected end of JSON input".into(),
            (_, Some(0x2D | 0x30..=0x39)) => "Unexpected number in JSON",
            (_, Some(0x22)) => "Unexpected string in JSON",
            _ => return self.unexpected_token(text),
        };
        let (line, column) = self.line_and_column(text);
        format!("{problem} at position {} (line {line} column {column})", self.at).as_str().into()
    }

    pub fn line_and_column(self, text: Str) -> (usize, usize) {
        let ends_line = |&at: &usize| {
            text.unit(at) == Some(0x0A) || (text.unit(at) == Some(0x0D) && text.unit(at + 1) != Some(0x0A))
        };
        let (line, start) = (0..self.at).filter(ends_line).fold((1, 0), |(line, _), end| (line + 1, end + 1));
        (line, self.at - start + 1)
    }

    fn unexpected_token(self, text: Str) -> Text {
        let whole = text.truncated(16).to_utf8();
        if matches!(&*whole, "NaN" | "Infinity" | "undefined" | "[object Object]") {
            return format!("\"{whole}\" is not valid JSON").as_str().into();
        }
        let is_short = text.len() <= 2 * CONTEXT;
        let cut_before = !is_short && self.at >= CONTEXT;
        let cut_after = !is_short && self.at < text.len() - CONTEXT;
        let start = if cut_before { self.at - CONTEXT } else { 0 };
        let end = if cut_after { self.at + CONTEXT } else { text.len() };
        let mut message = Text::from("Unexpected token '");
        message.push(text.slice(self.at..self.at + 1));
        message.push_str(if cut_before { "', ...\"" } else { "', \"" });
        message.push(text.slice(start..end));
        message.push_str(if cut_after { "\"... is not valid JSON" } else { "\" is not valid JSON" });
        message
    }
}
