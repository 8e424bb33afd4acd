//! Fixes of 1.15.

use crate::nbt::{Compound, Value};
use crate::upgrade::{Kind, edit::Edit, fix::Fix};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(2202, Kind::Chunk, biomes_by_height),
    Fix::edit(2211, Kind::StructureStart, count_a_reference),
    Fix::edit(2218, Kind::PoiChunk, |chunk| {
        chunk.each_value("Sections").for_each(|section| drop(section.remove("Valid")))
    }),
];

/// A biome for each column becomes one for each cube of 4 blocks, taken from the cube's middle column.
fn biomes_by_height(chunk: &mut Compound) {
    let biomes = chunk.compound_mut("Level").and_then(|level| level.get_mut("Biomes"));
    if let Some(Value::IntArray(biomes)) = biomes
        && biomes.len() == 256
    {
        let layer: [i32; 16] = std::array::from_fn(|cell| biomes[(cell / 4 * 4 + 2) * 16 + cell % 4 * 4 + 2]);
        *biomes = layer.repeat(64);
    }
}

fn count_a_reference(start: &mut Compound) {
    start.insert_some("references", start.int("references").map(|references| references.max(1)));
}
