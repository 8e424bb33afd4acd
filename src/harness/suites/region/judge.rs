//! When two readings of a region agree, and what a written one must look like.

use std::collections::BTreeMap;

use super::{source, target_codec};
use crate::harness::ops::nbt::Root;
use crate::harness::ops::region::{Duplicate, Entry, Listed, Read};
use crate::harness::suites::lz4::{END_MARK, is_closed};
use crate::harness::{Difference, Request, Rule};
use crate::region::{MAX_INLINE, Region, SECTOR, parse_external_name};
use crate::{ChunkPos, Codec, Error, Limits, Result};

const PRESENT: Rule = Rule::required(
    "chunk-present",
    "The chunk at (x, z) is in slot (x & 31) + 32 (z & 31) of region (x >> 5, z >> 5); none may be lost or made up.",
);
const READABLE: Rule = Rule::required(
    "chunk-readable",
    "A sound chunk must be read by the other side: its sectors hold its length, codec and data, or its .mcc file does.",
);
const CONTENT: Rule = Rule::required("chunk-bytes", "A chunk must keep exactly its bytes.");
const DAMAGE: Rule =
    Rule::required("chunk-damaged", "A chunk whose data is cut short or fails its checksum must not be handed out.");
const SALVAGED: Rule = Rule::quirk(
    "chunk-salvaged",
    "The game drops a chunk whose location, length or codec is wrong, though its data is whole.",
);
const DAMAGE_LISTED: Rule = Rule::quirk("damage-listed", "The game logs a damaged chunk, and does not pass over it.");
const TIMESTAMP: Rule = Rule::quirk("timestamp", "A chunk keeps its timestamp, a signed 32-bit number.");

const HEADER: Rule = Rule::required("whole-header", "A region file is empty, or starts with a header of 8,192 bytes.");
const OVERLAP: Rule =
    Rule::required("no-overlap", "No two chunks may share a sector; one that outgrows its own moves.");
const PADDED: Rule = Rule::quirk("whole-sectors", "The game pads a region file to whole sectors of 4,096 bytes.");
const CODEC: Rule = Rule::quirk("codec-kept", "A chunk is stored in the codec asked for, or else in the one it had.");
const BOUNDARY: Rule = Rule::quirk("external-boundary", "The game keeps data of up to 1,044,475 bytes inline.");
const STALE_MCC: Rule =
    Rule::quirk("stale-mcc", "The game deletes the .mcc file of a chunk that is no longer external.");
const DATA_KEPT: Rule = Rule::quirk("data-kept", "A copy with no codec keeps each chunk's compressed data.");

const REST_READ: Rule =
    Rule::required("region-readable", "A region must be read, and one damaged chunk must not hide the others.");
const LOSSY_COPY: Rule = Rule::required(
    "copy-loses-nothing",
    "A copy of a region with a damaged chunk must be rejected, as it would lose it.",
);
const OUTSIDE: Rule =
    Rule::required("outside-region", "A chunk outside the region must be rejected, or it would take another's slot.");

pub(super) fn refusal(request: &Request, candidate_rejected: bool) -> Option<Rule> {
    // A header that is cut short may be refused, or read as zeros.
    source(request).ok()?;
    Some(match candidate_rejected {
        true if request.is::<Read>() => REST_READ,
        true => Rule::ACCEPT_VALID,
        false if request.is::<Read>() => Rule::REJECT_INVALID,
        false if request.is::<Duplicate>() => LOSSY_COPY,
        false => OUTSIDE,
    })
}

fn by_position(listed: Listed) -> Result<BTreeMap<ChunkPos, Entry>> {
    let mut chunks = BTreeMap::new();
    for entry in listed.chunks {
        let pos = ChunkPos::new(entry.x, entry.z);
        if entry.bytes.is_some() == entry.damaged.is_some() || chunks.insert(pos, entry).is_some() {
            return Err(Error::malformed(format!("chunk {pos} must be listed once, with `bytes` or with `damaged`")));
        }
    }
    Ok(chunks)
}

fn describe(entry: Option<&Entry>) -> String {
    match entry {
        None => "absent".into(),
        Some(Entry { bytes: Some(bytes), .. }) => format!("{} bytes", bytes.0.len()),
        Some(Entry { damaged, .. }) => format!("damaged: {}", damaged.as_deref().unwrap_or_default()),
    }
}

/// Whether a chunk may be read or called damaged: it shares a sector, or is a stub with a length other than 1.
fn is_doubtful(region: &Region, pos: ChunkPos) -> bool {
    let mut length = [0; 4];
    let has_length = region.location(pos).is_some_and(|at| region.read_at(at.offset(), &mut length).is_ok());
    let odd_stub = region.is_external(pos) && !matches!(i32::from_be_bytes(length), 0 | 1);
    has_length && (odd_stub || region.overlap(pos).is_some())
}

