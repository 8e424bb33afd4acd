//! Opening a store, and what an engine reads from it.

use std::path::{Path, PathBuf};

use super::database::{Readers, Rows};
use super::{BoundRegistry, Builder, ChunkName, ChunkPath, IdTable, Record, Registration, level};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::storage::{Form, STORE_DATABASE, is_store};

// The names of notes.
/// `world`, or `folder` for regions without a world around them.
pub(super) const FORM: &str = "form";
/// The length of the id table at the last commit.
pub(super) const HANDLES: &str = "handles";

/// An engine store. Opening and reading never write to it.
///
/// ```
/// use chunkproof::store::{ChunkPath, Record, Registration, Store, Terrain};
/// use chunkproof::storage::ChunkKey;
/// use chunkproof::{BlockPos, Dimension, Limits, World};
///
/// let folder = tempfile::tempdir()?;
/// let (path, pos) = (folder.path().join("world.store"), BlockPos::new(1, 64, 3));
/// let mut store = Store::create(&path, &Registration::of(["mod:lamp"])?, &Limits::DEFAULT)?;
///
/// let mut chunk = Terrain::empty(pos.chunk());
/// chunk.set(pos, &"mod:lamp[lit=true]".parse()?, store.registry())?;
/// let key = ChunkKey::terrain(&Dimension::OVERWORLD, pos.chunk());
/// store.save(&[(ChunkPath::of(&key)?, Some(Record::Terrain(chunk)))])?;
///
/// assert_eq!(World::open(&path)?.block(&Dimension::OVERWORLD, pos)?.to_string(), "mod:lamp[lit=true]");
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Debug)]
pub struct Store {
    pub(super) path: PathBuf,
    pub(super) form: Form,
    pub(super) limits: Limits,
    pub(super) ids: BoundRegistry,
    /// Whether every id that is met counts as registered.
    pub(super) registers_all: bool,
    pub(super) patch: bool,
    pub(super) readers: Readers,
    appended: usize,
}

impl Store {
    /// The note that makes a store a patch. Its value is the patch's own format version.
    pub(crate) const PATCH: &str = "patch";

    /// Makes an empty store, whose id table follows the order of registration. Nothing is overwritten.
    pub fn create(path: impl AsRef<Path>, registration: &Registration, limits: &Limits) -> Result<Self> {
        let binding = IdTable::new().bind(registration)?;
        Builder::new(path.as_ref(), Form::World, binding.registry, limits)?.publish()?;
        Ok(Self { appended: binding.appended, ..Self::open_with(path, registration, limits)? })
    }

    /// Opens a store as the commands do: every id that it has, or is given, counts as registered.
    pub fn open(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let path: PathBuf = path.as_ref().components().collect();
        if !is_store(&path) {
            path.metadata().in_file(&path)?;
            return Err(Error::invalid(format!("not a store: it has no {STORE_DATABASE}")).at(path.display()));
        }
        let database = path.join(STORE_DATABASE);
        let readers = Readers::open(&path).in_file(&database)?;
        let notes = readers.with(|rows| Ok((rows.note(FORM)?, rows.note(Self::PATCH)?, handles_in_use(rows)?)));
        let (form, patch, handles) = notes.in_file(&database)?;
        let form = if form.as_deref() == Some("folder") { Form::Folder } else { Form::World };
        let ids = saved_table(&path, handles)?.bind_all();
        Ok(Self { path, form, limits: *limits, ids, registers_all: true, patch: patch.is_some(), readers, appended: 0 })
    }

    /// Opens a store as an engine does, binding its blocks against the id table. The ids that this
    /// appends reach the disk with the first write.
    pub fn open_with(path: impl AsRef<Path>, registration: &Registration, limits: &Limits) -> Result<Self> {
        let store = Self::open(path, limits)?;
        let binding = store.ids.table().clone().bind(registration).in_file(&store.path)?;
        Ok(Self { ids: binding.registry, appended: binding.appended, registers_all: false, ..store })
    }

    /// The registered blocks, with their handles.
    pub fn registry(&self) -> &BoundRegistry {
        &self.ids
    }

    /// How many ids were new to the table when it was opened.
    pub fn appended(&self) -> usize {
        self.appended
    }

    /// Whether it holds changes to a base world, and not a whole one.
    pub fn is_patch(&self) -> bool {
        self.patch
    }

    /// The chunk at a path, orphans and all.
    pub fn load(&self, path: &ChunkPath) -> Result<Option<Record>> {
        self.record(path).with_place(|| format!("{}: chunk {path}", self.path.display()))
    }

    /// What the chunk at a path is called.
    pub fn name_of(&self, path: &ChunkPath) -> Result<Option<ChunkName>> {
        self.read(|rows| rows.chunk(path, |name, _| name))
    }

    /// The path of every chunk, in no useful order.
    pub fn paths(&self) -> Result<Vec<ChunkPath>> {
        self.read(Rows::paths)
    }

    pub(crate) fn note(&self, name: &str) -> Result<Option<String>> {
        self.read(|rows| rows.note(name))
    }

    /// The values of the notes that are named `kind`, a space, and anything.
    pub(crate) fn notes(&self, kind: &str) -> Result<Vec<String>> {
        self.read(|rows| rows.notes(kind))
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Rows) -> Result<T>) -> Result<T> {
        self.readers.with(read).in_file(&self.path)
    }

    /// As [`Store::load`], but errors name no place.
    pub(super) fn record(&self, path: &ChunkPath) -> Result<Option<Record>> {
        let Some(bytes) = self.readers.with(|rows| rows.chunk(path, |_, bytes| bytes))? else { return Ok(None) };
        let (record, known) = (Record::decode(&bytes, &self.limits)?, self.ids.table().handle_count());
        // A block that another process has registered since must not pass for air.
        if matches!(&record, Record::Terrain(terrain) if terrain.any(|block| usize::from(block.handle.0) >= known))
            && self.readers.with(handles_in_use)? > known
        {
            return Err(Error::new(ErrorKind::Conflict, "it was saved after the store was opened; open it again"));
        }
        Ok(Some(record))
    }
}

pub(super) fn handles_in_use(rows: &Rows) -> Result<usize> {
    let count = rows.note(HANDLES)?.and_then(|count| count.parse().ok()).filter(|&count| count <= IdTable::MAX_LEN);
    count.ok_or_else(|| Error::malformed(format!("its note `{HANDLES}` is missing or damaged")))
}

/// The table in `level.dat`. If that is older than the database, the handles that it lacks are never given out again.
pub(super) fn saved_table(folder: &Path, handles: usize) -> Result<IdTable> {
    let mut table = level::read(folder)?;
    while table.handle_count() < handles {
        table.push("")?;
    }
    Ok(table)
}
