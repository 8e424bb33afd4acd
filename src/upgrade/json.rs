//! JSON as the game's library, Gson, reads it.
//!
//! Old signs and books hold unquoted keys, single quotes and comments, which no strict parser takes.

use std::fmt::{self, Write};

use foldhash::HashMap;

use crate::nbt::{NbtString, Value};

/// Gson's own limit.
const MAX_DEPTH: usize = 255;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json {
    Null,
    Bool(bool),
    /// As it was spelled.
    Number(String),
    String(NbtString),
    Array(Vec<Json>),
    /// In order, each key once.
    Object(Vec<(NbtString, Json)>),
}

/// The JSON of a text component that shows `text`.
pub(super) fn plain_text(text: impl Into<NbtString>) -> String {
    Json::Object(vec![("text".into(), Json::String(text.into()))]).to_string()
}

/// The JSON of a text component that shows the translation of `key`.
pub(super) fn translated_text(key: impl Into<NbtString>) -> String {
    Json::Object(vec![("translate".into(), Json::String(key.into()))]).to_string()
}

impl Json {
    /// Parses one whole value in Gson's lenient mode. Blank text is null.
    pub fn parse_lenient(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text.strip_prefix('\u{feff}').unwrap_or(text) };
        let value = if parser.peek().is_some() { parser.value(0)? } else { Self::Null };
        parser.peek().is_none().then_some(value)
    }

    /// Parses a saved string leniently. A lone surrogate in it is kept.
    pub fn parse_stored(text: &NbtString) -> Option<Self> {
        text.as_str().map_or_else(|| Self::parse_lenient(&text.to_string()), Self::parse_lenient)
    }

    /// The value of an object's key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(entries) = self else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(string) = self { string.as_str() } else { None }
    }

    /// Puts the keys of every object in order, as the game does when it writes JSON that must be stable.
    #[must_use]
    pub fn sorted(self) -> Self {
        match self {
            Self::Array(items) => Self::Array(items.into_iter().map(Self::sorted).collect()),
            Self::Object(mut entries) => {
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                Self::Object(entries.into_iter().map(|(key, value)| (key, value.sorted())).collect())
            }
            other => other,
        }
    }

    /// NBT that fixes can work on and [`Json::from_reversible_nbt`] can turn back. Booleans are bytes and
    /// whole numbers are ints; null and all other numbers are byte arrays of their spelling.
    pub fn into_reversible_nbt(self) -> Value {
        match self {
            Self::Null => Value::ByteArray(b"null".into()),
            Self::Bool(flag) => flag.into(),
            Self::Number(digits) => digits.parse().map_or_else(|_| Value::ByteArray(digits.into_bytes()), Value::Int),
            Self::String(string) => string.into(),
            Self::Array(items) => Value::list(items.into_iter().map(Self::into_reversible_nbt)),
            Self::Object(entries) => {
                Value::Compound(entries.into_iter().map(|(key, value)| (key, value.into_reversible_nbt())).collect())
            }
        }
    }

    /// The inverse of [`Json::into_reversible_nbt`].
    pub fn from_reversible_nbt(value: Value) -> Self {
        match value {
            Value::Byte(flag) => Self::Bool(flag != 0),
            Value::ByteArray(spelling) => Self::literal(&String::from_utf8_lossy(&spelling)),
            Value::String(string) => Self::String(string),
            Value::List(items) => Self::Array(items.into_iter().map(Self::from_reversible_nbt).collect()),
            Value::Compound(entries) => {
                Self::Object(entries.into_iter().map(|(key, value)| (key, Self::from_reversible_nbt(value))).collect())
            }
            other => other.as_number().map_or(Self::Null, |number| Self::Number(number.long().to_string())),
        }
    }

    /// The meaning of a word without quotes.
    fn literal(word: &str) -> Self {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let numeric = word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        match word {
            _ if is("null") => Self::Null,
            _ if is("true") || is("false") => Self::Bool(is("true")),
            _ if numeric && serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok() => Self::Number(word.into()),
            _ => Self::String(word.into()),
        }
    }
}

