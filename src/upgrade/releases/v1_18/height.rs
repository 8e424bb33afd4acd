//! The overworld grows by four sections at each end, and old chunks are marked for the generator to fill in.

use std::mem;

use super::sections::{self, Blocks};
use crate::Result;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::legacy::{section, state};
use crate::upgrade::{edit::Edit, run::Run};

/// Sections added below, and as many above.
const ADDED: usize = 4;

/// The statuses from `noise` on, in order.
const WITH_TERRAIN: [&str; 9] =
    ["noise", "surface", "carvers", "liquid_carvers", "features", "light", "spawn", "heightmaps", "full"];

/// What the generator places before features.
const TERRAIN: &str = "air basalt bedrock blackstone calcite cave_air coarse_dirt crimson_nylium dirt end_stone \
    grass_block gravel ice lava mycelium nether_wart_block netherrack orange_terracotta packed_ice podzol powder_snow \
    red_sand red_sandstone sand sandstone snow_block soul_sand soul_soil stone terracotta warped_nylium \
    warped_wart_block water white_terracotta";

const HEIGHTMAPS: [&str; 7] = [
    "WORLD_SURFACE_WG",
    "WORLD_SURFACE",
    "WORLD_SURFACE_IGNORE_SNOW",
    "OCEAN_FLOOR_WG",
    "OCEAN_FLOOR",
    "MOTION_BLOCKING",
    "MOTION_BLOCKING_NO_LEAVES",
];

pub(super) fn extend(chunk: &mut Compound, run: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level") else { return Ok(()) };
    let in_overworld = run.in_overworld()?;
    let biomes = if let Some(Value::IntArray(numbers)) = level.remove("Biomes") { numbers } else { Vec::new() };
    let ys = if in_overworld { -4..20 } else { 0..16 };
    let grows = in_overworld && biomes.len() != sections::TALL;
    sections::convert(level, ys.clone(), &biomes)?;
    infer_status(level);
    widen_carving_masks(level, ys.len(), if grows { ADDED } else { 0 });
    if grows {
        raise_heightmaps(level);
        shift_section_lists(level);
        if level.str("Status").is_some_and(|status| status != "empty") && run.generator()? == "noise" {
            mark_for_generator(level);
        }
    }
    Ok(())
}

/// A chunk from before 1.13 may be `empty` and still hold blocks, which the generator must not draw over.
fn infer_status(level: &mut Compound) {
    let status = level.str("Status").unwrap_or("empty");
    if WITH_TERRAIN[1..].contains(&status) {
        return;
    }
    let names = || section::all(level).filter_map(Blocks::of).flat_map(|blocks| blocks.palette).map(state::name);
    let status = match status {
        _ if names().any(|name| !TERRAIN.split(' ').any(|terrain| terrain == name)) => "liquid_carvers",
        _ if names().any(|name| name != "air") => "noise",
        "biomes" => "structure_references",
        other => other,
    };
    level.insert("Status", Value::from(status));
}

/// A bit for each block: bytes become words, 64 to a section.
fn widen_carving_masks(level: &mut Compound, sections: usize, below: usize) {
    for (_, mask) in level.child("CarvingMasks").iter_mut() {
        let Value::ByteArray(bytes) = mask else { continue };
        let mut words = vec![0; 64 * sections];
        for (word, bytes) in words[64 * below..].iter_mut().zip(bytes.chunks(8)) {
            *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
        }
        *mask = words.into();
    }
}

/// Heights count from the bottom of the world, and 0 means that there is no block.
fn raise_heightmaps(level: &mut Compound) {
    let Some(heightmaps) = level.compound_mut("Heightmaps") else { return };
    for name in HEIGHTMAPS {
        let Some(Value::LongArray(words)) = heightmaps.get_mut(name) else { continue };
        for word in words {
            *word = (0..63).step_by(9).fold(0, |raised, shift| match *word >> shift & 511 {
                0 => raised,
                height => raised | (height + 64).min(511) << shift,
            });
        }
    }
}

/// These count sections from the lowest.
fn shift_section_lists(level: &mut Compound) {
    for key in ["LiquidsToBeTicked", "PostProcessing", "ToBeTicked"] {
        let mut lists = level.take_list(key).unwrap_or_default();
        if lists.len() != 24 {
            lists.resize(lists.len() + 2 * ADDED, Value::List(Vec::new()));
            lists.rotate_right(ADDED);
        }
        level.insert(key, lists);
    }
    if let Some(indices) = level.at(&["UpgradeData", "Indices"]) {
        let shifted = mem::take(indices).into_iter().map(|(key, cells)| {
            let y = key.as_str().and_then(|y| y.parse::<i32>().ok());
            (y.map_or(key, |y| y.saturating_add(ADDED as i32).to_string().into()), cells)
        });
        *indices = shifted.collect();
    }
}

/// Asks for new terrain to blend into this chunk and, if it stands on bedrock, for caves below it.
fn mark_for_generator(level: &mut Compound) {
    let status = level.str("Status").unwrap_or_default().to_owned();
    level.insert("blending_data", compound! { "old_noise": WITH_TERRAIN.contains(&status.as_str()) });
    level.insert("isLightOn", false);

    let Some(bottom) = section::all(level).filter(|stored| section::y(stored) == 0).last().and_then(Blocks::of) else {
        return;
    };
    // At this status the stone is there, but its bedrock is yet to come.
    let mut has_bedrock = status == "noise";
    let mut holes = vec![0i64; 4];
    for cell in 0..256 {
        match bottom.get(cell).map(state::name) {
            Some("bedrock") => has_bedrock = true,
            Some("air") => holes[cell / 64] |= 1 << (cell % 64),
            _ => {}
        }
    }
    if has_bedrock && holes != [-1; 4] {
        // A saved bit set ends with its last word that is not 0.
        while holes.pop_if(|word| *word == 0).is_some() {}
        let target = if status == "full" { "heightmaps" } else { &status };
        level.insert("below_zero_retrogen", compound! { "target_status": target, "missing_bedrock": holes });
        level.insert("Status", "empty");
    }
}
