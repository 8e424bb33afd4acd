//! A chunk's room for the properties that ten bytes cannot hold.

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::nbt::{NbtStr, Tag};

/// A property's key and value, in NBT's modified UTF-8.
pub(super) type Property<'a> = (&'a [u8], &'a [u8]);

/// Sets of properties, each held once, which blocks name by index.
#[derive(Clone, Debug, Default)]
pub struct Overflow {
    /// Each is NBT String entries, sorted by key. An empty one is free.
    entries: Vec<Box<[u8]>>,
    indexes: HashMap<Box<[u8]>, u32>,
    free: Vec<u32>,
}

impl Overflow {
    /// How many sets it holds.
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Whether every block fits in its ten bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The properties at an index.
    pub fn properties(&self, index: u32) -> Result<Vec<(String, String)>> {
        let text = |bytes| NbtStr::new(bytes).map(|text| text.to_string()).unwrap_or_default();
        Ok(properties(self.entry(index)?).map(|(key, value)| (text(key), text(value))).collect())
    }

    pub(super) fn entries(&self) -> &[Box<[u8]>] {
        &self.entries
    }

    pub(super) fn entry(&self, index: u32) -> Result<&[u8]> {
        let entry = self.entries.get(index as usize).filter(|entry| !entry.is_empty());
        entry.map(|entry| &**entry).ok_or_else(|| Error::malformed(format!("the overflow area has no entry {index}")))
    }

    /// The index of an entry, which is added if it is new.
    pub(super) fn intern(&mut self, entry: &[u8]) -> u32 {
        if let Some(&index) = self.indexes.get(entry) {
            return index;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Box::default());
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = entry.into();
        self.indexes.insert(entry.into(), index);
        index
    }

    /// Adds a saved entry, which must be well formed and new.
    pub(super) fn push_saved(&mut self, entry: &[u8]) -> Result<()> {
        let is_text = |(key, value): &Property<'_>| NbtStr::new(key).and(NbtStr::new(value)).is_some();
        let read: usize = properties(entry).take_while(is_text).map(|(key, value)| 5 + key.len() + value.len()).sum();
        if entry.is_empty() || read != entry.len() || self.indexes.contains_key(entry) {
            return Err(Error::malformed(format!("entry {} of the overflow area is damaged", self.entries.len())));
        }
        self.intern(entry);
        Ok(())
    }

    /// Frees an entry that no block names.
    pub(super) fn release(&mut self, index: u32) {
        let entry = std::mem::take(&mut self.entries[index as usize]);
        if self.indexes.remove(&entry).is_some() {
            self.free.push(index);
        }
    }
}

/// Appends an NBT String entry. Key and value must each be under 65,536 bytes.
pub(super) fn write_property(out: &mut Vec<u8>, (key, value): Property<'_>) {
    out.push(Tag::String as u8);
    write_string(out, key);
    write_string(out, value);
}

pub(super) fn write_string(out: &mut Vec<u8>, text: &[u8]) {
    out.extend_from_slice(&(text.len() as u16).to_be_bytes());
    out.extend_from_slice(text);
}

/// The properties of an entry, as far as it is well formed.
pub(super) fn properties(mut entry: &[u8]) -> impl Iterator<Item = Property<'_>> {
    fn string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (size, rest) = bytes.split_first_chunk()?;
        rest.split_at_checked(u16::from_be_bytes(*size).into())
    }
    std::iter::from_fn(move || {
        let (key, rest) = string(entry.strip_prefix(&[Tag::String as u8])?)?;
        let (value, rest) = string(rest)?;
        entry = rest;
        Some((key, value))
    })
}