/// Compact, and escaped as Gson escapes it.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(digits) => f.write_str(digits),
            Self::String(string) => quote(string, f),
            Self::Array(items) => {
                f.write_char('[')?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_char(']')
            }
            Self::Object(entries) => {
                f.write_char('{')?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    f.write_str(comma(index))?;
                    quote(key, f)?;
                    write!(f, ":{value}")?;
                }
                f.write_char('}')
            }
        }
    }
}

const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('\n', 'n'), ('\r', 'r'), ('\t', 't'), ('\u{8}', 'b'), ('\u{c}', 'f')];

fn quote(string: &NbtString, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for unit in char::decode_utf16(string.units()) {
        match unit {
            Ok(c) if let Some((_, letter)) = ESCAPES.iter().find(|escape| escape.0 == c) => write!(f, "\\{letter}"),
            Ok(c @ ('\0'..' ' | '\u{2028}' | '\u{2029}')) => write!(f, "\\u{:04x}", u32::from(c)),
            Ok(c) => f.write_char(c),
            Err(lone) => write!(f, "\\u{:04x}", lone.unpaired_surrogate()),
        }?;
    }
    f.write_char('"')
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// The next character after space and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
            self.rest = if rest.starts_with('#') || rest.starts_with("//") {
                rest.split_once(['\n', '\r']).map_or("", |(_, after)| after)
            } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
                after
            } else {
                self.rest = rest;
                return rest.chars().next();
            };
        }
    }

    /// Passes the next character if it is one of these.
    fn eat(&mut self, any: &[char]) -> bool {
        self.peek();
        self.rest.strip_prefix(any).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        match self.peek()? {
            '[' | '{' if depth == MAX_DEPTH => None,
            '[' => self.array(depth + 1),
            '{' => self.object(depth + 1),
            '"' | '\'' => self.quoted().map(Json::String),
            _ => self.word().map(Json::literal),
        }
    }

    fn array(&mut self, depth: usize) -> Option<Json> {
        self.eat(&['[']);
        let mut items = Vec::new();
        while !self.eat(&[']']) {
            if !items.is_empty() && !self.eat(&[',', ';']) {
                return None;
            }
            items.push(if matches!(self.peek()?, ',' | ';' | ']') { Json::Null } else { self.value(depth)? });
        }
        Some(Json::Array(items))
    }

    fn object(&mut self, depth: usize) -> Option<Json> {
        self.eat(&['{']);
        let mut entries: Vec<(NbtString, Json)> = Vec::new();
        let mut positions = HashMap::default();
        while !self.eat(&['}']) {
            if !entries.is_empty() && !self.eat(&[',', ';']) {
                return None;
            }
            let key = if matches!(self.peek()?, '"' | '\'') { self.quoted()? } else { self.word()?.into() };
            self.peek();
            self.rest = ["=>", "=", ":"].iter().find_map(|separator| self.rest.strip_prefix(separator))?;
            let value = self.value(depth)?;
            let position = *positions.entry(key.clone()).or_insert(entries.len());
            match entries.get_mut(position) {
                Some(entry) => entry.1 = value,
                None => entries.push((key, value)),
            }
        }
        Some(Json::Object(entries))
    }

    fn word(&mut self) -> Option<&'a str> {
        let end = self.rest.find(|c| "/\\;#={}[]:, \t\u{c}\r\n".contains(c)).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        (!word.is_empty()).then_some(word)
    }

    fn quoted(&mut self) -> Option<NbtString> {
        let quote = self.rest.chars().next()?;
        let mut rest = &self.rest[1..];
        let mut units = Vec::new();
        loop {
            let (plain, tail) = rest.split_at(rest.find([quote, '\\'])?);
            if let Some(after) = tail.strip_prefix(quote) {
                self.rest = after;
                if units.is_empty() {
                    return Some(plain.into());
                }
                units.extend(plain.encode_utf16());
                return Some(NbtString::from_units(&units));
            }
            units.extend(plain.encode_utf16());
            let (unit, length) = match tail[1..].chars().next()? {
                'u' => (u16::from_str_radix(tail.get(2..6).filter(|hex| !hex.starts_with('+'))?, 16).ok()?, 6),
                c @ ('\'' | '/' | '\n') => (c as u16, 2),
                letter => (ESCAPES.iter().find(|escape| escape.1 == letter)?.0 as u16, 2),
            };
            units.push(unit);
            rest = &tail[length..];
        }
    }
}
