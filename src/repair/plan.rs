//! How the copy is to differ from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{Action, Outcome};
use crate::anvil::Anvil;
use crate::check::Place;
use crate::compression::Codec;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::pos::ChunkPos;
use crate::region::{self, Location, Payload, Region};
use crate::storage::{ChunkKey, FileEntry, RegionKey, Storage};

#[derive(Debug)]
pub(super) struct Plan<'a> {
    pub source: &'a Anvil,
    /// The regions of the copy.
    pub regions: BTreeMap<RegionKey, PathBuf>,
    /// The slots that differ.
    pub chunks: BTreeMap<ChunkKey, Slot>,
    /// The other files of the copy, by path, each with the file that it is read from.
    pub files: BTreeMap<PathBuf, (FileEntry, FileEntry)>,
    /// The chunks that no header vouches for.
    pub recovered: BTreeSet<ChunkKey>,
    /// Files of the source to set aside as they are.
    pub originals: BTreeSet<PathBuf>,
    /// Whole chunks to set aside, each as an NBT file.
    pub loose: BTreeMap<PathBuf, Record>,
    pub actions: Vec<Action>,
}

#[derive(Debug)]
pub(super) enum Slot {
    Empty,
    From(Record),
    Rewritten(Payload),
}

/// A record in the source. It is read again when needed, so that a plan stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub region: RegionKey,
    /// The slot whose timestamp and `.mcc` file go with it.
    pub slot: ChunkPos,
    /// `None` for a `.mcc` file on its own.
    pub at: Option<Location>,
}

impl Record {
    pub fn read(&self, source: &Anvil) -> Result<Payload> {
        self.read_in(&open(source, &self.region)?)
    }

    pub fn read_in(&self, file: &Region) -> Result<Payload> {
        let external = || {
            let data = file.read_external(self.slot)?;
            Ok(Payload { codec: Codec::detect(&data), timestamp: file.timestamp(self.slot), data })
        };
        self.at.map_or_else(external, |at| file.record_at(at, self.slot)).in_file(file.path())
    }
}

pub(super) fn open(source: &Anvil, key: &RegionKey) -> Result<Region> {
    source.region_file(key)?.ok_or_else(|| Error::new(ErrorKind::Conflict, "it was removed during the repair").at(key))
}

impl<'a> Plan<'a> {
    /// A plan for an exact copy.
    pub fn new(source: &'a Anvil) -> Result<Self> {
        Ok(Self {
            source,
            regions: source.regions()?.into_iter().map(|entry| (entry.key, entry.path)).collect(),
            chunks: BTreeMap::new(),
            files: source.files()?.into_iter().map(|file| (file.path.clone(), (file.clone(), file))).collect(),
            recovered: BTreeSet::new(),
            originals: BTreeSet::new(),
            loose: BTreeMap::new(),
            actions: Vec::new(),
        })
    }

    pub fn note(&mut self, outcome: Outcome, place: &Place, message: impl Into<String>) {
        self.actions.push(Action::new(outcome, place.clone(), message));
    }

    /// Lists a chunk as set aside, and keeps the files that it came from.
    pub fn set_aside(&mut self, place: &Place, message: impl Into<String>) {
        self.note(Outcome::SetAside, place, message);
        let (mut path, mut slot) = (place.path.clone(), place.chunk);
        if let Some(Slot::From(record)) = place.key().and_then(|key| self.chunks.get(&key)) {
            path = self.regions.get(&record.region).cloned().unwrap_or(path);
            slot = Some(record.slot);
        }
        let external = slot.map(|pos| path.with_file_name(region::external_name(pos)));
        self.originals.extend(external.into_iter().chain([path]).filter(|path| self.source.locate(path).is_file()));
    }
}
