//! Paletted containers as the game saves them: distinct entries in order of first use, and no others.

use std::mem;

use smallvec::SmallVec;

use super::entries::{Entries, Holding};
use super::nibbles;
use super::tree::Tree;
use crate::chunk::Paletted;
use crate::nbt::{NbtStr, Tag};
use crate::palette::{BLOCK_CELLS, Format, Packed};

const UNSEEN: u16 = u16::MAX;
/// Cells are skipped this many at a time while they hold nothing new.
const RUN: usize = 32;
/// With no more entries than this left to meet, searching a run for each beats looking up each cell.
const FEW: usize = 12;

/// The tables and buffers behind every container of one thread.
#[derive(Default)]
pub(super) struct Containers {
    entries: Entries,
    /// The number of each entry of the stored palette.
    stored: Vec<u32>,
    /// The canonical index of each entry of the stored palette.
    renumbered: Vec<u16>,
    /// The canonical index of each number. Between containers, all are `UNSEEN`.
    index_of: Vec<u16>,
    cells: Vec<u16>,
}

/// A container that is ready to write.
#[derive(Default)]
pub(super) struct Container {
    /// Entry numbers.
    palette: Vec<u32>,
    /// The packed words, unless the stored ones are already right.
    repacked: Vec<u8>,
    as_stored: bool,
}

impl Containers {
    /// Call between sections.
    pub fn trim(&mut self) {
        self.entries.trim();
    }

    /// Fills `container`. `None` if an entry or an index is one that the game could not read.
    #[inline]
    pub fn prepare(&mut self, stored: &Paletted<'_>, holding: Holding, container: &mut Container) -> Option<()> {
        container.palette.clear();
        container.repacked.clear();
        container.as_stored = false;
        self.stored.clear();
        self.entries.number(stored.palette(), holding, &mut self.stored)?;
        if stored.packed().bits() == 0 {
            container.palette.push(self.stored[0]);
            return Some(());
        }
        self.repack(stored, container)
    }

    fn repack(&mut self, stored: &Paletted<'_>, container: &mut Container) -> Option<()> {
        let (packed, palette) = (stored.packed(), &mut container.palette);
        let format = packed.format();
        self.renumbered.clear();
        self.renumbered.resize(self.stored.len(), UNSEEN);
        self.index_of.resize(self.entries.len(), UNSEEN);
        let in_nibbles = packed.bits() == 4 && format != Format::Biomes;
        let in_order = if in_nibbles { self.meet_nibbles(packed, palette)? } else { self.meet_cells(packed, palette)? };
        palette.iter().for_each(|&number| self.index_of[number as usize] = UNSEEN);

        let bits = format.bits(palette.len());
        if bits == packed.bits() && in_order && spare_bits_are_clear(packed) {
            container.as_stored = true;
        } else if bits > 0 && in_nibbles {
            nibbles::renumber(packed.bytes(), &self.renumbered, &mut container.repacked);
        } else if bits > 0 {
            let (cells, renumbered) = (&mut self.cells[..format.cells()], &self.renumbered[..]);
            for cell in cells.iter_mut() {
                *cell = renumbered[usize::from(*cell)];
            }
            let words = format.pack(palette.len(), cells).ok()?;
            container.repacked.resize(words.len() * 8, 0);
            for (bytes, word) in container.repacked.as_chunks_mut::<8>().0.iter_mut().zip(words) {
                *bytes = word.to_be_bytes();
            }
        }
        Some(())
    }

    /// Gives a stored index, at its first use, its place in the canonical palette. Says whether that is the same.
    #[inline]
    fn meet(&mut self, stored: usize, palette: &mut Vec<u32>) -> bool {
        let number = self.stored[stored];
        let index = &mut self.index_of[number as usize];
        if *index == UNSEEN {
            *index = palette.len() as u16;
            palette.push(number);
        }
        self.renumbered[stored] = *index;
        usize::from(*index) == stored
    }

