//! Entities that share a UUID. The game loads one of them, and discards the rest.

use super::{Damage, Finding, Place};
use crate::chunk::uuid_text;
use crate::pos::ChunkPos;
use crate::storage::RegionEntry;

pub(super) struct Entity<'a> {
    pub uuid: [i32; 4],
    pub region: &'a RegionEntry,
    pub pos: ChunkPos,
}

/// A UUID, and the chunk of each entity that has it.
#[derive(Clone, Debug)]
pub(crate) struct Duplicate {
    pub uuid: [i32; 4],
    pub places: Vec<Place>,
}

pub(super) fn duplicates(mut entities: Vec<Entity<'_>>, findings: &mut Vec<Finding>) -> Vec<Duplicate> {
    entities.sort_unstable_by(|a, b| (a.uuid, &a.region.key, a.pos).cmp(&(b.uuid, &b.region.key, b.pos)));
    let same = |a: &Entity<'_>, b: &Entity<'_>| a.uuid == b.uuid && a.region.key.dimension == b.region.key.dimension;
    let duplicate = |group: &[Entity<'_>]| Duplicate {
        uuid: group[0].uuid,
        places: group.iter().map(|entity| Place::in_region(entity.region, Some(entity.pos))).collect(),
    };
    let duplicates: Vec<_> = entities.chunk_by(same).filter(|group| group.len() > 1).map(duplicate).collect();
    for duplicate in &duplicates {
        let message = format!("entity {} is also in {}", duplicate.text(), duplicate.places[0]);
        findings.extend(
            duplicate.places[1..].iter().map(|place| Finding::new(Damage::DuplicateUuid, place.clone(), &message)),
        );
    }
    duplicates
}

impl Duplicate {
    /// The UUID as the game prints it.
    pub fn text(&self) -> String {
        uuid_text(self.uuid)
    }
}
