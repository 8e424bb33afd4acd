//! The binding table between UUIDs and entity handles.

use std::collections::TryReserveError;

use uuid::Uuid;

use super::{Entities, EntityHandle};
use crate::error::{Error, ErrorKind, Result};

type Bound = (Uuid, EntityHandle);

/// Binds UUIDs to the entities of one owner. A call that fails changes nothing, and none does I/O.
///
/// ```
/// use chunkproof::store::entities::{EntitySlots, Uuid, UuidTable};
///
/// let mut entities = EntitySlots::new();
/// let (cow, uuid) = (entities.spawn()?, Uuid::from_u128(7));
/// let mut table = UuidTable::new(entities.owner());
/// table.grow(entities.slot_count())?;
/// table.activate(&[(uuid, cow)], &entities)?;
/// assert_eq!(table.resolve(uuid, &entities), Some(cow));
///
/// entities.despawn(cow);
/// let pig = entities.spawn()?;
/// assert_eq!((pig.slot, table.uuid_of(pig), table.resolve(uuid, &entities)), (cow.slot, None, None));
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UuidTable {
    owner: u64,
    /// Sorted by UUID.
    forward: Vec<Bound>,
    /// The same bindings, by slot.
    reverse: Vec<Option<Bound>>,
    revision: u64,
}

impl UuidTable {
    /// A table with no slots.
    pub fn new(owner: u64) -> Self {
        Self { owner, forward: Vec::new(), reverse: Vec::new(), revision: 0 }
    }

    /// Sizes it for the slots below `slots`. It never shrinks.
    pub fn grow(&mut self, slots: usize) -> Result<()> {
        self.reverse.try_reserve(slots.saturating_sub(self.reverse.len())).map_err(no_memory)?;
        self.reverse.resize(slots.max(self.reverse.len()), None);
        Ok(())
    }

    /// Makes room for this many more bindings.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        self.forward.try_reserve(additional).map_err(no_memory)
    }

    /// The number of bindings, counting those whose entity has died unnoticed.
    pub fn len(&self) -> usize {
        self.forward.len()
    }

    /// Whether it has no bindings.
    pub fn is_empty(&self) -> bool {
        self.forward.is_empty()
    }

    /// Rises by one with each batch that is published and each binding that is removed. While it stays
    /// the same, a UUID that did not resolve still does not.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Publishes all of these bindings, or none: not if a handle is dead, foreign, bound or out of range,
    /// nor if a UUID is nil, repeated or bound. A dead entity's binding gives way.
    pub fn activate(&mut self, batch: &[(Uuid, EntityHandle)], entities: &impl Entities) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        batch.iter().try_for_each(|&bound| self.check(bound, entities).map_err(|why| refusal(bound.0, why)))?;
        let mut sorted = Vec::new();
        sorted.try_reserve_exact(batch.len()).map_err(no_memory)?;
        sorted.extend_from_slice(batch);
        sorted.sort_unstable_by_key(|(_, handle)| handle.slot);
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].1.slot == pair[1].1.slot) {
            return Err(refusal(pair[0].0, "its entity is in the batch twice"));
        }
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(refusal(pair[0].0, "it is in the batch twice"));
        }
        self.reserve(sorted.len())?;

        // Nothing fails from here on.
        let mut displaced = false;
        for &(uuid, handle) in &sorted {
            if let Some(dead) = self.find(uuid).filter(|&dead| self.uuid_of(dead).is_some()) {
                (self.reverse[dead.slot as usize], displaced) = (None, true);
            }
            displaced |= self.reverse[handle.slot as usize].replace((uuid, handle)).is_some();
        }
        if displaced {
            self.forward.retain(|&bound| self.reverse[bound.1.slot as usize] == Some(bound));
        }
        self.merge(&sorted);
        self.revision += 1;
        Ok(())
    }

    /// Removes an entity's binding, and returns its UUID if it had one. Only a foreign handle is an error.
    pub fn detach(&mut self, handle: EntityHandle) -> Result<Option<Uuid>> {
        if handle.owner != self.owner {
            return Err(Error::invalid(format!("{handle:?} belongs to another owner")));
        }
        Ok(self.uuid_of(handle).inspect(|&uuid| self.remove(uuid)))
    }

    /// The living entity that has a UUID. A binding to a dead one is removed, and reported missing.
    pub fn resolve(&mut self, uuid: Uuid, entities: &impl Entities) -> Option<EntityHandle> {
        let handle = self.find(uuid)?;
        if entities.is_alive(handle) {
            return Some(handle);
        }
        self.remove(uuid);
        None
    }

    /// The UUID of this very entity. One that has been given a used slot inherits nothing.
    pub fn uuid_of(&self, handle: EntityHandle) -> Option<Uuid> {
        let (uuid, bound) = (*self.reverse.get(handle.slot as usize)?)?;
        (bound == handle).then_some(uuid)
    }

    fn check(&self, (uuid, handle): Bound, entities: &impl Entities) -> Result<(), &'static str> {
        Err(match self.reverse.get(handle.slot as usize) {
            _ if uuid.is_nil() => "it is nil",
            _ if handle.owner != self.owner => "its entity belongs to another owner",
            None => "its entity's slot is out of range",
            _ if !entities.is_alive(handle) => "its entity is dead",
            Some(Some((_, bound))) if entities.is_alive(*bound) => "its entity already has a UUID",
            _ if self.find(uuid).is_some_and(|bound| entities.is_alive(bound)) => "another entity has it",
            _ => return Ok(()),
        })
    }

    fn position(&self, uuid: Uuid) -> Option<usize> {
        self.forward.binary_search_by_key(&uuid, |&(uuid, _)| uuid).ok()
    }

    fn find(&self, uuid: Uuid) -> Option<EntityHandle> {
        self.position(uuid).map(|at| self.forward[at].1)
    }

    fn remove(&mut self, uuid: Uuid) {
        if let Some(at) = self.position(uuid) {
            let (_, handle) = self.forward.remove(at);
            self.reverse[handle.slot as usize] = None;
            self.revision += 1;
        }
    }

    /// Merges from the back, into room that has been reserved, so that each binding moves once.
    fn merge(&mut self, sorted: &[Bound]) {
        let mut end = self.forward.len();
        self.forward.extend_from_slice(sorted);
        for (before, &bound) in sorted.iter().enumerate().rev() {
            let at = self.forward[..end].partition_point(|&(uuid, _)| uuid < bound.0);
            self.forward.copy_within(at..end, at + before + 1);
            (self.forward[at + before], end) = (bound, at);
        }
    }
}

fn refusal(uuid: Uuid, why: &str) -> Error {
    Error::invalid(format!("cannot bind {uuid}, so none of its batch is bound: {why}"))
}

fn no_memory(error: TryReserveError) -> Error {
    Error::new(ErrorKind::Limit, format!("the table of UUIDs cannot grow: {error}"))
}
