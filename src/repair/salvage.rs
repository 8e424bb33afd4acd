//! Reading what a region's sectors hold, and telling newer copies of a chunk from older ones.

use std::collections::BTreeSet;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::plan::Record;
use crate::chunk::ChunkRef;
use crate::compression::Codec;
use crate::error::Result;
use crate::limits::Limits;
use crate::nbt::{CompoundRef, Document, ValueRef};
use crate::pos::ChunkPos;
use crate::region::{self, Payload, Region, stated_position};
use crate::storage::RegionKey;

/// A whole record.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub record: Record,
    /// Where it belongs, if it can be told.
    pub pos: Option<ChunkPos>,
    /// Of two copies, one with a greater clock is certainly the newer.
    pub clock: Clock,
    /// Failing that, the one further on is likelier to be.
    pub progress: Progress,
    pub hash: u128,
    uncompressed: bool,
}

/// `LastUpdate`, `DataVersion` and `InhabitedTime`. Entity and POI chunks have only the second.
type Clock = [i64; 3];
/// Whether it is finished, and the size of its NBT.
type Progress = (bool, usize);

/// What a search turned up.
pub(super) struct Salvage {
    pub whole: Vec<Found>,
    /// The first sectors of records that cannot be read.
    pub broken: Vec<u32>,
}

/// Tries every sector that starts like a record, and the `.mcc` file of each of `slots`.
pub(super) fn search(file: &Region, key: &RegionKey, slots: &BTreeSet<ChunkPos>, limits: &Limits) -> Result<Salvage> {
    let inline =
        file.search()?.into_iter().map(|at| Record { region: key.clone(), slot: key.pos.chunk(0), at: Some(at) });
    let external = slots.iter().filter(|&&pos| file.path().with_file_name(region::external_name(pos)).is_file());
    let records: Vec<_> = inline.chain(external.map(|&slot| Record { region: key.clone(), slot, at: None })).collect();
    let read = records.par_iter().map(|record| describe(file, record, limits)).collect::<Result<Vec<_>>>()?;
    let mut whole: Vec<_> = read.iter().flatten().cloned().collect();
    let starts: BTreeSet<_> = whole.iter().filter_map(|found| Some(found.record.at?.sector)).collect();
    // With no checksum to say so, a record that has another inside it has been overwritten.
    whole.retain(|found| {
        !found.uncompressed || found.record.at.is_none_or(|at| starts.range(at.sectors()).count() == 1)
    });
    let covered: BTreeSet<_> = whole.iter().filter_map(|found| found.record.at).flat_map(|at| at.sectors()).collect();
    // A record that another has since overwritten had been given up.
    let lost = records.iter().filter_map(|record| record.at).filter(|at| covered.range(at.sectors()).next().is_none());
    Ok(Salvage { broken: lost.map(|at| at.sector).collect(), whole })
}

/// `None` if the record is not whole.
pub(super) fn describe(file: &Region, record: &Record, limits: &Limits) -> Result<Option<Found>> {
    let read = |payload: Payload| {
        let nbt = payload.inflate(limits)?;
        let document = Document::named(&*nbt, limits)?;
        let root = document.compound()?;
        let pos = stated_position(root).or(record.at.is_none().then_some(record.slot));
        // A record found in the sectors takes the timestamp of the slot that it turns out to belong in.
        let own = pos.filter(|pos| pos.region() == record.region.pos && file.location(record.slot) != record.at);
        let record = Record { slot: own.filter(|_| record.at.is_some()).unwrap_or(record.slot), ..record.clone() };
        let (clock, finished) = age(root);
        let (hash, uncompressed) = (xxh3_128(&nbt), payload.codec == Codec::None);
        Ok(Found { record, pos, clock, progress: (finished, nbt.len()), hash, uncompressed })
    };
    match record.read_in(file).and_then(read) {
        Err(error) if !error.kind().is_about_the_system() => Ok(None),
        found => found.map(Some),
    }
}

fn age(root: CompoundRef<'_>) -> (Clock, bool) {
    let (level, finished) = ChunkRef::new(root).map_or((root, false), |chunk| (chunk.level(), chunk.is_finished()));
    let long = |value: Option<ValueRef<'_>>| value.and_then(ValueRef::as_number).map_or(0, |number| number.long());
    let [updated, inhabited] = level.fields(["LastUpdate", "InhabitedTime"]);

    ([long(updated), long(root.get("DataVersion")), long(inhabited)], finished)
}
