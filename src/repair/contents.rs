//! Mending what is wrong inside chunks: palettes and UUIDs.

use std::collections::{BTreeMap, BTreeSet};

use super::Outcome;
use super::mended::Mended;
use super::plan::{Plan, Slot};
use crate::block::{BlockState, Registry};
use crate::check::{self, Damage, Duplicate, ENTITY_LISTS, Finding, Place, uuid_of};
use crate::chunk::{Chunk, ChunkRef, SectionRef, StateRef, palette_entry};
use crate::error::Result;
use crate::nbt::{Compound, ListRef, Value, ValueRef};
use crate::nbt::{Document, Writer};
use crate::region::Payload;
use crate::storage::{ChunkKey, Storage};
use crate::version::DataVersion;

pub(super) fn mend(plan: &mut Plan<'_>, found: &check::Report) -> Result<()> {
    for finding in &found.findings {
        match (finding.damage, finding.place.key()) {
            (Damage::PastLimit, _) => {
                plan.note(Outcome::Kept, &finding.place, format!("not checked: {}", finding.message))
            }
            (Damage::BadPalette, Some(key)) => mend_palettes(plan, key, finding)?,
            (Damage::BadChunk, Some(key)) => {
                plan.set_aside(&finding.place, &finding.message);
                plan.chunks.insert(key, Slot::Empty);
            }
            _ => {}
        }
    }
    mend_uuids(plan, &found.duplicates)
}

/// Keeps all that can be read, where the game would generate the whole chunk anew.
fn mend_palettes(plan: &mut Plan<'_>, key: ChunkKey, finding: &Finding) -> Result<()> {
    let limits = plan.source.limits();
    let Some(payload) = Mended(plan).read_chunk(&key)? else { return Ok(()) };
    let salvaged = || -> Result<Vec<u8>> {
        let mut chunk = Chunk::from_bytes(payload.inflate(limits)?.into_vec(), limits)?;
        for fix in [respell, clear_unreadable] {
            let view = chunk.view()?;
            let sections = view.sections().map(|section| section.map(|section| Value::Compound(fix(&view, &section))));
            let sections = sections.collect::<Result<Vec<_>>>()?;
            chunk.edit_nbt(|root| match root.compound_mut("Level").filter(|level| level.contains("Sections")) {
                Some(level) => level.insert("Sections", Value::List(sections)),
                None => root.insert("sections", Value::List(sections)),
            })?;
        }
        chunk.view()?.validate()?;
        chunk.to_bytes()
    };
    let (slot, done) = match salvaged() {
        Ok(nbt) => {
            let payload = Payload::encode(&nbt, payload.codec, payload.timestamp);
            (
                Slot::Rewritten(payload),
                "; the copy has the rest of the chunk, with air or plains for what cannot be read",
            )
        }
        Err(_) => (Slot::Empty, ""),
    };
    plan.set_aside(&finding.place, format!("{}{done}", finding.message));
    plan.chunks.insert(key, slot);
    Ok(())
}

/// Rewrites block entries that have another version's form, and makes air of those that name no block.
fn respell(chunk: &ChunkRef<'_>, section: &SectionRef<'_>) -> Compound {
    let (version, stored) = (chunk.version(), section.compound());
    let known = |state: &StateRef<'_>| {
        let name = state.name().bytes();
        Registry::embedded_for(version)
            .is_none_or(|registry| !name.starts_with(b"minecraft:") || registry.block_named(name).is_some())
    };
    let entry = |entry: ValueRef<'_>| {
        if StateRef::new(entry, version).is_ok_and(|state| known(&state)) {
            return entry.to_value();
        }
        let forms = [DataVersion::CURRENT, DataVersion::FLATTENING];
        let state = forms.into_iter().find_map(|form| StateRef::new(entry, form).ok().filter(known));
        palette_entry(&state.map_or_else(BlockState::air, StateRef::to_state), version)
    };
    let palette = |list: ListRef<'_>| Value::List(list.loaded().map(entry).collect());
    let mut section = stored.to_compound();
    if let Some(list) = stored.list("Palette") {
        section.insert("Palette", palette(list));
    }
    let list = stored.compound("block_states").and_then(|states| states.list("palette"));
    if let (Some(list), Some(states)) = (list, section.compound_mut("block_states")) {
        states.insert("palette", palette(list));
    }
    section
}

fn clear_unreadable(_: &ChunkRef<'_>, section: &SectionRef<'_>) -> Compound {
    let mut cleared = section.compound().to_compound();
    let blocks = section.blocks().and_then(|blocks| match blocks {
        Some(crate::chunk::Blocks::Named(blocks)) => blocks.to_vec().map(drop),
        _ => Ok(()),
    });
    if blocks.is_err() {
        cleared.retain(|key, _| !["block_states", "Palette", "BlockStates"].iter().any(|name| key == name));
    }
    let biomes = section.biomes().and_then(|biomes| {
        biomes.map_or(Ok(()), |biomes| {
            biomes.biomes().try_for_each(|biome| biome.map(drop)).and(biomes.to_vec().map(drop))
        })
    });
    if biomes.is_err() {
        cleared.remove("biomes");
    }
    cleared
}

/// The UUIDs to replace in one chunk, and those of them whose first holder there keeps it.
#[derive(Default)]
struct Renewal {
    replace: BTreeSet<[i32; 4]>,
    keep_first: BTreeSet<[i32; 4]>,
}

/// Gives all but one holder of a UUID a new one, so that the game discards none.
fn mend_uuids(plan: &mut Plan<'_>, duplicates: &[Duplicate]) -> Result<()> {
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
            (Some(Value::IntArray(ints)), ..) => (ints[..].try_into().ok(), true),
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
