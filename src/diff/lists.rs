//! The lists in a chunk that mean something to the game, and where each data version keeps them.

use crate::chunk::LEVEL_UNWRAPPED;
use crate::nbt::{CompoundRef, NbtStr, Number, ValueRef};
use crate::pos::BlockPos;
use crate::version::DataVersion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ListOf {
    Sections,
    BlockEntities,
    Entities,
    Ticks,
    /// A compound of lists, by section height.
    PoiSections,
}

impl ListOf {
    /// What a key of a chunk's root, or of its `Level`, holds.
    pub fn at(key: NbtStr<'_>, version: DataVersion, in_level: bool) -> Option<Self> {
        let unwrapped = version >= LEVEL_UNWRAPPED;
        Some(match &*key.to_str()? {
            "Entities" => Self::Entities,
            "Sections" if in_level => Self::Sections,
            "Sections" => Self::PoiSections,
            "TileEntities" if in_level => Self::BlockEntities,
            "TileTicks" | "LiquidTicks" if in_level => Self::Ticks,
            "sections" if unwrapped => Self::Sections,
            "block_entities" if unwrapped => Self::BlockEntities,
            "entities" if unwrapped => Self::Entities,
            "block_ticks" | "fluid_ticks" => Self::Ticks,
            _ => return None,
        })
    }
}

/// The `x`, `y` and `z` of a block entity or a tick. The game reads a missing one as 0.
pub(super) fn block_entity_position(compound: CompoundRef<'_>) -> BlockPos {
    let [x, y, z] = compound.fields(["x", "y", "z"]).map(|n| n.and_then(ValueRef::as_number).map_or(0, Number::int));
    BlockPos::new(x, y, z)
}

/// Three numbers in a list or an IntArray, rounded down.
pub(super) fn listed_position(value: ValueRef<'_>) -> Option<BlockPos> {
    match value {
        ValueRef::IntArray(array) if array.len() == 3 => {
            Some(BlockPos::new(array.get(0)?, array.get(1)?, array.get(2)?))
        }
        ValueRef::List(list) if list.len() == 3 => {
            let mut numbers = list.loaded().map(|n| n.as_number().map(Number::int));
            Some(BlockPos::new(numbers.next()??, numbers.next()??, numbers.next()??))
        }
        _ => None,
    }
}
