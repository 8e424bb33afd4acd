//! Palette entries in one spelling, each worked out once.

use std::{hash::BuildHasher, ops::Range};

use foldhash::{HashMap, fast::RandomState};

use super::ROOMY;
use super::tree::Tree;
use crate::block::{Registry, qualify};
use crate::chunk::{StateRef, state_keys};
use crate::nbt::{Compound, Document, NbtStr, Value, ValueRef, Writer};
use crate::version::DataVersion;

/// The tables are emptied once they hold this many bytes, which is room for about every state of the game.
const MOST_BYTES: usize = 24 << 20;
/// About what a table spends on an entry, beyond its bytes.
const ENTRY_BYTES: usize = 64;

/// A block state as a compound with its namespace and known defaults. `None` if the game would not read it.
pub(super) fn spell_state(entry: ValueRef<'_>, version: DataVersion) -> Option<Compound> {
    let name = spell_id(StateRef::new(entry, version).ok()?.name())?;
    let [name_key, properties_key] = state_keys(version);
    let mut state = entry.as_compound().map(|entry| entry.to_compound()).unwrap_or_default();
    let block = Registry::embedded_for(version).and_then(|registry| registry.block_named(&name));
    state.insert(name_key, name);
    if !state.contains(properties_key) {
        state.insert(properties_key, Compound::new());
    }
    if let Some(properties) = state.compound_mut(properties_key) {
        for (key, default) in block.into_iter().flat_map(|block| block.default_state().properties()) {
            if !properties.contains(key) {
                properties.insert(key, default);
            }
        }
        if properties.is_empty() {
            state.remove(properties_key);
        }
    }
    Some(state)
}

fn spell_id(id: NbtStr<'_>) -> Option<String> {
    Some(qualify(&id.to_str()?).into())
}

/// The canonical payload of a value. `None` if a string in it has grown too long to write.
pub(super) fn payload(value: &Value) -> Option<Vec<u8>> {
    let (mut nbt, mut canonical) = (Vec::new(), Vec::new());
    Writer::new(&mut nbt, &ROOMY).nameless(Some(value)).ok()?;
    let document = Document::nameless(nbt, &ROOMY).ok()?;
    Tree::new(&document, &mut canonical).value(document.root()?);
    Some(canonical)
}

/// What a palette holds. Versions that read entries alike share a table.
#[derive(Clone, Copy)]
pub(super) enum Holding {
    Biomes,
    Blocks(DataVersion),
}

impl Holding {
    fn table(self) -> usize {
        match self {
            Self::Biomes => 0,
            Self::Blocks(version) if version < DataVersion::STATE_ID_KEYS => 1,
            Self::Blocks(version) if version < DataVersion::COMPACT_STATES => 2,
            Self::Blocks(version) if version != DataVersion::CURRENT => 3,
            Self::Blocks(_) => 4,
        }
    }
}

/// A place in [`Entries::bytes`].
type Span = Range<usize>;
/// Stored spellings and their numbers, by hash. Of two with one hash, the later is kept.
type Table = HashMap<u64, (Span, Option<u32>)>;

/// Numbers the distinct canonical entries, and knows each by the bytes that it was stored as.
#[derive(Default)]
pub(super) struct Entries {
    /// Every spelling, end to end: palettes that are met again are then read in order.
    bytes: Vec<u8>,
    /// For each table, compounds and then strings.
    by_stored: [[Table; 2]; 5],
    hasher: RandomState,
    by_payload: HashMap<Box<[u8]>, u32>,
    /// Each one's payload, and whether it is `minecraft:air` and nothing more.
    numbered: Vec<(Span, bool)>,
    /// About the memory that all of this takes.
    size: usize,
}

impl Entries {
    /// Bounds the memory. Numbers given out before this call mean nothing after it.
    pub fn trim(&mut self) {
        if self.size > MOST_BYTES {
            *self = Self::default();
        }
    }

    /// How many numbers have been given out.
    pub fn len(&self) -> usize {
        self.numbered.len()
    }

    #[inline]
    pub fn payload(&self, number: u32) -> &[u8] {
        &self.bytes[self.numbered[number as usize].0.clone()]
    }

    pub fn is_air(&self, number: u32) -> bool {
        self.numbered[number as usize].1
    }

    /// The number of an entry whose wrapper has been removed, or `None` if the game would not read it.
    #[inline]
    pub fn number(&mut self, entry: ValueRef<'_>, holding: Holding) -> Option<u32> {
        let (form, stored) = match entry {
            ValueRef::Compound(compound) => (0, compound.bytes()),
            ValueRef::String(name) => (1, name.bytes()),
            _ => return None,
        };
        let hash = self.hasher.hash_one(stored);
        if let Some((span, number)) = self.by_stored[holding.table()][form].get(&hash)
            && self.bytes[span.clone()] == *stored
        {
            return *number;
        }
        let span = self.keep(stored);
        let number = self.learn(entry, holding);
        self.size += 3 * (stored.len() + ENTRY_BYTES);
        self.by_stored[holding.table()][form].insert(hash, (span, number));
        number
    }

    fn keep(&mut self, bytes: &[u8]) -> Span {
        if !self.bytes.ends_with(bytes) {
            self.bytes.extend_from_slice(bytes);
        }
        self.bytes.len() - bytes.len()..self.bytes.len()
    }

    #[cold]
    fn learn(&mut self, entry: ValueRef<'_>, holding: Holding) -> Option<u32> {
        let (spelled, air) = match holding {
            Holding::Biomes => (spell_id(entry.as_string()?)?.into(), false),
            Holding::Blocks(version) => {
                let state = spell_state(entry, version)?;
                let air = state.len() == 1 && state.str(state_keys(version)[0]) == Some("minecraft:air");
                (state.into(), air)
            }
        };
        let payload = payload(&spelled)?;
        if let Some(&number) = self.by_payload.get(&payload[..]) {
            return Some(number);
        }
        let (number, span) = (self.numbered.len() as u32, self.keep(&payload));
        self.numbered.push((span, air));
        self.by_payload.insert(payload.into(), number);
        Some(number)
    }
}
