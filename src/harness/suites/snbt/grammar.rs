//! Which grammar a text needs. That decides a case's name, its tier, and whether an older version is held to it.

use std::iter;

use crate::Limits;
use crate::harness::Rule;
use crate::nbt::{Value, snbt};

/// From the most widely read to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grammar {
    /// It means the same, or is refused, both before and since 1.21.5.
    Shared,
    /// New in 1.21.5, and in text that the game prints.
    Printed,
    /// New in 1.21.5, and only ever written by hand.
    Typed,
    /// A spelling of ours, where the game has none.
    Own,
}

impl Grammar {
    /// The first part of a case's name.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Printed | Self::Typed => "1.21.5",
            Self::Own => "own",
        }
    }

    /// The rule broken by any failure to read such a text.
    pub(super) fn rule(self) -> Option<Rule> {
        Some(match self {
            Self::Shared => return None,
            Self::Printed => Rule::required(
                "printed-since-1-21-5",
                "Since 1.21.5 the game prints escapes and mixed lists, so they must be kept.",
            ),
            Self::Typed => Rule::quirk("typed-since-1-21-5", "Since 1.21.5 the game reads this, but never prints it."),
            Self::Own => Rule::quirk("own-spelling", "The game cannot spell this; the protocol gives a spelling."),
        })
    }
}

/// Splits text, valid or not, into quoted strings, bare words and single characters.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.+-".contains(c);
        let length = match text.chars().next()? {
            '"' | '\'' => quoted_length(text).unwrap_or(text.len()),
            c if is_word(c) => text.find(|c| !is_word(c)).unwrap_or(text.len()),
            c => c.len_utf8(),
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

/// The length of the string that opens `text`, if it closes.
fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn is_quoted(token: &str) -> bool {
    token.starts_with(['"', '\''])
}

/// Whether the text is the start of a valid one, with a bracket still open.
pub(super) fn is_cut_short(text: &str) -> bool {
    let ended = |message: &str| message.ends_with("found the end of the text") || message.ends_with("never closed");
    text.starts_with(['{', '[']) && text.parse::<Value>().is_err_and(|error| ended(error.message()))
}

type Feature = (Grammar, &'static str);

const NEW_NUMBER: Feature = (Grammar::Typed, "a number, or a word like one, that 1.21.5 reads differently");

/// The rarest thing in a text, and the grammar that it needs.
pub(super) fn classify(text: &str) -> Feature {
    let words: Vec<_> = tokens(text).filter(|token| !token.trim_ascii().is_empty()).collect();
    let mut features = Vec::new();
    let mut array = None;
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        match (word, next) {
            ("float" | "double", "(") => features.push((Grammar::Own, "NaN or an infinity")),
            ("\u{feff}", _) => features.push((Grammar::Own, "a byte order mark")),
            ("\"\"" | "''", ":") => features.push((Grammar::Own, "an empty key")),
            (_, "(") => features.push((Grammar::Typed, "a function")),
            (_, ";") => array = Some(word),
            ("]", _) => array = None,
            ("," | ";", _) => {}
            _ if is_quoted(word) => features.extend(escapes(word)),
            _ if array.is_some_and(|array| !has_suffix_of(array, word)) => {
                features.push((Grammar::Typed, "an array item without the array's suffix"));
            }
            // Our parser for older text reads the items of an array by the new rules, so each is tried by itself.
            _ if array.is_some() && !reads_as_before(word, word.parse().ok().as_ref()) => features.push(NEW_NUMBER),
            _ => {}
        }
        // The older parser allowed no space within `[B;`.
        if next == ";" && !text.contains(&format!("[{word};")) {
            features.push((Grammar::Typed, "a space before an array's `;`"));
        }
    }
    let value = text.parse::<Value>().ok();
    if !reads_as_before(text, value.as_ref()) {
        features.push(NEW_NUMBER);
    }
    if let Some(value) = &value {
        visit(value, &mut features);
        if let Some(whole) = with_distinct_keys(&words) {
            visit(&whole, &mut features);
        }
    }
    let rarest = features.into_iter().rev().max_by_key(|feature| feature.0);
    rarest.unwrap_or_else(|| (Grammar::Shared, value.as_ref().map_or("invalid text", subject)))
}

/// Whether `text`, which has `value` now, had it before 1.21.5.
fn reads_as_before(text: &str, value: Option<&Value>) -> bool {
    value == snbt::parse_older(text, &Limits::DEFAULT).ok().as_ref()
}

/// The value with its keys renamed, so that it also holds what a repeated key replaces. That must be parsed too.
fn with_distinct_keys(words: &[&str]) -> Option<Value> {
    words.iter().filter(|word| **word == ":").nth(1)?;
    let renamed = |at: usize| if words.get(at + 1) == Some(&":") { format!("k{at}") } else { words[at].into() };
    (0..words.len()).map(renamed).collect::<String>().parse().ok()
}

fn has_suffix_of(array: &str, item: &str) -> bool {
    match array {
        "I" => item.ends_with(|c: char| c.is_ascii_digit()),
        _ => item.to_ascii_uppercase().ends_with(array),
    }
}

fn escapes(quoted: &str) -> Vec<Feature> {
    let (mut features, mut rest) = (Vec::new(), quoted);
    while let Some((_, escape)) = rest.split_once('\\') {
        let mut after = escape.chars();
        match after.next() {
            Some(c) if c == '\\' || quoted.starts_with(c) => {}
            Some('b' | 't' | 'n' | 'f' | 'r') => features.push((Grammar::Printed, "an escaped control character")),
            Some('x') if after.as_str().starts_with(['0', '1']) => {
                features.push((Grammar::Printed, "an escaped control character"));
            }
            _ => features.push((Grammar::Typed, "an escape that the game does not print")),
        }
        rest = after.as_str();
    }
    features
}

fn visit(value: &Value, features: &mut Vec<Feature>) {
    const SURROGATE: Feature = (Grammar::Own, "a lone surrogate");
    match value {
        Value::String(string) if string.as_str().is_none() => features.push(SURROGATE),
        Value::List(list) => {
            if list.iter().any(|element| element.tag() != list[0].tag()) {
                features.push((Grammar::Printed, "a mixed list"));
            }
            list.iter().for_each(|element| visit(element, features));
        }
        Value::Compound(compound) => {
            for (key, value) in compound {
                features.extend(key.as_str().is_none().then_some(SURROGATE));
                visit(value, features);
            }
        }
        _ => {}
    }
}

/// What a shrunk value is about: its innermost first child.
fn subject(value: &Value) -> &'static str {
    match value {
        Value::List(list) => list.first().map_or("an empty list", subject),
        Value::Compound(compound) => match compound.iter().next() {
            Some((key, _)) if compound.len() > 1 || *key != "a" => "keys",
            entry => entry.map_or("an empty compound", |(_, value)| subject(value)),
        },
        Value::String(_) => "a string",
        Value::Float(_) | Value::Double(_) => "a float or double",
        Value::ByteArray(_) => "a byte array",
        Value::IntArray(_) => "an int array",
        Value::LongArray(_) => "a long array",
        _ => "an integer",
    }
}
