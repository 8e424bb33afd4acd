//! When two listings of a chunk's cells agree: by the value of each cell, whatever the palettes.

use std::collections::BTreeMap;

use super::saved::{BIOMES, BLOCKS};
use super::with_chunk;
use crate::block::{BlockState, Registry};
use crate::harness::ops::chunk::{ChunkCells, NamedCells};
use crate::harness::{Difference, Request};
use crate::palette::{BIOME_CELLS, BLOCK_CELLS, order_by_first_use};
use crate::{ChunkPos, DataVersion, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Blocks(i32),
    Biomes(i32),
    NumericBiomes,
}

/// Distinct names in order of first use, and cells that index them.
#[derive(PartialEq)]
struct Values(Vec<String>, Vec<u16>);

/// Every layer but those that are all air.
fn layers(listed: ChunkCells, version: DataVersion) -> Result<BTreeMap<Layer, Values>> {
    let sections = listed
        .sections
        .into_iter()
        .flat_map(|section| [(Layer::Blocks(section.y), section.blocks), (Layer::Biomes(section.y), section.biomes)]);
    let mut layers = BTreeMap::new();
    for (layer, named) in sections.chain([(Layer::NumericBiomes, listed.biomes)]) {
        let Some(named) = named else { continue };
        let values = values(layer, named, version)?;
        if values.0 != [air(version)] {
            layers.insert(layer, values);
        }
    }
    Ok(layers)
}

fn air(version: DataVersion) -> &'static str {
    if version < DataVersion::FLATTENING { "0:0" } else { "minecraft:air" }
}

fn values(layer: Layer, NamedCells { palette, cells }: NamedCells, version: DataVersion) -> Result<Values> {
    let (mut cells, registry) = (cells.0, Registry::embedded_for(version));
    let wanted = match layer {
        Layer::Blocks(_) => BLOCK_CELLS,
        Layer::Biomes(_) => BIOME_CELLS,
        Layer::NumericBiomes => cells.len(),
    };
    if cells.len() != wanted {
        return Err(Error::malformed(format!("{} cells, expected {wanted}", cells.len())));
    } else if cells.iter().any(|&cell| usize::from(cell) >= palette.len()) {
        return Err(Error::malformed(format!("a cell is past its palette of {}", palette.len())));
    }
    // An implementation with a registry cannot tell which properties were stored.
    let completed = |name: String| {
        let state = || registry?.find_state(&name.parse::<BlockState>().ok()?);
        state().filter(|_| matches!(layer, Layer::Blocks(_))).map_or(name, |state| state.to_string())
    };
    let names: Vec<_> = palette.into_iter().take(1 << 16).map(|name| completed(name.0.to_string())).collect();
    let mut first = BTreeMap::new();
    let merged: Vec<_> =
        names.iter().enumerate().map(|(index, name)| *first.entry(name).or_insert(index as u16)).collect();
    cells.iter_mut().for_each(|cell| *cell = merged[usize::from(*cell)]);
    let used = order_by_first_use(&mut cells, names.len());
    Ok(Values(used.into_iter().map(|index| names[usize::from(index)].clone()).collect(), cells))
}

fn version_and_position(request: &Request) -> (DataVersion, ChunkPos) {
    let read = with_chunk(request, |chunk| (chunk.version(), chunk.position().unwrap_or_default()));
    read.unwrap_or((DataVersion::UNSTAMPED, ChunkPos::default()))
}

pub(super) fn hash(request: &Request, listed: ChunkCells) -> Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    for (layer, Values(names, cells)) in layers(listed, version_and_position(request).0)? {
        let layer = match layer {
            Layer::Blocks(y) => (0, y),
            Layer::Biomes(y) => (1, y),
            Layer::NumericBiomes => (2, 0),
        };
        hasher.update(&serde_json::to_vec(&(layer, names, cells.len()))?);
        hasher.update(&cells.into_iter().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
    Ok(hasher.finalize())
}

pub(super) fn compare(request: &Request, expected: ChunkCells, found: ChunkCells) -> Result<Option<Difference>> {
    let (version, pos) = version_and_position(request);
    let (expected, found) = (layers(expected, version)?, layers(found, version)?);
    // The game gives a section without biomes the default one, so a listing may too.
    let default = |layer: &&Layer| matches!(layer, Layer::Biomes(_)) && found[*layer].0 == ["minecraft:plains"];
    let all = expected.keys().chain(found.keys().filter(|layer| !default(layer)));
    let Some(&layer) = all.filter(|layer| expected.get(layer) != found.get(layer)).min() else { return Ok(None) };

    let absent = if matches!(layer, Layer::Blocks(_)) { air(version) } else { "nothing" };
    let sides = [expected.get(&layer), found.get(&layer)];
    let names = |cell: usize| {
        sides.map(|side| {
            side.and_then(|Values(names, cells)| Some(&*names[usize::from(*cells.get(cell)?)])).unwrap_or(absent)
        })
    };
    let count = sides.iter().flatten().map(|side| side.1.len()).max().unwrap_or(0);
    let cell = (0..count).find(|&cell| names(cell)[0] != names(cell)[1]).unwrap_or(0);
    let [expected, found] = names(cell);
    Ok(Some(match layer {
        Layer::Blocks(y) => BLOCKS.broken(pos.block(y, cell), expected, found),
        Layer::Biomes(y) => BIOMES.broken(pos.biome_block(y, cell), expected, found),
        Layer::NumericBiomes => BIOMES.broken(format!("Level.Biomes[{cell}]"), expected, found),
    }))
}
