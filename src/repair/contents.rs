//! Mending what is wrong inside chunks: chiefly palettes.

use super::Outcome;
use super::mended::Mended;
use super::plan::{Plan, Slot};
use crate::block::{BlockState, Registry};
use crate::check::{Damage, Finding};
use crate::chunk::{Blocks, Chunk, ChunkRef, SectionRef, StateRef, palette_entry};
use crate::error::Result;
use crate::nbt::{Compound, ListRef, Value, ValueRef};
use crate::region::Payload;
use crate::storage::{ChunkKey, Storage};
use crate::version::DataVersion;

pub(super) fn mend(plan: &mut Plan<'_>, findings: &[Finding]) -> Result<()> {
    for finding in findings {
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
    Ok(())
}

/// Keeps all that can be read, where the game would generate the whole chunk anew.
fn mend_palettes(plan: &mut Plan<'_>, key: ChunkKey, finding: &Finding) -> Result<()> {
    let limits = plan.source.limits();
    let Some(payload) = Mended(plan).read_chunk(&key)? else { return Ok(()) };
    let salvaged = || -> Result<Vec<u8>> {
        let mut chunk = Chunk::from_bytes(payload.inflate(limits)?.into_vec(), limits)?;
        for fix in [respell, clear_unreadable] {
            let view = chunk.view()?;
            let sections = view
                .sections()
                .filter_map(|section| section.map(|section| fix(&view, &section).map(Value::Compound)).transpose());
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
fn respell(chunk: &ChunkRef<'_>, section: &SectionRef<'_>) -> Option<Compound> {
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
    Some(section)
}

/// Before 1.18 a section of air is one that is not there.
fn clear_unreadable(chunk: &ChunkRef<'_>, section: &SectionRef<'_>) -> Option<Compound> {
    let mut cleared = section.compound().to_compound();
    let blocks = section.blocks().and_then(|blocks| match blocks {
        Some(Blocks::Named(blocks)) => blocks.to_vec().map(drop),
        _ => Ok(()),
    });
    if blocks.is_err() && chunk.version() < DataVersion::SECTION_CONTAINERS {
        return None;
    } else if blocks.is_err() {
        cleared.remove("block_states");
    }
    let biomes = section.biomes().and_then(|biomes| {
        biomes.map_or(Ok(()), |biomes| {
            biomes.biomes().try_for_each(|biome| biome.map(drop)).and(biomes.to_vec().map(drop))
        })
    });
    if biomes.is_err() {
        cleared.remove("biomes");
    }
    Some(cleared)
}
