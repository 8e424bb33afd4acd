//! What a comparison of two worlds found.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::options::Rules;
use super::{Counts, Difference, Kind, LeftOut};
use crate::error::{Error, Result};
use crate::pos::{ChunkPos, RegionPos};
use crate::storage::{ChunkKey, ChunkKind, Dimension, FileEntry};
use crate::text::printable;
use crate::verdict::{Known, Observed, SetHash, Shard, Standing, Verdict};

/// A chunk or a file of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    /// A terrain, entity or POI chunk.
    Chunk(ChunkKey),
    /// A file, by its [`FileEntry::name`].
    File(String),
}

/// The result of comparing two worlds. It prints as `diff` does.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub(super) summary: Summary,
    pub(super) story: Story,
    /// Every difference, as a known-difference file lists it. Kept only when one is to be updated.
    pub(super) observed: Vec<Observed>,
}

/// The body of a `diff` report: counts, positions and hashes, and no world content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub struct Summary {
    #[serde(flatten)]
    pub(super) rules: Rules,
    /// Which part of the comparison this is.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub shard: Option<Shard>,
    /// Terrain, entity and POI chunks.
    pub chunks: Tally,
    /// All other files.
    pub files: Tally,
    /// The differences of each kind, known ones included. These are never capped.
    pub counts: Counts,
    /// The values, chunks and files of both sides that were not compared, by reason.
    pub left_out: LeftOut,
    /// How the differences stand against the known-difference file.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub(super) known: Option<Ratchet>,
    /// Hashes of every record of each side, and of every difference.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub(super) hashes: Option<Hashes>,
    /// Every region that has a chunk or a difference.
    pub(super) regions: Vec<RegionResult>,
    /// The files that differ, by name.
    pub(super) differing_files: BTreeMap<String, FileResult>,
}

/// How many records were compared, and how many of those differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub struct Tally {
    /// Those on either side that were not left out.
    pub compared: u64,
    /// Those that are not the same.
    pub differing: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub(super) struct Ratchet {
    /// The hash of what the file accepts.
    pub hash: SetHash,
    /// Records that differ as listed.
    pub known: u64,
    /// Records that differ, and are not listed.
    pub new: u64,
    /// Records that differ otherwise than listed.
    pub changed: u64,
    /// Listed records that no longer differ.
    pub fixed: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub(super) struct Hashes {
    pub a: SetHash,
    pub b: SetHash,
    pub differences: SetHash,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub(super) struct RegionResult {
    #[cfg_attr(feature = "harness", schemars(with = "String"))]
    pub dimension: Dimension,
    #[cfg_attr(feature = "harness", schemars(with = "String"))]
    pub kind: ChunkKind,
    pub x: i32,
    pub z: i32,
    pub counts: Counts,
    pub compared: Slots,
    pub differing: Slots,
    /// Those that differ, less the known ones.
    pub failing: Slots,
}

impl RegionResult {
    pub fn chunks(&self, slots: &Slots) -> impl Iterator<Item = ChunkPos> {
        (0..crate::region::SLOTS)
            .filter(|&slot| slots.has(slot))
            .map(|slot| RegionPos::new(self.x, self.z).chunk(slot))
            .collect::<Vec<_>>()
            .into_iter()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub(super) struct FileResult {
    pub counts: Counts,
    pub standing: Standing,
}

/// Some of a region's chunks: for each z, eight hex digits whose bit x is the chunk's. Trailing rows of zeros are dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub(super) struct Slots([u32; 32]);

impl Slots {
    pub fn add(&mut self, slot: usize) {
        self.0[slot / 32] |= 1 << (slot % 32);
    }

    pub fn has(&self, slot: usize) -> bool {
        self.0[slot / 32] >> (slot % 32) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 32]
    }
}

impl From<Slots> for String {
    fn from(slots: Slots) -> Self {
        let rows = slots.0.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        slots.0[..rows].iter().map(|row| format!("{row:08x}")).collect()
    }
}

impl TryFrom<String> for Slots {
    type Error = Error;

    fn try_from(hex: String) -> Result<Self> {
        let mut slots = Self::default();
        for (z, digits) in hex.as_bytes().chunks(8).enumerate() {
            let row = str::from_utf8(digits).ok().and_then(|digits| u32::from_str_radix(digits, 16).ok());
            let (place, row) = slots.0.get_mut(z).zip(row).ok_or_else(|| Error::malformed("not a set of chunks"))?;
            *place = row;
        }
        Ok(slots)
    }
}

/// The part of an outcome that quotes the worlds. Known differences are not in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Story {
    /// The two paths, as given.
    pub a: String,
    pub b: String,
    /// Commonest first.
    pub commonest: Vec<Change>,
    /// Whether there were too many distinct changes to count all, so that those counts are lower bounds.
    pub commonest_is_approximate: bool,
    /// The first few of each kind.
    pub details: Vec<Detail>,
    pub most_details: usize,
    /// What the map shows on a click, for as many chunks as there is room for.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub notes: Vec<Note>,
    /// The dimension that regions opened without their world are really in.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub origin: Option<Dimension>,
}

/// One change, wherever it was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// What differs.
    pub kind: Kind,
    /// As `stone -> air`, or a path as `--ignore` takes it.
    pub change: String,
    /// How often.
    pub count: u64,
}

/// A difference, and the record that it is in. It prints as `overworld (12, 64, -3): oak_log[axis=y] -> air`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// As `overworld terrain chunk (0, -1)`, or a file's path in its world.
    pub record: String,
    /// A chunk's dimension.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub dimension: Option<Dimension>,
    /// A chunk's position.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub chunk: Option<ChunkPos>,
    /// How it differs.
    #[serde(flatten)]
    pub difference: Difference,
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.dimension, self.difference.pos) {
            (Some(dimension), Some(_)) => write!(f, "{dimension} ")?,
            _ if self.record == FileEntry::ALONE => {}
            _ => write!(f, "{}: ", printable(&self.record))?,
        }
        self.difference.fmt(f)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Note {
    pub dimension: Dimension,
    pub chunk: ChunkPos,
    pub counts: Counts,
    pub lines: Vec<String>,
}

