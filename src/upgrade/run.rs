//! What a fix may know, and report, beyond the value in its hands.

use std::{collections::BTreeMap, fmt};

use super::edit::bare;
use crate::{Error, ErrorKind, Result};

/// Where a chunk is from. Some fixes depend on it, and fail if it is not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The dimension's id, such as `minecraft:overworld`.
    pub dimension: Option<&'a str>,
    /// The type of the dimension's generator, such as `minecraft:noise`.
    pub generator: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// For records other than chunks, and for chunks found outside a world.
    pub const UNKNOWN: Self = Self { dimension: None, generator: None };

    /// A dimension and its generator.
    pub const fn new(dimension: &'a str, generator: &'a str) -> Self {
        Self { dimension: Some(dimension), generator: Some(generator) }
    }
}

/// Numeric ids from before 1.13 that the game does not know, and so loses: a block or item becomes air. Mods made them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnknownIds(BTreeMap<(&'static str, i32), u64>);

impl UnknownIds {
    /// Whether every id was known.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order: what the id is of (`block`, `item` or `enchantment`), the id, and how often it was met.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i32, u64)> + '_ {
        self.0.iter().map(|(&(registry, id), &count)| (registry, id, count))
    }

    /// Adds another record's counts.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(registry, id, count)| self.add(registry, id, count));
    }

    pub(super) fn add(&mut self, registry: &'static str, id: i32, count: u64) {
        *self.0.entry((registry, id)).or_default() += count;
    }
}

impl fmt::Display for UnknownIds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each: Vec<_> = self.iter().map(|(registry, id, count)| format!("{registry} {id} (x{count})")).collect();
        f.write_str(&each.join(", "))
    }
}

/// The upgrade of one record.
pub(super) struct Run<'a> {
    origin: Origin<'a>,
    pub unknown_ids: UnknownIds,
    /// The position of the fix that is being applied.
    pub fix: usize,
    /// How many times over that fix has called for itself.
    pub repeats: usize,
}

impl<'a> Run<'a> {
    pub fn new(origin: Origin<'a>) -> Self {
        Self { origin, unknown_ids: UnknownIds::default(), fix: 0, repeats: 0 }
    }

    /// Whether the chunk is in the overworld. Ask only when the answer changes the result.
    pub fn in_overworld(&self) -> Result<bool> {
        Ok(needed(self.origin.dimension, "dimension")? == "overworld")
    }

    /// The generator's type, without `minecraft:`. Ask only when the answer changes the result.
    pub fn generator(&self) -> Result<&'a str> {
        needed(self.origin.generator, "generator")
    }
}

fn needed<'a>(id: Option<&'a str>, what: &str) -> Result<&'a str> {
    id.map(bare).ok_or_else(|| {
        Error::new(ErrorKind::MissingContext, format!("the result depends on the {what}, which is not known"))
    })
}
