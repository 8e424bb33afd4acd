//! Block states in JSON and NBT, as the game reads and writes them in 26.3.
//!
//! Reading is as lenient as the game's: a bad property takes its default, and only a bad id is an error.
//! [`Registry::resolve`] is the strict way in.
//!
//! ```
//! use chunkproof::block::{Registry, codec::{self, Form}};
//! use chunkproof::nbt::Value;
//!
//! let json = serde_json::json!({ "id": "water", "properties": { "level": "+03", "colour": "blue" } });
//! let state = codec::decode(Registry::embedded(), &json, Form::Compact)?;
//! let nbt: Value = codec::encode(state, Form::Compact);
//! assert_eq!(nbt.to_string(), r#"{id:"minecraft:water",properties:{level:"3"}}"#);
//! # Ok::<(), chunkproof::Error>(())
//! ```

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Registry, State};
use crate::error::{Error, Result};
use crate::nbt::{Value, ValueRef};

/// Which of the game's two codecs to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Writes a default state as its id alone, and any other in full. Reads both. Palettes use this one.
    Compact,
    /// Always `{id, properties}`, without `properties` if there are none. Refuses an id alone.
    Full,
}

/// Reads a block state from `&serde_json::Value`, `&nbt::Value` or `nbt::ValueRef`.
pub fn decode<'r, 's>(registry: &'r Registry, source: impl Source<'s>, form: Form) -> Result<State<'r>> {
    // `resolve` words the error, with the nearest name.
    read(source, form, |id| {
        registry.block_named(id).map_or_else(|| registry.resolve(id, []), |b| Ok(b.default_state()))
    })
}

/// Writes a block state as a `serde_json::Value` or an `nbt::Value`.
pub fn encode<T: Target>(state: State<'_>, form: Form) -> T {
    write(state, form)
}

/// A tree of strings and maps that a state can be read from.
pub trait Source<'s>: Copy {
    /// The text, if this is a string.
    fn text(self) -> Option<Cow<'s, str>>;
    /// The value of a key, if this is a map that has it.
    fn field(self, key: &str) -> Option<Self>;
}

/// A tree of strings and maps that a state can be written as.
pub trait Target: Sized + for<'a> From<&'a str> {
    /// The map of these entries.
    fn map<'a>(entries: impl Iterator<Item = (&'a str, Self)>) -> Self;
}

impl<'s> Source<'s> for &'s Json {
    fn text(self) -> Option<Cow<'s, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn field(self, key: &str) -> Option<Self> {
        self.get(key)
    }
}

impl<'s> Source<'s> for &'s Value {
    fn text(self) -> Option<Cow<'s, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn field(self, key: &str) -> Option<Self> {
        self.as_compound()?.get(key)
    }
}

impl<'s> Source<'s> for ValueRef<'s> {
    fn text(self) -> Option<Cow<'s, str>> {
        self.as_string()?.to_str()
    }

    fn field(self, key: &str) -> Option<Self> {
        self.as_compound()?.get(key)
    }
}

impl Target for Json {
    fn map<'a>(entries: impl Iterator<Item = (&'a str, Self)>) -> Self {
        entries.collect()
    }
}

impl Target for Value {
    fn map<'a>(entries: impl Iterator<Item = (&'a str, Self)>) -> Self {
        Self::Compound(entries.collect())
    }
}

/// What block states and fluid states share.
pub(crate) trait Coded<'a>: Copy {
    fn name(self) -> &'a str;
    fn is_default(self) -> bool;
    fn properties(self) -> impl Iterator<Item = (&'a str, &'a str)>;
    fn with(self, key: &str, value: &str) -> Option<Self>;
}

impl<'r> Coded<'r> for State<'r> {
    fn name(self) -> &'r str {
        self.name()
    }

    fn is_default(self) -> bool {
        self.is_default()
    }

    fn properties(self) -> impl Iterator<Item = (&'r str, &'r str)> {
        self.properties()
    }

    fn with(self, key: &str, value: &str) -> Option<Self> {
        self.with(key, value)
    }
}

pub(crate) fn read<'a, 's, S: Coded<'a>>(
    source: impl Source<'s>,
    form: Form,
    default_of: impl FnOnce(&str) -> Result<S>,
) -> Result<S> {
    match (source.text(), form) {
        (Some(id), Form::Compact) => return default_of(&id),
        (Some(_), Form::Full) => return Err(Error::malformed("expected {id, properties}, found a string")),
        (None, _) => {}
    }
    let id = source.field("id").ok_or_else(|| match source.field("Name") {
        Some(_) => Error::malformed("the state has `Name`, as before 26.3, and no `id`; upgrade it first"),
        None => Error::malformed("the state has no `id`"),
    })?;
    let default = default_of(&id.text().ok_or_else(|| Error::malformed("the state's `id` is not text"))?)?;
    let Some(properties) = source.field("properties") else { return Ok(default) };
    let set = |state: S, key| {
        let value = properties.field(key)?.text()?;
        // Integers go through Java's parser, which takes a sign and leading zeros.
        state.with(key, &value).or_else(|| state.with(key, itoa::Buffer::new().format(value.parse::<i32>().ok()?)))
    };
    Ok(default.properties().fold(default, |state, (key, _)| set(state, key).unwrap_or(state)))
}

pub(crate) fn write<'a, T: Target>(state: impl Coded<'a>, form: Form) -> T {
    let id = T::from(state.name());
    if form == Form::Compact && state.is_default() {
        return id;
    }
    let mut properties = state.properties().map(|(key, value)| (key, T::from(value))).peekable();
    let properties = properties.peek().is_some().then(|| ("properties", T::map(properties)));
    T::map([("id", id)].into_iter().chain(properties))
}
