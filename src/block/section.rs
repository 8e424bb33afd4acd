//! A section's blocks as state ids, held for reading and editing.

use super::{Registry, StateId};
use crate::error::{Error, Result};
use crate::palette::Container;

/// The 4,096 blocks of a section, as ids of one registry. Cells are numbered by [`BlockPos::cell`](crate::BlockPos::cell).
///
/// [`Container`] tells how they are held.
///
/// ```
/// use chunkproof::block::{BlockSection, Registry};
///
/// let registry = Registry::embedded();
/// let [air, stone] = ["air", "stone"].map(|name| registry.resolve(name, []).unwrap().id());
/// let mut section = BlockSection::filled(registry, air)?;
/// assert_eq!(section.set(0, stone)?, air);
/// assert_eq!(section.get(0), stone);
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlockSection<'r> {
    registry: &'r Registry,
    cells: Container<StateId>,
}

impl<'r> BlockSection<'r> {
    /// A section with one state in every cell.
    pub fn filled(registry: &'r Registry, state: StateId) -> Result<Self> {
        check(registry, state)?;
        Ok(Self { registry, cells: Container::filled(state) })
    }

    /// A section from a palette, and an index into it for each cell.
    pub fn from_indexes(registry: &'r Registry, palette: &[StateId], indexes: &[u16]) -> Result<Self> {
        palette.iter().try_for_each(|&state| check(registry, state))?;
        Ok(Self { registry, cells: Container::from_indexes(palette, indexes)? })
    }

    /// The registry that the ids belong to.
    pub fn registry(&self) -> &'r Registry {
        self.registry
    }

    /// The state in a cell.
    ///
    /// # Panics
    /// If `cell` is not below 4,096.
    #[inline]
    pub fn get(&self, cell: usize) -> StateId {
        self.cells.get(cell)
    }

    /// Puts a state in a cell, and returns the one that was there. An id outside the registry is an error.
    ///
    /// # Panics
    /// If `cell` is not below 4,096.
    #[inline]
    pub fn set(&mut self, cell: usize, state: StateId) -> Result<StateId> {
        check(self.registry, state)?;
        Ok(self.cells.set(cell, state))
    }

    /// Frees the room of states that are no longer in use.
    pub fn compact(&mut self) {
        self.cells.compact();
    }

    /// The cells, to count or pack.
    pub fn cells(&self) -> &Container<StateId> {
        &self.cells
    }
}

#[inline]
fn check(registry: &Registry, state: StateId) -> Result<()> {
    if usize::from(state.0) < registry.state_count() { Ok(()) } else { Err(no_such_state(registry, state)) }
}

#[cold]
fn no_such_state(registry: &Registry, state: StateId) -> Error {
    Error::invalid(format!("no block state has id {}; the registry holds {}", state.0, registry.state_count()))
}
