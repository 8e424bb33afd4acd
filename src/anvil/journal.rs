//! The record of a save that has been decided, and finishing it. `docs/safety.md` says why each step is safe.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::compression;
use crate::durable::{self, Disk, platform};
use crate::error::{Context, Error, ErrorKind, Result};

/// The folder that holds a save's new files, from the moment it is decided until it is finished.
pub(crate) const JOURNAL: &str = ".chunkproof-save";
/// The list of steps, inside that folder.
pub(super) const STEPS: &str = ".steps.json";
const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    format: u32,
    pub steps: Vec<Step>,
}

/// One file's change, by the BLAKE3 hashes of its contents. `None` is no file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Step {
    /// Each phase is on disk before the next begins, so that a region never points to a missing `.mcc` file.
    fn phase(&self) -> u8 {
        match self.path.extension() {
            _ if self.new.is_none() => 3,
            Some(extension) if extension == "mcc" => 0,
            _ if self.path.ends_with("level.dat") => 2,
            _ => 1,
        }
    }
}

pub(super) fn hash(path: &Path) -> Result<Option<String>> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => {
            Ok(Some(blake3::Hasher::new().update_reader(file.in_file(path)?).in_file(path)?.finalize().to_string()))
        }
    }
}

/// Refuses a path that leaves `root`, by its spelling or through a symbolic link.
pub(super) fn confine(root: &Path, relative: &Path) -> Result<()> {
    durable::confine(relative)?;
    let inside = relative.ancestors().filter(|part| part.file_name().is_some());
    match inside.map(|part| root.join(part)).find(|path| path.is_symlink()) {
        Some(link) => Err(Error::invalid("is a symbolic link, and a save never writes through one").at(link.display())),
        None => Ok(()),
    }
}

impl Journal {
    pub fn new(mut steps: Vec<Step>) -> Self {
        steps.sort_by_key(Step::phase);
        Self { format: FORMAT, steps }
    }

    /// Finishes the save that a crash left in `root`, if there is one. The caller holds the lock.
    pub fn recover(disk: &dyn Disk, root: &Path) -> Result<()> {
        let folder = root.join(JOURNAL);
        if !folder.exists() {
            return Ok(());
        }
        confine(root, &Path::new(JOURNAL).join(STEPS))?;
        let journal = match compression::read_plain(&folder.join(STEPS)) {
            // The list goes only once every step is done.
            Err(error) if error.kind() == ErrorKind::NotFound => Self::new(Vec::new()),
            bytes => Self::parse(&bytes?).in_file(folder.join(STEPS))?,
        };
        let pending = journal.pending(root)?;
        // The rename that decided the save may not be on disk yet.
        disk.sync_folder(root).in_file(root)?;
        journal.apply(disk, root, &pending, &mut 0)
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match serde_json::from_slice::<Version>(bytes)?.format {
            FORMAT => Ok(serde_json::from_slice(bytes)?),
            other => Err(Error::new(ErrorKind::Version, format!("format {other} needs a later release of chunkproof"))),
        }
    }

    /// Which steps are still to do. If any is, every file must be as the crash left it.
    fn pending(&self, root: &Path) -> Result<Vec<bool>> {
        let (mut pending, mut changed) = (Vec::new(), None);
        for step in &self.steps {
            let waiting = Path::new(JOURNAL).join(&step.path);
            confine(root, &step.path).and_then(|()| confine(root, &waiting))?;
            let (now, kept) = (hash(&root.join(&step.path))?, hash(&root.join(waiting))?);
            if now != step.new && (now != step.old || kept != step.new) {
                changed.get_or_insert(&step.path);
            }
            // A file that has left the journal was put in place, whatever has become of it since.
            pending.push(now != step.new && (kept.is_some() || now == step.old || step.new.is_none()));
        }
        let Some(path) = changed.filter(|_| pending.contains(&true)) else { return Ok(pending) };
        let advice = format!(
            "changed after a save was cut short, so that save cannot be finished; to keep the world as it is now, \
             move {} out of it",
            root.join(JOURNAL).display()
        );
        Err(Error::new(ErrorKind::Conflict, advice).at(root.join(path).display()))
    }

    /// A file must not leave the journal for a folder that a power cut could still take away. One
    /// that exists is synced too, since a save that was killed may have just made it.
    fn make_folders(&self, disk: &dyn Disk, root: &Path) -> Result<()> {
        let added = self.steps.iter().filter(|step| step.old.is_none()).flat_map(|step| step.path.ancestors().skip(1));
        for folder in added.filter(|folder| folder.file_name().is_some()).collect::<BTreeSet<_>>() {
            let folder = root.join(folder);
            let parent = durable::parent(&folder);
            if !folder.exists() {
                disk.create_folder(&folder).in_file(&folder)?;
                platform::inherit_owner(&folder, &parent.metadata().in_file(parent)?);
            }
            disk.sync_folder(parent).in_file(parent)?;
        }
        Ok(())
    }

    /// Does the pending steps, counting them in `done`, and then removes the journal.
    pub fn apply(&self, disk: &dyn Disk, root: &Path, pending: &[bool], done: &mut usize) -> Result<()> {
        let folder = root.join(JOURNAL);
        self.make_folders(disk, root)?;
        let steps: Vec<_> = self.steps.iter().zip(pending).collect();
        for phase in steps.chunk_by(|a, b| a.0.phase() == b.0.phase()) {
            for &(step, &pending) in phase {
                let path = root.join(&step.path);
                if pending {
                    let moved = if step.new.is_some() {
                        disk.rename(&folder.join(&step.path), &path)
                    } else {
                        disk.remove(&path)
                    };
                    moved.in_file(&path)?;
                    *done += 1;
                }
            }
            // Steps done before a kill are synced too: they may not have reached the disk.
            let touched: BTreeSet<_> =
                phase.iter().filter_map(|(step, _)| Some(root.join(step.path.parent()?))).collect();
            for folder in touched.iter().filter(|folder| folder.exists()) {
                disk.sync_folder(folder).in_file(folder)?;
            }
        }
        for step in self.steps.iter().filter(|step| step.new.is_none()) {
            let mut emptied = step.path.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
            let _ = emptied.try_for_each(|folder| fs::remove_dir(root.join(folder)));
        }
        disk.remove(&folder).and_then(|()| disk.sync_folder(root)).in_file(&folder)
    }
}
