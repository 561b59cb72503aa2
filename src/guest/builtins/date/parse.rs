//! `Date.parse`, by V8's rules. It reads as much as looks like ISO 8601, and hands the rest to the lenient rules that
//! browsers grew, which sort each number into the date, the time or the offset by what stands around it.

use std::ops::RangeInclusive;

use super::calendar::{DAY, clip, days_to_month, from_local, join};
use super::tokens::{Token, Tokens};
use crate::text::Str;

pub fn parse(text: Str) -> f64 {
    if let Some(time) = parse_as_json_writes(text) {
        return time;
    }
    let mut parser = Parser {
        tokens: Tokens::new(text),
        date: Numbers::default(),
        named_month: None,
        is_iso: false,
        time: Numbers::default(),
        half_day: None,
        offset: UtcOffset::default(),
    };
    parser.iso().and_then(|rest| parser.lenient(rest)).and_then(|()| parser.finish()).map_or(f64::NAN, clip)
}

/// Nearly every date in a workflow has one of these three forms, in which each field has a fixed place.
fn parse_as_json_writes(text: Str) -> Option<f64> {
    let Str::Latin1(bytes) = text else { return None };
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, ref time @ ..] = bytes else { return None };
    let number = |digits: &[u8], range: RangeInclusive<i64>| {
        let add = |number, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + i64::from(digit - b'0'));
        digits.iter().try_fold(0, add).filter(|number| range.contains(number))
    };
    let day = days_to_month(number(&[y0, y1, y2, y3], 0..=9999)?, number(&[m0, m1], 1..=12)? - 1)
        + number(&[d0, d1], 1..=31)?
        - 1;
    let of_day = match *time {
        [] => 0,
        [b'T', h0, h1, b':', m0, m1, b':', s0, s1, ref rest @ ..] => {
            let millisecond = match *rest {
                [b'Z'] => 0,
                [b'.', f0, f1, f2, b'Z'] => number(&[f0, f1, f2], 0..=999)?,
                _ => return None,
            };
            let minutes = number(&[h0, h1], 0..=23)? * 60 + number(&[m0, m1], 0..=59)?;
            (minutes * 60 + number(&[s0, s1], 0..=59)?) * 1000 + millisecond
        }
        _ => return None,
    };
    Some((day * DAY + of_day) as f64)
}

struct Numbers<const N: usize> {
    values: [i64; N],
    len: usize,
}

impl<const N: usize> Default for Numbers<N> {
    fn default() -> Self {
        Self { values: [0; N], len: 0 }
    }
}

impl<const N: usize> Numbers<N> {
    fn add(&mut self, value: i64) -> Option<()> {
        *self.values.get_mut(self.len)? = value;
        self.len += 1;
        Some(())
    }

    fn add_last(&mut self, value: i64) {
        self.add(value);
        self.len = N;
    }
}

#[derive(Default)]
struct UtcOffset {
    sign: Option<i64>,
    hours: Option<i64>,
    minutes: Option<i64>,
}

impl UtcOffset {
    fn of_hours(hours: i64) -> Self {
        Self { sign: Some(if hours < 0 { -1 } else { 1 }), hours: Some(hours.abs()), minutes: Some(0) }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    date: Numbers<3>,
    named_month: Option<i64>,
    is_iso: bool,
    time: Numbers<4>,
    half_day: Option<i64>,
    offset: UtcOffset,
}

fn sign_of(token: Token) -> Option<i64> {
    match token {
        Token::Symbol(b'+') => Some(1),
        Token::Symbol(b'-') => Some(-1),
        _ => None,
    }
}

fn number_of(token: Token) -> Option<(i64, usize)> {
    if let Token::Number { value, len } = token { Some((value, len)) } else { None }
}

fn milliseconds((value, len): (i64, usize)) -> i64 {
    value * 1000 / 10_i64.pow(len.min(9) as u32)
}

impl Parser<'_> {
    fn digits(&mut self, width: usize, range: RangeInclusive<i64>) -> Option<i64> {
        let fits = |&(value, len): &(i64, usize)| len == width && range.contains(&value);
        self.tokens.take_if(|token| number_of(token).filter(fits)).map(|(value, _)| value)
    }

    /// Gives the first token that is not part of an ISO date. Once a `T` has been read, the rest must be ISO.
    fn iso(&mut self) -> Option<Token> {
        let first = self.tokens.upcoming;
        let year = match self.tokens.take_if(sign_of) {
            Some(sign) => match self.digits(6, 0..=999_999).filter(|&year| year != 0 || sign > 0) {
                Some(year) => Some(sign * year),
                None => return Some(first),
            },
            None => self.digits(4, 0..=9999),
        };
        let Some(year) = year else { return Some(self.tokens.take()) };
        self.date.add(year);
        for last in [12, 31] {
            if !self.tokens.skip(b'-') {
                break;
            }
            let Some(value) = self.digits(2, 1..=last) else { return Some(self.tokens.take()) };
            self.date.add(value);
        }
        match self.tokens.take() {
            Token::T => self.iso_time()?,
            Token::End => self.offset = UtcOffset::of_hours(0),
            other => return Some(other),
        }
        self.is_iso = true;
        Some(Token::End)
    }

