//! A patch on top of its base, as one world.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use super::touched::{
    Fingerprint, Touched, TouchedFile, TouchedRegion, chunk_fingerprints, comparer, file_fingerprint,
};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::ChunkPos;
use crate::region::{self, Payload};
use crate::storage::{FileEntry, Form, RegionEntry, RegionKey, Storage, StoredRegion, open_listed, open_whole};
use crate::store::Store;

/// A base world with a patch's changes, which can be read, compared or exported without a copy.
#[derive(Debug)]
pub struct Patched<'a> {
    patch: &'a Store,
    base: &'a dyn Storage,
    touched: Touched,
    regions: Vec<RegionEntry>,
    files: Vec<FileEntry>,
    /// The patch's own entry for each file that it holds, by name.
    replacements: BTreeMap<String, FileEntry>,
}

impl<'a> Patched<'a> {
    /// Fails with [`ErrorKind::Conflict`] if the base is not what the patch was made from, wherever the patch touches it.
    pub fn new(patch: &'a Store, base: &'a dyn Storage) -> Result<Self> {
        if base.form() == Form::File {
            return Err(
                Error::invalid("a patch goes on a world or on regions, not on one file").at(base.path().display())
            );
        }
        let replacements = patch.files()?.into_iter().map(|file| (file.name.clone(), file)).collect();
        let mut patched =
            Self { patch, base, touched: Touched::read(patch)?, regions: Vec::new(), files: Vec::new(), replacements };
        patched.expect_nothing_under_the_unnoted()?;
        patched.verify()?;
        (patched.regions, patched.files) = (patched.list_regions()?, patched.list_files()?);
        Ok(patched)
    }

    /// A chunk or file that was added to the patch after it was made may replace nothing.
    fn expect_nothing_under_the_unnoted(&mut self) -> Result<()> {
        for entry in self.patch.regions()? {
            let RegionKey { dimension, kind, pos } = entry.key.clone();
            let unnoted = TouchedRegion { dimension, kind, x: pos.x, z: pos.z, moved: false, before: BTreeMap::new() };
            let before = &mut self.touched.regions.entry(entry.key.clone()).or_insert(unnoted).before;
            open_listed(self.patch, &entry)?.chunks().iter().for_each(|pos| _ = before.entry(pos.slot()).or_default());
        }
        for name in self.replacements.keys() {
            self.touched.files.entry(name.clone()).or_insert(TouchedFile {
                name: name.clone(),
                moved: false,
                before: None,
            });
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        let (mut first, mut count) = (None, 0);
        let mut check = |record: &dyn std::fmt::Display, expected: &Fingerprint, found: Fingerprint| {
            let how = match (expected, &found) {
                _ if *expected == found => return,
                (None, _) => "is there, though the patch adds it",
                (_, None) => "is missing",
                _ => "differs",
            };
            first.get_or_insert_with(|| format!("{record} {how}"));
            count += 1;
        };
        for (key, region) in &self.touched.regions {
            let chunks: Vec<_> = region.before.keys().map(|&slot| key.pos.chunk(slot)).collect();
            let found = chunk_fingerprints(self.base, key, &chunks)?;
            for ((pos, expected), found) in chunks.into_iter().zip(region.before.values()).zip(found) {
                check(&key.chunk(pos), expected, found);
            }
        }
        let (files, mut comparer) = (self.base.files()?, comparer(self.base));
        for (name, file) in &self.touched.files {
            let own = files.binary_search_by(|own| own.name.cmp(name)).ok().map(|at| &files[at]);
            check(name, &file.before, file_fingerprint(self.base, own, &mut comparer)?);
        }
        let Some(first) = first else { return Ok(()) };
        let more = if count > 1 { format!(", and {} more", count - 1) } else { String::new() };
        let message = format!("not the world that {} was made from: {first}{more}", self.patch.path().display());
        Err(Error::new(ErrorKind::Conflict, message).at(self.base.path().display()))
    }

    fn list_regions(&self) -> Result<Vec<RegionEntry>> {
        let mut paths: BTreeMap<_, _> = self.base.regions()?.into_iter().map(|entry| (entry.key, entry.path)).collect();
        if self.base.form() == Form::Region {
            paths.iter_mut().for_each(|(key, path)| *path = region::file_name(key.pos).into());
        }
        let own: BTreeMap<_, _> = self.patch.regions()?.into_iter().map(|entry| (entry.key, entry.path)).collect();
        for (key, touched) in &self.touched.regions {
            match own.get(key) {
                Some(path) if touched.moved || !paths.contains_key(key) => {
                    drop(paths.insert(key.clone(), path.clone()))
                }
                None if self.overlay(key, touched)?.chunks().is_empty() => drop(paths.remove(key)),
                _ => {}
            }
        }
        Ok(paths.into_iter().map(|(key, path)| RegionEntry { key, path }).collect())
    }

    fn list_files(&self) -> Result<Vec<FileEntry>> {
        let mut paths: BTreeMap<_, _> = self.base.files()?.into_iter().map(|file| (file.name, file.path)).collect();
        for (name, touched) in &self.touched.files {
            match self.replacements.get(name) {
                Some(file) if touched.moved || !paths.contains_key(name) => {
                    drop(paths.insert(name.clone(), file.path.clone()))
                }
                Some(_) => {}
                None => drop(paths.remove(name)),
            }
        }
        Ok(paths.into_iter().map(|(name, path)| FileEntry { name, path }).collect())
    }

    fn overlay<'s>(&'s self, key: &RegionKey, touched: &'s TouchedRegion) -> Result<Overlay<'s>> {
        Ok(Overlay { key: key.clone(), touched, layers: [open_whole(self.base, key)?, self.patch.region(key)?] })
    }

    /// Where a file's bytes are.
    fn holder<'s>(&'s self, file: &'s FileEntry) -> (&'s dyn Storage, &'s FileEntry) {
        self.replacements.get(&file.name).map_or((self.base, file), |own| (self.patch, own))
    }
}

