//! Changing a store, one transaction at a time.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::database::{RegionRow, Rows, Slots};
use super::open::{HANDLES, handles_in_use, saved_table};
use super::{ChunkPath, Record, Store, level};
use crate::anvil::{dimension_folder, modern_name, old_dimension_folder};
use crate::compression::Codec;
use crate::durable::{self, FolderLock};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::region::{self, Payload};
use crate::storage::{Changes, ChunkKey, ChunkKind, Form, RegionEntry, RegionKey};

/// A chunk's new bytes, or `None` to remove it.
type Encoded = (ChunkPath, Option<Vec<u8>>);

impl Store {
    /// Writes these chunks, and removes those given as `None`: all of them, or none. Orphans are kept.
    ///
    /// Their handles must be from this store's [registry](Store::registry).
    pub fn save(&mut self, chunks: &[(ChunkPath, Option<Record>)]) -> Result<()> {
        self.transact(|store, rows| {
            let mut encoded = Vec::new();
            for (path, record) in chunks {
                record.iter().try_for_each(|record| store.reserve_handles(record))?;
                let bytes = record.as_ref().map(|record| record.encode(&store.limits)).transpose();
                encoded.push((path.clone(), bytes.at(format_args!("chunk {path}")).in_file(&store.path)?));
            }
            store.put_chunks(rows, &encoded).in_file(&store.path)
        })
    }

    /// Replaces every orphan with air, for good, and returns the number of chunks that had one.
    /// Their ids keep their places in the table.
    pub fn purge_orphans(&mut self) -> Result<u64> {
        self.transact(|store, rows| {
            let purge = |path: &ChunkPath| {
                let record = rows.chunk(path, |_, bytes| Record::decode(&bytes, &store.limits))?.transpose()?;
                match record {
                    Some(Record::Terrain(mut terrain)) if terrain.has_orphans(&store.ids) => {
                        terrain.purge_orphans(&store.ids)?;
                        rows.put_chunk(path, Some(&Record::Terrain(terrain).encode(&store.limits)?)).map(|()| 1)
                    }
                    _ => Ok(0),
                }
            };
            let purge_all = || rows.paths()?.iter().map(|path| purge(path).at(format_args!("chunk {path}"))).sum();
            Result::in_file(purge_all(), &store.path)
        })
    }

    pub(super) fn commit_changes(&mut self, changes: &Changes) -> Result<()> {
        if changes.is_empty() && !self.readers.reads_a_copy() {
            return Ok(());
        }
        self.transact(|store, rows| {
            // All reading comes first: once the transaction outgrows its cache, it keeps readers out.
            changes.verify(store)?;
            let mut encoded = Vec::new();
            for (key, payload) in &changes.chunks {
                let path = ChunkPath::of(key)?;
                let bytes = payload.as_ref().map(|payload| store.encode_edited(key, &path, payload)).transpose();
                encoded.push((path, bytes.with_place(|| store.place(key))?));
            }
            store.put_chunks(rows, &encoded).and_then(|()| store.put_files(rows, &changes.files)).in_file(&store.path)
        })
    }

    /// Runs `work` with every other writer kept out. The id table reaches the disk before the commit does.
    fn transact<T>(&mut self, work: impl FnOnce(&mut Self, &Rows) -> Result<T>) -> Result<T> {
        let _lock = FolderLock::take(&self.path)?;
        let rows = Rows::begin(&self.path).in_file(&self.path)?;
        self.readers.drop_copy();
        let handles = handles_in_use(&rows).in_file(&self.path)?;
        let saved = saved_table(&self.path, handles)?;
        if !saved.ids().zip(self.ids.table().ids()).all(|(saved, own)| saved == own) {
            return Err(Changes::conflict().at(self.path.join(level::LEVEL).display()));
        }
        for id in saved.ids().skip(self.ids.table().handle_count()) {
            self.ids.append(id, self.registers_all)?;
        }

        let done = work(self, &rows)?;
        let table = self.ids.table();
        if table.handle_count() > saved.handle_count() {
            durable::replace(&self.path.join(level::LEVEL), &level::encode(table)?)?;
        }
        if table.handle_count() > handles {
            rows.put_note(HANDLES, &table.handle_count().to_string()).in_file(&self.path)?;
        }
        rows.commit().in_file(&self.path).map(|()| done)
    }

    /// A handle past the table's end must not come to mean some block that is registered later.
    fn reserve_handles(&mut self, record: &Record) -> Result<()> {
        let Record::Terrain(terrain) = record else { return Ok(()) };
        while terrain.any(|block| usize::from(block.handle.0) >= self.ids.table().handle_count()) {
            self.ids.append("", false)?;
        }
        Ok(())
    }

