//! Fixes of 1.18.2, which made structures configurable.

use std::{cmp::Reverse, mem};

use crate::nbt::{Compound, Value};
use crate::upgrade::Kind::{Chunk, WorldGenSettings};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::{fix::Fix, table};

pub(super) const FIXES: &[Fix] =
    &[Fix::edit(2967, WorldGenSettings, type_placements), Fix::edit(2970, Chunk, name_structure_variants)];

fn type_placements(settings: &mut Compound) {
    for dimension in settings.each_value("dimensions") {
        let Some(structures) = dimension.at(&["generator", "settings", "structures"]) else { continue };
        for placement in structures.each_value("structures") {
            placement.insert("type", "minecraft:random_spread");
        }
        let placements = structures.take_compound("structures").unwrap_or_default();
        structures.extend(placements);
        if let Some(mut stronghold) = structures.take_compound("stronghold") {
            stronghold.insert("type", "minecraft:concentric_rings");
            structures.insert("minecraft:stronghold", stronghold);
        }
    }
}

fn name_structure_variants(chunk: &mut Compound) {
    let Some(structures) = chunk.compound_mut("structures") else { return };
    let mut structures = mem::take(structures);
    if let Some(starts) = structures.compound_mut("starts") {
        let real = mem::take(starts).into_iter().filter_map(|(name, mut start)| {
            let fields = start.as_compound_mut().filter(|start| start.str("id").is_some_and(|id| id != "INVALID"))?;
            let id = variant(name.as_str()?, chunk)?;
            fields.insert("id", id.as_str());
            Some((id, start))
        });
        *starts = real.collect();
    }
    if let Some(references) = structures.compound_mut("References") {
        let real = mem::take(references)
            .into_iter()
            .filter(|entry| matches!(&entry.1, Value::LongArray(chunks) if !chunks.is_empty()));
        *references = real.filter_map(|(name, chunks)| Some((variant(name.as_str()?, chunk)?, chunks))).collect();
    }
    chunk.insert("structures", structures);
}

/// The variant of a structure whose biomes the chunk's palettes name most often.
fn variant(structure: &str, chunk: &Compound) -> Option<String> {
    let sections = chunk.list("sections").unwrap_or_default();
    let palettes = sections.iter().filter_map(|section| section.as_compound()?.compound("biomes")?.list("palette"));
    let biomes = palettes.flatten().filter_map(Value::as_str).map(bare);
    let hits = |homes: &str| biomes.clone().filter(|&biome| homes.split_whitespace().any(|home| home == biome)).count();
    let variants = table::rows(include_str!("../tables/structure_variants.tsv"));
    let variants = variants.filter(|[old, _, _]| old.eq_ignore_ascii_case(structure));
    variants.min_by_key(|[_, _, homes]| Reverse(hits(homes))).map(|[_, id, _]| namespaced(id))
}
