//! Writing a store out as an Anvil world.

use std::io::Read;
use std::path::Path;

use super::database::Rows;
use super::{Record, Store};
use crate::anvil::{self, Exported};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::region::Payload;
use crate::storage::{FileEntry, Form, RegionEntry, RegionKey, Storage, StoredRegion};

/// What an export does with tints, which Anvil cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tints {
    /// The first one stops it.
    #[default]
    Refuse,
    /// The blocks are written without them.
    Drop,
}

/// Writes a store out as a new world, in the folder layout that it was imported from. `progress` is
/// called for each chunk. Nothing is overwritten, and a failure leaves nothing behind.
///
/// An orphan stops it, since its block would be lost: register it, or [purge](Store::purge_orphans) it.
pub fn export(store: &Store, destination: &Path, tints: Tints, progress: &(dyn Fn() + Sync)) -> Result<Exported> {
    store.refuse_patch()?;
    anvil::export(&Exporting { store, tints }, destination, &|_, payload| {
        progress();
        Ok(Some(payload))
    })
}

impl Store {
    pub(super) fn refuse_patch(&self) -> Result<()> {
        let advice = "a patch is not a whole world; put it on its base with `store apply`";
        if self.is_patch() { Err(Error::invalid(advice).at(self.path.display())) } else { Ok(()) }
    }

    /// A record as a region file should get it. Whatever that would lose is an error.
    pub(super) fn for_anvil(&self, record: Record, tints: Tints) -> Result<Payload> {
        let mut terrain = match record {
            Record::Whole(payload) => return Ok(payload),
            Record::Terrain(terrain) => terrain,
        };
        if terrain.has_orphans(&self.ids) {
            let why = "has blocks whose id is not registered, or is missing from the store's level.dat; they would become air";
            return Err(Error::new(ErrorKind::Unsupported, why));
        } else if terrain.has_tints() {
            let advice = "has a tinted block, which Anvil cannot hold; `store export --drop-tints` leaves tints out";
            if tints == Tints::Drop { terrain.drop_tints() } else { Err(Error::new(ErrorKind::Unsupported, advice)) }?;
        }
        Ok(Payload::encode(&terrain.to_nbt(&self.ids, &self.limits)?, terrain.codec, terrain.timestamp))
    }
}

/// A store whose damaged regions are files like any other, to be copied byte for byte.
#[derive(Debug)]
struct Exporting<'a> {
    store: &'a Store,
    tints: Tints,
}

impl Storage for Exporting<'_> {
    fn path(&self) -> &Path {
        self.store.path()
    }

    fn form(&self) -> Form {
        self.store.form()
    }

    fn limits(&self) -> &Limits {
        self.store.limits()
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        Ok(self.store.region_rows()?.into_iter().filter_map(|row| row.slots.map(|_| row.entry)).collect())
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        self.store.open_region(key, self.tints)
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        let files = self.store.read(Rows::files)?.into_iter();
        Ok(files.map(|(path, name)| FileEntry { name: name.unwrap_or_default(), path }).collect())
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        self.store.open_file(file)
    }

    fn file_place(&self, file: &FileEntry) -> String {
        self.store.file_place(file)
    }
}