/// Whether `bytes` are what a record really holds, going by its data alone and not by the fields that describe it.
fn is_salvage(region: &Region, pos: ChunkPos, bytes: &[u8]) -> bool {
    // The data follows a length of four bytes and the codec.
    let Some(start) = region.location(pos).map(|at| at.offset() + 5) else { return false };
    let mut data = vec![0; region.size().saturating_sub(start).min(MAX_INLINE as u64) as usize];
    region.read_at(start, &mut data).is_ok()
        && match Codec::detect(&data) {
            Codec::None => data.starts_with(bytes) && Root::Named.view(bytes).is_ok(),
            codec => codec.decompress(&data, &Limits::DEFAULT).is_ok_and(|whole| *whole == *bytes),
        }
}

pub(super) fn read(request: &Request, expected: Listed, found: Listed) -> Result<Option<Difference>> {
    let (expected, found, region) = (by_position(expected)?, by_position(found)?, source(request));
    let doubtful = |pos| region.as_ref().is_ok_and(|region| is_doubtful(region, pos));
    let differences = expected.keys().chain(found.keys()).filter_map(|&pos| {
        let (ours, theirs) = (expected.get(&pos), found.get(&pos));
        let rule = match (ours.map(|it| &it.bytes), theirs.map(|it| &it.bytes)) {
            (Some(Some(_)), Some(Some(_))) => return compare_sound(pos, ours?, theirs?),
            (Some(None), Some(None)) => return None,
            (Some(_), Some(_)) if doubtful(pos) => return None,
            (Some(Some(_)), Some(None)) => READABLE,
            (Some(None), Some(Some(bytes))) if region.as_ref().is_ok_and(|it| is_salvage(it, pos, &bytes.0)) => {
                SALVAGED
            }
            (Some(None), Some(Some(_))) => DAMAGE,
            (Some(None), None) => DAMAGE_LISTED,
            _ => PRESENT,
        };
        Some(rule.broken(format_args!("chunk {pos}"), describe(ours), describe(theirs)))
    });
    Ok(differences.min_by_key(|difference| difference.rule.tier))
}

fn compare_sound(pos: ChunkPos, expected: &Entry, found: &Entry) -> Option<Difference> {
    let (ours, theirs) = (&expected.bytes.as_ref()?.0, &found.bytes.as_ref()?.0);
    if ours != theirs {
        let at = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let from = |bytes: &[u8]| format!("{:02x?} of {} bytes", &bytes[at..bytes.len().min(at + 8)], bytes.len());
        return Some(CONTENT.broken(format_args!("chunk {pos}: byte {at}"), from(ours), from(theirs)));
    }
    let (ours, theirs) = (expected.timestamp?, found.timestamp?);
    (ours != theirs).then(|| TIMESTAMP.broken(format_args!("chunk {pos}: timestamp"), ours, theirs))
}

/// Checks what reading a region back cannot show. Its content is left to the cross-reading.
pub(super) fn written(request: &Request, expected: Read, found: Read) -> Result<Option<Difference>> {
    let externals: Vec<_> = found.files.keys().filter_map(|name| parse_external_name(name)).collect();
    let (before, expected) = (source(request)?, expected.open()?);
    let found = match found.open() {
        Ok(region) => region,
        Err(error) => return Ok(Some(HEADER.broken("", "a header", error.message()))),
    };
    let at = |pos| format!("chunk {pos}");
    if let Some((pos, other)) = found.chunks().find_map(|pos| Some((pos, found.overlap(pos)?))) {
        return Ok(Some(OVERLAP.broken(at(pos), "sectors of its own", format_args!("shared with chunk {other}"))));
    }
    let keeps_data = request.is::<Duplicate>() && target_codec(request).is_none();
    let quirk = |pos| {
        let (stored, wanted) = (found.read(pos).ok()??, expected.codec(pos)?);
        let is_new = !before.read(pos).ok()?.is_some_and(|old| old.same_bytes(&stored));
        if stored.codec != wanted {
            Some(CODEC.broken(at(pos), wanted, stored.codec))
        } else if is_new && keeps_data {
            Some(DATA_KEPT.broken(at(pos), "the same compressed data", "compressed again"))
        } else if is_new && found.is_external(pos) && stored.data.len() <= MAX_INLINE {
            Some(BOUNDARY.broken(at(pos), "inline", format_args!("{} bytes, external", stored.data.len())))
        } else if is_new && wanted == Codec::Lz4 && !is_closed(&stored.data) {
            Some(END_MARK.broken(at(pos), "an end mark", "none"))
        } else {
            None
        }
    };
    let stale = || {
        let pos = *externals.iter().find(|&&pos| !found.is_external(pos) && !expected.is_external(pos))?;
        Some(STALE_MCC.broken(at(pos), "no .mcc file", "a .mcc file"))
    };
    let padded = found.size().next_multiple_of(SECTOR as u64);
    let unpadded = || (found.size() != padded).then(|| PADDED.broken("the file's size", padded, found.size()));
    Ok(found.chunks().find_map(quirk).or_else(stale).or_else(unpadded))
}
