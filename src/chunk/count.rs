//! Counting the blocks of many chunks.

use std::collections::BTreeMap;

use super::numeric::Numeric;
use super::section::{Blocks, Paletted, SectionRef};
use super::spellings::Spellings;
use super::view::ChunkRef;
use crate::block::BlockState;
use crate::error::Result;
use crate::palette::BLOCK_CELLS;
use crate::version::DataVersion;

/// How many cells hold each block state, over the chunks added so far.
///
/// Only stored cells count: a section that is missing or holds only light adds no air.
#[derive(Debug, Default)]
pub struct BlockCounts {
    /// A palette entry is decoded once, and known by its bytes from then on. What bytes mean
    /// depends on the data version, so there is a table for all before 26.3, and one for each since.
    spellings: BTreeMap<DataVersion, Spellings>,
    /// The state of each spelling, and its cells.
    states: Vec<BlockState>,
    totals: Vec<u64>,
    /// By numeric code; empty until one is met.
    numeric: Vec<u64>,
    /// What the chunk at hand adds to `totals` once all of it has been read.
    pending: Vec<(u32, u16)>,
    counts: Vec<u16>,
}

impl BlockCounts {
    /// Adds a chunk's blocks. On an error it adds none.
    pub fn add(&mut self, chunk: &ChunkRef<'_>) -> Result<()> {
        let meaning = chunk.version().max(DataVersion(DataVersion::STATE_ID_KEYS.0 - 1));
        let mut spellings = std::mem::take(self.spellings.entry(meaning).or_default());
        let mut numeric = Vec::new();
        let mut seen = [false; 256];
        let mut repeats = false;
        self.pending.clear();
        let mut read = chunk.sections().try_for_each(|section| {
            let section = section?;
            repeats |= section.has_blocks() && std::mem::replace(&mut seen[usize::from(section.y() as u8)], true);
            self.read(&section, &mut spellings, &mut numeric)
        });
        if repeats && read.is_ok() {
            // Of two sections at one height the game keeps one, so only that one counts.
            self.pending.clear();
            numeric.clear();
            let mut kept =
                (-128..128).filter(|&y| seen[usize::from(y as u8)]).filter_map(|y| chunk.section(y).transpose());
            read = kept.try_for_each(|section| self.read(&section?, &mut spellings, &mut numeric));
        }
        self.spellings.insert(meaning, spellings);
        read?;
        for &(total, cells) in &self.pending {
            self.totals[total as usize] += u64::from(cells);
        }
        numeric.iter().for_each(|blocks| self.add_numeric(blocks));
        Ok(())
    }

    #[inline]
    fn read<'a>(
        &mut self,
        section: &SectionRef<'a>,
        spellings: &mut Spellings,
        numeric: &mut Vec<Numeric<'a>>,
    ) -> Result<()> {
        match section.blocks()? {
            Some(Blocks::Named(blocks)) => return self.read_named(&blocks, spellings),
            Some(Blocks::Numeric(blocks)) => numeric.push(blocks),
            None => {}
        }
        Ok(())
    }

    fn read_named(&mut self, blocks: &Paletted<'_>, spellings: &mut Spellings) -> Result<()> {
        blocks.count(&mut self.counts)?;
        let decode = |index, entry| {
            self.states.push(blocks.state(index, entry)?.to_state());
            self.totals.push(0);
            Ok(self.totals.len() as u32 - 1)
        };
        spellings.number(blocks.palette(), decode, |index, number| self.pending.push((number, self.counts[index])))
    }

    fn add_numeric(&mut self, blocks: &Numeric<'_>) {
        self.numeric.resize(1 << 16, 0);
        let totals: &mut [u64; 1 << 16] = self.numeric.as_mut_slice().try_into().expect("it was just sized");
        // Terrain has long runs of one block, so only the cells where one starts are visited.
        let codes = blocks.codes();
        let mut starts = [0u8; BLOCK_CELLS];
        starts[1..].iter_mut().zip(codes.iter().zip(&codes[1..])).for_each(|(start, (a, b))| *start = u8::from(a != b));
        let mut start = 0;
        for (group, flags) in starts.as_chunks::<8>().0.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the low bit of each of eight bytes.
            let gathered =
                flags.map(|flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8);
            let mut bits = u64::from_le_bytes(gathered);
            while bits != 0 {
                let next = group * 64 + bits.trailing_zeros() as usize;
                totals[usize::from(codes[start % BLOCK_CELLS])] += (next - start) as u64;
                (start, bits) = (next, bits & (bits - 1));
            }
        }
        totals[usize::from(codes[start])] += (BLOCK_CELLS - start) as u64;
    }

    /// The number of cells of each state that has any.
    pub fn into_map(self) -> BTreeMap<BlockState, u64> {
        let numeric = (0..=u16::MAX).zip(self.numeric).filter(|(_, cells)| *cells > 0);
        let named = self.states.into_iter().zip(self.totals).filter(|(_, cells)| *cells > 0);
        let mut all: Vec<_> = named.chain(numeric.map(|(code, cells)| (Numeric::state(code), cells))).collect();
        all.sort_unstable();
        all.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { return false };
            true
        });
        all.into_iter().collect()
    }
}
