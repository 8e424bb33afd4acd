//! Operations on paletted containers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation};
use crate::block::{BlockSection, Registry, StateId};
use crate::harness::wire::{Cells, Words};
use crate::palette::{BLOCK_CELLS, Format};
use crate::{Error, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Unpack>(), Op::of::<Pack>(), Op::of::<Edit>()];

/// What a container holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ContainerKind {
    /// 4,096 blocks.
    Blocks,
    /// 64 biomes.
    Biomes,
}

/// How values lie in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// No value crosses a word.
    Padded,
    /// Values run on from word to word, as before 1.16.
    Spanning,
}

/// All that decides how a container is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shape {
    /// What it holds.
    pub kind: ContainerKind,
    /// How values lie in words.
    pub layout: Layout,
    /// The number of entries in its palette.
    pub size: usize,
}

impl Shape {
    /// Our library's name for this way of saving.
    pub fn format(self) -> Format {
        match (self.kind, self.layout) {
            (ContainerKind::Biomes, _) => Format::Biomes,
            (ContainerKind::Blocks, Layout::Padded) => Format::Blocks,
            (ContainerKind::Blocks, Layout::Spanning) => Format::SpanningBlocks,
        }
    }
}

fn to_wire(words: Vec<i64>) -> Words {
    Words(words.into_iter().map(i64::cast_unsigned).collect())
}

/// Reads palette indexes from saved words.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unpack {
    /// How it is saved.
    #[serde(flatten)]
    pub shape: Shape,
    /// The words.
    pub data: Words,
}

/// The result of [`Unpack`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unpacked {
    /// A palette index for each cell.
    pub cells: Cells,
}

impl Operation for Unpack {
    const NAME: &'static str = "palette.unpack";
    type Output = Unpacked;

    fn answer(self) -> Result<Unpacked> {
        let words: Vec<i64> = self.data.0.into_iter().map(u64::cast_signed).collect();
        Ok(Unpacked { cells: Cells(self.shape.format().unpack(self.shape.size, &words)?) })
    }
}

/// Saves palette indexes as words.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pack {
    /// How to save it.
    #[serde(flatten)]
    pub shape: Shape,
    /// A palette index for each cell.
    pub cells: Cells,
}

/// The result of [`Pack`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PackedWords {
    /// The words. Unused bits are 0.
    pub data: Words,
}

impl Operation for Pack {
    const NAME: &'static str = "palette.pack";
    type Output = PackedWords;

    fn answer(self) -> Result<PackedWords> {
        Ok(PackedWords { data: to_wire(self.shape.format().pack(self.shape.size, &self.cells.0)?) })
    }
}

/// Edits a resident section of block state ids, and saves it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    /// The state that every cell starts as.
    pub fill: u16,
    /// A cell and a state for each step. Cell 65535 asks the section to compact itself.
    pub steps: Cells,
}

impl Edit {
    /// In place of a cell: compact the section.
    pub const COMPACT: u16 = u16::MAX;

    /// The steps, as a cell and a state each.
    pub fn steps(&self) -> &[[u16; 2]] {
        self.steps.0.as_chunks().0
    }

    /// The request with these steps.
    pub fn new(fill: u16, steps: impl IntoIterator<Item = [u16; 2]>) -> Self {
        Self { fill, steps: Cells(steps.into_iter().flatten().collect()) }
    }
}

/// The result of [`Edit`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Edited {
    /// The state that each replacement displaced.
    pub old: Cells,
    /// The state in each cell at the end.
    pub cells: Cells,
    /// The saved palette: the states in use, in order of first occurrence.
    pub palette: Vec<u16>,
    /// The saved words.
    pub data: Words,
}

impl Operation for Edit {
    const NAME: &'static str = "palette.edit";
    type Output = Edited;

    fn answer(self) -> Result<Edited> {
        if !self.steps.0.len().is_multiple_of(2) {
            return Err(Error::invalid("the last step has no state"));
        }
        let mut section = BlockSection::filled(Registry::embedded(), StateId(self.fill))?;
        let mut old = Vec::new();
        for &[cell, state] in self.steps() {
            match cell {
                Self::COMPACT => section.compact(),
                _ if usize::from(cell) < BLOCK_CELLS => old.push(section.set(cell.into(), StateId(state))?.0),
                _ => return Err(Error::invalid(format!("a section has no cell {cell}"))),
            }
        }
        let (palette, words) = section.cells().pack(Format::Blocks)?;
        Ok(Edited {
            old: Cells(old),
            cells: Cells((0..BLOCK_CELLS).map(|cell| section.get(cell).0).collect()),
            palette: palette.into_iter().map(|state| state.0).collect(),
            data: to_wire(words),
        })
    }
}
