//! Fixes of 1.18.

mod height;
mod sections;
mod ticks;

use std::mem;

use super::v1_17::IS_TALL;
use crate::nbt::{Compound, Number, compound};
use crate::upgrade::{Kind, edit::Edit, fix::Fix, run::Run};
use crate::{Error, ErrorKind, Result};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(2825, Kind::WorldGenSettings, |settings| settings.insert_absent(IS_TALL, false)),
    Fix::edit(2831, Kind::Spawner, wrap_spawns),
    Fix::edit(2832, Kind::WorldGenSettings, deepen_generator),
    Fix::try_edit(2832, Kind::Chunk, height::extend),
    Fix::try_edit(2833, Kind::WorldGenSettings, require_dimension_types),
    Fix::edit(2841, Kind::Chunk, ticks::spell_out),
    Fix::edit(2842, Kind::Chunk, unwrap_level),
    Fix::edit(2843, Kind::Chunk, ticks::hand_to_neighbours),
    Fix::try_edit(2852, Kind::WorldGenSettings, require_dimension_types),
];

fn wrap_spawns(spawner: &mut Compound) {
    if let Some(entity) = spawner.compound_mut("SpawnData") {
        *entity = compound! { "entity": mem::take(entity) };
    }
    for potential in spawner.each("SpawnPotentials") {
        let weight = potential.take_number("Weight").map_or(1, Number::int);
        let data = potential.extract(&[("Entity", "entity")]);
        potential.insert("weight", weight);
        potential.insert("data", data);
    }
}

fn deepen_generator(settings: &mut Compound) {
    let is_tall = settings.take_number(IS_TALL).map(Number::boolean);
    let Some(generator) = settings.at(&["dimensions", "minecraft:overworld", "generator"]) else { return };
    match generator.name("type") {
        Some("noise") => {
            let Some(biomes) = generator.compound_mut("biome_source") else { return };
            if !matches!((biomes.name("type"), is_tall), (Some("vanilla_layered"), _) | (Some("multi_noise"), None)) {
                return;
            }
            let large = biomes.flag("large_biomes") == Some(true);
            *biomes = compound! { "type": "minecraft:multi_noise", "preset": "minecraft:overworld" };
            if large && generator.name("settings") == Some("overworld") {
                generator.insert("settings", "minecraft:large_biomes");
            }
        }
        Some("flat") if is_tall == Some(false) => {
            if let Some(layers) = generator.compound_mut("settings").and_then(|settings| settings.list_mut("layers")) {
                layers.insert(0, compound! { "height": 64, "block": "minecraft:air" }.into());
            }
        }
        _ => {}
    }
}

fn require_dimension_types(settings: &mut Compound, _: &mut Run) -> Result<()> {
    for (name, dimension) in settings.compound("dimensions").into_iter().flatten() {
        if dimension.as_compound().is_none_or(|dimension| !dimension.contains("type")) {
            let message = format!("the dimension {name} has no type, and the game cannot load it in 1.18 or later");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
    }
    Ok(())
}

fn unwrap_level(chunk: &mut Compound) {
    let Some(mut level) = chunk.take_compound("Level") else { return };
    level.rename_all(&[
        ("TileEntities", "block_entities"),
        ("TileTicks", "block_ticks"),
        ("Entities", "entities"),
        ("Sections", "sections"),
        ("Structures", "structures"),
    ]);
    if let Some(structures) = level.compound_mut("structures") {
        structures.rename("Starts", "starts");
    }
    chunk.extend(level);
}
