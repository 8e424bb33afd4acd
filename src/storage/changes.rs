//! What a commit is to do.

use std::collections::BTreeMap;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use super::{ChunkKey, FileEntry, Storage};
use crate::error::{Error, ErrorKind, Result};
use crate::region::Payload;

/// Changes that are made together or not at all. `None` removes.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Chunks, by key.
    pub chunks: BTreeMap<ChunkKey, Option<Payload>>,
    /// Other files as they are to be stored, by their real relative path.
    pub files: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// Hashes of what the changes were made from.
    read_chunks: BTreeMap<ChunkKey, Option<u128>>,
    read_files: BTreeMap<PathBuf, Option<u128>>,
}

impl Changes {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty() && self.files.is_empty()
    }

    /// Makes the commit depend on a chunk still being stored as it was first read.
    pub fn expect_chunk(&mut self, key: &ChunkKey, read: Option<&Payload>) {
        self.read_chunks.entry(key.clone()).or_insert_with(|| read.map(|payload| xxh3_128(&payload.data)));
    }

    /// Makes the commit depend on a file still being as it was first read.
    pub fn expect_file(&mut self, file: &FileEntry, read: Option<&[u8]>) {
        self.read_files.entry(file.path.clone()).or_insert_with(|| read.map(xxh3_128));
    }

    /// Fails with [`ErrorKind::Conflict`] if anything expected has changed, other than to what it is
    /// to become: a commit that failed late may be tried again.
    pub fn verify(&self, storage: &dyn Storage) -> Result<()> {
        for (key, &expected) in &self.read_chunks {
            let now = storage.read_chunk(key)?;
            if now.as_ref().map(|payload| xxh3_128(&payload.data)) != expected && self.chunks.get(key) != Some(&now) {
                return Err(Self::conflict().at(key).at(storage.path().display()));
            }
        }
        let files = if self.read_files.is_empty() { Vec::new() } else { storage.files()? };
        for (path, &expected) in &self.read_files {
            let file = files.iter().find(|file| file.path == *path);
            let now = file.map(|file| storage.read_file(file)).transpose()?;
            if now.as_deref().map(xxh3_128) != expected && self.files.get(path) != Some(&now) {
                return Err(Self::conflict().at(storage.path().join(path).display()));
            }
        }
        Ok(())
    }

    pub(crate) fn conflict() -> Error {
        Error::new(ErrorKind::Conflict, "it changed after it was read, so nothing was saved; open the world again")
    }
}
