//! Palette entries in one spelling, each worked out once.

use std::ops::Range;

use foldhash::HashMap;

use super::ROOMY;
use super::tree::Tree;
use crate::block::{Registry, qualify};
use crate::chunk::{Spellings, StateRef, state_keys};
use crate::error::Error;
use crate::nbt::{Compound, Document, ListRef, NbtStr, Value, ValueRef, Writer};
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

/// A place in [`Canonical::bytes`].
type Span = Range<usize>;

/// Numbers the distinct canonical entries, and knows each by the bytes that it was stored as.
#[derive(Default)]
pub(super) struct Entries {
    by_stored: [Spellings; 5],
    canonical: Canonical,
}

#[derive(Default)]
struct Canonical {
    /// Every payload, end to end.
    bytes: Vec<u8>,
    by_payload: HashMap<Box<[u8]>, u32>,
    /// Each one's payload, and whether it is `minecraft:air` and nothing more.
    numbered: Vec<(Span, bool)>,
}

impl Entries {
    /// Bounds the memory. Numbers given out before this call mean nothing after it.
    pub fn trim(&mut self) {
        let stored: usize = self.by_stored.iter().map(Spellings::size).sum();
        if stored + 2 * self.canonical.bytes.len() + self.len() * ENTRY_BYTES > MOST_BYTES {
            *self = Self::default();
        }
    }

    /// How many numbers have been given out.
    pub fn len(&self) -> usize {
        self.canonical.numbered.len()
    }

    #[inline]
    pub fn payload(&self, number: u32) -> &[u8] {
        &self.canonical.bytes[self.canonical.numbered[number as usize].0.clone()]
    }

    pub fn is_air(&self, number: u32) -> bool {
        self.canonical.numbered[number as usize].1
    }

    /// Appends the number of each entry. `None` if the game would not read one of them.
    #[inline]
    pub fn number(&mut self, palette: ListRef<'_>, holding: Holding, numbers: &mut Vec<u32>) -> Option<()> {
        let learn = |_, entry| self.canonical.learn(entry, holding).ok_or_else(|| Error::malformed("unreadable"));
        self.by_stored[holding.table()].number(palette, learn, |_, number| numbers.push(number)).ok()
    }
}

impl Canonical {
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
        let (number, start) = (self.numbered.len() as u32, self.bytes.len());
        self.bytes.extend_from_slice(&payload);
        self.numbered.push((start..self.bytes.len(), air));
        self.by_payload.insert(payload.into(), number);
        Some(number)
    }
}
