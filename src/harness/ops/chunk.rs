//! Operations on a saved chunk.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation, Written};
use crate::chunk::{Blocks, Chunk, ChunkRef, Numeric, SectionRef};
use crate::harness::wire::{Bytes, Cells, Text};
use crate::nbt::{Document, NbtString};
use crate::palette::order_by_first_use;
use crate::{BlockPos, Limits, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Roundtrip>(), Op::of::<ListCells>(), Op::of::<SetBlock>()];

/// Loads a chunk as a server would, and saves it again.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ChunkRoundtrip")]
pub struct Roundtrip {
    /// The chunk's uncompressed NBT.
    pub bytes: Bytes,
}

impl Operation for Roundtrip {
    const NAME: &'static str = "chunk.roundtrip";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        SetBlock { bytes: self.bytes, edits: Vec::new() }.answer()
    }
}

/// Sets blocks in a chunk, and changes nothing else.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetBlock {
    /// The chunk's uncompressed NBT.
    pub bytes: Bytes,
    /// Made in order.
    pub edits: Vec<BlockEdit>,
}

/// One block to set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BlockEdit {
    /// Its absolute position.
    pub pos: [i32; 3],
    /// A state with every property, or `<id>:<data>` before 1.13.
    pub state: String,
}

impl BlockEdit {
    /// Its position.
    pub fn block(&self) -> BlockPos {
        BlockPos::new(self.pos[0], self.pos[1], self.pos[2])
    }
}

impl Operation for SetBlock {
    const NAME: &'static str = "chunk.set_block";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        let mut chunk = Chunk::from_bytes(self.bytes.0, &Limits::DEFAULT)?;
        for edit in &self.edits {
            chunk.set_block(edit.block(), &edit.state.parse()?)?;
        }
        // A chunk keeps the bytes that it was given until its tree is loaded, which normalises them as the game does.
        chunk.edit_nbt(|_| ())?;
        Ok(chunk.to_bytes()?.into())
    }
}

/// Lists the block and the biome in every cell of a chunk.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListCells {
    /// The chunk's uncompressed NBT.
    pub bytes: Bytes,
}

/// The cells of a chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChunkCells {
    /// Each section that stores blocks or biomes, by rising `y`.
    pub sections: Vec<SectionCells>,
    /// The numeric biomes of a chunk from before 1.18, in stored order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub biomes: Option<NamedCells>,
}

/// The cells of a section.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SectionCells {
    /// Its height in sections.
    pub y: i32,
    /// 4,096 blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocks: Option<NamedCells>,
    /// 64 biomes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub biomes: Option<NamedCells>,
}

/// Cells, and the names that they index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NamedCells {
    /// States or biomes, in any order.
    pub palette: Vec<Text>,
    /// An index for each cell.
    pub cells: Cells,
}

impl NamedCells {
    fn new(palette: impl IntoIterator<Item = impl Into<NbtString>>, cells: Vec<u16>) -> Self {
        Self { palette: palette.into_iter().map(|name| Text(name.into())).collect(), cells: Cells(cells) }
    }

    fn of_blocks(blocks: Blocks<'_>) -> Result<Self> {
        Ok(match blocks {
            Blocks::Numeric(blocks) => {
                let mut cells = blocks.codes().to_vec();
                let codes = order_by_first_use(&mut cells, 1 << 16);
                Self::new(codes.into_iter().map(|code| Numeric::state(code).to_string()), cells)
            }
            Blocks::Named(blocks) => {
                let states = blocks.states().map(|state| Ok(state?.as_stored().to_string()));
                Self::new(states.collect::<Result<Vec<_>>>()?, blocks.to_vec()?)
            }
        })
    }

    fn of_ids(ids: &[i32]) -> Self {
        let mut palette = ids.to_vec();
        palette.sort_unstable();
        palette.dedup();
        let cells = ids.iter().map(|id| palette.partition_point(|other| other < id) as u16).collect();
        Self::new(palette.iter().map(i32::to_string), cells)
    }
}

impl SectionCells {
    fn of(section: &SectionRef<'_>) -> Result<Self> {
        let biomes = match section.biomes()? {
            Some(biomes) => Some(NamedCells::new(biomes.biomes().collect::<Result<Vec<_>>>()?, biomes.to_vec()?)),
            None => None,
        };
        Ok(Self { y: section.y(), blocks: section.blocks()?.map(NamedCells::of_blocks).transpose()?, biomes })
    }
}

impl Operation for ListCells {
    const NAME: &'static str = "chunk.cells";
    type Output = ChunkCells;

    fn answer(self) -> Result<ChunkCells> {
        let document = Document::named(self.bytes.0, &Limits::DEFAULT)?;
        let chunk = ChunkRef::new(document.compound()?)?;
        let mut sections = BTreeMap::new();
        for section in chunk.sections() {
            let cells = SectionCells::of(&section?)?;
            if cells.blocks.is_some() || cells.biomes.is_some() {
                sections.insert(cells.y, cells);
            }
        }
        let biomes = chunk.biome_array().map(|array| NamedCells::of_ids(&array.ids()));
        Ok(ChunkCells { sections: sections.into_values().collect(), biomes })
    }
}
