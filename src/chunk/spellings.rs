//! Knowing palette entries by their stored bytes, so that each is decoded once.

use std::hash::BuildHasher;
use std::hint::black_box;

use foldhash::HashMap;

use crate::error::Result;
use crate::nbt::{ListRef, ValueRef};

/// Spellings of more bytes than this are no longer all in the processor's cache.
const CACHED: usize = 256 << 10;

/// A number for each palette entry that has been met.
#[derive(Debug, Default)]
pub(crate) struct Spellings {
    /// By the hash of its bytes or, where that is taken, by the next number that is free.
    known: HashMap<u64, Spelling>,
    bytes: Vec<u8>,
    /// The hashes of the palette at hand.
    hashes: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Spelling {
    start: usize,
    len: u32,
    number: u32,
    is_string: bool,
}

/// Whether an entry is a string, and its bytes. Other values are neither states nor biomes, and all share one spelling.
#[inline(always)]
fn stored(entry: ValueRef<'_>) -> (bool, &[u8]) {
    match entry {
        ValueRef::Compound(compound) => (false, compound.bytes()),
        ValueRef::String(name) => (true, name.bytes()),
        _ => (false, &[]),
    }
}

impl Spellings {
    /// Gives `found` the number of each entry. `decode` gives that of one that is new, from its index and value.
    #[inline]
    pub fn number<'a>(
        &mut self,
        palette: ListRef<'a>,
        mut decode: impl FnMut(usize, ValueRef<'a>) -> Result<u32>,
        mut found: impl FnMut(usize, u32),
    ) -> Result<()> {
        self.hashes.clear();
        if self.bytes.len() > CACHED {
            self.fetch(palette);
        }
        for (index, entry) in palette.iter().enumerate() {
            let entry = entry.unwrapped();
            let (is_string, bytes) = stored(entry);
            let mut hash = self.hashes.get(index).copied().unwrap_or_else(|| self.known.hasher().hash_one(bytes));
            let number = loop {
                match self.known.get(&hash) {
                    Some(known) if known.is_string == is_string && self.bytes_of(known) == bytes => break known.number,
                    Some(_) => hash = hash.wrapping_add(1),
                    None => {
                        let (start, number) = (self.bytes.len(), decode(index, entry)?);
                        self.bytes.extend_from_slice(bytes);
                        self.known.insert(hash, Spelling { start, len: bytes.len() as u32, number, is_string });
                        break number;
                    }
                }
            };
            found(index, number);
        }
        Ok(())
    }

    /// About the memory that it takes.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.known.len() * 64
    }

    fn bytes_of(&self, spelling: &Spelling) -> &[u8] {
        &self.bytes[spelling.start..][..spelling.len as usize]
    }

    /// Hashes a palette and touches what it will be compared with, in a loop so short that the waits for memory overlap.
    #[inline(never)]
    fn fetch(&mut self, palette: ListRef<'_>) {
        self.hashes.extend(palette.loaded().map(|entry| self.known.hasher().hash_one(stored(entry).1)));
        let known: Vec<_> = self.hashes.iter().filter_map(|hash| self.known.get(hash).copied()).collect();
        for bytes in known.iter().map(|known| self.bytes_of(known)) {
            black_box([bytes.first(), bytes.get(bytes.len() / 2), bytes.last()].map(|byte| byte.copied()));
        }
    }
}
