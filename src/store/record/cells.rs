//! The 4,096 blocks of a section.

use std::borrow::Cow;

use crate::error::Result;
use crate::palette::{Container, Format, Packed};
use crate::store::block::Block;
use crate::version::DataVersion;

/// How a chunk of this data version packs its indexes: as Anvil does, so that they are copied in and out.
pub(super) fn format(version: DataVersion) -> Format {
    if version < DataVersion::FLATTENING { Format::Blocks } else { Format::of_blocks(version) }
}

/// A palette, and the big-endian words that index it.
#[derive(Clone, Debug)]
pub(super) struct Saved {
    pub palette: Vec<Block>,
    pub words: Vec<u8>,
}

impl Saved {
    pub fn new(palette: Vec<Block>, words: &[i64]) -> Self {
        Self { palette, words: words.iter().map(|word| word.to_be_bytes()).collect::<Vec<_>>().into_flattened() }
    }

    pub fn packed(&self, format: Format) -> Result<Packed<'_>> {
        Packed::new(format, self.palette.len(), &self.words)
    }
}

/// A section stays packed until it is edited.
#[derive(Clone, Debug)]
pub(super) enum Cells {
    Saved(Saved),
    Resident(Container<Block>),
}

impl Cells {
    pub fn get(&self, cell: usize, format: Format) -> Result<Block> {
        match self {
            Self::Saved(saved) => Ok(saved.palette[usize::from(saved.packed(format)?.get(cell)?)]),
            Self::Resident(cells) => Ok(cells.get(cell)),
        }
    }

    /// Whether any block of its palette passes a test.
    pub fn any(&self, mut test: impl FnMut(Block) -> bool) -> bool {
        match self {
            Self::Saved(saved) => saved.palette.iter().any(|&block| test(block)),
            Self::Resident(cells) => cells.counts().any(|(block, _)| test(block)),
        }
    }

    pub fn saved(&self, format: Format) -> Result<Cow<'_, Saved>> {
        match self {
            Self::Saved(saved) => Ok(Cow::Borrowed(saved)),
            Self::Resident(cells) => cells.pack(format).map(|(palette, words)| Cow::Owned(Saved::new(palette, &words))),
        }
    }

    pub fn resident(&mut self, format: Format) -> Result<&mut Container<Block>> {
        if let Self::Saved(_) = self {
            *self = self.map(format, |block| block)?;
        }
        match self {
            Self::Resident(cells) => Ok(cells),
            Self::Saved(_) => unreachable!("it was just unpacked"),
        }
    }

    /// The same cells, with each block of the palette replaced.
    pub fn map(&self, format: Format, replace: impl FnMut(Block) -> Block) -> Result<Self> {
        let saved = self.saved(format)?;
        let palette: Vec<_> = saved.palette.iter().copied().map(replace).collect();
        Container::from_indexes(&palette, &saved.packed(format)?.to_vec()?).map(Self::Resident)
    }
}
