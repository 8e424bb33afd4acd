//! Short ways to do what an engine does.

use std::path::Path;

use chunkproof::diff::{self, Options};
use chunkproof::storage::ChunkKey;
use chunkproof::store::{self, ChunkPath, Record, Registration, Store, Terrain};
use chunkproof::{BlockPos, ChunkPos, Limits, World};
use rusqlite::Connection;

use crate::build::{Folder, OVERWORLD};
use crate::support::{Ran, chunkproof};

pub const LIMITS: &Limits = &Limits::DEFAULT;

pub fn key(x: i32) -> ChunkKey {
    ChunkKey::terrain(OVERWORLD, ChunkPos::new(x, 0))
}

pub fn path(x: i32) -> ChunkPath {
    ChunkPath::of(&key(x)).unwrap()
}

/// A place in chunk (0, 0).
pub fn cell(index: usize) -> BlockPos {
    ChunkPos::new(0, 0).block((index / 4096) as i32, index % 4096)
}

pub fn packs<S: AsRef<str>>(ids: impl IntoIterator<Item = S>) -> Registration {
    Registration::of(ids).unwrap()
}

/// Chunk (0, 0), or an empty one.
pub fn load(store: &Store) -> Terrain {
    match store.load(&path(0)).unwrap() {
        Some(Record::Terrain(terrain)) => terrain,
        None => Terrain::empty(ChunkPos::new(0, 0)),
        Some(whole) => panic!("{whole:?}"),
    }
}

pub fn save(store: &mut Store, terrain: Terrain) {
    store.save(&[(path(0), Some(Record::Terrain(terrain)))]).unwrap();
}

#[track_caller]
pub fn assert_same(a: &Path, b: &Path) {
    let [a, b] = [a, b].map(|path| World::open(path).unwrap());
    let outcome = diff::worlds(a.storage(), b.storage(), &Options::default()).unwrap();
    assert!(outcome.is_same(), "{}: {outcome}", a.storage().path().display());
}

impl Folder {
    /// Runs a command whose arguments hold no spaces.
    pub fn run(&self, line: &str) -> Ran {
        chunkproof(self.path(), line.split(' '))
    }

    /// Imports `world` as `store`.
    pub fn import(&self) -> Store {
        store::import(self.open("world").storage(), &self.at("store"), &|| {}).unwrap();
        self.store()
    }

    pub fn store(&self) -> Store {
        Store::open(self.at("store"), LIMITS).unwrap()
    }

    pub fn database(&self, store: &str) -> Connection {
        Connection::open(self.at(store).join("chunkproof.sqlite")).unwrap()
    }

    pub fn sql(&self, store: &str, sql: &str) {
        self.database(store).execute_batch(sql).unwrap();
    }

    /// The names in a folder, sorted.
    pub fn names(&self, relative: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.at(relative)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
