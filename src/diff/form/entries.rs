//! Palette entries in one spelling, each worked out once.

use foldhash::HashMap;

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

/// One canonical entry.
pub(super) struct Entry {
    pub payload: Box<[u8]>,
    /// Whether it is `minecraft:air` and nothing more.
    pub air: bool,
}

/// Numbers the distinct canonical entries, and knows each by the bytes that it was stored as.
#[derive(Default)]
pub(super) struct Entries {
    /// For each table, compounds and then strings.
    by_stored: [[HashMap<Box<[u8]>, Option<u32>>; 2]; 5],
    by_payload: HashMap<Box<[u8]>, u32>,
    pub numbered: Vec<Entry>,
    bytes: usize,
}

impl Entries {
    /// Bounds the memory. Numbers given out before this call mean nothing after it.
    pub fn trim(&mut self) {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
    }

    /// The number of an entry whose wrapper has been removed, or `None` if the game would not read it.
    #[inline]
    pub fn number(&mut self, entry: ValueRef<'_>, holding: Holding) -> Option<u32> {
        let (form, stored) = match entry {
            ValueRef::Compound(compound) => (0, compound.bytes()),
            ValueRef::String(name) => (1, name.bytes()),
            _ => return None,
        };
        if let Some(&number) = self.by_stored[holding.table()][form].get(stored) {
            return number;
        }
        let number = self.learn(entry, holding);
        self.bytes += 3 * (stored.len() + ENTRY_BYTES);
        self.by_stored[holding.table()][form].insert(stored.into(), number);
        number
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
        let payload: Box<[u8]> = payload(&spelled)?.into();
        Some(*self.by_payload.entry(payload).or_insert_with_key(|payload| {
            self.numbered.push(Entry { payload: payload.clone(), air });
            self.numbered.len() as u32 - 1
        }))
    }
}
