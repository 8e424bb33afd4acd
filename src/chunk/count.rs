//! Counting the blocks of many chunks.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::numeric::Numeric;
use super::section::{Blocks, Paletted, SectionRef};
use super::view::ChunkRef;
use crate::block::BlockState;
use crate::error::Result;
use crate::nbt::ValueRef;
use crate::version::DataVersion;

/// How many cells hold each block state, over the chunks added so far.
///
/// Only stored cells count: a section that is missing or holds only light adds no air.
#[derive(Debug, Default)]
pub struct BlockCounts {
    /// A palette entry is decoded once, and known by its bytes from then on. What bytes mean
    /// depends on the data version, so each has its own table.
    spellings: BTreeMap<DataVersion, Spellings>,
    totals: Vec<(BlockState, u64)>,
    /// By numeric code; empty until one is met.
    numeric: Vec<u64>,
    /// What the chunk at hand adds to `totals` once all of it has been read.
    pending: Vec<(u32, u16)>,
    counts: Vec<u16>,
}

/// Indexes into `totals`, by the stored bytes of compounds and of strings.
type Spellings = [HashMap<Box<[u8]>, u32>; 2];

impl BlockCounts {
    /// Adds a chunk's blocks. On an error it adds none.
    pub fn add(&mut self, chunk: &ChunkRef<'_>) -> Result<()> {
        let mut spellings = std::mem::take(self.spellings.entry(chunk.version()).or_default());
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
        self.spellings.insert(chunk.version(), spellings);
        read?;
        for &(total, cells) in &self.pending {
            self.totals[total as usize].1 += u64::from(cells);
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
        for (index, (entry, &cells)) in blocks.palette().loaded().zip(&self.counts).enumerate() {
            let (table, bytes) = match entry {
                ValueRef::Compound(compound) => (&mut spellings[0], compound.bytes()),
                ValueRef::String(name) => (&mut spellings[1], name.bytes()),
                _ => return blocks.state(index, entry).map(drop),
            };
            let total = match table.get(bytes) {
                Some(&total) => total,
                None => {
                    self.totals.push((blocks.state(index, entry)?.to_state(), 0));
                    *table.entry(bytes.into()).or_insert(self.totals.len() as u32 - 1)
                }
            };
            self.pending.push((total, cells));
        }
        Ok(())
    }

    fn add_numeric(&mut self, blocks: &Numeric<'_>) {
        self.numeric.resize(1 << 16, 0);
        let totals: &mut [u64; 1 << 16] = self.numeric.as_mut_slice().try_into().expect("it was just sized");
        // Terrain has long runs of one block, and adding them singly would be one chain of dependent stores.
        for run in blocks.codes().as_chunks::<8>().0 {
            if *run == [run[0]; 8] {
                totals[usize::from(run[0])] += 8;
            } else {
                run.iter().for_each(|&code| totals[usize::from(code)] += 1);
            }
        }
    }

    /// The number of cells of each state that has any.
    pub fn into_map(self) -> BTreeMap<BlockState, u64> {
        let numeric = (0..=u16::MAX).zip(self.numeric).filter(|(_, cells)| *cells > 0);
        let mut map = BTreeMap::new();
        for (state, cells) in self.totals.into_iter().chain(numeric.map(|(code, cells)| (Numeric::state(code), cells)))
        {
            if cells > 0 {
                *map.entry(state).or_default() += cells;
            }
        }
        map
    }
}
