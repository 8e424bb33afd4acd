//! Keeping a binding table as chunks load and unload.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use uuid::Uuid;

use super::{EntityHandle, EntitySlots, UuidTable};
use crate::chunk::each_uuid;
use crate::error::{Error, Result};
use crate::nbt::CompoundRef;
use crate::storage::ChunkKey;

/// The entities of the chunks that are loaded, each with a handle.
///
/// Real worlds repeat UUIDs. Every such entity is loaded; the first has the binding, and when it
/// unloads the next gets it.
#[derive(Debug)]
pub struct LoadedEntities {
    slots: EntitySlots,
    table: UuidTable,
    chunks: BTreeMap<ChunkKey, Vec<(Uuid, EntityHandle)>>,
    /// The entities whose UUID another has, in the order that they loaded.
    waiting: HashMap<Uuid, VecDeque<EntityHandle>>,
}

impl LoadedEntities {
    /// Nothing is loaded.
    pub fn new() -> Self {
        let slots = EntitySlots::new();
        Self { table: UuidTable::new(slots.owner()), slots, chunks: BTreeMap::new(), waiting: HashMap::default() }
    }

    /// Gives a handle to each entity of a chunk that has a UUID, passengers too, and binds them in one batch.
    ///
    /// `root` is an entity chunk or, before 1.17, a terrain chunk.
    pub fn load(&mut self, key: &ChunkKey, root: CompoundRef<'_>) -> Result<&[(Uuid, EntityHandle)]> {
        if self.chunks.contains_key(key) {
            return Err(Error::invalid("it is already loaded").at(key));
        }
        let (mut uuids, mut loaded) = (Vec::new(), Vec::new());
        each_uuid(root, &mut |ints| {
            uuids.push(Uuid::from_u128(ints.into_iter().fold(0, |bits, int| bits << 32 | u128::from(int as u32))));
        });
        if let Err(error) = self.bind(uuids, &mut loaded) {
            loaded.iter().for_each(|&(_, handle)| _ = self.slots.despawn(handle));
            return Err(error.at(key));
        }
        Ok(self.chunks.entry(key.clone()).or_insert(loaded))
    }

    fn bind(&mut self, uuids: Vec<Uuid>, loaded: &mut Vec<(Uuid, EntityHandle)>) -> Result<()> {
        uuids.into_iter().try_for_each(|uuid| self.slots.spawn().map(|handle| loaded.push((uuid, handle))))?;
        self.table.grow(self.slots.slot_count())?;
        let mut seen = HashSet::default();
        let (first, repeats): (Vec<(Uuid, EntityHandle)>, Vec<_>) = (loaded.iter().copied())
            .filter(|(uuid, _)| !uuid.is_nil())
            .partition(|&(uuid, _)| seen.insert(uuid) && self.table.resolve(uuid, &self.slots).is_none());
        self.table.activate(&first, &self.slots)?;
        repeats.into_iter().for_each(|(uuid, handle)| self.waiting.entry(uuid).or_default().push_back(handle));
        Ok(())
    }

    /// Ends the entities of a chunk, if it is loaded.
    pub fn unload(&mut self, key: &ChunkKey) -> Result<()> {
        let mut freed = Vec::new();
        for (uuid, handle) in self.chunks.remove(key).unwrap_or_default() {
            self.slots.despawn(handle);
            freed.extend(self.table.detach(handle)?);
            self.waiting.get_mut(&uuid).into_iter().for_each(|queue| queue.retain(|&waiting| waiting != handle));
        }
        let heir = |uuid| Some((uuid, self.waiting.get_mut(&uuid)?.pop_front()?));
        let heirs: Vec<_> = freed.into_iter().filter_map(heir).collect();
        self.waiting.retain(|_, queue| !queue.is_empty());
        self.table.activate(&heirs, &self.slots)
    }

    /// The loaded entity that has a UUID.
    pub fn resolve(&mut self, uuid: Uuid) -> Option<EntityHandle> {
        self.table.resolve(uuid, &self.slots)
    }

    /// The table, for its revision and its reverse map.
    pub fn table(&self) -> &UuidTable {
        &self.table
    }
}

impl Default for LoadedEntities {
    fn default() -> Self {
        Self::new()
    }
}
