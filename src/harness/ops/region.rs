//! Operations on region files.

use std::collections::BTreeMap;
use std::fs;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation};
use crate::anvil::Anvil;
use crate::harness::wire::Bytes;
use crate::region::{self, Payload, Region};
use crate::storage::{Changes, Storage};
use crate::{ChunkPos, Codec, Context, Error, Limits, RegionPos, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Read>(), Op::of::<Write>(), Op::of::<Duplicate>()];

/// A region's files by name: `r.X.Z.mca`, and `c.X.Z.mcc` for each external chunk.
pub type Files = BTreeMap<String, Bytes>;

/// Lists a region's chunks, each inflated or marked as damaged.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    /// The region's x.
    pub x: i32,
    /// The region's z.
    pub z: i32,
    /// Its files. With none, it has no chunks.
    #[serde(default)]
    pub files: Files,
}

impl Read {
    /// Where the region lies.
    pub fn pos(&self) -> RegionPos {
        RegionPos::new(self.x, self.z)
    }

    /// The files, opened by our library.
    pub fn open(self) -> Result<Region> {
        let pos = self.pos();
        Region::from_files(pos, self.files.into_iter().map(|(name, bytes)| (name, bytes.0)).collect(), &Limits::DEFAULT)
    }
}

/// The result of [`Read`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listed {
    /// One for each slot whose location is not 0, in slot order.
    pub chunks: Vec<Entry>,
}

/// One chunk of a region. It has either `bytes` or `damaged`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// The chunk's absolute x.
    pub x: i32,
    /// The chunk's absolute z.
    pub z: i32,
    /// When it was saved. An implementation that has no timestamps leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<i32>,
    /// Its inflated payload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<Bytes>,
    /// Why it cannot be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damaged: Option<String>,
    /// Whether it was read although it shares a sector with another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overlaps: bool,
}

impl Entry {
    /// The chunk at `pos`, as our library reads it.
    pub fn of(region: &Region, pos: ChunkPos) -> Result<Self> {
        let payload = stored(region, pos)?;
        let bytes = Bytes(payload.inflate(&Limits::DEFAULT)?.into_vec());
        let (timestamp, overlaps) = (Some(payload.timestamp), region.overlap(pos).is_some());
        Ok(Self { x: pos.x, z: pos.z, timestamp, bytes: Some(bytes), damaged: None, overlaps })
    }
}

fn stored(region: &Region, pos: ChunkPos) -> Result<Payload> {
    region.read(pos)?.ok_or_else(|| Error::invalid("there is no such chunk").at(region.place(pos)))
}

impl Operation for Read {
    const NAME: &'static str = "region.read";
    type Output = Listed;

    fn answer(self) -> Result<Listed> {
        let region = self.open()?;
        let entry = |pos: ChunkPos| {
            let damaged = |why: Error| Entry { x: pos.x, z: pos.z, damaged: Some(why.to_string()), ..Entry::default() };
            Entry::of(&region, pos).unwrap_or_else(damaged)
        };
        Ok(Listed { chunks: region.chunks().map(entry).collect() })
    }
}

/// Puts chunks in a region and removes them, in order.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Write {
    /// The region to start from.
    #[serde(flatten)]
    pub region: Read,
    /// The changes.
    pub steps: Vec<Step>,
}

/// One change to a region, at a chunk's absolute coordinates.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the fields are those of a chunk")]
pub enum Step {
    /// Stores `bytes`, compressed with `codec`.
    Put { x: i32, z: i32, codec: Codec, timestamp: i32, bytes: Bytes },
    /// Clears the chunk's slot.
    Remove { x: i32, z: i32 },
}

/// The result of [`Write`] and of [`Duplicate`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Saved {
    /// All the files that are left.
    pub files: Files,
}

impl From<region::Files> for Saved {
    fn from(files: region::Files) -> Self {
        Self { files: files.into_iter().map(|(name, bytes)| (name, Bytes(bytes))).collect() }
    }
}

impl Operation for Write {
    const NAME: &'static str = "region.write";
    type Output = Saved;

    fn answer(self) -> Result<Saved> {
        let region = self.region.pos();
        let mut changes = BTreeMap::new();
        for step in self.steps {
            let (pos, payload) = match step {
                Step::Put { x, z, codec, timestamp, bytes } => {
                    (ChunkPos::new(x, z), Some(Payload::encode(&bytes.0, codec, timestamp)))
                }
                Step::Remove { x, z } => (ChunkPos::new(x, z), None),
            };
            if pos.region() != region {
                return Err(Error::invalid(format!("chunk {pos} is not in region {region}")));
            }
            changes.insert(pos, payload);
        }
        if self.region.files.contains_key(&region::file_name(region)) {
            return save_over(&self.region, changes).map(Saved::from);
        }
        let puts = changes.into_iter().filter_map(|(pos, payload)| Some(Ok((pos, payload?))));
        region::to_files(region, puts).map(Saved::from)
    }
}

/// Changes a region as saving a world does, which needs real files.
fn save_over(old: &Read, chunks: BTreeMap<ChunkPos, Option<Payload>>) -> Result<region::Files> {
    let folder = tempfile::tempdir().at("a temporary folder")?;
    let name = region::file_name(old.pos());
    // Only the game's own names are used, so a request cannot name a path.
    let belongs = |file: &str| file == name || region::parse_external_name(file).is_some();
    for (file, bytes) in old.files.iter().filter(|(file, _)| belongs(file)) {
        fs::write(folder.path().join(file), &bytes.0)?;
    }
    let mut anvil = Anvil::open(folder.path().join(&name), &Limits::DEFAULT)?;
    let key = anvil.regions()?.pop().ok_or_else(|| Error::invalid("not a region's name").at(&name))?.key;
    let mut changes = Changes::default();
    changes.chunks.extend(chunks.into_iter().map(|(pos, payload)| (key.chunk(pos), payload)));
    anvil.commit(&changes)?;

    let mut files = region::Files::new();
    for entry in fs::read_dir(folder.path())? {
        let entry = entry?;
        if let Some(file) = entry.file_name().to_str().filter(|file| belongs(file)) {
            files.insert(file.into(), fs::read(entry.path())?);
        }
    }
    Ok(files)
}

/// Writes a new region with the same chunks and timestamps.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Duplicate {
    /// The region to copy.
    #[serde(flatten)]
    pub region: Read,
    /// The codec for every chunk. Without it, each keeps its compressed data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub codec: Option<Codec>,
}

impl Operation for Duplicate {
    const NAME: &'static str = "region.copy";
    type Output = Saved;

    fn answer(self) -> Result<Saved> {
        let source = self.region.open()?;
        let copied = source.chunks().map(|pos| {
            let payload = stored(&source, pos)?;
            let codec = self.codec.unwrap_or(payload.codec);
            Ok((pos, payload.recompress(codec, &Limits::DEFAULT)?))
        });
        region::to_files(source.pos(), copied).map(Saved::from)
    }
}
