//! The smaller changes to chunks.

use foldhash::HashSet;

use crate::Result;
use crate::nbt::{Compound, Value};
use crate::upgrade::legacy::{section, state};
use crate::upgrade::{edit::Edit, run::Run};

/// Every chunk becomes one that is still being generated, for the running game to finish.
pub(super) fn give_status(chunk: &mut Compound) {
    let Some(level) = chunk.compound_mut("Level") else { return };
    let finished = level.flag("TerrainPopulated") == Some(true) && level.flag("LightPopulated") != Some(false);
    level.insert("Status", if finished { "mobs_spawned" } else { "empty" });
    level.insert("hasLegacyStructureData", true);
    if let Some(Value::ByteArray(bytes)) = level.get("Biomes") {
        let biomes: Vec<i32> = (0..256).map(|column| bytes.get(column).map_or(0, |&biome| biome.into())).collect();
        level.insert("Biomes", biomes);
    }
    if let Some(ticks) = level.list("TileTicks") {
        let mut by_section = vec![Vec::new(); 16];
        for pos in ticks.iter().filter_map(Value::as_compound).map(section::block_pos) {
            if let Some(packed) = usize::try_from(pos.section_y()).ok().and_then(|y| by_section.get_mut(y)) {
                packed.push(Value::Short((pos.x & 15 | (pos.y & 15) << 4 | (pos.z & 15) << 8) as i16));
            }
        }
        level.insert("ToBeTicked", Value::list(by_section));
    }
}

pub(super) fn rename_heightmaps(chunk: &mut Compound) {
    let Some(heightmaps) = chunk.at(&["Level", "Heightmaps"]) else { return };
    heightmaps.insert_some("OCEAN_FLOOR", heightmaps.get("SOLID").cloned());
    heightmaps.insert_some("MOTION_BLOCKING_NO_LEAVES", heightmaps.get("RAIN").cloned());
    heightmaps.rename_all(&[
        ("LIQUID", "WORLD_SURFACE_WG"),
        ("SOLID", "OCEAN_FLOOR_WG"),
        ("LIGHT", "LIGHT_BLOCKING"),
        ("RAIN", "MOTION_BLOCKING"),
    ]);
}

pub(super) fn mark_trapped_chests(chunk: &mut Compound, _: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level") else { return Ok(()) };
    section::check_count(level)?;
    let is_trapped = |block: &Value| state::name(block) == "trapped_chest";
    let mut trapped = HashSet::default();
    for stored in section::all(level) {
        let Some((palette, _)) = section::packed(stored).filter(|(palette, _)| palette.iter().any(is_trapped)) else {
            continue;
        };
        let cells = section::spanning_cells(stored)?.into_iter().enumerate();
        let cells = cells.filter(|&(_, index)| is_trapped(&palette[usize::from(index)]));
        trapped.extend(cells.map(|(cell, _)| section::chunk_pos(level).block(section::y(stored), cell)));
    }
    for block_entity in level.each("TileEntities").filter(|chest| trapped.contains(&section::block_pos(chest))) {
        block_entity.insert("id", "minecraft:trapped_chest");
    }
    Ok(())
}
