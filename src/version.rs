//! The game's data versions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The number that the game stamps on saved data, as `DataVersion`.
///
/// ```
/// use chunkproof::DataVersion;
///
/// assert!(DataVersion(3955) < DataVersion::CURRENT);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DataVersion(pub i32);

impl DataVersion {
    /// Stands for data from before 1.9, which has no stamp.
    pub const UNSTAMPED: Self = Self(99);
    /// Blocks are named states in a palette, not numbers (1.13).
    pub const FLATTENING: Self = Self(1451);
    /// A section may lack its light, which the game then works out (1.14).
    pub const OPTIONAL_LIGHT: Self = Self(1952);
    /// Packed values no longer span two longs (1.16).
    pub const PADDED_PACKING: Self = Self(2527);
    /// Sections hold `block_states` and `biomes` containers (1.18).
    pub const SECTION_CONTAINERS: Self = Self(2832);
    /// Lists may mix types, and SNBT has its new grammar (1.21.5).
    pub const MIXED_LISTS: Self = Self(4325);
    /// A block state's keys are `id` and `properties`, not `Name` and `Properties` (26.3).
    pub const STATE_ID_KEYS: Self = Self(5006);
    /// A default block state is saved as a bare string (26.3).
    pub const COMPACT_STATES: Self = Self(5009);
    /// Java Edition 26.3, to which this crate is pinned.
    pub const CURRENT: Self = Self(5023);
}

impl fmt::Display for DataVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
