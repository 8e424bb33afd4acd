//! Where a record says that it belongs.

use crate::nbt::{CompoundRef, ValueRef};
use crate::pos::{BlockPos, ChunkPos};

/// The position that a terrain, entity or POI chunk states. A POI chunk states it only through its records.
pub fn stated_position(root: CompoundRef<'_>) -> Option<ChunkPos> {
    let [x, z, level, position, sections, data] =
        root.fields(["xPos", "zPos", "Level", "Position", "Sections", "Data"]);
    let terrain = |[x, z]: [Option<ValueRef<'_>>; 2]| Some(ChunkPos::new(x?.as_number()?.int(), z?.as_number()?.int()));
    let entities = || match position? {
        ValueRef::IntArray(at) if at.len() == 2 => Some(ChunkPos::new(at.get(0)?, at.get(1)?)),
        _ => None,
    };
    let poi = || {
        let sections = sections.or_else(|| data?.as_compound()?.get("Sections"))?.as_compound()?;
        sections.iter().find_map(|(_, section)| {
            match section.as_compound()?.list("Records")?.iter().next()?.as_compound()?.get("pos")? {
                ValueRef::IntArray(at) => Some(BlockPos::new(at.get(0)?, 0, at.get(2)?).chunk()),
                _ => None,
            }
        })
    };
    terrain([x, z]).or_else(|| terrain(level?.as_compound()?.fields(["xPos", "zPos"]))).or_else(entities).or_else(poi)
}