    /// The bytes for a chunk that was edited as NBT, with what that view does not show.
    fn encode_edited(&mut self, key: &ChunkKey, path: &ChunkPath, payload: &Payload) -> Result<Vec<u8>> {
        if key.kind != ChunkKind::Terrain {
            return Record::Whole(payload.clone()).encode(&self.limits);
        }
        let (ids, all) = (&mut self.ids, self.registers_all);
        let mut record =
            Record::lift(payload, &mut |id| if all { ids.admit(id) } else { ids.require(id) }, &self.limits)?;
        let old = match self.record(path) {
            // Replacing a damaged chunk is a way to mend it.
            Err(error) if error.kind() == ErrorKind::Malformed => None,
            old => old?,
        };
        if let (Record::Terrain(new), Some(Record::Terrain(old))) = (&mut record, &old) {
            new.inherit(old, &self.ids)?;
            if payload.codec == Codec::None {
                new.codec = old.codec;
            }
        }
        self.reserve_handles(&record)?;
        record.encode(&self.limits)
    }

    fn put_chunks(&self, rows: &Rows, chunks: &[Encoded]) -> Result<()> {
        let mut regions: BTreeMap<RegionKey, RegionRow> = BTreeMap::new();
        for (path, bytes) in chunks {
            rows.put_chunk(path, bytes.as_deref())?;
            let Some(key) = path.key() else { continue };
            let row = match regions.entry(key.region()) {
                Entry::Occupied(row) => row.into_mut(),
                Entry::Vacant(place) => match rows.region(place.key())? {
                    Some(row) => place.insert(row),
                    None if bytes.is_none() => continue,
                    None => {
                        let entry = RegionEntry { key: key.region(), path: self.region_path(rows, place.key())? };
                        place.insert(RegionRow { entry, slots: Some(Slots::EMPTY) })
                    }
                },
            };
            let advice = "it was damaged when it was imported; export the store, and repair that world";
            let slots = row.slots.as_mut().ok_or_else(|| Error::malformed(advice).at(key.region()))?;
            slots.set(key.pos.slot(), bytes.is_some());
        }
        regions.values().try_for_each(|row| rows.put_region(row))
    }

    fn put_files(&self, rows: &Rows, changed: &BTreeMap<PathBuf, Option<Vec<u8>>>) -> Result<()> {
        if changed.is_empty() {
            return Ok(());
        }
        let (mut files, (root, modern)): (BTreeMap<_, _>, _) = (rows.files()?.into_iter().collect(), layout(rows)?);
        for (path, bytes) in changed {
            rows.remove_file(path)?;
            let old = files.remove(path);
            let Some(bytes) = bytes else { continue };
            let name = old.unwrap_or_else(|| {
                let parts: Vec<_> =
                    path.strip_prefix(&root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
                let mut name =
                    if modern || self.form != Form::World { parts.join("/") } else { modern_name(&parts.join("/")) };
                while files.values().flatten().any(|taken| *taken == name) {
                    name.push('~');
                }
                Some(name)
            });
            rows.put_file(path, name.as_deref(), &mut &bytes[..])?;
            files.insert(path.clone(), name);
        }
        Ok(())
    }

    /// Where an export is to put a region that the store has not had before.
    fn region_path(&self, rows: &Rows, key: &RegionKey) -> Result<PathBuf> {
        let folder = match rows.sibling(key)? {
            Some(sibling) if sibling.key.kind == key.kind => sibling.path.with_file_name(""),
            Some(sibling) => home(&sibling).join(key.kind.folder()),
            None => {
                let (root, modern) = layout(rows)?;
                let home = if modern { dimension_folder(&key.dimension) } else { old_dimension_folder(&key.dimension) };
                root.join(home).join(key.kind.folder())
            }
        };
        Ok(folder.join(region::file_name(key.pos)))
    }
}

/// The folder of a region's dimension.
fn home(region: &RegionEntry) -> &Path {
    region.path.ancestors().nth(2).unwrap_or(Path::new(""))
}

/// The folder that holds the world's own `level.dat`, and whether the world is laid out as by 26.1.
fn layout(rows: &Rows) -> Result<(PathBuf, bool)> {
    let level = rows.files()?.into_iter().find(|(_, name)| name.as_deref() == Some(level::LEVEL));
    let first = rows.regions()?.0.into_iter().next();
    let modern = first.is_none_or(|row| home(&row.entry).ends_with(dimension_folder(&row.entry.key.dimension)));
    Ok((level.map(|(path, _)| path.with_file_name("")).unwrap_or_default(), modern))
}
