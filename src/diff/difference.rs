//! One difference, in the game's terms.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::pos::BlockPos;
use crate::text::printable;

/// How many differences there are of each kind that has any.
pub type Counts = BTreeMap<Kind, u64>;

/// What differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A record cannot be read on one side or both, and its bytes are not the same.
    Unreadable,
    /// A record's `DataVersion`.
    DataVersion,
    /// A chunk is on one side only.
    Chunk,
    /// A file is on one side only, or is compared by its bytes and they differ.
    File,
    /// The block in one cell.
    Block,
    /// The biome in one cell.
    Biome,
    /// A block entity, or one of its fields.
    BlockEntity,
    /// A slot of an inventory, or a field of its item.
    Item,
    /// An entity, or one of its fields.
    Entity,
    /// A scheduled tick, or one of its fields.
    Tick,
    /// A point of interest, or one of its fields.
    Poi,
    /// The block or sky light in one cell.
    Light,
    /// One heightmap.
    Heightmap,
    /// Any other value.
    Field,
}

impl Kind {
    /// Every kind, in the order that they are shown.
    pub const ALL: [Self; 14] = [
        Self::Unreadable,
        Self::DataVersion,
        Self::Chunk,
        Self::File,
        Self::Block,
        Self::Biome,
        Self::BlockEntity,
        Self::Item,
        Self::Entity,
        Self::Tick,
        Self::Poi,
        Self::Light,
        Self::Heightmap,
        Self::Field,
    ];

    /// What a count of this kind is a count of, for a heading.
    pub const fn plural(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable records",
            Self::DataVersion => "data versions",
            Self::Chunk => "chunks on one side",
            Self::File => "files",
            Self::Block => "blocks",
            Self::Biome => "biomes",
            Self::BlockEntity => "block entities",
            Self::Item => "items",
            Self::Entity => "entities",
            Self::Tick => "ticks",
            Self::Poi => "points of interest",
            Self::Light => "light",
            Self::Heightmap => "heightmaps",
            Self::Field => "other fields",
        }
    }
}

/// One difference within a record. It prints as `(12, 64, -3): oak_log[axis=y] -> air`, or as
/// `(5, 70, 9): chest: Items slot 3: only in A: 5 diamond`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// What differs.
    pub kind: Kind,
    /// The block where it is, if it has one.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub pos: Option<BlockPos>,
    /// The thing that it belongs to, and the field of that thing; empty for a block, a biome or a whole record.
    pub what: String,
    /// Its path in the record, as `--ignore` takes it; empty for a whole record.
    pub path: String,
    /// What the first side has, cut short if it is long.
    pub a: Option<String>,
    /// What the second side has.
    pub b: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pos) = self.pos {
            write!(f, "{pos}: ")?;
        }
        if !self.what.is_empty() {
            write!(f, "{}: ", printable(&self.what))?;
        }
        match [&self.a, &self.b].map(|side| side.as_deref().map(printable)) {
            [Some(a), Some(b)] if self.kind == Kind::Unreadable => write!(f, "cannot be read in A: {a}; or in B: {b}"),
            [Some(a), Some(b)] => write!(f, "{a} -> {b}"),
            [Some(a), None] if self.kind == Kind::Unreadable => write!(f, "cannot be read in A: {a}"),
            [None, Some(b)] if self.kind == Kind::Unreadable => write!(f, "cannot be read in B: {b}"),
            [Some(a), None] if a.is_empty() => f.write_str("only in A"),
            [None, Some(b)] if b.is_empty() => f.write_str("only in B"),
            [Some(a), None] => write!(f, "only in A: {a}"),
            [None, Some(b)] => write!(f, "only in B: {b}"),
            [None, None] => f.write_str("in another order or form"),
        }
    }
}
