//! The blocks or the biomes of one section, unpacked for editing.

use std::hash::Hash;

use foldhash::HashMap;

use super::section::Paletted;
use crate::error::Result;
use crate::nbt::{Value, ValueRef};
use crate::palette::{Format, order_by_first_use};

/// Cells over a palette whose entries keep the NBT that they were stored as, unknown keys and all.
#[derive(Clone, Debug)]
pub(super) struct Layer<T> {
    entries: Vec<(T, Value)>,
    indexes: HashMap<T, u16>,
    cells: Vec<u16>,
}

impl<T: Clone + Eq + Hash> Layer<T> {
    pub fn new(entries: Vec<(T, Value)>, cells: Vec<u16>) -> Self {
        let indexes =
            entries.iter().enumerate().rev().map(|(index, (meaning, _))| (meaning.clone(), index as u16)).collect();
        Self { entries, indexes, cells }
    }

    /// `meanings` has an item for each entry of the stored palette.
    pub fn unpack(stored: &Paletted<'_>, meanings: impl Iterator<Item = Result<T>>) -> Result<Self> {
        let entries = meanings.zip(stored.palette().loaded().map(ValueRef::to_value));
        Ok(Self::new(entries.map(|(meaning, entry)| Ok((meaning?, entry))).collect::<Result<_>>()?, stored.to_vec()?))
    }

    pub fn get(&self, cell: usize) -> &T {
        &self.entries[usize::from(self.cells[cell])].0
    }

    /// Returns what the cell held. `entry` spells a value that is new to the palette.
    pub fn set(&mut self, cell: usize, meaning: T, entry: impl FnOnce(&T) -> Value) -> T {
        let old = self.get(cell).clone();
        if self.entries.len() == Format::MAX_PALETTE {
            *self = self.compacted();
        }
        self.cells[cell] = *self.indexes.entry(meaning).or_insert_with_key(|meaning| {
            self.entries.push((meaning.clone(), entry(meaning)));
            (self.entries.len() - 1) as u16
        });
        old
    }

    fn compacted(&self) -> Self {
        let mut cells = self.cells.clone();
        let order = order_by_first_use(&mut cells, self.entries.len());
        Self::new(order.iter().map(|&index| self.entries[usize::from(index)].clone()).collect(), cells)
    }

    /// The palette and, unless the width is 0, the data that the game would save.
    pub fn pack(&self, format: Format) -> Result<[Option<Value>; 2]> {
        let Self { entries, cells, .. } = self.compacted();
        let words = format.pack(entries.len(), &cells)?;
        let palette = Value::list(entries.into_iter().map(|(_, entry)| entry));
        Ok([Some(palette), (!words.is_empty()).then(|| words.into())])
    }
}