    /// Meets every index that is used, and says whether all stay as they are. `None` if one is past the palette.
    fn meet_nibbles(&mut self, packed: Packed<'_>, palette: &mut Vec<u32>) -> Option<bool> {
        if let Some(used) = nibbles::used_in_order(packed.bytes()).filter(|&used| used <= self.stored.len()) {
            return Some((0..used).fold(true, |in_order, index| in_order & self.meet(index, palette)));
        } else if !nibbles::all_below(packed.bytes(), self.stored.len()) {
            return None;
        }
        let first_use = |index| Some(nibbles::first_cell(packed.bytes(), index)? * 16 + index);
        let mut uses: SmallVec<[usize; 16]> = (0..self.stored.len()).filter_map(first_use).collect();
        uses.sort_unstable();
        Some(uses.iter().fold(true, |in_order, first| in_order & self.meet(first % 16, palette)))
    }

    /// As [`Self::meet_nibbles`], for any width. It leaves the cells unpacked.
    fn meet_cells(&mut self, packed: Packed<'_>, palette: &mut Vec<u32>) -> Option<bool> {
        let count = packed.format().cells();
        self.cells.resize(BLOCK_CELLS, 0);
        packed.unpack(&mut self.cells[..count]).ok()?;
        let cells = mem::take(&mut self.cells);
        let (mut seen, mut in_order) = (0, true);
        // The stored indexes that no cell has had so far, once they are few.
        let mut unmet = SmallVec::<[u16; FEW]>::new();
        for run in cells[..count].as_chunks::<RUN>().0 {
            // What the game saved is in order, and then the indexes seen are just those below `seen`.
            if in_order && run.iter().fold(true, |known, &cell| known & (cell < seen as u16)) {
                continue;
            }
            let lacks = |&index: &u16| run.iter().fold(0u16, |hits, &cell| hits | u16::from(cell == index)) == 0;
            if !unmet.is_empty() && unmet.iter().all(lacks) {
                continue;
            }
            for &cell in run {
                if self.renumbered[usize::from(cell)] == UNSEEN {
                    in_order &= self.meet(cell.into(), palette);
                    seen += 1;
                }
            }
            if seen == self.stored.len() {
                break;
            } else if !in_order && self.stored.len() - seen <= FEW {
                let indexes = self.renumbered.iter().enumerate();
                unmet = indexes.filter(|&(_, &new)| new == UNSEEN).map(|(index, _)| index as u16).collect();
            }
        }
        self.cells = cells;
        Some(in_order)
    }

    pub fn is_air(&self, container: &Container) -> bool {
        matches!(container.palette[..], [number] if self.entries.is_air(number))
    }

    /// Writes the entry that holds the palette.
    #[inline]
    pub fn write_palette(&self, tree: &mut Tree<'_, '_>, key: NbtStr<'_>, tag: Tag, container: &Container) {
        tree.header(Tag::List, key);
        tree.list_header(tag, container.palette.len());
        for &number in &container.palette {
            tree.put(self.entries.payload(number));
        }
    }
}

/// Whether every bit that belongs to no cell is 0.
fn spare_bits_are_clear(packed: Packed<'_>) -> bool {
    let (bits, cells) = (packed.bits(), packed.format().cells());
    let words = packed.bytes().as_chunks::<8>().0;
    if words.len() * 64 == cells * bits {
        return true;
    }
    let (each, word) = (64 / bits, |word: &[u8; 8]| u64::from_be_bytes(*word));
    let in_last = cells - (words.len() - 1) * each;
    let any = words.iter().fold(0u64, |any, next| any | word(next));
    any.unbounded_shr((each * bits) as u32) | word(&words[words.len() - 1]).unbounded_shr((in_last * bits) as u32) == 0
}

impl Container {
    /// Writes the entry that holds the words, if there are any.
    #[inline]
    pub fn write_data(&self, tree: &mut Tree<'_, '_>, key: NbtStr<'_>, stored: &Paletted<'_>) {
        let words = if self.as_stored { stored.packed().bytes() } else { &self.repacked };
        if !words.is_empty() {
            tree.header(Tag::LongArray, key);
            tree.array(words.len() / 8, words);
        }
    }
}
