//! Entity handles, and whoever gives them out.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, ErrorKind, Result};

/// Names one entity for as long as it lives, and no other after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityHandle {
    /// Who gave it out.
    pub owner: u64,
    /// Its place there, which is reused.
    pub slot: u32,
    /// Tells it from the others that have had its slot.
    pub generation: u32,
}

/// Knows which entities are alive. An engine implements it for its own entity system.
pub trait Entities {
    /// Whether this very entity is alive. Of the handles of one slot, one at most is.
    fn is_alive(&self, handle: EntityHandle) -> bool;
}

/// Gives out entity handles, for an engine that has none of its own.
#[derive(Debug)]
pub struct EntitySlots {
    owner: u64,
    /// A slot is in use while its generation is odd.
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl EntitySlots {
    /// No entities, under an owner that no other [`EntitySlots`] of this process has.
    pub fn new() -> Self {
        static OWNERS: AtomicU64 = AtomicU64::new(1);
        Self { owner: OWNERS.fetch_add(1, Ordering::Relaxed), generations: Vec::new(), free: Vec::new() }
    }

    /// The owner in all of its handles.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// How many slots it has ever needed at once.
    pub fn slot_count(&self) -> usize {
        self.generations.len()
    }

    /// Makes an entity.
    pub fn spawn(&mut self) -> Result<EntityHandle> {
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None => {
                let next = u32::try_from(self.generations.len());
                next.inspect(|_| self.generations.push(0))
                    .map_err(|_| Error::new(ErrorKind::Limit, "no slot is left"))?
            }
        };
        self.generations[slot as usize] += 1;
        Ok(EntityHandle { owner: self.owner, slot, generation: self.generations[slot as usize] })
    }

    /// Ends an entity, and says whether it was alive.
    pub fn despawn(&mut self, handle: EntityHandle) -> bool {
        if !self.is_alive(handle) {
            return false;
        }
        self.generations[handle.slot as usize] = handle.generation.wrapping_add(1);
        // A slot that has run out of generations is not used again.
        if handle.generation != u32::MAX {
            self.free.push(handle.slot);
        }
        true
    }
}

impl Default for EntitySlots {
    fn default() -> Self {
        Self::new()
    }
}

impl Entities for EntitySlots {
    fn is_alive(&self, EntityHandle { owner, slot, generation }: EntityHandle) -> bool {
        owner == self.owner && generation % 2 == 1 && self.generations.get(slot as usize) == Some(&generation)
    }
}
