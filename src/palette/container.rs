//! A section's 4,096 values, held for reading and editing.

use std::hash::Hash;

use foldhash::HashMap;

use super::{BLOCK_CELLS, Format, format::past_palette, order_by_first_use, portable};
use crate::error::{Error, Result};

/// The palette size of the narrowest cells. Such a palette is searched whole, with no hashing.
const FEW: usize = 16;

/// 4,096 values in little memory, each read or replaced in constant time.
///
/// Cells take 0, 4, 8 or 16 bits. A uniform container has no words. A slot that falls out of use is
/// reused, and a value's last cell is replaced by rewriting its slot, so cells are repacked only
/// when the distinct values outgrow their width. Only [`Container::compact`] narrows them again.
///
/// ```
/// use chunkproof::palette::Container;
///
/// let mut section = Container::filled('a');
/// assert_eq!((section.set(7, 'b'), section.get(7), section.bits()), ('a', 'b', 4));
/// section.set(7, 'a');
/// assert_eq!(section.bits(), 0);
/// ```
#[derive(Clone, Debug)]
pub struct Container<T> {
    cells: Cells,
    /// With 4-bit cells, always [`FEW`] long. Where a value repeats, only its first slot is ever used.
    palette: Vec<T>,
    /// The cells that hold each slot.
    uses: Vec<u16>,
    /// The slot of each value, where cells are wider than 4 bits.
    slots: HashMap<T, u16>,
    /// The number of slots with no use.
    unused: usize,
}

#[derive(Clone, Debug)]
enum Cells {
    Uniform,
    Nibbles(Box<[u8; BLOCK_CELLS / 2]>),
    Bytes(Box<[u8; BLOCK_CELLS]>),
    Shorts(Box<[u16; BLOCK_CELLS]>),
}

impl Cells {
    fn new(slots: &[u16; BLOCK_CELLS], palette_len: usize) -> Self {
        fn boxed<T: std::fmt::Debug, const N: usize>(items: impl Iterator<Item = T>) -> Box<[T; N]> {
            items.collect::<Box<[T]>>().try_into().expect("there is an item for each cell")
        }
        match palette_len {
            ..=1 => Self::Uniform,
            2..=FEW => Self::Nibbles(boxed(slots.as_chunks().0.iter().map(|[even, odd]| (even | odd << 4) as u8))),
            17..=256 => Self::Bytes(boxed(slots.iter().map(|&slot| slot as u8))),
            _ => Self::Shorts(Box::new(*slots)),
        }
    }

    fn bits(&self) -> usize {
        match self {
            Self::Uniform => 0,
            Self::Nibbles(_) => 4,
            Self::Bytes(_) => 8,
            Self::Shorts(_) => 16,
        }
    }

    #[inline(always)]
    fn get(&self, cell: usize) -> usize {
        assert!(cell < BLOCK_CELLS, "a section has 4,096 cells");
        match self {
            Self::Uniform => 0,
            Self::Nibbles(pairs) => usize::from(pairs[cell / 2] >> (cell % 2 * 4) & 15),
            Self::Bytes(slots) => slots[cell].into(),
            Self::Shorts(slots) => slots[cell].into(),
        }
    }

    #[inline(always)]
    fn replace(&mut self, cell: usize, old: usize, new: usize) {
        match self {
            Self::Uniform => {}
            Self::Nibbles(pairs) => pairs[cell / 2] ^= ((old ^ new) << (cell % 2 * 4)) as u8,
            Self::Bytes(slots) => slots[cell] = new as u8,
            Self::Shorts(slots) => slots[cell] = new as u16,
        }
    }

    fn to_slots(&self) -> [u16; BLOCK_CELLS] {
        std::array::from_fn(|cell| self.get(cell) as u16)
    }
}

impl<T: Copy + Eq + Hash> Container<T> {
    /// A container with this value in every cell.
    pub fn filled(value: T) -> Self {
        let uses = vec![BLOCK_CELLS as u16];
        Self { cells: Cells::Uniform, palette: vec![value], uses, slots: HashMap::default(), unused: 0 }
    }

    /// A container from a palette, which may repeat values or hold unused ones, and an index for each cell.
    pub fn from_indexes(palette: &[T], indexes: &[u16]) -> Result<Self> {
        let mut slots: [u16; BLOCK_CELLS] =
            indexes.try_into().map_err(|_| Error::invalid(format!("{} cells, expected 4096", indexes.len())))?;
        if usize::from(portable::largest(indexes)) >= palette.len() {
            return Err(past_palette(indexes, palette.len()));
        }
        let palette = &palette[..palette.len().min(Format::MAX_PALETTE)];
        let mut firsts = HashMap::default();
        let first: Vec<u16> =
            palette.iter().enumerate().map(|(index, value)| *firsts.entry(value).or_insert(index as u16)).collect();
        if firsts.len() < palette.len() {
            slots.iter_mut().for_each(|slot| *slot = first[usize::from(*slot)]);
        }
        let order = order_by_first_use(&mut slots, palette.len());
        Ok(Self::from_distinct(order.iter().map(|&index| palette[usize::from(index)]).collect(), &slots))
    }

