//! JSON's strings, numbers and literals.

use super::scan::{Unit, plain_prefix};
use super::syntax_error::{Expected, SyntaxError};
use crate::engine::Value;
use crate::text::{Str, Text};

type Scan<T> = Result<T, SyntaxError>;

/// Exact in a double, so dividing an exact integer by one of them rounds correctly.
const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

pub struct Tokens<'a, U> {
    pub text: &'a [U],
    pub at: usize,
    is_utf8: bool,
    decoded: Vec<u16>,
    unescaped: Text,
}

impl<'a, U: Unit> Tokens<'a, U> {
    pub fn new(text: &'a [U], is_utf8: bool) -> Self {
        Self { text, at: 0, is_utf8, decoded: Vec::new(), unescaped: Text::default() }
    }

    /// The next unit, as a byte: zero at the end, and 0xFF for anything above it.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).map_or(0, |&unit| unit.into().min(0xFF) as u8)
    }

    #[inline]
    pub fn peek_past_space(&mut self) -> u8 {
        loop {
            let next = self.peek();
            if next > b' ' || !matches!(next, b' ' | b'\n' | b'\r' | b'\t') {
                return next;
            }
            self.at += 1;
        }
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte || self.peek_past_space() == byte;
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8, expected: Expected) -> Scan<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.error(expected)) }
    }

    #[cold]
    pub fn error(&self, expected: Expected) -> SyntaxError {
        SyntaxError { expected, at: self.at }
    }

    #[inline]
    pub fn literal(&mut self, word: &[u8], value: Value) -> Scan<Value> {
        for &byte in word {
            if self.peek() != byte {
                return Err(self.error(Expected::Value));
            }
            self.at += 1;
        }
        Ok(value)
    }

    /// Reads from after an opening quote to after the closing one.
    #[inline]
    pub fn string(&mut self) -> Scan<Str<'_>> {
        let plain = self.plain();
        if self.peek() != b'"' {
            return self.escaped_string(plain);
        }
        self.at += 1;
        Ok(decode(plain, self.is_utf8, &mut self.decoded))
    }

    #[inline]
    fn plain(&mut self) -> &'a [U] {
        let rest = &self.text[self.at..];
        let plain = &rest[..plain_prefix(rest, false)];
        self.at += plain.len();
        plain
    }

    fn escaped_string(&mut self, mut plain: &'a [U]) -> Scan<Str<'_>> {
        self.unescaped.truncate(0);
        loop {
            self.unescaped.push(decode(plain, self.is_utf8, &mut self.decoded));
            match self.peek() {
                b'"' => break,
                b'\\' => self.at += 1,
                _ => return Err(self.error(Expected::StringCharacter)),
            }
            match self.escape()? {
                unit @ ..0x100 => self.unescaped.push_byte(unit as u8),
                unit => self.unescaped.push(Str::Utf16(&[unit])),
            }
            self.at += 1;
            plain = self.plain();
        }
        self.at += 1;
        Ok(self.unescaped.as_str())
    }

    /// Stops on the escape's last character.
    fn escape(&mut self) -> Scan<u16> {
        Ok(match self.peek() {
            byte @ (b'"' | b'\\' | b'/') => byte.into(),
            b'b' => 0x08,
            b't' => 0x09,
            b'n' => 0x0A,
            b'f' => 0x0C,
            b'r' => 0x0D,
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.at += 1;
                let digit = char::from(self.peek()).to_digit(16).ok_or_else(|| self.error(Expected::HexDigit))?;
                Ok(unit << 4 | digit as u16)
            })?,
            _ => return Err(self.error(Expected::Escape)),
        })
    }

    /// Adds a run of digits to `significand`, which is garbage past 19 of them, and counts them.
    #[inline]
    fn digits(&mut self, significand: &mut u64, expected: Expected) -> Scan<usize> {
        let start = self.at;
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0') {
            *significand = significand.wrapping_mul(10).wrapping_add(digit.into());
            self.at += 1;
        }
        if self.at == start { Err(self.error(expected)) } else { Ok(self.at - start) }
    }

    #[inline]
    pub fn number(&mut self) -> Scan<Value> {
        let start = self.at;
        let is_negative = self.peek() == b'-';
        self.at += usize::from(is_negative);
        let mut significand = 0;
        let leads_with_zero = self.peek() == b'0';
        let whole = self.digits(&mut significand, Expected::DigitAfterMinus)?;
        if leads_with_zero && whole > 1 {
            self.at -= whole - 1;
            return Err(self.error(Expected::Value));
        }
        let mut fraction = 0;
        if self.peek() == b'.' {
            self.at += 1;
            fraction = self.digits(&mut significand, Expected::Fraction)?;
        }
        if self.peek() | 0x20 == b'e' {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits(&mut 0, Expected::Exponent)?;
        } else if whole <= 9 && fraction == 0 && !is_negative {
            return Ok((significand as i32).into());
        } else if whole + fraction <= 15 {
            let magnitude = significand as f64 / POWERS_OF_TEN[fraction];
            return Ok(if is_negative { -magnitude } else { magnitude }.into());
        }
        let number = U::as_str(&self.text[start..self.at]).to_utf8().parse::<f64>();
        Ok(number.expect("JSON's numbers are a subset of Rust's").into())
    }
}

#[inline]
fn decode<'a, U: Unit>(units: &'a [U], is_utf8: bool, buffer: &'a mut Vec<u16>) -> Str<'a> {
    match U::as_str(units) {
        Str::Latin1(bytes) if is_utf8 && !bytes.is_ascii() => {
            buffer.resize(buffer.len().max(bytes.len() + 1), 0);
            let len = encoding_rs::mem::convert_utf8_to_utf16(bytes, buffer);
            Str::Utf16(&buffer[..len])
        }
        text => text,
    }
}
