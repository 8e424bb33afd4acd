//! The source, seen through a plan.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use super::plan::{Plan, Slot};
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::ChunkPos;
use crate::region::{self, Payload, Region, SLOTS};
use crate::storage::{FileEntry, Form, RegionEntry, RegionKey, Storage, StoredRegion};

#[derive(Debug)]
pub(super) struct Mended<'a>(pub &'a Plan<'a>);

struct MendedRegion<'a> {
    plan: &'a Plan<'a>,
    key: RegionKey,
    file: Option<Region>,
}

impl Storage for Mended<'_> {
    fn path(&self) -> &Path {
        self.0.source.path()
    }

    fn form(&self) -> Form {
        self.0.source.form()
    }

    fn limits(&self) -> &Limits {
        self.0.source.limits()
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        Ok(self.0.regions.iter().map(|(key, path)| RegionEntry { key: key.clone(), path: path.clone() }).collect())
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        let file = match self.0.source.region_file(key) {
            // Too short to hold a chunk.
            Err(error) if error.kind() == ErrorKind::Malformed => None,
            file => file?,
        };
        Ok(Some(Box::new(MendedRegion { plan: self.0, key: key.clone(), file })))
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        Ok(self.0.files.values().map(|(file, _)| file.clone()).collect())
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        self.0.source.open_file(self.0.files.get(&file.path).map_or(file, |(_, from)| from))
    }
}

impl StoredRegion for MendedRegion<'_> {
    fn chunks(&self) -> Vec<ChunkPos> {
        let listed: BTreeSet<_> = self.file.iter().flat_map(Region::chunks).collect();
        let held = |&pos: &ChunkPos| match self.plan.chunks.get(&self.key.chunk(pos)) {
            Some(slot) => !matches!(slot, Slot::Empty),
            None => listed.contains(&pos),
        };
        (0..SLOTS).map(|slot| self.key.pos.chunk(slot)).filter(held).collect()
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        match (self.plan.chunks.get(&self.key.chunk(pos)), &self.file) {
            (None, Some(file)) => file.read_unchecked(pos),
            (None | Some(Slot::Empty), _) => Ok(None),
            (Some(Slot::From(record)), Some(file)) if record.region == self.key => record.read_in(file).map(Some),
            (Some(Slot::From(record)), _) => record.read(self.plan.source).map(Some),
            (Some(Slot::Rewritten(payload)), _) => Ok(Some(payload.clone())),
        }
    }

    fn place(&self, pos: ChunkPos) -> String {
        self.file
            .as_ref()
            .map_or_else(|| format!("{}: chunk {pos}", region::file_name(self.key.pos)), |file| file.place(pos))
    }
}
