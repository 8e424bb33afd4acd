//! A store as a world.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::database::{FileReader, RegionRow, Rows, Slots};
use super::{ChunkPath, Record, Store, Tints};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::ChunkPos;
use crate::region::{self, Files, Payload, Region};
use crate::storage::{Changes, ChunkKey, FileEntry, Form, RegionEntry, RegionKey, Storage, StoredRegion};
use crate::text::counted;

impl Storage for Store {
    fn path(&self) -> &Path {
        &self.path
    }

    fn form(&self) -> Form {
        self.form
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        Ok(self.region_rows()?.into_iter().map(|row| row.entry).collect())
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        self.open_region(key, Tints::Refuse)
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        let named =
            self.read(Rows::files)?.into_iter().filter_map(|(path, name)| Some(FileEntry { name: name?, path }));
        let mut files: Vec<_> = named.collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        match files.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => {
                Err(Error::malformed(format!("two files are named {}", pair[0].name)).at(self.path.display()))
            }
            None => Ok(files),
        }
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(FileReader::open(&self.readers, &file.path).with_place(|| self.file_place(file))?))
    }

    fn read_chunk(&self, key: &ChunkKey) -> Result<Option<Payload>> {
        match self.payload(key).with_place(|| self.place(key))? {
            None => self.region(&key.region())?.map_or(Ok(None), |region| region.read(key.pos)),
            found => Ok(found),
        }
    }

    fn file_place(&self, file: &FileEntry) -> String {
        format!("{}: {}", self.path.display(), file.path.display())
    }

    fn commit(&mut self, changes: &Changes) -> Result<()> {
        self.commit_changes(changes)
    }

    fn recover(&mut self) -> Result<()> {
        if self.readers.reads_a_copy() { self.save(&[]) } else { Ok(()) }
    }

    fn refuse_lossy_copy(&self) -> Result<()> {
        self.refuse_patch()?;
        let why =
            "has block ids that are not registered, or are missing from its level.dat; their blocks would become air";
        self.ids
            .orphans()
            .next()
            .map_or(Ok(()), |_| Err(Error::new(ErrorKind::Unsupported, why).at(self.path.display())))
    }

    fn warnings(&self) -> Vec<String> {
        /// Orphans that are named.
        const SHOWN: usize = 8;
        let (lost, orphans): (Vec<_>, Vec<_>) = self.ids.orphans().map(|(_, id)| id).partition(|id| id.is_empty());
        let named = orphans[..orphans.len().min(SHOWN)].join(", ") + if orphans.len() > SHOWN { ", ..." } else { "" };
        let [lost_ids, orphan_ids] = [&lost, &orphans].map(|ids| counted(ids.len() as u64, "block id"));
        let warnings = [
            (self.patch, "a patch: it holds only what changed; `store apply` makes a whole world of it".to_owned()),
            (!orphans.is_empty(), format!("nothing registers {orphan_ids}, whose blocks read as air: {named}")),
            (
                !lost.is_empty(),
                format!("its level.dat lacks {lost_ids}, whose blocks read as air; it may be an old copy"),
            ),
        ];
        let due = warnings.into_iter().filter(|(due, _)| *due);
        due.map(|(_, warning)| format!("{}: {warning}", self.path.display())).collect()
    }
}

impl Store {
    /// Fails if they do not account for every chunk, since a scan or an export would then miss some.
    pub(super) fn region_rows(&self) -> Result<Vec<RegionRow>> {
        let (regions, chunks) = self.read(Rows::regions)?;
        let listed: u64 = regions.iter().filter_map(|row| row.slots.as_ref()).map(Slots::count).sum();
        if chunks > listed {
            let message = format!(
                "holds {} whose path is no Minecraft chunk's, so it cannot be read as a world",
                counted(chunks - listed, "chunk")
            );
            return Err(Error::new(ErrorKind::Unsupported, message).at(self.path.display()));
        }
        Ok(regions)
    }

    pub(super) fn open_region(&self, key: &RegionKey, tints: Tints) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        Ok(match self.read(|rows| rows.region(key))? {
            None => None,
            Some(RegionRow { entry, slots: Some(slots) }) => {
                Some(Box::new(Listed { store: self, key: entry.key, slots, tints }))
            }
            Some(RegionRow { entry, slots: None }) => {
                Some(Box::new(self.damaged_region(&entry).with_place(|| format!("{}: {key}", self.path.display()))?))
            }
        })
    }

    /// A region that is kept as the files that it was.
    fn damaged_region(&self, entry: &RegionEntry) -> Result<Region> {
        let (mut files, mut room) = (Files::new(), self.limits.max_bytes());
        let own = |path: &PathBuf| {
            if *path == entry.path {
                return Some(region::file_name(entry.key.pos));
            }
            let pos = region::parse_external_name(path.file_name()?.to_str()?)?;
            (pos.region() == entry.key.pos && path.parent() == entry.path.parent()).then(|| region::external_name(pos))
        };
        for (path, _) in self.readers.with(Rows::files)? {
            let Some(name) = own(&path) else { continue };
            let bytes = self.read_file(&FileEntry { name: String::new(), path })?;
            room = room.checked_sub(bytes.len()).ok_or_else(|| self.limits.too_large())?;
            files.insert(name, bytes);
        }
        Region::from_files(entry.key.pos, files, &self.limits)
    }

    pub(super) fn place(&self, key: &ChunkKey) -> String {
        format!("{}: {key}", self.path.display())
    }

    fn payload(&self, key: &ChunkKey) -> Result<Option<Payload>> {
        self.record(&ChunkPath::of(key)?)?.map(|record| record.into_payload(&self.ids, &self.limits)).transpose()
    }
}

/// A region whose chunks are records.
struct Listed<'a> {
    store: &'a Store,
    key: RegionKey,
    slots: Slots,
    tints: Tints,
}

impl Listed<'_> {
    fn with_record(&self, pos: ChunkPos, convert: impl FnOnce(Record) -> Result<Payload>) -> Result<Option<Payload>> {
        if pos.region() != self.key.pos || !self.slots.has(pos.slot()) {
            return Ok(None);
        }
        let missing = || Error::malformed("its region lists it, but no record has its path");
        let record = ChunkPath::of(&self.key.chunk(pos)).and_then(|path| self.store.record(&path)?.ok_or_else(missing));
        record.and_then(convert).map(Some).with_place(|| self.place(pos))
    }
}

impl StoredRegion for Listed<'_> {
    fn chunks(&self) -> Vec<ChunkPos> {
        self.slots.chunks(self.key.pos)
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.with_record(pos, |record| record.into_payload(&self.store.ids, &self.store.limits))
    }

    fn read_to_export(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.with_record(pos, |record| self.store.for_anvil(record, self.tints))
    }

    fn place(&self, pos: ChunkPos) -> String {
        self.store.place(&self.key.chunk(pos))
    }
}