    fn from_distinct(mut palette: Vec<T>, slots: &[u16; BLOCK_CELLS]) -> Self {
        let cells = Cells::new(slots, palette.len());
        let mut by_value = HashMap::default();
        match cells {
            Cells::Uniform => {}
            Cells::Nibbles(_) => palette.resize(FEW, palette[0]),
            _ => by_value.extend(palette.iter().copied().zip(0..)),
        }
        let mut uses = vec![0; palette.len()];
        portable::count_cells(slots, &mut uses);
        let unused = uses.iter().filter(|&&uses| uses == 0).count();
        Self { cells, palette, uses, slots: by_value, unused }
    }

    /// The value in a cell.
    ///
    /// # Panics
    /// If `cell` is not below 4,096.
    #[inline]
    pub fn get(&self, cell: usize) -> T {
        self.palette[self.cells.get(cell)]
    }

    /// Puts a value in a cell, and returns the one that was there.
    ///
    /// # Panics
    /// If `cell` is not below 4,096.
    #[inline]
    pub fn set(&mut self, cell: usize, value: T) -> T {
        let old_slot = self.cells.get(cell);
        let old = self.palette[old_slot];
        let slot = self.find(value).unwrap_or_else(|| self.admit(value, old_slot));
        self.cells.replace(cell, old_slot, slot);
        self.uses[old_slot] -= 1;
        self.unused += usize::from(self.uses[old_slot] == 0);
        self.unused -= usize::from(self.uses[slot] == 0);
        self.uses[slot] += 1;
        if usize::from(self.uses[slot]) == BLOCK_CELLS {
            self.collapse(value);
        }
        old
    }

    #[inline(always)]
    fn find(&self, value: T) -> Option<usize> {
        match (&self.cells, self.palette.first_chunk::<FEW>()) {
            (Cells::Nibbles(_), Some(few)) => {
                let found =
                    few.iter().enumerate().fold(0u16, |found, (slot, held)| found | u16::from(*held == value) << slot);
                (found != 0).then(|| found.trailing_zeros() as usize)
            }
            (Cells::Uniform, _) => (self.palette[0] == value).then_some(0),
            _ => self.slots.get(&value).map(|&slot| slot.into()),
        }
    }

    /// Gives a slot to a value that has none, and is about to replace a cell of `old_slot`.
    #[inline(never)]
    fn admit(&mut self, value: T, old_slot: usize) -> usize {
        if matches!(self.cells, Cells::Uniform) {
            self.cells = Cells::Nibbles(Box::new([0; _]));
            self.palette.resize(FEW, self.palette[0]);
            self.uses.resize(FEW, 0);
            self.unused = FEW - 1;
        }
        let slot = match (self.uses[old_slot], self.unused) {
            (1, _) => old_slot,
            (_, 0) => self.append(value),
            _ => self.uses.iter().position(|&uses| uses == 0).expect("a slot is unused"),
        };
        let displaced = std::mem::replace(&mut self.palette[slot], value);
        if self.palette.len() > FEW {
            self.slots.remove(&displaced);
            self.slots.insert(value, slot as u16);
        }
        slot
    }

    fn append(&mut self, value: T) -> usize {
        let slot = self.palette.len();
        if slot == 1 << self.cells.bits() {
            self.cells = Cells::new(&self.cells.to_slots(), slot + 1);
            self.slots.extend(self.palette.iter().copied().zip(0..));
        }
        self.palette.push(value);
        self.uses.push(0);
        self.unused += 1;
        slot
    }

    #[cold]
    fn collapse(&mut self, value: T) {
        if !matches!(self.cells, Cells::Uniform) {
            *self = Self::filled(value);
        }
    }

    /// Drops unused slots, and narrows the cells as far as the values in use allow.
    pub fn compact(&mut self) {
        let (palette, slots) = self.to_indexes();
        *self = Self::from_distinct(palette, &slots);
    }

    /// The values in use, in order of first occurrence as the game saves them, and each cell's index among them.
    pub fn to_indexes(&self) -> (Vec<T>, [u16; BLOCK_CELLS]) {
        let mut slots = self.cells.to_slots();
        let order = order_by_first_use(&mut slots, self.palette.len());
        (order.iter().map(|&slot| self.palette[usize::from(slot)]).collect(), slots)
    }

    /// The palette and words that the game would save.
    pub fn pack(&self, format: Format) -> Result<(Vec<T>, Vec<i64>)> {
        let (palette, indexes) = self.to_indexes();
        let words = format.pack(palette.len(), &indexes)?;
        Ok((palette, words))
    }

    /// Each value in use, with the number of its cells.
    pub fn counts(&self) -> impl Iterator<Item = (T, usize)> + '_ {
        self.palette
            .iter()
            .zip(&self.uses)
            .filter(|(_, uses)| **uses > 0)
            .map(|(value, uses)| (*value, usize::from(*uses)))
    }

    /// The bits that a cell takes now: 0, 4, 8 or 16.
    pub fn bits(&self) -> usize {
        self.cells.bits()
    }
}

impl<T: Copy + Eq + Hash> PartialEq for Container<T> {
    fn eq(&self, other: &Self) -> bool {
        (0..BLOCK_CELLS).all(|cell| self.get(cell) == other.get(cell))
    }
}

impl<T: Copy + Eq + Hash> Eq for Container<T> {}
