//! Worlds as the game keeps them: folders of region files and NBT files.
//!
//! [`Anvil`] reads any layout, and saves in place through a [`Transaction`]. [`export`] writes any
//! [`Storage`] out as a new folder.

mod commit;
mod discover;
mod export;
mod journal;
mod layout;
mod listing;
mod lock;
mod names;
mod transaction;

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

pub(crate) use discover::MODERN_LAYOUT;
pub use export::{Exported, Transform, export, export_into};
pub(crate) use export::{export_some, refuse_inside};
use journal::JOURNAL;
pub(crate) use layout::BUKKIT_PARTS;
use layout::Layout;
pub use lock::is_open_in_game;
pub use names::{dimension_folder, modern_name};
pub use transaction::Transaction;
#[cfg(feature = "store")]
pub(crate) use {export::refuse_unfinished, names::old_dimension_folder};

use crate::durable::{Disk, RealDisk, platform};
use crate::error::{Context, ErrorKind, Result};
use crate::limits::Limits;
use crate::region::Region;
use crate::storage::{Changes, FileEntry, Form, Origin, RegionEntry, RegionKey, Storage, StoredRegion};

/// A world, a server's folder, a folder of regions, one region file or one NBT file.
///
/// Opening lists no regions and reads no chunks. Only [`Storage::commit`] and [`Storage::recover`] write.
#[derive(Debug)]
pub struct Anvil {
    /// The folder, or the single file.
    path: PathBuf,
    /// The folder that relative paths start from.
    root: PathBuf,
    layout: Layout,
    limits: Limits,
    disk: Arc<dyn Disk>,
    /// Each file as it was when first read, by relative path; `None` if it was found missing.
    seen: Mutex<HashMap<PathBuf, Option<Stamp>>>,
}

/// What changes when a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp(u64, Option<SystemTime>, [i64; 3]);

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok(), platform::identity(metadata))
    }
}

impl Anvil {
    /// Opens exactly what `path` names: `level.dat` is one NBT file here.
    pub fn open(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let (path, root, layout) = discover::discover(path.as_ref(), limits)?;
        Ok(Self { path, root, layout, limits: *limits, disk: Arc::new(RealDisk), seen: Mutex::default() })
    }

    /// The world that a `level.dat` stands for. Any other path, and a `level.dat` with no world around it, is itself.
    pub fn world_of(path: &Path) -> &Path {
        let folder = crate::durable::parent(path);
        let around = || discover::has_dimensions(folder) || crate::storage::is_store(folder);
        if path.ends_with("level.dat") && path.is_file() && around() { folder } else { path }
    }

    /// The same, saving through another file layer.
    #[must_use]
    pub fn on(self, disk: Arc<dyn Disk>) -> Self {
        Self { disk, ..self }
    }

    /// Opens the same path again, for when its layout may have changed.
    pub(crate) fn reopen(self) -> Result<Self> {
        Ok(Self::open(&self.path, &self.limits)?.on(self.disk))
    }

    /// The folder that the paths of its regions and files are relative to.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether it is a world in the layout of 26.1 and later.
    pub fn has_modern_layout(&self) -> bool {
        matches!(self.layout, Layout::World { modern: true, .. })
    }

    /// Opens a region's file, if there is one.
    pub fn region_file(&self, key: &RegionKey) -> Result<Option<Region>> {
        let Some(relative) = self.layout.region_path(&self.root, key) else { return Ok(None) };
        let region = match Region::open_at(&self.locate(&relative), key.pos, &self.limits) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            region => Some(region?),
        };
        self.seen().entry(relative).or_insert(region.as_ref().and_then(Region::metadata).map(Stamp::of));
        Ok(region)
    }

    /// The path to open, which for a single file is spelt as it was given.
    pub(crate) fn locate(&self, relative: &Path) -> PathBuf {
        match self.form() {
            Form::Region | Form::File => self.path.with_file_name(relative),
            Form::World | Form::Folder => self.root.join(relative),
        }
    }

    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<Stamp>>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage for Anvil {
    fn path(&self) -> &Path {
        &self.path
    }

    fn form(&self) -> Form {
        match self.layout {
            Layout::World { .. } => Form::World,
            Layout::Folder(_) => Form::Folder,
            Layout::Region(_) => Form::Region,
            Layout::File(_) => Form::File,
        }
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        self.list_regions()
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        Ok(self.region_file(key)?.map(|region| Box::new(region) as _))
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        self.list_files()
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        let path = self.locate(&file.path);
        let opened = File::open(&path).in_file(&path)?;
        let stamp = Stamp::of(&opened.metadata().in_file(&path)?);
        self.seen().entry(file.path.clone()).or_insert(Some(stamp));
        Ok(Box::new(opened))
    }

    fn commit(&mut self, changes: &Changes) -> Result<()> {
        self.save(changes)
    }

    fn recover(&mut self) -> Result<()> {
        if self.unfinished_save().is_some() {
            self.begin()?;
            self.seen().clear();
        }
        Ok(())
    }

    fn unfinished_save(&self) -> Option<PathBuf> {
        self.journal_folders().into_iter().map(|folder| folder.join(JOURNAL)).find(|journal| journal.exists())
    }

    fn origin(&self) -> Option<Origin> {
        match self.form() {
            Form::Folder | Form::Region => discover::origin(&self.root),
            // One dimension's folder opens as a world of its own.
            Form::World if !discover::has_level(&self.root) => discover::origin(&self.root.join("region")),
            Form::World | Form::File => None,
        }
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Layout::World { left_out, .. } = &self.layout
            && !left_out.is_empty()
        {
            warnings.push(format!(
                "the world in {} is used, and these are left out: {}",
                self.path.display(),
                left_out.join(", ")
            ));
        }
        warnings.extend(self.unfinished_save().map(|journal| {
            format!("{}: a save was cut short, so some files may be old and some new", journal.display())
        }));
        warnings
    }
}
