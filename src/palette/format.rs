//! How many bits and words a saved container takes, and packing one.

use super::{BIOME_CELLS, BLOCK_CELLS, Packed, portable};
use crate::error::{Error, Result};
use crate::version::DataVersion;

/// A way of saving palette indexes in 64-bit words, lowest bits first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// 64 biomes.
    Biomes,
    /// 4,096 blocks, since 1.18. A palette of one has no words.
    Blocks,
    /// 4,096 blocks in 1.16 and 1.17. Even a palette of one takes 4 bits.
    PaddedBlocks,
    /// 4,096 blocks before 1.16. As [`Format::PaddedBlocks`], but a value may span two words.
    SpanningBlocks,
}

impl Format {
    /// Indexes have 16 bits.
    pub const MAX_PALETTE: usize = 1 << 16;

    /// The format of block palettes at a data version.
    pub fn of_blocks(version: DataVersion) -> Self {
        if version >= DataVersion::SECTION_CONTAINERS {
            Self::Blocks
        } else if version >= DataVersion::PADDED_PACKING {
            Self::PaddedBlocks
        } else {
            Self::SpanningBlocks
        }
    }

    /// The number of cells.
    #[inline]
    pub const fn cells(self) -> usize {
        if matches!(self, Self::Biomes) { BIOME_CELLS } else { BLOCK_CELLS }
    }

    /// The width of an index, which follows from the palette's size alone.
    #[inline]
    pub const fn bits(self, palette_len: usize) -> usize {
        let needed = (usize::BITS - palette_len.saturating_sub(1).leading_zeros()) as usize;
        match (self, needed) {
            (Self::Biomes, _) | (Self::Blocks, 0) | (_, 4..) => needed,
            _ => 4,
        }
    }

    /// The exact number of words for a palette of this size.
    #[inline]
    pub const fn words(self, palette_len: usize) -> usize {
        match (self, self.bits(palette_len)) {
            (Self::SpanningBlocks, bits) | (_, bits @ (0 | 4)) => self.cells() * bits / 64,
            (_, bits) => self.cells().div_ceil(64 / bits),
        }
    }

    /// Whether values really cross words at this width.
    #[inline]
    pub(super) fn spans(self, bits: usize) -> bool {
        self == Self::SpanningBlocks && !bits.is_power_of_two()
    }

    #[inline]
    pub(super) fn check_palette(palette_len: usize) -> Result<()> {
        match palette_len {
            0 => Err(Error::malformed("the palette is empty")),
            1..=Self::MAX_PALETTE => Ok(()),
            _ => Err(Error::malformed(format!("a palette of {palette_len} entries; at most 65536 can be indexed"))),
        }
    }

    /// Packs one index for each cell. Unused bits are 0.
    pub fn pack(self, palette_len: usize, cells: &[u16]) -> Result<Vec<i64>> {
        Self::check_palette(palette_len)?;
        if cells.len() != self.cells() {
            return Err(Error::invalid(format!("{} cells, expected {}", cells.len(), self.cells())));
        } else if usize::from(portable::largest(cells)) >= palette_len {
            return Err(past_palette(cells, palette_len));
        }
        let mut words = vec![0; self.words(palette_len)];
        match self.bits(palette_len) {
            0 => {}
            bits if self.spans(bits) => portable::pack_spanning(bits, cells, &mut words),
            bits => portable::pack_padded(bits, cells, &mut words),
        }
        Ok(words)
    }

    /// Unpacks the words of an editable tree. For stored bytes, [`Packed`] does so without a copy.
    pub fn unpack(self, palette_len: usize, words: &[i64]) -> Result<Vec<u16>> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        Packed::new(self, palette_len, &bytes)?.to_vec()
    }
}

/// The error for the first of `cells` that is out of range.
#[cold]
pub(super) fn past_palette(cells: &[u16], palette_len: usize) -> Error {
    let cell = cells.iter().position(|&index| usize::from(index) >= palette_len).unwrap_or_default();
    bad_index(cell, cells[cell], palette_len)
}

#[cold]
pub(super) fn bad_index(cell: usize, index: u16, palette_len: usize) -> Error {
    Error::malformed(format!("cell {cell} holds index {index}, past a palette of {palette_len}"))
}

/// Renumbers `cells` as the game does on saving: unused entries go, and the rest are ordered by first
/// use. Returns the old index of each new entry.
///
/// # Panics
/// If a cell is not below `palette_len`.
pub fn order_by_first_use(cells: &mut [u16], palette_len: usize) -> Vec<u16> {
    let mut renumbered = vec![u32::MAX; palette_len];
    let mut order = Vec::with_capacity(palette_len.min(cells.len()));
    for cell in cells {
        let new = &mut renumbered[usize::from(*cell)];
        if *new == u32::MAX {
            *new = order.len() as u32;
            order.push(*cell);
        }
        *cell = *new as u16;
    }
    order
}
