//! NBT paths with wildcards, as `--ignore` takes them.

use std::{fmt, str::FromStr};

use crate::error::{Error, Result};
use crate::nbt::NbtStr;

/// A set of places in a record, such as `Data.LastPlayed` or `Entities[].Motion`.
///
/// `*` stands for any part of a key, `**` for any number of steps, `[]` for every element of a list
/// and `[3]` for one. A key that follows a list applies to each element. Keys with other characters
/// are quoted as in JSON.
///
/// ```
/// use chunkproof::diff::Pattern;
///
/// assert!("sections[].SkyLight".parse::<Pattern>().is_ok());
/// assert!("sections[".parse::<Pattern>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    text: String,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Key(String),
    /// The literal parts of a key, between which anything may stand.
    Glob(Vec<String>),
    /// One element, or all.
    Element(Option<usize>),
    /// Any number of steps, or none.
    Anywhere,
    /// This key any number of times, or never.
    Through(&'static str),
}

impl Step {
    pub fn takes_key(&self, key: NbtStr<'_>) -> bool {
        match self {
            Self::Key(wanted) => key == wanted.as_str(),
            Self::Through(wanted) => key == *wanted,
            Self::Glob(parts) => glob(parts, &key.to_str().unwrap_or_else(|| key.to_string().into())),
            Self::Anywhere => true,
            Self::Element(_) => false,
        }
    }

    /// Whether it may be taken again, or not at all.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Anywhere | Self::Through(_))
    }
}

fn glob(parts: &[String], key: &str) -> bool {
    let [first, middle @ .., last] = parts else { return false };
    let inner = key.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    inner
        .and_then(|inner| middle.iter().try_fold(inner, |rest, part| Some(rest.split_once(part.as_str())?.1)))
        .is_some()
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let steps = steps(text).map_err(|why| Error::invalid(format!("`{text}` is not an NBT path: {why}")))?;
        Ok(Self { text: text.into(), steps })
    }
}

fn steps(mut rest: &str) -> Result<Vec<Step>, &'static str> {
    let mut steps = Vec::new();
    loop {
        let (step, after) = key(rest)?;
        steps.push(step);
        rest = after;
        while let Some(inside) = rest.strip_prefix('[') {
            let (index, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
            steps.push(Step::Element(match index {
                "" | "*" => None,
                _ => Some(index.parse().map_err(|_| "brackets hold an index, or nothing")?),
            }));
            rest = after;
        }
        match rest.strip_prefix('.') {
            Some(after) => rest = after,
            None if rest.is_empty() => break,
            None => return Err("keys are joined by `.`"),
        }
    }
    let names_something = |step: &Step| match step {
        Step::Glob(parts) => parts.iter().any(|part| !part.is_empty()),
        step => matches!(step, Step::Key(_)),
    };
    if steps.iter().any(names_something) { Ok(steps) } else { Err("it would leave out everything") }
}

fn key(text: &str) -> Result<(Step, &str), &'static str> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next().and_then(Result::ok).ok_or("a quoted key is not closed")?;
        return Ok((Step::Key(key), &text[strings.byte_offset()..]));
    }
    let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let step = match key {
        "" => return Err("a key is missing"),
        "**" => Step::Anywhere,
        _ if key.contains([']', '"', '{', ',']) => return Err("a key with `]`, `{`, `,` or a quote must be quoted"),
        _ if key.contains('*') => Step::Glob(key.split('*').map(String::from).collect()),
        _ => Step::Key(key.into()),
    };
    Ok((step, rest))
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
