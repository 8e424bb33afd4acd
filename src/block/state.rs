//! A block state as stored, with no registry behind it.

use std::{fmt, str::FromStr};

use compact_str::{CompactString, format_compact};

use crate::error::{Error, Result};

/// A block's name and properties, as a world stores them. Any version or mod can be held.
///
/// Properties are kept sorted by name. Nothing is validated and no default is filled in: that is
/// [`Registry::resolve_state`](super::Registry::resolve_state)'s job. The text form is
/// `minecraft:oak_log[axis=y]`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockState {
    name: CompactString,
    properties: Vec<(CompactString, CompactString)>,
}

impl BlockState {
    /// A state with exactly this name. Of two properties with one key, the last wins, as in NBT.
    pub fn new<K, V>(name: impl Into<CompactString>, properties: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<CompactString>,
        V: Into<CompactString>,
    {
        let properties = properties.into_iter();
        let properties = properties.map(|(key, value)| (key.into(), value.into()));
        Self::sorted(name.into(), properties.collect())
    }

    fn sorted(name: CompactString, mut properties: Vec<(CompactString, CompactString)>) -> Self {
        if !properties.is_sorted_by(|a, b| a.0 < b.0) {
            properties.reverse();
            properties.sort_by(|a, b| a.0.cmp(&b.0));
            properties.dedup_by(|a, b| a.0 == b.0);
        }
        Self { name, properties }
    }

    /// A state with exactly this name and no properties.
    pub fn named(name: impl Into<CompactString>) -> Self {
        Self::sorted(name.into(), Vec::new())
    }

    /// `minecraft:air`.
    pub const fn air() -> Self {
        Self { name: CompactString::const_new("minecraft:air"), properties: Vec::new() }
    }

    /// The block's id, such as `minecraft:oak_log`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The properties, sorted by name.
    pub fn properties(&self) -> impl ExactSizeIterator<Item = (&str, &str)> + Clone {
        self.properties.iter().map(|(k, v)| (&**k, &**v))
    }

    /// The value of one property.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.position(key).ok().map(|at| &*self.properties[at].1)
    }

    /// Changes the block and keeps the properties.
    pub fn rename(&mut self, name: impl Into<CompactString>) {
        self.name = name.into();
    }

    /// Adds a property, or replaces its value.
    pub fn set(&mut self, key: &str, value: &str) {
        match self.position(key) {
            Ok(at) => self.properties[at].1 = value.into(),
            Err(at) => self.properties.insert(at, (key.into(), value.into())),
        }
    }

    /// Removes a property, and says whether it was there.
    pub fn remove(&mut self, key: &str) -> bool {
        let position = self.position(key);
        position.map(|at| self.properties.remove(at)).is_ok()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.properties.binary_search_by(|(k, _)| (**k).cmp(key))
    }
}

/// Writes `name[key=value,…]`, or the name alone when there are no properties.
pub(crate) fn write_state<'a>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) -> fmt::Result {
    f.write_str(name)?;
    let mut separator = "[";
    for (key, value) in properties {
        for part in [separator, key, "=", value] {
            f.write_str(part)?;
        }
        separator = ",";
    }
    if separator == "," {
        f.write_str("]")?;
    }
    Ok(())
}

/// Adds the `minecraft` namespace to an id that has none, as the game does.
pub(crate) fn qualify(id: &str) -> CompactString {
    match id.find(':') {
        None => format_compact!("minecraft:{id}"),
        Some(0) => format_compact!("minecraft{id}"),
        Some(_) => id.into(),
    }
}

/// Whether `id` is a `namespace:path` of the characters that the game allows.
pub(crate) fn is_identifier(id: &str) -> bool {
    let plain = |c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-');
    id.split_once(':').is_some_and(|(namespace, path)| {
        !namespace.is_empty()
            && !path.is_empty()
            && namespace.bytes().all(plain)
            && path.bytes().all(|c| plain(c) || c == b'/')
    })
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_state(f, &self.name, self.properties())
    }
}

impl fmt::Debug for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads what a person types: a missing namespace is `minecraft`, and spaces around the parts
/// are dropped. A malformed id and a repeated property are errors.
impl FromStr for BlockState {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |why: &str| {
            let message = format!("{text:?} is not a block state: {why}");
            Error::invalid(message)
        };
        let (name, list) = match text.split_once('[') {
            None => (text, ""),
            Some((name, rest)) => match rest.trim_end().strip_suffix(']') {
                Some(list) => (name, list.trim()),
                None => return Err(refuse("it must end at the closing `]`")),
            },
        };
        let name = qualify(name.trim());
        if !is_identifier(&name) {
            return Err(refuse("an id is `namespace:name`, in lower-case letters, digits and `_.-/`"));
        }
        let is_word = |word: &str| {
            let reserved = |c: char| "[]=".contains(c) || c.is_whitespace() || c.is_control();
            !word.is_empty() && !word.contains(reserved)
        };
        let mut state = Self::named(name);
        for pair in list.split_terminator(',') {
            let (key, value) = pair
                .split_once('=')
                .map(|(key, value)| (key.trim(), value.trim()))
                .filter(|&(key, value)| is_word(key) && is_word(value))
                .ok_or_else(|| refuse(&format!("{pair:?} is not `key=value`")))?;
            if state.get(key).is_some() {
                return Err(refuse(&format!("{key:?} is given twice")));
            }
            state.set(key, value);
        }
        Ok(state)
    }
}
