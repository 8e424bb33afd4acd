//! Making a new store from a world, or from parts of one.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::database::{RegionRow, Rows, Slots};
use super::open::{FORM, HANDLES};
use super::{BoundRegistry, ChunkPath, Handle, IdTable, Record, level};
use crate::anvil::{Exported, refuse_inside, refuse_unfinished};
use crate::durable::Staged;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::ChunkPos;
use crate::region::{self, Region};
use crate::storage::{
    ChunkKind, FileEntry, Form, RegionEntry, RegionKey, STORE_DATABASE, Storage, StoredRegion, open_listed,
};
use crate::text::counted;

/// Chunks that are encoded at once: enough that threads seldom wait for each other.
const WINDOW: usize = 64;

/// What an import wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Imported {
    /// The store, and what it holds.
    #[serde(flatten)]
    pub written: Exported,
    /// The length of its id table.
    pub block_ids: usize,
    /// What is wrong with each region that is kept as the files that it was. Their chunks are not counted.
    pub damaged_regions: Vec<String>,
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, with {}", self.written, counted(self.block_ids as u64, "block id"))
    }
}

/// Copies a world into a new store, registering each block id as it is met. `progress` is called
/// for each chunk. Nothing is overwritten, and a failure leaves nothing behind.
///
/// The store does not depend on the number of threads. Damage is carried, and neither mended nor lost.
pub fn import(source: &dyn Storage, destination: &Path, progress: &(dyn Fn() + Sync)) -> Result<Imported> {
    let mut builder = Builder::of(source, destination)?;
    let mut damaged_regions = Vec::new();
    for entry in source.regions()? {
        let unread = match open_listed(source, &entry) {
            Ok(region) => builder.try_region(source, &entry, &*region, &region.chunks(), progress)?.err(),
            Err(error) => Some(error),
        };
        if let Some(error) = unread {
            damaged_regions.push(error.to_string());
            builder.add_damaged(source, &entry, error)?;
        }
    }
    source.files()?.iter().try_for_each(|file| builder.add_file(source, file))?;
    let block_ids = builder.ids.table().handle_count();
    Ok(Imported { written: builder.publish()?, block_ids, damaged_regions })
}

/// A store that no one can see yet. Dropping it removes it.
pub(crate) struct Builder {
    // The database must close before its folder goes.
    rows: Rows,
    staged: Staged,
    ids: BoundRegistry,
    limits: Limits,
    written: Exported,
}

/// What became of a chunk on a worker thread.
enum Prepared {
    Encoded(Vec<u8>),
    /// It has these ids, in this order, which are not in the table yet.
    Needs(Vec<String>),
    Absent,
    Unread(Error),
}

impl Builder {
    pub(super) fn new(destination: &Path, form: Form, ids: BoundRegistry, limits: &Limits) -> Result<Self> {
        let staged = Staged::folder(destination)?;
        let rows = Rows::create(staged.path()).in_file(destination)?;
        rows.put_note(FORM, if form == Form::World { "world" } else { "folder" }).in_file(destination)?;
        Ok(Self {
            rows,
            staged,
            ids,
            limits: *limits,
            written: Exported { path: destination.into(), ..Exported::default() },
        })
    }

    /// Starts a store for the contents of `source`.
    pub fn of(source: &dyn Storage, destination: &Path) -> Result<Self> {
        if source.form() == Form::File {
            return Err(Error::invalid("a store holds a world or regions, not one file").at(source.path().display()));
        }
        refuse_unfinished(source)?;
        source.refuse_lossy_copy()?;
        refuse_inside(source.path(), destination)?;
        Self::new(destination, source.form(), IdTable::new().bind_all(), source.limits())
    }

    /// Adds a region, with those of `chunks` that it has.
    pub fn add_region(&mut self, source: &dyn Storage, entry: &RegionEntry, chunks: &[ChunkPos]) -> Result<()> {
        self.try_region(source, entry, &*open_listed(source, entry)?, chunks, &|| {})?
    }

    /// The inner error is that of a chunk that cannot be read, after which nothing of the region has been added.
    fn try_region(
        &mut self,
        source: &dyn Storage,
        entry: &RegionEntry,
        region: &dyn StoredRegion,
        chunks: &[ChunkPos],
        progress: &(dyn Fn() + Sync),
    ) -> Result<Result<()>> {
        let (key, mut slots, mut ready) = (&entry.key, Slots::EMPTY, Vec::new());
        for window in chunks.chunks(WINDOW) {
            let Self { rows, ids, limits, written, .. } = self;
            let prepare_all = |ids: &BoundRegistry, chunks: &[ChunkPos]| {
                let each = |&pos| prepare(region, key.kind, pos, ids, limits).with_place(|| region.place(pos));
                chunks.par_iter().with_max_len(1).map(each).collect::<Vec<_>>()
            };
            // One window is inserted while the next is encoded.
            let (inserted, prepared) = rayon::join(|| insert(&mut *rows, key, &mut ready), || prepare_all(ids, window));
            inserted.in_file(&written.path)?;
            let mut prepared = prepared.into_iter().collect::<Result<Vec<_>>>()?;

            // Ids are appended in the order of the chunks, and those chunks are then done again.
            let mut again = Vec::new();
            for (&pos, prepared) in window.iter().zip(&prepared) {
                if let Prepared::Needs(needed) = prepared {
                    needed.iter().try_for_each(|id| ids.admit(id).map(drop)).with_place(|| region.place(pos))?;
                    again.push(pos);
                }
            }
            let needing = prepared.iter_mut().filter(|prepared| matches!(prepared, Prepared::Needs(_)));
            for (prepared, done) in needing.zip(prepare_all(ids, &again)) {
                *prepared = done?;
            }

            for (&pos, prepared) in window.iter().zip(prepared) {
                match prepared {
                    Prepared::Encoded(bytes) => {
                        slots.set(pos.slot(), true);
                        ready.push((pos, Some(bytes)));
                    }
                    Prepared::Absent => {}
                    Prepared::Needs(_) => {
                        return Err(
                            Error::new(ErrorKind::Conflict, "it changed while it was being read").at(region.place(pos))
                        );
                    }
                    Prepared::Unread(error) => {
                        let mut added = slots.chunks(key.pos).into_iter().map(|pos| (pos, None)).collect();
                        return insert(rows, key, &mut added).in_file(&written.path).map(|()| Err(error));
                    }
                }
                progress();
            }
        }
        insert(&mut self.rows, key, &mut ready).in_file(&self.written.path)?;
        self.written.chunks += slots.count();
        self.put_region(source, entry, Some(slots)).map(Ok)
    }

