//! Giving entities that share a UUID their own.

use std::collections::{BTreeMap, BTreeSet};

use super::Outcome;
use super::mended::Mended;
use super::plan::{Plan, Slot};
use crate::check::{Duplicate, Place};
use crate::chunk::{ENTITY_LISTS, uuid_of};
use crate::error::Result;
use crate::nbt::{Compound, Document, Value, Writer};
use crate::region::Payload;
use crate::storage::{ChunkKey, Storage};

/// The UUIDs to replace in one chunk, and those of them whose first holder there keeps it.
#[derive(Default)]
struct Renewal {
    replace: BTreeSet<[i32; 4]>,
    keep_first: BTreeSet<[i32; 4]>,
}

/// Gives all but one holder of a UUID a new one, so that the game discards none.
pub(super) fn mend(plan: &mut Plan<'_>, duplicates: &[Duplicate]) -> Result<()> {
    let mut renewals: BTreeMap<ChunkKey, Renewal> = BTreeMap::new();
    for duplicate in duplicates {
        let present = |(_, key): &(&Place, ChunkKey)| !matches!(plan.chunks.get(key), Some(Slot::Empty));
        let mut holders: Vec<_> =
            duplicate.places.iter().filter_map(|place| Some((place, place.key()?))).filter(present).collect();
        holders.sort_by_key(|(_, key)| plan.recovered.contains(key));
        let Some(((first, keeper), rest)) = holders.split_first() else { continue };
        let shared = format!("entity {} is also in {first}", duplicate.text());
        for (place, key) in rest {
            if plan.recovered.contains(keeper) && key != keeper {
                plan.note(
                    Outcome::Kept,
                    place,
                    format!("{shared}; both were recovered, and either may be a stale copy"),
                );
                continue;
            }
            plan.note(Outcome::Mended, place, format!("{shared}; this one has a new UUID"));
            let renewal = renewals.entry(key.clone()).or_default();
            renewal.replace.insert(duplicate.uuid);
            renewal.keep_first.extend((key == keeper).then_some(duplicate.uuid));
        }
    }
    let limits = plan.source.limits();
    for (key, mut renewal) in renewals {
        let Some(payload) = Mended(plan).read_chunk(&key)? else { continue };
        let nbt = payload.inflate(limits)?;
        let document = Document::named(&*nbt, limits)?;
        let (mut root, mut bytes) = (document.compound()?.to_compound(), Vec::new());
        // Drawn from the chunk itself, so that a repair gives the same copy each time.
        let mut random = blake3::Hasher::new().update(key.to_string().as_bytes()).update(&nbt).finalize_xof();
        renewal.apply(&mut root, &mut random);
        Writer::new(&mut bytes, limits).named(document.name(), &root)?;
        plan.chunks.insert(key, Slot::Rewritten(Payload::encode(&bytes, payload.codec, payload.timestamp)));
    }
    Ok(())
}

impl Renewal {
    fn apply(&mut self, holder: &mut Compound, random: &mut blake3::OutputReader) {
        let (uuid, as_ints) = match (holder.get("UUID"), holder.get("UUIDMost"), holder.get("UUIDLeast")) {
            (Some(Value::IntArray(ints)), ..) if ints.len() == 4 => (ints[..].try_into().ok(), true),
            (_, Some(&Value::Long(most)), Some(&Value::Long(least))) => (Some(uuid_of(most, least)), false),
            _ => (None, false),
        };
        if uuid.is_some_and(|uuid| self.replace.contains(&uuid) && !self.keep_first.remove(&uuid)) {
            let mut bytes = [0; 16];
            random.fill(&mut bytes);
            // Version 4 and variant 1, as the game's own have.
            let fresh = u128::from_be_bytes(bytes) & !(0xf << 76 | 3 << 62) | 4 << 76 | 2 << 62;
            let (most, least) = ((fresh >> 64) as i64, fresh as i64);
            if as_ints {
                holder.insert("UUID", Value::IntArray(uuid_of(most, least).into()));
            } else {
                holder.extend([("UUIDMost", most), ("UUIDLeast", least)]);
            }
        }
        if let Some(level) = holder.compound_mut("Level") {
            self.apply(level, random);
        }
        for list in ENTITY_LISTS {
            for entity in holder.list_mut(list).into_iter().flatten().filter_map(Value::as_compound_mut) {
                self.apply(entity, random);
            }
        }
    }
}
