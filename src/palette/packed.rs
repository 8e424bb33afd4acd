//! Saved palette indexes, borrowed as they are stored.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::format::{Format, bad_index, past_palette};
use super::{BLOCK_CELLS, portable};
use crate::error::{Error, Result};

/// The big-endian words of a saved container, known to be of the right number.
///
/// Unpacking and counting use vector instructions where the processor has them.
#[derive(Clone, Copy, Debug)]
pub struct Packed<'a> {
    words: &'a [[u8; 8]],
    palette_len: usize,
    format: Format,
    portable: bool,
}

impl<'a> Packed<'a> {
    /// Checks the number of words against the palette's size. Where the width is 0 they are ignored, as in the game.
    #[inline]
    pub fn new(format: Format, palette_len: usize, bytes: &'a [u8]) -> Result<Self> {
        Format::check_palette(palette_len)?;
        let expected = format.words(palette_len);
        if expected != 0 && bytes.len() != expected * 8 {
            return Err(wrong_length(bytes.len(), expected, palette_len));
        }
        Ok(Self { words: &bytes.as_chunks().0[..expected], palette_len, format, portable: false })
    }

    /// The same data, read without vector instructions. The results are equal; this is for tests and benchmarks.
    #[must_use]
    pub fn portable(self) -> Self {
        Self { portable: true, ..self }
    }

    /// How it is packed.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The size of its palette.
    pub fn palette_len(&self) -> usize {
        self.palette_len
    }

    /// The width of an index.
    #[inline]
    pub fn bits(&self) -> usize {
        self.format.bits(self.palette_len)
    }

    /// The words as stored.
    pub fn bytes(&self) -> &'a [u8] {
        self.words.as_flattened()
    }

    /// The palette index of one cell.
    ///
    /// # Panics
    /// If there is no such cell.
    pub fn get(&self, cell: usize) -> Result<u16> {
        assert!(cell < self.format.cells(), "cell {cell} is out of range");
        let index = match self.bits() {
            0 => 0,
            bits if self.format.spans(bits) => portable::value_at(self.words, cell * bits, bits),
            bits => portable::value_at(self.words, cell / (64 / bits) * 64 + cell % (64 / bits) * bits, bits),
        };
        if usize::from(index) < self.palette_len { Ok(index) } else { Err(bad_index(cell, index, self.palette_len)) }
    }

    /// Writes the palette index of every cell. An index past the palette is an error.
    ///
    /// # Panics
    /// If `cells` is not of the format's length.
    pub fn unpack(&self, cells: &mut [u16]) -> Result<()> {
        assert_eq!(cells.len(), self.format.cells(), "one item is needed for each cell");
        let largest = self.unpack_unchecked(cells);
        if usize::from(largest) < self.palette_len { Ok(()) } else { Err(past_palette(cells, self.palette_len)) }
    }

    /// The palette index of every cell, in a new vector.
    pub fn to_vec(&self) -> Result<Vec<u16>> {
        let mut cells = vec![0; self.format.cells()];
        self.unpack(&mut cells)?;
        Ok(cells)
    }

    /// Returns the largest index.
    fn unpack_unchecked(&self, cells: &mut [u16]) -> u16 {
        let bits = self.bits();
        if bits == 0 {
            cells.fill(0);
            return 0;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(largest) =
            self.vector().and_then(|avx2| avx2.unpack(bits, self.format.spans(bits), self.words, cells))
        {
            return largest;
        }
        if !self.format.spans(bits) {
            return portable::unpack_padded(bits, self.words, cells);
        }
        portable::unpack_spanning(bits, self.words, cells);
        portable::largest(cells)
    }

    /// Sets `counts` to the number of cells that hold each palette entry. An index past the palette is an error.
    pub fn count(&self, counts: &mut Vec<u16>) -> Result<()> {
        let total = self.format.cells();
        counts.clear();
        if self.words.is_empty() {
            counts.push(total as u16);
            return Ok(());
        }
        counts.resize(self.palette_len, 0);
        if self.bits() == 4 && total == BLOCK_CELLS {
            self.count_nibbles(counts);
            // Cells with an index past the palette were not counted. Unpacking, below, names the first.
            if usize::from(counts.iter().sum::<u16>()) == total {
                return Ok(());
            }
        }
        self.count_unpacked(counts)
    }

    fn count_nibbles(&self, counts: &mut [u16]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.vector() {
            return avx2.count_nibbles(self.bytes(), counts);
        }
        portable::count_nibbles(self.words, counts);
    }

    #[inline(never)]
    fn count_unpacked(&self, counts: &mut [u16]) -> Result<()> {
        let cells = &mut [0; BLOCK_CELLS][..self.format.cells()];
        self.unpack(cells)?;
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.vector().filter(|_| counts.len() <= Avx2::MOST_COUNTED) {
            avx2.count_cells(cells, counts);
            return Ok(());
        }
        portable::count_cells(cells, counts);
        Ok(())
    }

    /// Biome containers are too small to gain from vectors.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn vector(&self) -> Option<Avx2> {
        Avx2::detect().filter(|_| !self.portable && self.format != Format::Biomes)
    }
}

#[cold]
fn wrong_length(bytes: usize, expected: usize, palette_len: usize) -> Error {
    Error::malformed(format!("{} longs, expected {expected} for a palette of {palette_len}", bytes as f64 / 8.0))
}