    /// Keeps a region file and its `.mcc` files byte for byte. Fails with `damage` if that is not what went wrong.
    fn add_damaged(&mut self, source: &dyn Storage, entry: &RegionEntry, damage: Error) -> Result<()> {
        let file = source.region_path(entry);
        if damage.kind().is_about_the_system() || !file.is_file() {
            return Err(damage);
        }
        let path = stored_path(source, entry);
        let mut files = vec![(file.clone(), path.clone())];
        if let Ok(region) = Region::open_at(&file, entry.key.pos, &self.limits) {
            let names = region.chunks().filter(|&pos| region.is_external(pos)).map(region::external_name);
            let externals = names.map(|name| (file.with_file_name(&name), path.with_file_name(&name)));
            files.extend(externals.filter(|(file, _)| file.exists()));
        }
        for (file, path) in files {
            self.rows
                .put_file(&path, None, &mut File::open(&file).in_file(&file)?)
                .with_place(|| self.copying(file.display()))?;
        }
        self.put_region(source, entry, None)
    }

    fn put_region(&mut self, source: &dyn Storage, entry: &RegionEntry, slots: Option<Slots>) -> Result<()> {
        self.written.regions += 1;
        let entry = RegionEntry { key: entry.key.clone(), path: stored_path(source, entry) };
        self.rows.put_region(&RegionRow { entry, slots }).in_file(&self.written.path)
    }

    pub fn add_file(&mut self, source: &dyn Storage, file: &FileEntry) -> Result<()> {
        self.written.files += 1;
        let put = self.rows.put_file(&file.path, Some(&file.name), &mut source.open_file(file)?);
        put.with_place(|| self.copying(source.file_place(file)))
    }

    fn copying(&self, file: impl fmt::Display) -> String {
        format!("copying {file} to {}", self.written.path.display())
    }

    pub fn add_note(&mut self, name: &str, value: &str) -> Result<()> {
        self.rows.put_note(name, value).in_file(&self.written.path)
    }

    /// Puts the store at its destination, in one step.
    pub fn publish(mut self) -> Result<Exported> {
        self.add_note(HANDLES, &self.ids.table().handle_count().to_string())?;
        let Self { rows, staged, ids, written, .. } = self;
        rows.commit().in_file(&written.path)?;
        staged.write(level::LEVEL, &level::encode(ids.table())?)?;
        let database = File::options().write(true).open(staged.path().join(STORE_DATABASE));
        database.and_then(|database| database.sync_all()).in_file(&written.path)?;
        staged.publish().map(|()| written)
    }
}

/// A region file that was opened alone may have any name, but in a folder it needs the game's.
fn stored_path(source: &dyn Storage, entry: &RegionEntry) -> PathBuf {
    if source.form() == Form::Region { region::file_name(entry.key.pos).into() } else { entry.path.clone() }
}

/// Takes `&mut` since a connection can be sent to another thread, but not shared.
fn insert(rows: &mut Rows, region: &RegionKey, chunks: &mut Vec<(ChunkPos, Option<Vec<u8>>)>) -> Result<()> {
    chunks.drain(..).try_for_each(|(pos, bytes)| rows.put_chunk(&ChunkPath::of(&region.chunk(pos))?, bytes.as_deref()))
}

fn prepare(
    region: &dyn StoredRegion,
    kind: ChunkKind,
    pos: ChunkPos,
    ids: &BoundRegistry,
    limits: &Limits,
) -> Result<Prepared> {
    let payload = match region.read(pos) {
        Ok(Some(payload)) => payload,
        Ok(None) => return Ok(Prepared::Absent),
        Err(error) => return Ok(Prepared::Unread(error)),
    };
    if kind != ChunkKind::Terrain {
        return Record::Whole(payload).encode(limits).map(Prepared::Encoded);
    }
    let (mut needed, mut seen) = (Vec::new(), HashSet::default());
    let mut resolve = |id: &str| {
        Ok(ids.handle(id).unwrap_or_else(|| {
            needed.extend(seen.insert(id.to_owned()).then(|| id.to_owned()));
            Handle::AIR
        }))
    };
    let record = Record::lift(&payload, &mut resolve, limits)?;
    if needed.is_empty() {
        record.encode_or_whole(&payload, limits).map(Prepared::Encoded)
    } else {
        Ok(Prepared::Needs(needed))
    }
}
