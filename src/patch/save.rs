//! Saving the records that a comparison found to differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::touched::{FORMAT, Touched, TouchedFile, TouchedRegion, chunk_fingerprints, comparer, file_fingerprint};
use crate::anvil::{Exported, refuse_inside};
use crate::diff::{Outcome, Record};
use crate::error::{Error, Result};
use crate::pos::ChunkPos;
use crate::storage::{FileKind, Form, RegionKey, Storage, open_listed};
use crate::store::{Builder, Store};
use crate::text::counted;

/// What a patch holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Saved {
    /// The patch, and the chunks and files that it adds or replaces.
    #[serde(flatten)]
    pub written: Exported,
    /// The chunks that it removes.
    pub removed_chunks: u64,
    /// The files that it removes.
    pub removed_files: u64,
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let both = |chunks, files| format!("{} and {}", counted(chunks, "chunk"), counted(files, "file"));
        let (written, removed) =
            (both(self.written.chunks, self.written.files), both(self.removed_chunks, self.removed_files));
        write!(f, "{}: a patch that writes {written}, and removes {removed}", self.written.path.display())
    }
}

/// Fails if a patch between these worlds could not be saved at `destination`. [`save`] checks
/// again; this spares the comparison before it.
pub fn check_destination(a: &dyn Storage, b: &dyn Storage, destination: &Path) -> Result<()> {
    [a, b].into_iter().try_for_each(|side| match side.form() {
        Form::File => Err(Error::invalid("a patch is between worlds or regions, not files").at(side.path().display())),
        _ => refuse_inside(side.path(), destination),
    })
}

/// Saves what `b` changed in `a` as a new store: each record that differs in `outcome`, which must
/// be that of comparing them, and the moves that turn one's folder layout into the other's.
///
/// Nothing is overwritten, and a failure leaves nothing behind.
pub fn save(a: &dyn Storage, b: &dyn Storage, outcome: &Outcome, destination: &Path) -> Result<Saved> {
    check_destination(a, b, destination)?;
    let (mut chunks, mut files) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for record in outcome.differing() {
        match record {
            Record::Chunk(key) => chunks.entry(key.region()).or_default().push(key.pos),
            Record::File(name) => drop(files.insert(name)),
        }
    }
    let mut builder = Builder::of(b, destination)?;
    builder.add_note(Store::PATCH, FORMAT)?;
    let (touched_chunks, touched_files) =
        (add_regions([a, b], &chunks, &mut builder)?, add_files([a, b], &files, &mut builder)?);
    let written = builder.publish()?;
    Ok(Saved { removed_chunks: touched_chunks - written.chunks, removed_files: touched_files - written.files, written })
}

/// Each key of two listings, with its entry on each side.
fn paired<K: Ord, T>(listings: [Vec<T>; 2], key: impl Fn(&T) -> K) -> BTreeMap<K, [Option<T>; 2]> {
    let mut pairs = BTreeMap::new();
    for (side, listing) in listings.into_iter().enumerate() {
        for entry in listing {
            let pair: &mut [_; 2] = pairs.entry(key(&entry)).or_default();
            pair[side] = Some(entry);
        }
    }
    pairs
}

/// Returns the number of chunks touched.
fn add_regions(
    [a, b]: [&dyn Storage; 2],
    differing: &BTreeMap<RegionKey, Vec<ChunkPos>>,
    builder: &mut Builder,
) -> Result<u64> {
    let mut touched = 0;
    for (key, [old, new]) in paired([a.regions()?, b.regions()?], |region| region.key.clone()) {
        // A comparison names no chunks for a region that does not open, which must not pass for "no change".
        for (side, entry) in [(a, &old), (b, &new)] {
            entry.iter().try_for_each(|entry| open_listed(side, entry).map(drop))?;
        }
        let chunks = differing.get(&key).map_or(&[][..], Vec::as_slice);
        let paths = old.as_ref().zip(new.as_ref()).map(|(old, new)| [&old.path, &new.path]);
        let moved = paths.is_some_and(|[old, new]| old != new) && a.form() == b.form() && a.form() != Form::Region;
        if chunks.is_empty() && paths.is_some() && !moved {
            continue;
        }
        new.iter().try_for_each(|new| builder.add_region(b, new, chunks))?;
        let before = chunks.iter().map(|pos| pos.slot()).zip(chunk_fingerprints(a, &key, chunks)?).collect();
        let note = TouchedRegion {
            dimension: key.dimension.clone(),
            kind: key.kind,
            x: key.pos.x,
            z: key.pos.z,
            moved,
            before,
        };
        builder.add_note(&format!("{} {key}", Touched::REGION), &serde_json::to_string(&note)?)?;
        touched += chunks.len() as u64;
    }
    Ok(touched)
}

/// Returns the number of files touched.
fn add_files([a, b]: [&dyn Storage; 2], differing: &BTreeSet<String>, builder: &mut Builder) -> Result<u64> {
    let (mut touched, mut comparer) = (0, comparer(a));
    for (name, [old, new]) in paired([a.files()?, b.files()?], |file| file.name.clone()) {
        let moved = old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| old.path != new.path);
        if !(moved || differing.contains(&name)) || FileKind::of(&name) == FileKind::Backup {
            continue;
        }
        new.iter().try_for_each(|new| builder.add_file(b, new))?;
        let note = TouchedFile { before: file_fingerprint(a, old.as_ref(), &mut comparer)?, moved, name };
        builder.add_note(&format!("{} {}", Touched::FILE, note.name), &serde_json::to_string(&note)?)?;
        touched += 1;
    }
    Ok(touched)
}
