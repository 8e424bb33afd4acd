//! Chunks of any kind and other files, as NBT trees and as bytes.

use super::World;
use crate::compression::Codec;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::nbt::{Compound, Document, Writer};
use crate::region::Payload;
use crate::storage::{ChunkKey, FileEntry};

impl World {
    /// A terrain, entity or POI chunk as a tree, with unsaved edits, or `None` if there is none.
    pub fn chunk_nbt(&self, key: &ChunkKey) -> Result<Option<Compound>> {
        if let Some(edited) = self.edited.get(key) {
            return Ok(Some(edited.clone().settled()?.view()?.root().to_compound()));
        }
        self.payload(key)?
            .map(|payload| self.tree(payload.codec, &payload.data).with_place(|| self.place(key)))
            .transpose()
    }

    /// Replaces a chunk of any kind, or with `None` removes it. It keeps its codec; a new one gets zlib.
    pub fn set_chunk_nbt(&mut self, key: &ChunkKey, root: Option<&Compound>) -> Result<()> {
        let nbt = root.map(|root| self.bytes(root)).transpose().at(key)?;
        let codec = match self.payload_to_edit(key) {
            // Replacing a damaged chunk is a way to mend it.
            Err(error) if error.kind() == ErrorKind::Malformed => None,
            old => old?.map(|old| old.codec),
        };
        self.edited.remove(key);
        let payload = nbt.map(|nbt| Payload::encode(&nbt, codec.unwrap_or_default(), Payload::now()));
        self.changes.chunks.insert(key.clone(), payload);
        Ok(())
    }

    /// Every saved file that is not a region: `level.dat`, players, saved data, statistics and the rest.
    pub fn files(&self) -> Result<Vec<FileEntry>> {
        self.storage.files()
    }

    /// The file with a layout-independent name, such as `level.dat` or `players/stats/<uuid>.json`.
    pub fn file(&self, name: &str) -> Result<FileEntry> {
        let found = self.files()?.into_iter().find(|file| file.name == name);
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("has no {name}")).at(self.storage.path().display()))
    }

    /// A file's bytes as stored, with unsaved edits.
    pub fn file_bytes(&self, file: &FileEntry) -> Result<Vec<u8>> {
        match self.changes.files.get(&file.path) {
            Some(Some(bytes)) => Ok(bytes.clone()),
            Some(None) => Err(Error::new(ErrorKind::NotFound, "it has been removed").at(self.storage.file_place(file))),
            None => self.storage.read_file(file),
        }
    }

    /// An NBT file as a tree, whatever its compression.
    pub fn file_nbt(&self, file: &FileEntry) -> Result<Compound> {
        let stored = self.file_bytes(file)?;
        self.tree(Codec::detect(&stored), &stored).with_place(|| self.storage.file_place(file))
    }

    /// Replaces or adds a file, or with `None` removes it.
    pub fn set_file_bytes(&mut self, file: &FileEntry, bytes: Option<Vec<u8>>) -> Result<()> {
        self.start_edit()?;
        let old = self.stored_file(file)?;
        self.changes.expect_file(file, old.as_deref());
        self.changes.files.insert(file.path.clone(), bytes);
        Ok(())
    }

    /// Replaces or adds an NBT file. It keeps its compression; a new one gets gzip.
    pub fn set_file_nbt(&mut self, file: &FileEntry, root: &Compound) -> Result<()> {
        let codec =
            self.stored_file(file)?.filter(|old| !old.is_empty()).map_or(Codec::Gzip, |old| Codec::detect(&old));
        let nbt = self.bytes(root).with_place(|| self.storage.file_place(file))?;
        self.set_file_bytes(file, Some(codec.compress(&nbt)))
    }

    fn stored_file(&self, file: &FileEntry) -> Result<Option<Vec<u8>>> {
        match self.storage.read_file(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    fn tree(&self, codec: Codec, stored: &[u8]) -> Result<Compound> {
        let limits = self.storage.limits();
        Ok(Document::named(&*codec.decompress(stored, limits)?, limits)?.compound()?.to_compound())
    }

    fn bytes(&self, root: &Compound) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Writer::new(&mut bytes, self.storage.limits()).named(b"", root)?;
        Ok(bytes)
    }

    /// A chunk that is not in `edited`.
    pub(super) fn payload(&self, key: &ChunkKey) -> Result<Option<Payload>> {
        self.changes.chunks.get(key).map_or_else(|| self.storage.read_chunk(key), |payload| Ok(payload.clone()))
    }

    /// The same, making the save depend on its staying as it is.
    pub(super) fn payload_to_edit(&mut self, key: &ChunkKey) -> Result<Option<Payload>> {
        self.start_edit()?;
        let payload = self.payload(key)?;
        if !self.changes.chunks.contains_key(key) {
            self.changes.expect_chunk(key, payload.as_ref());
        }
        Ok(payload)
    }

    /// A chunk, as errors name it.
    pub fn place(&self, key: &ChunkKey) -> String {
        match self.storage.region(&key.region()) {
            Ok(Some(region)) => region.place(key.pos),
            _ => format!("{}: {key}", self.storage.path().display()),
        }
    }
}
