//! Reading bare words: strings, booleans, functions, and the numbers of older text.

use super::decimal::non_finite_name;
use super::parse::{Parser, excerpt};
use crate::error::Result;
use crate::nbt::Value;

static BARE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        byte += 1;
    }
    table
};

/// Whether a bare word may hold this byte.
#[inline(always)]
pub(super) fn is_bare(byte: u8) -> bool {
    BARE[usize::from(byte)]
}

/// The value of `true` or `false`, in any letter case.
#[inline]
pub(super) fn boolean(word: &str) -> Option<bool> {
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    if is("true") { Some(true) } else { is("false").then_some(false) }
}

impl<'a> Parser<'a> {
    /// Takes a bare word, which may be empty.
    #[inline(always)]
    pub(super) fn word(&mut self) -> Result<&'a str> {
        let start = self.at;
        let length = self.bytes()[start..].iter().take_while(|&&byte| is_bare(byte)).count();
        self.spend(length)?;
        self.at += length;
        Ok(&self.text[start..self.at])
    }

    #[inline(never)]
    pub(super) fn word_value(&mut self) -> Result<Value> {
        let start = self.at;
        let word = self.word()?;
        if word.is_empty() {
            Err(self.expected("a value"))
        } else if self.eat(b'(') {
            self.call(start, word)
        } else if let Some(flag) = boolean(word) {
            Ok(flag.into())
        } else {
            Ok(self.older.then(|| older_number(word)).flatten().unwrap_or_else(|| word.into()))
        }
    }

    /// Reads a function's argument and closing bracket, and applies it.
    fn call(&mut self, start: usize, name: &str) -> Result<Value> {
        let first = self.token();
        let at = self.at;
        let (value, takes) = match name {
            "bool" => (self.argument(first)?.as_number().map(|n| (n.double() != 0.0).into()), "a number or a boolean"),
            "uuid" => (self.argument(first)?.as_str().and_then(uuid), "five groups of hex digits, joined by `-`"),
            "float" => (non_finite(self.word()?).map(|x| (x as f32).into()), "NaN, Infinity or -Infinity"),
            "double" => (non_finite(self.word()?).map(Value::Double), "NaN, Infinity or -Infinity"),
            _ => {
                let message = format!("unknown function {}; there are bool, uuid, float and double", excerpt(name));
                return Err(self.fault(start, message));
            }
        };
        let value = value.ok_or_else(|| self.fault(at, format!("{name}() takes {takes}")))?;
        self.eat(b',');
        if self.eat(b')') { Ok(value) } else { Err(self.expected("`)`")) }
    }

    fn argument(&mut self, first: u8) -> Result<Value> {
        /// `bool(bool(1))` is the deepest that has any use.
        const MOST_CALLS: usize = 64;
        if matches!(first, b'[' | b'{') {
            return Err(self.expected("a number or a string"));
        } else if self.calls == MOST_CALLS {
            return Err(self.fault(self.at, format!("functions nested more than {MOST_CALLS} deep")));
        }
        self.calls += 1;
        let value = self.scalar(first);
        self.calls -= 1;
        value
    }
}

fn non_finite(word: &str) -> Option<f64> {
    [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].into_iter().find(|&x| non_finite_name(x) == word)
}

/// As `java.util.UUID.fromString`: a group may be short, and a long one keeps its low bits.
pub(crate) fn uuid(text: &str) -> Option<Value> {
    let mut groups = text.split('-');
    let mut bits = 0u128;
    for size in [32, 16, 16, 16, 48] {
        let group = i64::from_str_radix(groups.next()?, 16).ok()?;
        bits = bits << size | group as u128 & ((1 << size) - 1);
    }
    let ints = [96, 64, 32, 0].map(|shift| (bits >> shift) as i32);
    (text.len() <= 36 && groups.next().is_none()).then(|| Value::IntArray(ints.into()))
}

/// The number that a word was before 1.21.5, if it was one.
fn older_number(word: &str) -> Option<Value> {
    let body = word.strip_suffix(|c: char| "bslfd".contains(c.to_ascii_lowercase())).unwrap_or(word);
    if !body.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    let digits = body.trim_start_matches(['+', '-']);
    match word.as_bytes().get(body.len()).map(u8::to_ascii_lowercase) {
        Some(b'f') => body.parse().ok().map(|x: f32| Value::Float(x + 0.0)),
        suffix if suffix == Some(b'd') || suffix.is_none() && body.contains('.') => {
            body.parse().ok().map(|x: f64| Value::Double(x + 0.0))
        }
        _ if digits.len() > 1 && digits.starts_with('0') => None,
        Some(b'b') => body.parse().ok().map(Value::Byte),
        Some(b's') => body.parse().ok().map(Value::Short),
        Some(_) => body.parse().ok().map(Value::Long),
        None => body.parse().ok().map(Value::Int),
    }
}
