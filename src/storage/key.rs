//! How regions and chunks are known, in any layout.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::Dimension;
use crate::nbt::{CompoundRef, ValueRef};
use crate::pos::{ChunkPos, RegionPos};

/// Which of a dimension's three sets of regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChunkKind {
    /// Blocks, biomes and block entities; before 1.17, entities too.
    Terrain,
    /// Entities, from 1.17.
    Entities,
    /// Points of interest, from 1.14.
    Poi,
}

impl ChunkKind {
    /// All three, in order.
    pub const ALL: [Self; 3] = [Self::Terrain, Self::Entities, Self::Poi];

    /// Its name in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Terrain => "terrain",
            kind => kind.folder(),
        }
    }

    /// The name of its folder.
    pub const fn folder(self) -> &'static str {
        match self {
            Self::Terrain => "region",
            Self::Entities => "entities",
            Self::Poi => "poi",
        }
    }

    /// The kind whose folder has this name.
    pub fn of_folder(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.folder() == name)
    }

    /// The kind that a chunk's own keys show it to be.
    pub fn of_chunk(root: CompoundRef<'_>) -> Option<Self> {
        match root.fields(["xPos", "Level", "Position", "Sections", "Data"]) {
            [Some(_), ..] | [_, Some(_), ..] => Some(Self::Terrain),
            [_, _, Some(_), ..] => Some(Self::Entities),
            [.., Some(ValueRef::Compound(_)), _] => Some(Self::Poi),
            [.., Some(ValueRef::Compound(data))] => data.compound("Sections").map(|_| Self::Poi),
            _ => None,
        }
    }
}

impl fmt::Display for ChunkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A region of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionKey {
    /// Its dimension.
    pub dimension: Dimension,
    /// What it holds.
    pub kind: ChunkKind,
    /// Where it lies.
    pub pos: RegionPos,
}

impl RegionKey {
    /// The key of one of its chunks.
    pub fn chunk(&self, pos: ChunkPos) -> ChunkKey {
        ChunkKey { dimension: self.dimension.clone(), kind: self.kind, pos }
    }
}

impl fmt::Display for RegionKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} region {}", self.dimension, self.kind, self.pos)
    }
}

/// A chunk of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey {
    /// Its dimension.
    pub dimension: Dimension,
    /// What it holds.
    pub kind: ChunkKind,
    /// Where it lies.
    pub pos: ChunkPos,
}

impl ChunkKey {
    /// The key of the chunk that holds the blocks at `pos`.
    pub fn terrain(dimension: &Dimension, pos: ChunkPos) -> Self {
        Self { dimension: dimension.clone(), kind: ChunkKind::Terrain, pos }
    }

    /// The key of its region.
    pub fn region(&self) -> RegionKey {
        RegionKey { dimension: self.dimension.clone(), kind: self.kind, pos: self.pos.region() }
    }
}

impl fmt::Display for ChunkKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} chunk {}", self.dimension, self.kind, self.pos)
    }
}

/// A region, and where a folder keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionEntry {
    /// What it is, in any layout.
    pub key: RegionKey,
    /// Its file, relative to the world's folder.
    pub path: PathBuf,
}
