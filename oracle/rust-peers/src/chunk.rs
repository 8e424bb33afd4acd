//! Packed cells and chunks, through fastanvil.

use std::collections::BTreeMap;

use fastanvil::{BiomeData, BlockData, CurrentJavaChunk, StatesIter};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::{Answer, bytes, cells, int, supported};

/// The data version from which sections lie in the chunk's root.
const ROOT_SECTIONS: i32 = 2844;

pub fn fastanvil_unpack(request: &Value) -> Answer {
    let size = int(&request["size"]) as usize;
    supported(request["kind"] == "blocks" && size > 1, "unpacks only block data of 4 bits or more")?;
    let data = bytes(&request["data"]);
    let words: Vec<i64> = data.as_chunks().0.iter().copied().map(i64::from_be_bytes).collect();
    // The last word's padding comes back as further cells.
    Ok(json!({"cells": cells(fastanvil::expand_blockstates(&words, size).into_iter().take(4096))}))
}

#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "DataVersion", default)]
    version: i32,
}

/// fastanvil's own `Block` and `Biome` keep only what a map needs. For the rest its documentation
/// has users write their own types around its containers, as here.
#[derive(Deserialize)]
struct Chunk {
    #[serde(default)]
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    #[serde(rename = "Y")]
    y: i8,
    block_states: Option<BlockData<State>>,
    biomes: Option<BiomeData<String>>,
}

#[derive(Deserialize, Debug)]
#[serde(rename_all = "PascalCase")]
struct State {
    name: String,
    #[serde(default)]
    properties: BTreeMap<String, String>,
}

impl State {
    fn spelled(&self) -> String {
        let properties: Vec<_> = self.properties.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if properties.is_empty() { self.name.clone() } else { format!("{}[{}]", self.name, properties.join(",")) }
    }
}

/// A container with no data holds its first entry in every cell.
fn container(palette: &[String], indexes: Option<StatesIter>, count: usize) -> Value {
    let indexes = indexes.map_or_else(|| vec![0; count], |indexes| indexes.map(|index| index as u16).collect());
    json!({"palette": palette, "cells": cells(indexes)})
}

pub fn fastanvil_cells(request: &Value) -> Answer {
    let input = bytes(&request["bytes"]);
    let Versioned { version } = fastnbt::from_bytes(&input)?;
    supported(version >= ROOT_SECTIONS, "gives whole block states only from 1.18 on")?;
    // Whether the chunk loads is for the library's own type to say.
    fastnbt::from_bytes::<CurrentJavaChunk>(&input)?;
    let mut chunk: Chunk = fastnbt::from_bytes(&input)?;
    chunk.sections.retain(|section| section.block_states.is_some() || section.biomes.is_some());
    chunk.sections.sort_by_key(|section| section.y);
    let sections = chunk.sections.iter().map(|section| {
        let mut answer = json!({"y": section.y});
        if let Some(blocks) = &section.block_states {
            let palette: Vec<_> = blocks.palette().iter().map(State::spelled).collect();
            answer["blocks"] = container(&palette, blocks.try_iter_indices(), 4096);
        }
        if let Some(biomes) = &section.biomes {
            answer["biomes"] = container(biomes.palette(), biomes.try_iter_indices(), 64);
        }
        answer
    });
    Ok(json!({"sections": sections.collect::<Vec<_>>()}))
}