impl Storage for Patched<'_> {
    fn path(&self) -> &Path {
        self.base.path()
    }

    fn form(&self) -> Form {
        if self.base.form() == Form::World { Form::World } else { Form::Folder }
    }

    fn limits(&self) -> &Limits {
        self.base.limits()
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        Ok(self.regions.clone())
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        match self.touched.regions.get(key) {
            None => self.base.region(key),
            Some(_) if self.regions.binary_search_by(|entry| entry.key.cmp(key)).is_err() => Ok(None),
            Some(touched) => Ok(Some(Box::new(self.overlay(key, touched)?))),
        }
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        Ok(self.files.clone())
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        match self.replacements.get(&file.name) {
            Some(own) => self.patch.open_file(own),
            None => self.base.open_file(file),
        }
    }

    fn file_place(&self, file: &FileEntry) -> String {
        let (holder, file) = self.holder(file);
        holder.file_place(file)
    }

    fn unfinished_save(&self) -> Option<std::path::PathBuf> {
        self.base.unfinished_save()
    }
}

/// A region that the patch touches.
struct Overlay<'a> {
    key: RegionKey,
    touched: &'a TouchedRegion,
    /// The base's region and the patch's.
    layers: [Option<Box<dyn StoredRegion + 'a>>; 2],
}

impl Overlay<'_> {
    fn layer_of(&self, pos: ChunkPos) -> usize {
        self.touched.before.contains_key(&pos.slot()).into()
    }

    fn holder(&self, pos: ChunkPos) -> Option<&dyn StoredRegion> {
        self.layers[self.layer_of(pos)].as_deref()
    }
}

impl StoredRegion for Overlay<'_> {
    fn chunks(&self) -> Vec<ChunkPos> {
        let mut chunks = Vec::new();
        for (layer, region) in self.layers.iter().enumerate() {
            chunks.extend(region.iter().flat_map(|region| region.chunks()).filter(|&pos| self.layer_of(pos) == layer));
        }
        chunks.sort_by_key(|pos| pos.slot());
        chunks
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.holder(pos).map_or(Ok(None), |region| region.read(pos))
    }

    fn read_to_export(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.holder(pos).map_or(Ok(None), |region| region.read_to_export(pos))
    }

    fn place(&self, pos: ChunkPos) -> String {
        self.holder(pos).map_or_else(|| self.key.chunk(pos).to_string(), |region| region.place(pos))
    }
}
