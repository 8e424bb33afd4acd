//! Operations on the parts of the engine store's format.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation};
use crate::store::{Block, ChunkName, ChunkPath, IdTable, Overflow, Registration};
use crate::{BlockState, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Roundtrip>(), Op::of::<Pack>(), Op::of::<Bind>(), Op::of::<Names>()];

/// Saves states as ten-byte blocks under one set of packs, and reads them under another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Roundtrip {
    /// The block ids that are registered, in order, when the world is made.
    pub saved_with: Vec<String>,
    /// Those that are registered when it is opened again.
    pub read_with: Vec<String>,
    /// States, with exactly the properties that are to be kept.
    pub states: Vec<String>,
}

/// The result of [`Roundtrip`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReadStates {
    /// Each state as it reads, with its properties sorted by name.
    pub states: Vec<String>,
}

impl Operation for Roundtrip {
    const NAME: &'static str = "store.roundtrip";
    type Output = ReadStates;

    fn answer(self) -> Result<ReadStates> {
        let (mut table, mut overflow) = (IdTable::new(), Overflow::default());
        let ids = table.bind(&Registration::of(&self.saved_with)?)?.registry;
        let pack = |state: &String| Ok(Block::pack(&state.parse()?, &ids, &mut overflow)?.to_bytes());
        let saved = self.states.iter().map(pack).collect::<Result<Vec<_>>>()?;
        let ids = IdTable::from_ids(table.ids())?.bind(&Registration::of(&self.read_with)?)?.registry;
        let read = |bytes| Ok(Block::from_bytes(bytes).state(&ids, &overflow)?.to_string());
        Ok(ReadStates { states: saved.into_iter().map(read).collect::<Result<_>>()? })
    }
}

/// Packs the states of one chunk.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pack {
    /// The world's id table.
    pub table: Vec<String>,
    /// States, with exactly the properties that are to be kept.
    pub states: Vec<String>,
}

/// The result of [`Pack`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PackedBlocks {
    /// Each state's ten bytes, as 20 hex digits in lower case.
    pub blocks: Vec<String>,
    /// The overflow area, in order of first use.
    pub overflow: Vec<BTreeMap<String, String>>,
}

impl Operation for Pack {
    const NAME: &'static str = "store.pack";
    type Output = PackedBlocks;

    fn answer(self) -> Result<PackedBlocks> {
        let (ids, mut overflow) = (IdTable::from_ids(&self.table)?.bind_all(), Overflow::default());
        let pack = |state: &String| {
            let block = Block::pack(&state.parse::<BlockState>()?, &ids, &mut overflow)?;
            Ok(crate::text::hex(&block.to_bytes()))
        };
        let blocks = self.states.iter().map(pack).collect::<Result<_>>()?;
        let entry = |index| overflow.properties(index).map(BTreeMap::from_iter);
        Ok(PackedBlocks { blocks, overflow: (0..overflow.len() as u32).map(entry).collect::<Result<_>>()? })
    }
}

/// Binds registered blocks against a world's id table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Bind {
    /// The table as it was saved.
    pub table: Vec<String>,
    /// The block ids that are registered, in order. Air always is.
    pub registered: Vec<String>,
}

/// The result of [`Bind`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BoundTable {
    /// The table as it is to be saved.
    pub table: Vec<String>,
    /// How many ids were new to it.
    pub appended: u32,
    /// For each handle, whether its id is registered.
    pub live: Vec<bool>,
}

impl Operation for Bind {
    const NAME: &'static str = "store.bind";
    type Output = BoundTable;

    fn answer(self) -> Result<BoundTable> {
        let mut table = IdTable::from_ids(&self.table)?;
        let binding = table.bind(&Registration::of(&self.registered)?)?;
        let table = table.ids().map(String::from).collect();
        Ok(BoundTable { table, appended: binding.appended as u32, live: binding.live })
    }
}

/// Writes, finds and removes chunks in an empty store.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Names {
    /// What to do, in order.
    pub steps: Vec<NameStep>,
}

/// One step of [`Names`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NameStep {
    /// What to do.
    #[serde(rename = "do")]
    pub action: NameAction,
    /// The chunk's path, such as `746_a9e_09d`.
    pub path: String,
}

/// What a [`NameStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NameAction {
    /// Adds the chunk, or replaces it.
    Write,
    /// Looks it up.
    Find,
    /// Removes it, if it is there.
    Remove,
}

/// The result of [`Names`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NamedChunks {
    /// For each step, the name of the chunk that was written, found or removed, or `null` if there was none.
    pub names: Vec<Option<String>>,
}

impl Operation for Names {
    const NAME: &'static str = "store.names";
    type Output = NamedChunks;

    fn answer(self) -> Result<NamedChunks> {
        let mut buckets = BTreeMap::<u32, BTreeMap<ChunkPath, ChunkName>>::new();
        let step = |step: &NameStep| {
            let path: ChunkPath = step.path.parse()?;
            let (hash, bucket) = (path.hash(), buckets.entry(path.hash()).or_default());
            let name = match step.action {
                NameAction::Write => {
                    let free = ChunkName::first_free(hash, bucket.values().copied());
                    Some(*bucket.entry(path).or_insert(free))
                }
                NameAction::Find => bucket.get(&path).copied(),
                NameAction::Remove => bucket.remove(&path),
            };
            Ok(name.map(|name| name.to_string()))
        };
        Ok(NamedChunks { names: self.steps.iter().map(step).collect::<Result<_>>()? })
    }
}
