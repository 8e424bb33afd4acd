//! Deciding which record goes in which slot.

use std::collections::{BTreeMap, BTreeSet};

use super::Outcome;
use super::plan::{self, Plan, Record, Slot};
use super::salvage::{self, Found};
use crate::check::{Damage, Finding, Place};
use crate::error::Result;
use crate::pos::ChunkPos;
use crate::region::{self, Region, SLOTS};
use crate::storage::{ChunkKey, ChunkKind, Form, RegionKey, Storage};

/// A whole record that is not where a header says it should be.
struct Candidate {
    found: Found,
    /// The slot that it was in, or its region if it was in none.
    from: Place,
}

#[derive(Default)]
struct Search {
    /// By the slot that each belongs in.
    candidates: BTreeMap<ChunkKey, Vec<Candidate>>,
    /// Slots that had an entry and no chunk of their own, and why.
    emptied: BTreeMap<ChunkKey, Finding>,
}

pub(super) fn mend(plan: &mut Plan<'_>, findings: &[Finding]) -> Result<()> {
    let mut search = Search::default();
    for findings in findings.chunk_by(|a, b| a.place.path == b.place.path) {
        match &findings[0] {
            Finding { damage: Damage::BadHeader, place: place @ Place { chunk: None, .. }, message, .. } => {
                plan.set_aside(place, message);
            }
            Finding { place: Place { region: Some(key), .. }, .. } => search.region(plan, key, findings)?,
            _ => {}
        }
    }
    let renamed = search.renamed_file(plan)?;
    for (key, candidates) in search.candidates {
        if place(plan, &key, candidates, renamed.is_some())? {
            search.emptied.remove(&key);
        }
    }
    for finding in search.emptied.values().filter(|finding| finding.damage != Damage::WrongSlot) {
        plan.set_aside(&finding.place, format!("{}; no whole copy was found", finding.message));
    }
    if let Some(old) = renamed {
        plan.regions.remove(&old);
    }
    Ok(())
}

impl Search {
    fn region(&mut self, plan: &mut Plan<'_>, key: &RegionKey, findings: &[Finding]) -> Result<()> {
        let (file, limits) = (plan::open(plan.source, key)?, plan.source.limits());
        let (mut wanted, mut misplaced) = (BTreeSet::new(), BTreeSet::new());
        for findings in findings.chunk_by(|a, b| a.place.chunk == b.place.chunk) {
            let place = &findings[0].place;
            let Some(pos) = place.chunk else {
                wanted.extend((0..SLOTS).map(|slot| key.pos.chunk(slot)));
                continue;
            };
            let has = |damage| findings.iter().find(|finding| finding.damage == damage);
            let record = Record { region: key.clone(), slot: pos, at: file.location(pos) };
            let in_header = [Damage::WrongSlot, Damage::BadHeader, Damage::BadRecord].into_iter().find_map(has);
            let in_data = [Damage::MissingMcc, Damage::BadData, Damage::BadChunk].into_iter().find_map(has);
            let overlap = has(Damage::Overlap);
            let lost = in_header
                .or(in_data)
                .or(overlap.filter(|_| has(Damage::PastLimit).is_none() && file.read(pos).is_err()));
            let Some(lost) = lost else {
                if let Some(overlap) = overlap {
                    plan.note(
                        Outcome::Mended,
                        place,
                        format!("{}; it is whole, and now has sectors of its own", overlap.message),
                    );
                }
                continue;
            };
            plan.chunks.insert(key.chunk(pos), Slot::Empty);
            self.emptied.insert(key.chunk(pos), lost.clone());
            // Under a sound entry, any other copy in the sectors is one that the game had given up.
            wanted.extend(in_header.or(overlap).map(|_| pos));
            if let (Some(stated), Some(found)) = (lost.stated, salvage::describe(&file, &record, limits)?) {
                misplaced.extend(record.at.map(|at| at.sector));
                // Two entries for one record are one chunk, and the other entry accounts for it.
                if file.location(stated) != record.at {
                    self.candidates
                        .entry(key.chunk(stated))
                        .or_default()
                        .push(Candidate { found, from: place.clone() });
                }
                if overlap.is_some() {
                    let lost = Finding { damage: Damage::Overlap, ..lost.clone() };
                    self.emptied.insert(key.chunk(pos), lost);
                }
            }
        }
        if wanted.is_empty() {
            return Ok(());
        }
        let region = Place { chunk: None, ..findings[0].place.clone() };
        self.sectors(plan, &file, key, &region, &wanted, misplaced)
    }

