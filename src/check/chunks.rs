//! Checking regions and the chunks in them.

use super::uuids::Entity;
use super::{Damage, Finding, Place};
use crate::block::Registry;
use crate::chunk::{Blocks, ChunkRef};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::{CompoundRef, Document};
use crate::pos::ChunkPos;
use crate::region::{Payload, stated_position};
use crate::storage::{ChunkKind, RegionEntry, Stop, Storage, StoredRegion};
use crate::version::DataVersion;

/// From here on, the game takes a chunk with no `Status` to be absent.
const STATUS: DataVersion = DataVersion(1466);

type Checked<T> = Result<T, (Damage, Error)>;

/// What one thread has seen.
#[derive(Default)]
pub(super) struct Tally<'a> {
    pub chunks: u64,
    pub findings: Vec<Finding>,
    pub entities: Vec<Entity<'a>>,
}

impl<'a> Tally<'a> {
    pub fn visit(&mut self, entry: &'a RegionEntry, stop: Stop<'_>, storage: &dyn Storage) -> Result<()> {
        let (pos, checked) = match stop {
            Stop::Unopened(error) if error.kind() == ErrorKind::Malformed => {
                let damage = if storage.region(&entry.key).is_ok() { Damage::LostHeader } else { Damage::BadHeader };
                (None, Err((damage, Error::malformed(error.message()))))
            }
            Stop::Unopened(error) => return Err(error),
            Stop::Chunk(region, pos) => (Some(pos), self.chunk(entry, &*region, pos, storage.limits())),
        };
        if let Err((damage, error)) = checked {
            self.findings.push(Finding::of_error(damage, Place::in_region(entry, pos), error)?);
        }
        Ok(())
    }

    fn chunk(
        &mut self,
        entry: &'a RegionEntry,
        region: &dyn StoredRegion,
        pos: ChunkPos,
        limits: &Limits,
    ) -> Checked<()> {
        let place = || Place::in_region(entry, Some(pos));
        self.chunks += 1;
        if let Some(other) = region.as_file().and_then(|file| file.overlap(pos)) {
            self.findings.push(Finding::new(Damage::Overlap, place(), format!("overlaps chunk {other}")));
        }
        let Some(payload) = read(region, pos)? else { return Ok(()) };
        let nbt = payload.inflate(limits).map_err(|error| (Damage::BadData, error))?;
        let bad_chunk = |error| (Damage::BadChunk, error);
        let document = Document::named(&*nbt, limits).map_err(bad_chunk)?;
        let root = document.compound().map_err(bad_chunk)?;
        let kind = entry.key.kind;
        if let Some(other) = ChunkKind::of_chunk(root).filter(|&other| other != kind) {
            return Err(bad_chunk(Error::malformed(format!("its kind is {other}, but its region's is {kind}"))));
        }
        match stated_position(root).filter(|&stated| stated != pos) {
            Some(stated) => {
                let message = format!("says that it is chunk {stated}");
                self.findings
                    .push(Finding { stated: Some(stated), ..Finding::new(Damage::WrongSlot, place(), message) });
            }
            None => crate::chunk::each_uuid(root, &mut |uuid| self.entities.push(Entity { uuid, region: entry, pos })),
        }
        if kind == ChunkKind::Terrain { check_terrain(root) } else { Ok(()) }
    }
}

fn read(region: &dyn StoredRegion, pos: ChunkPos) -> Checked<Option<Payload>> {
    let Some(file) = region.as_file() else { return region.read(pos).map_err(|error| (Damage::BadData, error)) };
    if let Some(at) = file.location(pos) {
        file.available(at).map_err(|error| (Damage::BadHeader, error))?;
    }
    let damage =
        || if file.is_external(pos) && file.codec(pos).is_some() { Damage::MissingMcc } else { Damage::BadRecord };
    file.record(pos).map_err(|error| (damage(), error))
}

fn check_terrain(root: CompoundRef<'_>) -> Checked<()> {
    let chunk = ChunkRef::new(root).map_err(|error| (Damage::BadChunk, error))?;
    let missing =
        |key| Err((Damage::BadChunk, Error::malformed(format!("has no {key}, so the game would generate it anew"))));
    if chunk.version() >= STATUS && chunk.status().is_none() {
        return missing("Status");
    } else if chunk.version() < STATUS && chunk.section_list().is_none() {
        return missing("Level.Sections");
    }
    chunk.validate().and_then(|()| check_block_names(&chunk)).map_err(|error| (Damage::BadPalette, error))
}

/// The game puts air in place of a block that it does not know. Only 26.3's own blocks can be told.
fn check_block_names(chunk: &ChunkRef<'_>) -> Result<()> {
    let Some(registry) = Registry::embedded_for(chunk.version()) else { return Ok(()) };
    for section in chunk.sections() {
        let section = section?;
        let Some(Blocks::Named(blocks)) = section.blocks()? else { continue };
        for state in blocks.states() {
            let name = state?.name();
            if name.bytes().starts_with(b"minecraft:") && registry.block_named(name.bytes()).is_none() {
                return Err(Error::malformed(format!("there is no block {name}")))
                    .at(format!("sections[{}]", section.index()));
            }
        }
    }
    Ok(())
}
