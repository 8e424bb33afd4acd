//! The world that users open: blocks and biomes by position, over any [`Storage`].

mod blocks;
mod edited;
mod open;
mod records;
pub(crate) mod suits;

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex};

use edited::Edited;
pub use open::open_storage;

use crate::anvil::Anvil;
use crate::chunk::{Chunk, ChunkRef};
use crate::error::Result;
use crate::limits::Limits;
use crate::storage::{self, Changes, ChunkKey, ChunkKind, Dimension, Storage};

/// A world, open for reading and editing. Edits stay in memory until [`World::save`].
///
/// ```no_run
/// use chunkproof::{storage::Dimension, world::World};
///
/// let mut world = World::open("saves/New World")?;
/// println!("{}", world.block(&Dimension::OVERWORLD, (12, 64, -3))?);
///
/// world.set_block(&Dimension::OVERWORLD, (12, 64, -3), &"oak_log[axis=x]".parse()?)?;
/// world.save()?;
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Debug)]
pub struct World {
    storage: Box<dyn Storage>,
    /// Terrain chunks being edited. A key is here or in `changes`, never both.
    edited: BTreeMap<ChunkKey, Edited>,
    changes: Changes,
    /// The chunks last read, newest first, so that neighbouring blocks cost no inflating.
    recent: Mutex<VecDeque<(ChunkKey, Arc<Chunk>)>>,
}

impl World {
    /// Opens a world in any layout, a server's folder, a store, a folder of regions, a region file
    /// or an NBT file. `level.dat` stands for its world. Nothing is written or locked.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Limits::DEFAULT)
    }

    /// [`World::open`], with other limits on NBT.
    pub fn open_with(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        open_storage(Anvil::world_of(path.as_ref()), limits).map(Self::from_storage)
    }

    /// A world over any back end, or over a view of one.
    pub fn from_storage(storage: Box<dyn Storage>) -> Self {
        Self { storage, edited: BTreeMap::new(), changes: Changes::default(), recent: Mutex::default() }
    }

    /// What is saved, without the edits that are not.
    pub fn storage(&self) -> &dyn Storage {
        &*self.storage
    }

    /// Gives up the back end, and any unsaved edits.
    pub fn into_storage(self) -> Box<dyn Storage> {
        self.storage
    }

    /// The dimensions that have a region, the game's three first.
    pub fn dimensions(&self) -> Result<Vec<Dimension>> {
        self.storage.dimensions()
    }

    /// Visits every saved terrain chunk in parallel, in bounded memory, and returns each thread's
    /// total. A damaged chunk ends it. [`storage::fold`] can pick regions and pass over damage.
    ///
    /// ```no_run
    /// let world = chunkproof::world::World::open("world")?;
    /// let totals = world.fold_chunks(|| 0, |sections, _key, chunk| Ok(*sections += chunk.sections().count()))?;
    /// println!("{} sections", totals.iter().sum::<usize>());
    /// # Ok::<(), chunkproof::Error>(())
    /// ```
    pub fn fold_chunks<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, &ChunkKey, ChunkRef<'_>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let mut regions = self.storage.regions()?;
        regions.retain(|region| region.key.kind == ChunkKind::Terrain);
        storage::fold(self.storage(), &regions, start, |total, chunk| {
            let chunk = chunk?;
            chunk.with_nbt(|nbt| visit(total, &chunk.key, ChunkRef::new(nbt.compound()?)?))
        })
    }

    /// Saves every edit, or none. After a failure the edits are still held.
    ///
    /// It fails with [`Locked`](crate::ErrorKind::Locked) while the game has the world open, and with
    /// [`Conflict`](crate::ErrorKind::Conflict) if a file that it would replace changed after it was read.
    /// With no edits, it only finishes a save that a crash cut short.
    pub fn save(&mut self) -> Result<()> {
        let encoded = self.edited.iter_mut().map(|(key, edited)| Ok((key.clone(), Some(edited.encode()?))));
        self.changes.chunks.extend(encoded.collect::<Result<Vec<_>>>()?);
        self.edited.clear();
        self.forget_recent();
        self.storage.commit(&self.changes)?;
        self.changes = Changes::default();
        Ok(())
    }

    /// Edits must start from a whole world, so the first finishes any save that was cut short.
    fn start_edit(&mut self) -> Result<()> {
        self.forget_recent();
        if self.edited.is_empty() && self.changes.is_empty() { self.storage.recover() } else { Ok(()) }
    }

    fn forget_recent(&mut self) {
        self.recent = Mutex::default();
    }
}