    /// Looks among the sectors for the `wanted` slots, passing over records that are accounted for.
    fn sectors(
        &mut self,
        plan: &mut Plan<'_>,
        file: &Region,
        key: &RegionKey,
        region: &Place,
        wanted: &BTreeSet<ChunkPos>,
        mut known: BTreeSet<u32>,
    ) -> Result<()> {
        known.extend(
            file.chunks().filter(|pos| !wanted.contains(pos)).filter_map(|pos| Some(file.location(pos)?.sector)),
        );
        let salvage = salvage::search(file, key, wanted, plan.source.limits())?;
        let header_lost = file.chunks().next().is_none();
        if header_lost && salvage.whole.is_empty() && salvage.broken.is_empty() {
            plan.set_aside(region, "the header lists no chunks, and none was found in the sectors");
        }
        for found in
            salvage.whole.into_iter().filter(|found| found.record.at.is_none_or(|at| !known.contains(&at.sector)))
        {
            let candidate = Candidate { found, from: region.clone() };
            match candidate.found.pos {
                Some(pos) if wanted.contains(&pos) || header_lost => {
                    self.candidates.entry(key.chunk(pos)).or_default().push(candidate);
                }
                None if header_lost => set_loose(plan, &candidate, "states no position"),
                _ => {}
            }
        }
        for sector in salvage.broken.iter().filter(|_| header_lost) {
            plan.set_aside(region, format!("the record at sector {sector} cannot be read"));
        }
        Ok(())
    }

    /// A region file opened alone stays one file, so its chunks may leave it only all together.
    fn renamed_file(&self, plan: &Plan<'_>) -> Result<Option<RegionKey>> {
        let Some(own) = plan.regions.keys().next().filter(|_| plan.source.form() == Form::Region) else {
            return Ok(None);
        };
        let homes: BTreeSet<_> = self.candidates.keys().map(ChunkKey::region).collect();
        let renamed = homes.len() == 1 && !homes.contains(own);
        Ok((renamed && plan::open(plan.source, own)?.chunks().count() == self.emptied.len()).then(|| own.clone()))
    }
}

/// Puts the newest candidate in a slot, unless a sound chunk holds it. Returns whether one went in.
fn place(plan: &mut Plan<'_>, key: &ChunkKey, mut candidates: Vec<Candidate>, renamed: bool) -> Result<bool> {
    let home = key.region();
    let reachable = plan.source.form() != Form::Region || renamed || plan.regions.contains_key(&home);
    let listed = || plan.source.region_file(&home).ok().flatten().is_some_and(|file| file.location(key.pos).is_some());
    if !reachable || home.pos.chunk(key.pos.slot()) != key.pos || !plan.chunks.contains_key(key) && listed() {
        let why =
            format!("belongs at {}, which {}", key.pos, if reachable { "is taken" } else { "is in another region" });
        candidates.iter().for_each(|candidate| set_loose(plan, candidate, &why));
        return Ok(false);
    }
    // A record that a header lists is one that the game had not given up.
    let rank = |Candidate { found, from }: &Candidate| {
        (found.clock, from.chunk.is_some(), found.progress, found.record.at.map(|at| at.sector))
    };
    candidates.sort_by_key(rank);
    let Some(Candidate { found: best, from }) = candidates.pop() else { return Ok(false) };
    for rival in candidates.iter().filter(|rival| rival.found.hash != best.hash) {
        if rival.found.clock == best.clock || rival.from.chunk.is_some() {
            set_loose(plan, rival, &format!("is another copy of chunk {}, and may be the newer", key.pos));
        }
    }
    let path =
        plan.regions.entry(home.clone()).or_insert_with(|| from.path.with_file_name(region::file_name(home.pos)));
    let place = Place { path: path.clone(), region: Some(home), chunk: Some(key.pos) };
    let origin =
        best.record.at.map_or_else(|| region::external_name(best.record.slot), |at| format!("sector {}", at.sector));
    match (from.chunk, key.kind) {
        (Some(_), _) => plan.note(Outcome::Mended, &place, format!("moved here from {from}")),
        (None, ChunkKind::Entities) => {
            plan.note(
                Outcome::PossiblyDeleted,
                &place,
                format!("recovered from {origin}; its entities were possibly deleted"),
            );
        }
        (None, _) => plan.note(Outcome::Recovered, &place, format!("recovered from {origin}")),
    }
    if best.record.at.is_none() {
        plan.files.remove(&from.path.with_file_name(origin));
    }
    plan.recovered.extend(from.chunk.is_none().then(|| key.clone()));
    plan.chunks.insert(key.clone(), Slot::From(best.record));
    Ok(true)
}

/// Sets a whole record aside as an NBT file of its own.
fn set_loose(plan: &mut Plan<'_>, Candidate { found, from }: &Candidate, why: &str) {
    let origin = found
        .record
        .at
        .map_or_else(|| format!("slot-{}", found.record.slot.slot()), |at| format!("sector-{}", at.sector));
    let path = from.path.with_added_extension(format!("{origin}.nbt"));
    plan.note(Outcome::SetAside, from, format!("{} {why}", path.file_name().unwrap_or_default().display()));
    plan.loose.insert(path, found.record.clone());
}
