//! Small worlds, made byte by byte.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use chunkproof::nbt::{Compound, Document, Value, compound};
use chunkproof::{Codec, Dimension, Limits, World};

use crate::plain::{self, Plain};
use crate::support;

pub const OVERWORLD: &Dimension = &Dimension::OVERWORLD;

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A world in `world/` with two chunks of stone in one region.
    pub fn with_world() -> Self {
        let folder = Self::new();
        folder.level("world", 5023).region("world/region/r.0.0.mca", &[(0, terrain(0, 0)), (1, terrain(1, 0))]);
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn at(&self, relative: &str) -> PathBuf {
        self.path().join(relative)
    }

    pub fn file(&self, relative: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.at(relative).parent().unwrap()).unwrap();
        fs::write(self.at(relative), bytes).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.at(relative)).unwrap()
    }

    pub fn level(&self, world: &str, version: i32) -> &Self {
        self.file(&format!("{world}/level.dat"), gzip(&compound! { "Data": compound! { "DataVersion": version } }))
    }

    pub fn region(&self, relative: &str, chunks: &[(usize, Compound)]) -> &Self {
        self.file(relative, region(chunks).0)
    }

    pub fn open(&self, relative: &str) -> World {
        World::open(self.at(relative)).unwrap()
    }

    /// The chunks of a region file, by slot, read without the library's region code.
    pub fn chunks(&self, relative: &str) -> BTreeMap<usize, Compound> {
        let tree = |stored: plain::Stored| {
            let nbt = Codec::from_id(stored.codec & 127).unwrap().decompress(&stored.data, &Limits::DEFAULT).unwrap();
            Document::named(&*nbt, &Limits::DEFAULT).unwrap().compound().unwrap().to_compound()
        };
        plain::read(self.at(relative)).into_iter().map(|(slot, stored)| (slot, tree(stored))).collect()
    }

    /// Every file under a folder but `session.lock`.
    pub fn snapshot(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.at(relative);
        let files = support::files(&root).into_iter().filter(|file| !file.ends_with("session.lock"));
        files.map(|file| (file.strip_prefix(&root).unwrap().to_owned(), fs::read(&file).unwrap())).collect()
    }
}

pub fn region(chunks: &[(usize, Compound)]) -> Plain {
    chunks.iter().fold(Plain::new(), |file, (slot, chunk)| file.chunk(*slot, 2, &zlib(chunk)))
}

pub fn zlib(root: &Compound) -> Vec<u8> {
    Codec::Zlib.compress(&root.to_bytes().unwrap())
}

pub fn gzip(root: &Compound) -> Vec<u8> {
    Codec::Gzip.compress(&root.to_bytes().unwrap())
}

pub fn with(mut root: Compound, key: &str, value: impl Into<Value>) -> Compound {
    root.insert(key, value);
    root
}

pub fn section(y: i8, block: &str) -> Compound {
    compound! {
        "Y": y,
        "block_states": compound! { "palette": Value::list([block]) },
        "biomes": compound! { "palette": Value::list(["minecraft:desert"]) },
    }
}

/// A finished 26.3 chunk, with one section of one block.
pub fn filled(x: i32, z: i32, block: &str) -> Compound {
    compound! {
        "DataVersion": 5023, "xPos": x, "zPos": z, "Status": "minecraft:full", "LastUpdate": 100i64,
        "sections": Value::list([section(0, block)]),
    }
}

pub fn terrain(x: i32, z: i32) -> Compound {
    filled(x, z, "minecraft:stone")
}

pub fn cow(uuid: i32) -> Compound {
    compound! { "id": "minecraft:cow", "UUID": Value::IntArray(vec![0, 0, 0, uuid]) }
}

pub fn entities(x: i32, z: i32, entities: impl IntoIterator<Item = Compound>) -> Compound {
    compound! { "DataVersion": 5023, "Position": Value::IntArray(vec![x, z]), "Entities": Value::list(entities) }
}

/// A POI chunk with one bed in section 0.
pub fn poi(x: i32, z: i32) -> Compound {
    let record = compound! { "pos": Value::IntArray(vec![x * 16, 1, z * 16]), "type": "minecraft:home" };
    compound! { "DataVersion": 5023, "Sections": compound! { "0": compound! { "Valid": 1i8, "Records": Value::list([record]) } } }
}
