//! The names of dimensions.

use std::cmp::Ordering;
use std::{fmt, str::FromStr};

use compact_str::{CompactString, format_compact};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// A dimension's id, such as `minecraft:the_nether`. A numbered one of an old mod keeps its folder's name, as `DIM7`.
///
/// It is always safe to use in a path. The game's three sort first, and print without their namespace.
///
/// ```
/// use chunkproof::storage::Dimension;
///
/// assert_eq!("nether".parse::<Dimension>()?, Dimension::NETHER);
/// assert_eq!((Dimension::NETHER.id(), &*Dimension::NETHER.to_string()), ("minecraft:the_nether", "the_nether"));
/// assert!("mod:../..".parse::<Dimension>().is_err());
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Dimension(CompactString);

impl Dimension {
    /// `minecraft:overworld`.
    pub const OVERWORLD: Self = Self(CompactString::const_new("minecraft:overworld"));
    /// `minecraft:the_nether`.
    pub const NETHER: Self = Self(CompactString::const_new("minecraft:the_nether"));
    /// `minecraft:the_end`.
    pub const END: Self = Self(CompactString::const_new("minecraft:the_end"));

    /// The whole id.
    pub fn id(&self) -> &str {
        &self.0
    }

    fn rank(&self) -> usize {
        ["minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"]
            .iter()
            .position(|&id| id == self.id())
            .unwrap_or(3)
    }
}

impl FromStr for Dimension {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let plain = |part: &str| {
            !matches!(part, "" | "." | "..") && part.bytes().all(|c| c.is_ascii_alphanumeric() || b"_.-".contains(&c))
        };
        let (namespace, path) = name.split_once(':').unwrap_or(("minecraft", name));
        match name {
            "nether" | "DIM-1" => Ok(Self::NETHER),
            "end" | "DIM1" => Ok(Self::END),
            _ if name.starts_with("DIM") && plain(name) => Ok(Self(name.into())),
            _ if plain(namespace) && path.split('/').all(plain) => Ok(Self(format_compact!("{namespace}:{path}"))),
            _ => Err(Error::invalid(format!("`{name}` is not a dimension's id, such as overworld or mod:caves"))),
        }
    }
}

impl TryFrom<String> for Dimension {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl From<Dimension> for String {
    fn from(dimension: Dimension) -> Self {
        dimension.0.into()
    }
}

impl Ord for Dimension {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank(), self.id()).cmp(&(other.rank(), other.id()))
    }
}

impl PartialOrd for Dimension {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.rank() < 3 { &self.0["minecraft:".len()..] } else { &self.0 })
    }
}
