//! Reading numbers.

use super::decimal;
use super::parse::{Parser, excerpt};
use super::word::is_bare;
use crate::error::{Error, Result};
use crate::nbt::Value;

/// An integer type. Its discriminant is its number of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    Byte = 8,
    Short = 16,
    Int = 32,
    Long = 64,
}

impl Width {
    #[inline(always)]
    pub(super) fn of_suffix(letter: u8) -> Option<Self> {
        match letter | 0x20 {
            b'b' => Some(Self::Byte),
            b's' => Some(Self::Short),
            b'i' => Some(Self::Int),
            b'l' => Some(Self::Long),
            _ => None,
        }
    }

    /// The greatest magnitude of a literal.
    #[inline(always)]
    fn most(self, signed: bool, negative: bool) -> u64 {
        (u64::MAX >> (64 - self as u32) >> u32::from(signed)) + u64::from(signed && negative)
    }

    #[inline(always)]
    fn value(self, n: i64) -> Value {
        match self {
            Self::Byte => Value::Byte(n as i8),
            Self::Short => Value::Short(n as i16),
            Self::Int => Value::Int(n as i32),
            Self::Long => Value::Long(n),
        }
    }
}

enum Literal {
    Integer(Width, i64),
    Float(Value),
}

impl Parser<'_> {
    #[inline]
    pub(super) fn number(&mut self) -> Result<Value> {
        if let Some((width, n)) = self.printed_integer(Width::Int) {
            return Ok(width.value(n));
        }
        Ok(match self.literal(Width::Int)? {
            Literal::Integer(width, n) => width.value(n),
            Literal::Float(value) => value,
        })
    }

    /// Reads an item of an array.
    #[inline(always)]
    pub(super) fn item(&mut self, array: Width) -> Result<i64> {
        let start = self.at;
        match self.printed_integer(array) {
            Some((width, n)) if width <= array => Ok(n),
            _ => {
                self.at = start;
                self.any_item(array)
            }
        }
    }

    #[inline(never)]
    fn any_item(&mut self, array: Width) -> Result<i64> {
        let start = self.at;
        if !matches!(self.peek(), b'0'..=b'9' | b'-' | b'+') {
            if self.older
                && let Ok(Value::Byte(flag)) = self.word_value()
            {
                return Ok(flag.into());
            }
            self.at = start;
            return Err(self.expected("an integer or `]`"));
        }
        match self.literal(array)? {
            Literal::Integer(width, n) if width <= array => Ok(n),
            _ => Err(self.refuse(start, &format!("is of a type that this {array:?}Array cannot hold"))),
        }
    }

    /// Takes an integer spelled as programs print them, or else nothing.
    #[inline(always)]
    fn printed_integer(&mut self, default: Width) -> Option<(Width, i64)> {
        let bytes = self.bytes();
        let first = self.at + usize::from(self.peek() == b'-');
        // Not the result of the `==` again, for the reason given in `eat`.
        let negative = first > self.at;
        let (magnitude, digits) = decimal::read(bytes, first)?;
        let (width, end) = match *bytes.get(first + digits..)? {
            [b',' | b']' | b'}', ..] => (default, first + digits),
            [suffix, b',' | b']' | b'}', ..] => (Width::of_suffix(suffix)?, first + digits + 1),
            _ => return None,
        };
        if (bytes[first] == b'0') & (digits > 1) | (magnitude > width.most(true, negative)) {
            return None;
        }
        self.at = end;
        Some((width, if negative { magnitude.wrapping_neg() } else { magnitude } as i64))
    }

    /// Reads a number in any spelling.
    #[inline(never)]
    fn literal(&mut self, default: Width) -> Result<Literal> {
        let start = self.at;
        let negative = self.sign();
        let mut digits = self.numeral(10)?;
        let mut radix = 10;
        match (digits, self.token() | 0x20) {
            (_, b'.' | b'e' | b'f' | b'd') if self.peek() > b' ' => {
                return self.float(start, digits).map(Literal::Float);
            }
            ("0", prefix @ (b'x' | b'b')) => {
                let (before, base) = (self.at, if prefix == b'x' { 16 } else { 2 });
                self.at += 1;
                match self.numeral(base)? {
                    // With no binary digit, the `b` is the suffix of the byte 0.
                    "" => self.at = before,
                    found => (digits, radix) = (found, base),
                }
            }
            _ => {}
        }
        let (signed, width) = self.integer_suffix();
        self.end_of_number(start, !digits.is_empty())?;
        let (signed, width) = (signed.unwrap_or(radix == 10), width.unwrap_or(default));
        if radix == 10 && digits.len() > 1 && digits.starts_with('0') {
            return Err(self.refuse(start, "has a leading zero; remove it, or put a string in quotes"));
        } else if negative && !signed {
            return Err(self.refuse(start, "is unsigned, so it cannot be negative"));
        }
        let mut values = digits.chars().filter_map(|digit| digit.to_digit(radix));
        let magnitude = values.try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
        let Some(magnitude) = magnitude.filter(|&magnitude| magnitude <= width.most(signed, negative)) else {
            let least = if signed { -i128::from(width.most(true, true)) } else { 0 };
            let article = if width == Width::Int { "an" } else { "a" };
            let most = width.most(signed, false);
            return Err(self.refuse(start, &format!("is out of range for {article} {width:?} ({least} to {most})")));
        };
        let unused = 64 - width as u32;
        let bits = if negative { magnitude.wrapping_neg() } else { magnitude };
        Ok(Literal::Integer(width, (bits << unused) as i64 >> unused))
    }

    /// Takes a sign if there is one, and tells whether it is a minus.
    #[inline]
    fn sign(&mut self) -> bool {
        let sign = self.token();
        self.at += usize::from(matches!(sign, b'-' | b'+'));
        matches!(sign, b'-')
    }

    /// Whether the suffix says signed or unsigned, and its type.
    fn integer_suffix(&mut self) -> (Option<bool>, Option<Width>) {
        let first = self.token();
        let before = self.at;
        if matches!(first, b's' | b'S' | b'u' | b'U') {
            self.at += 1;
            if let Some(width) = Width::of_suffix(self.token()) {
                self.at += 1;
                return (Some(first | 0x20 == b's'), Some(width));
            }
        }
        let width = Width::of_suffix(first);
        self.at = before + usize::from(width.is_some());
        (None, width)
    }

    /// Reads what follows a float's whole digits.
    #[inline]
    fn float(&mut self, start: usize, whole: &str) -> Result<Value> {
        let fraction = if self.eat(b'.') { self.numeral(10)? } else { "" };
        let mut complete = !whole.is_empty() || !fraction.is_empty();
        if self.token() | 0x20 == b'e' {
            self.at += 1;
            self.sign();
            complete &= !self.numeral(10)?.is_empty();
        }
        let spelled = &self.text[start..self.at];
        let suffix = self.token() | 0x20;
        self.at += usize::from(matches!(suffix, b'f' | b'd'));
        self.end_of_number(start, complete)?;
        // Adding 0.0 drops the sign of zero, as the game does.
        let value = if suffix == b'f' {
            parse_spaced(spelled).filter(|x: &f32| x.is_finite()).map(|x| Value::Float(x + 0.0))
        } else {
            parse_spaced(spelled).filter(|x: &f64| x.is_finite()).map(|x| Value::Double(x + 0.0))
        };
        value.ok_or_else(|| {
            self.refuse(start, if suffix == b'f' { "is too large for a Float" } else { "is too large for a Double" })
        })
    }

    /// Refuses a number that lacks digits, or that runs on into a word.
    #[inline]
    fn end_of_number(&mut self, start: usize, complete: bool) -> Result<()> {
        if complete && !(is_bare(self.peek()) && is_bare(self.bytes()[self.at - 1])) {
            return Ok(());
        }
        self.word()?;
        Err(self.refuse(start, "is not a number; since 1.21.5, a string that begins like one needs quotes"))
    }

    #[cold]
    fn refuse(&self, start: usize, why: &str) -> Error {
        self.fault(start, format!("{} {why}", excerpt(&self.text[start..self.at])))
    }
}

impl<'a> Parser<'a> {
    /// Takes a run of digits and underscores, which may be empty.
    #[inline(always)]
    fn numeral(&mut self, radix: u32) -> Result<&'a str> {
        self.token();
        let start = self.at;
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix) || **byte == b'_';
        self.at += self.bytes()[start..].iter().take_while(is_digit).count();
        match self.bytes()[start..self.at] {
            [b'_', ..] | [.., b'_'] => Err(self.refuse(start, "has an underscore that is not between digits")),
            _ => Ok(&self.text[start..self.at]),
        }
    }
}

/// Parses a float whose parts may be split by underscores and white space.
#[inline]
fn parse_spaced<T: std::str::FromStr>(spelled: &str) -> Option<T> {
    spelled.parse().or_else(|_| spelled.replace(|c| c <= ' ' || c == '_', "").parse()).ok()
}