impl Summary {
    /// Whether any difference is not a known one, or any known one is gone.
    pub(super) fn failed(&self) -> bool {
        match &self.known {
            Some(known) => known.new + known.changed > 0 || !known.fixed.is_empty(),
            None => !self.counts.is_empty(),
        }
    }

    pub(super) fn check_something_was_compared(&self) -> Result<()> {
        let terrain = self.regions.iter().any(|region| region.kind == ChunkKind::Terrain);
        if self.shard.is_some() { Ok(()) } else { Rules::refuse_if_nothing_is_left(&self.left_out, terrain) }
    }

    /// Every record that differs, or only those that are not known to, in order.
    pub(super) fn records(&self, with_known: bool) -> impl Iterator<Item = Record> {
        let chunks = self.regions.iter().flat_map(move |region| {
            let key = |pos| Record::Chunk(ChunkKey { dimension: region.dimension.clone(), kind: region.kind, pos });
            region.chunks(if with_known { &region.differing } else { &region.failing }).map(key)
        });
        let files = self.differing_files.iter().filter(move |(_, file)| with_known || file.standing != Standing::Known);
        chunks.chain(files.map(|(name, _)| Record::File(name.clone())))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chunk(key) => key.fmt(f),
            Self::File(name) => f.write_str(name),
        }
    }
}

impl Outcome {
    /// Whether nothing differs, known or not.
    pub fn is_same(&self) -> bool {
        self.summary.counts.is_empty()
    }

    /// Whether a gate passes: every difference is a known one, and every known one is still there.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.summary.failed(), self.summary.shard)
    }

    /// The counts.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The changes that were made most often.
    pub fn commonest(&self) -> &[Change] {
        &self.story.commonest
    }

    /// The first differences of each kind.
    pub fn details(&self) -> &[Detail] {
        &self.story.details
    }

    /// Every record that differs, or is on one side only. The chunks of a region that does not open are not among them.
    pub fn differing(&self) -> impl Iterator<Item = Record> {
        self.summary.records(true)
    }

    /// Makes every difference a known one, and returns the list that says so. The comparison must have had `updating` set.
    pub fn accept(&mut self, old: &Known) -> Known {
        let updated = old.updated(std::mem::take(&mut self.observed), |_| false);
        self.summary.known =
            Some(Ratchet { hash: updated.hash(), known: updated.ids().len() as u64, ..Ratchet::default() });
        self.summary.regions.iter_mut().for_each(|region| region.failing = Slots::default());
        self.summary.differing_files.values_mut().for_each(|file| file.standing = Standing::Known);
        self.story = Story {
            a: self.story.a.clone(),
            b: self.story.b.clone(),
            origin: self.story.origin.take(),
            ..Story::default()
        };
        updated
    }

    /// What `diff --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let [summary, story] = [serde_json::to_value(&self.summary), serde_json::to_value(&self.story)];
        let fields = [summary, story]
            .into_iter()
            .flatten()
            .filter_map(|part| serde_json::from_value::<serde_json::Map<_, _>>(part).ok());
        let mut json: serde_json::Map<_, _> =
            fields.flatten().filter(|(name, _)| !["regions", "notes", "origin"].contains(&name.as_str())).collect();
        json.insert("verdict".into(), self.verdict().to_string().into());
        json.insert("same".into(), self.is_same().into());
        json.insert("differences".into(), self.summary.counts.values().sum::<u64>().into());
        json.into()
    }
}

/// Adds one set of counts to another.
pub(super) fn add<K: Ord + Clone>(total: &mut BTreeMap<K, u64>, counts: &BTreeMap<K, u64>) {
    counts.iter().for_each(|(key, count)| *total.entry(key.clone()).or_default() += count);
}
