//! One thing that is wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::error::{Error, ErrorKind, Result};
use crate::pos::ChunkPos;
use crate::storage::{ChunkKey, RegionEntry, RegionKey};

/// A kind of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Damage {
    /// The header is cut short, or an entry of it is impossible.
    BadHeader,
    /// The header lists nothing, but the sectors hold chunks.
    LostHeader,
    /// Two chunks claim one sector.
    Overlap,
    /// Where the header points, the length or the codec is impossible.
    BadRecord,
    /// A chunk's `.mcc` file is not there.
    MissingMcc,
    /// No chunk uses this `.mcc` file.
    StrayMcc,
    /// The data does not decompress, or fails its checksum.
    BadData,
    /// The data is not NBT, or not a chunk that the game would load.
    BadChunk,
    /// The chunk states another position than its slot's.
    WrongSlot,
    /// A section's blocks or biomes cannot be read.
    BadPalette,
    /// Two entities of one dimension have one UUID.
    DuplicateUuid,
    /// `level.dat`, a player, saved data, a structure, statistics or advancements cannot be read.
    BadFile,
    /// A save was cut short.
    UnfinishedSave,
    /// It is past the limits, so it was not checked. It may be sound.
    PastLimit,
}

impl Damage {
    /// Its name in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BadHeader => "bad-header",
            Self::LostHeader => "lost-header",
            Self::Overlap => "overlap",
            Self::BadRecord => "bad-record",
            Self::MissingMcc => "missing-mcc",
            Self::StrayMcc => "stray-mcc",
            Self::BadData => "bad-data",
            Self::BadChunk => "bad-chunk",
            Self::WrongSlot => "wrong-slot",
            Self::BadPalette => "bad-palette",
            Self::DuplicateUuid => "duplicate-uuid",
            Self::BadFile => "bad-file",
            Self::UnfinishedSave => "unfinished-save",
            Self::PastLimit => "past-limit",
        }
    }
}

impl Serialize for Damage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A file, or a chunk in one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, relative to the world's folder.
    pub path: PathBuf,
    /// The region, if the file is one.
    pub region: Option<RegionKey>,
    /// The slot, if it is about one.
    pub chunk: Option<ChunkPos>,
}

impl Place {
    pub(crate) fn file(path: &Path) -> Self {
        Self { path: path.to_owned(), region: None, chunk: None }
    }

    pub(crate) fn in_region(entry: &RegionEntry, chunk: Option<ChunkPos>) -> Self {
        Self { path: entry.path.clone(), region: Some(entry.key.clone()), chunk }
    }

    /// The chunk, if it is about one.
    pub fn key(&self) -> Option<ChunkKey> {
        Some(self.region.as_ref()?.chunk(self.chunk?))
    }

    pub(crate) fn order(&self) -> (&Path, Option<usize>) {
        (&self.path, self.chunk.map(ChunkPos::slot))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)?;
        self.chunk.map_or(Ok(()), |pos| write!(f, ": chunk {pos}"))
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", &self.path.to_string_lossy())?;
        if let Some(region) = &self.region {
            map.serialize_entry("dimension", &region.dimension)?;
            map.serialize_entry("kind", &region.kind)?;
        }
        if let Some(chunk) = &self.chunk {
            map.serialize_entry("chunk", chunk)?;
        }
        map.end()
    }
}

/// One piece of damage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// Its kind.
    pub damage: Damage,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// What is wrong, in words.
    pub message: String,
    /// For a chunk in the wrong slot, where it says that it belongs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated: Option<ChunkPos>,
}

impl Finding {
    pub(super) fn new(damage: Damage, place: Place, message: impl Into<String>) -> Self {
        Self { damage, place, message: message.into(), stated: None }
    }

    /// An error as damage. One that says nothing about the data stays an error.
    pub(super) fn of_error(damage: Damage, place: Place, error: Error) -> Result<Self> {
        match error.kind() {
            ErrorKind::Limit => Ok(Self::new(Damage::PastLimit, place, error.to_string())),
            kind if kind.is_about_the_system() => Err(error.at(place)),
            _ => Ok(Self::new(damage, place, error.to_string())),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}
