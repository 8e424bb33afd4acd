//! Biomes before 1.18: one array of numeric ids for the whole chunk.

use crate::error::{Error, ErrorKind, Result};
use crate::nbt::ArrayRef;
use crate::pos::BlockPos;

/// `Level.Biomes`: an id for each of 256 columns, or from 1.15 for each cube of 4 blocks a side.
#[derive(Clone, Copy, Debug)]
pub enum BiomeArray<'a> {
    /// Before 1.13.
    Bytes(&'a [u8]),
    /// From 1.13.
    Ints(ArrayRef<'a, 4>),
}

impl BiomeArray<'_> {
    /// The ids in stored order. Bytes are unsigned.
    pub fn ids(self) -> Vec<i32> {
        match self {
            Self::Bytes(bytes) => bytes.iter().map(|&id| id.into()).collect(),
            Self::Ints(ints) => ints.iter().collect(),
        }
    }

    /// The index of a block's biome in an array of `len` ids.
    pub(super) fn index(len: usize, pos: BlockPos) -> Result<usize> {
        match len {
            256 => Ok(pos.cell() & 255),
            // The game gives a block above or below the world the biome of the nearest cube.
            1024 => Ok((pos.y >> 2).clamp(0, 63) as usize * 16 + (pos.biome_cell() & 15)),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                format!("Level.Biomes: {len} ids, for a custom height whose lowest y the chunk does not store"),
            )),
        }
    }
}
