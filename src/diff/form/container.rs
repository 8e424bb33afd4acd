//! Paletted containers as the game saves them: distinct entries in order of first use, and no others.

use std::array;

use super::entries::{Entries, Holding};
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
    /// The stored indexes that no cell has had so far, once they are few.
    unmet: Vec<u16>,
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
        for entry in stored.palette().loaded() {
            self.stored.push(self.entries.number(entry, holding)?);
        }
        if stored.packed().bits() == 0 {
            container.palette.push(self.stored[0]);
            return Some(());
        }
        self.repack(stored, container)
    }

    fn repack(&mut self, stored: &Paletted<'_>, container: &mut Container) -> Option<()> {
        let packed = stored.packed();
        let format = packed.format();
        self.cells.resize(BLOCK_CELLS, 0);
        packed.unpack(&mut self.cells[..format.cells()]).ok()?;
        let in_order = self.renumber(format.cells(), &mut container.palette);
        let bits = format.bits(container.palette.len());
        if bits == packed.bits() && in_order && spare_bits_are_clear(packed) {
            container.as_stored = true;
        } else if bits == 4 && packed.bits() == 4 && format != Format::Biomes {
            let nibble = |index: usize| self.renumbered.get(index).map_or(0, |&index| index as u8 & 15);
            let nibbles: [u8; 16] = array::from_fn(nibble);
            let pairs: [[u8; 16]; 16] = nibbles.map(|high| nibbles.map(|low| high << 4 | low));
            let pairs: &[u8; 256] = pairs.as_flattened().try_into().expect("16 by 16");
            container.repacked.extend(packed.bytes().iter().map(|&pair| pairs[usize::from(pair)]));
        } else if bits > 0 {
            let cells = &mut self.cells[..format.cells()];
            if !in_order {
                cells.iter_mut().for_each(|cell| *cell = self.renumbered[usize::from(*cell)]);
            }
            let words = format.pack(container.palette.len(), cells).ok()?;
            container.repacked.extend(words.iter().flat_map(|word| word.to_be_bytes()));
        }
        Some(())
    }

    /// Finds the canonical palette, and says whether every index that is used stays as it is.
    fn renumber(&mut self, cells: usize, palette: &mut Vec<u32>) -> bool {
        self.renumbered.clear();
        self.renumbered.resize(self.stored.len(), UNSEEN);
        self.index_of.resize(self.entries.numbered.len(), UNSEEN);
        self.unmet.clear();
        let (mut seen, mut in_order) = (0, true);
        for run in self.cells[..cells].as_chunks::<RUN>().0 {
            // What the game saved is in order, and then the indexes seen are just those below `seen`.
            if in_order && run.iter().fold(true, |known, &cell| known & (cell < seen as u16)) {
                continue;
            }
            let lacks = |&index: &u16| run.iter().fold(0u16, |hits, &cell| hits | u16::from(cell == index)) == 0;
            if !self.unmet.is_empty() && self.unmet.iter().all(lacks) {
                continue;
            }
            for &cell in run {
                let renumbered = &mut self.renumbered[usize::from(cell)];
                if *renumbered == UNSEEN {
                    let number = self.stored[usize::from(cell)];
                    let index = &mut self.index_of[number as usize];
                    if *index == UNSEEN {
                        *index = palette.len() as u16;
                        palette.push(number);
                    }
                    *renumbered = *index;
                    in_order &= *index == cell;
                    seen += 1;
                }
            }
            if seen == self.stored.len() {
                break;
            } else if !in_order && self.stored.len() - seen <= FEW {
                self.unmet.clear();
                let indexes = self.renumbered.iter().enumerate();
                self.unmet.extend(indexes.filter(|&(_, &new)| new == UNSEEN).map(|(index, _)| index as u16));
            }
        }
        palette.iter().for_each(|&number| self.index_of[number as usize] = UNSEEN);
        in_order
    }

    pub fn is_air(&self, container: &Container) -> bool {
        matches!(container.palette[..], [number] if self.entries.numbered[number as usize].air)
    }

    /// Writes the entry that holds the palette.
    #[inline]
    pub fn write_palette(&self, tree: &mut Tree<'_, '_>, key: NbtStr<'_>, tag: Tag, container: &Container) {
        tree.header(Tag::List, key);
        tree.list_header(tag, container.palette.len());
        for &number in &container.palette {
            tree.put(&self.entries.numbered[number as usize].payload);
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