    fn iso_time(&mut self) -> Option<()> {
        let hour = self.digits(2, 0..=24)?;
        let sixty = if hour == 24 { 0..=0 } else { 0..=59 };
        self.tokens.skip(b':').then_some(())?;
        self.time.values = [hour, self.digits(2, sixty.clone())?, 0, 0];
        if self.tokens.skip(b':') {
            self.time.values[2] = self.digits(2, sixty)?;
            if self.tokens.skip(b'.') {
                let fraction = self.tokens.take_if(number_of).filter(|&(value, _)| hour < 24 || value == 0)?;
                self.time.values[3] = milliseconds(fraction);
            }
        }
        if self.tokens.take_if(|token| (token == Token::Z).then_some(())).is_some() {
            self.offset = UtcOffset::of_hours(0);
        } else if let Some(sign) = self.tokens.take_if(sign_of) {
            let (hours, minutes) = match self.digits(4, 0..=2359) {
                Some(both) => (both / 100, Some(both % 100).filter(|&minutes| minutes < 60)?),
                None => (self.digits(2, 0..=23).filter(|_| self.tokens.skip(b':'))?, self.digits(2, 0..=59)?),
            };
            self.offset = UtcOffset { sign: Some(sign), hours: Some(hours), minutes: Some(minutes) };
        }
        (self.tokens.upcoming == Token::End).then_some(())
    }

    fn lenient(&mut self, mut token: Token) -> Option<()> {
        let mut has_number = self.date.len > 0;
        loop {
            let is_utc = (self.offset.hours, self.offset.minutes) == (Some(0), Some(0));
            match token {
                Token::End => return Some(()),
                Token::Number { value, .. } => {
                    has_number = true;
                    self.number(value)?;
                }
                Token::HalfDay(hours) if self.time.len > 0 => self.half_day = Some(hours),
                Token::Month(month) => {
                    self.named_month = Some(month);
                    self.tokens.skip(b'-');
                }
                Token::Zone(hours) if has_number => self.offset = UtcOffset::of_hours(hours),
                Token::Z if has_number => self.offset = UtcOffset::of_hours(0),
                // Unknown words may only come first, and not touch the first number.
                Token::HalfDay(_) | Token::Zone(_) | Token::Z | Token::T | Token::Word => {
                    (!has_number && number_of(self.tokens.upcoming).is_none()).then_some(())?;
                }
                Token::Symbol(b'+' | b'-') if is_utc || self.time.len > 0 => {
                    has_number = true;
                    self.numeric_offset(sign_of(token))?;
                }
                Token::Symbol(b'+' | b'-' | b')') if has_number => return None,
                Token::Symbol(_) | Token::Space | Token::Ignored => {}
            }
            token = self.tokens.take();
        }
    }

    fn number(&mut self, value: i64) -> Option<()> {
        let continues_time = matches!((self.time.len, value), (1 | 2, ..60) | (3, ..1000));
        if self.tokens.skip(b':') {
            if self.tokens.skip(b':') {
                (self.time.len == 0).then_some(())?;
                self.time.add(value);
                return self.time.add(0);
            }
            self.time.add(value)?;
            self.tokens.skip(b'.');
        } else if self.tokens.skip(b'.') && continues_time {
            self.time.add(value);
            self.time.add_last(milliseconds(self.tokens.take_if(number_of)?));
        } else if self.offset.hours.is_some() && self.offset.minutes.is_none() && value < 60 {
            self.offset.minutes = Some(value);
        } else if continues_time {
            self.time.add_last(value);
            matches!(self.tokens.upcoming, Token::End | Token::Space | Token::Z | Token::Symbol(b'+' | b'-'))
                .then_some(())?;
        } else {
            self.date.add(value)?;
            self.tokens.skip(b'-');
        }
        Some(())
    }

    fn numeric_offset(&mut self, sign: Option<i64>) -> Option<()> {
        let (value, len) = self.tokens.take_if(number_of).unwrap_or_default();
        let (hours, minutes) = match len {
            _ if self.tokens.upcoming == Token::Symbol(b':') => (value, None),
            1 | 2 => (value, Some(0)),
            3 | 4 => (value / 100, Some(value % 100)),
            _ => return None,
        };
        self.offset = UtcOffset { sign, hours: Some(hours), minutes };
        Some(())
    }

    fn day(&self) -> Option<[i64; 3]> {
        let [first, second, third] =
            std::array::from_fn(|at| if at < self.date.len { self.date.values[at] } else { 1 });
        let starts_with_year = self.is_iso || !(1..=31).contains(&first);
        let (year, month, day) = match (self.named_month, starts_with_year) {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let century = match year {
            0..50 if !self.is_iso => 2000,
            50..100 if !self.is_iso => 1900,
            _ => 0,
        };
        (self.date.len > 0 && (1..=12).contains(&month) && (1..=31).contains(&day)).then_some([
            century + year,
            month - 1,
            day,
        ])
    }

    fn finish(&self) -> Option<f64> {
        let [year, month, day] = self.day()?;
        let [hour, minute, second, millisecond] = self.time.values;
        let hour = self.half_day.map_or(Some(hour), |added| (hour <= 12).then_some(hour % 12 + added))?;
        matches!((hour, minute, second, millisecond), (..24, ..60, ..60, ..1000) | (24, 0, 0, 0)).then_some(())?;
        let local = join([year, month, day, hour, minute, second, millisecond].map(|field| field as f64));
        let Some(sign) = self.offset.sign else { return Some(from_local(local)) };
        // V8 adds these in 32 unsigned bits.
        let seconds = (self.offset.hours.unwrap_or(0) * 3600 + self.offset.minutes.unwrap_or(0) * 60) as i32;
        (seconds >= 0).then(|| local - (sign * i64::from(seconds) * 1000) as f64)
    }
}
