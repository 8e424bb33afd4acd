//! Changing many files of a folder as one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::journal::{self, JOURNAL, Journal, STEPS, Step};
use super::lock::Lock;
use super::{Anvil, Layout, Stamp, discover};
use crate::durable::{self, Disk, Staged, platform};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::storage::Changes;

/// Where new files are written until the save is decided. Only the holder of the lock uses it.
const STAGING: &str = ".chunkproof-tmp-save";

/// A change to a folder that happens whole or not at all. It holds the world's lock; dropping it changes nothing.
///
/// Write the new files into [`Transaction::staged`], at [`Transaction::path`], and then commit.
#[derive(Debug)]
pub struct Transaction<'a> {
    anvil: &'a Anvil,
    /// The folder that holds the journal: the whole world's, even if only a part was opened.
    root: PathBuf,
    /// What was opened, relative to that.
    part: PathBuf,
    staged: Staged,
    _locks: Vec<Lock>,
}

impl Anvil {
    /// Locks the world and finishes any save that was cut short. Fails with [`ErrorKind::Locked`] if the game has it open.
    pub fn begin(&self) -> Result<Transaction<'_>> {
        let (root, part) = self.save_root();
        let members = self.layout.members(&root).into_iter().filter(|member| member.file_name().is_some());
        let folders: Vec<_> = [root.clone()].into_iter().chain(members.map(|member| root.join(member))).collect();
        let locks = folders.iter().map(|folder| Lock::take(folder)).collect::<Result<_>>()?;
        if let Some(server) = server_around(&root).filter(|server| server.join(JOURNAL).exists()) {
            let advice = "a save of the whole server's worlds was cut short; open this folder to finish it";
            return Err(Error::new(ErrorKind::Conflict, advice).at(server.display()));
        }
        for folder in &folders {
            Journal::recover(&*self.disk, folder)?;
        }
        if root.join(STAGING).symlink_metadata().is_ok() {
            self.disk.remove(&root.join(STAGING)).in_file(root.join(STAGING))?;
        }
        platform::can_move_into(&root, &root).at("cannot write here").in_file(&root)?;
        let staged = Staged::start(Arc::clone(&self.disk), &root, STAGING, &root)?;
        Ok(Transaction { anvil: self, root, part, staged, _locks: locks })
    }

    /// The folder whose lock and journal cover what was opened, and the path from there to what was.
    fn save_root(&self) -> (PathBuf, PathBuf) {
        let whole = discover::has_level(&self.root) || matches!(self.layout, Layout::World { bukkit: Some(_), .. });
        let within = || discover::enclosing_world(&self.root);
        (!whole).then(within).flatten().unwrap_or_else(|| (self.root.clone(), PathBuf::new()))
    }

    /// Every folder where a journal that touches these files could be.
    pub(super) fn journal_folders(&self) -> Vec<PathBuf> {
        let (root, _) = self.save_root();
        let members = self.layout.members(&root).into_iter().map(|member| root.join(member));
        [root.clone()].into_iter().chain(members).chain(server_around(&root)).collect()
    }

    /// Fails if a file is not as it was when first read.
    pub(super) fn verify_unchanged(&self, relative: &Path) -> Result<()> {
        let path = self.root.join(relative);
        match self.seen().get(relative) {
            Some(&seen) if seen != path.metadata().ok().as_ref().map(Stamp::of) => {
                Err(Changes::conflict().at(path.display()))
            }
            _ => Ok(()),
        }
    }
}

/// The folder above a world, unless that is a world too, whose journal would be its own.
fn server_around(world: &Path) -> Option<PathBuf> {
    let server = world.canonicalize().ok()?.parent()?.to_owned();
    (discover::has_level(world) && !discover::has_level(&server)).then_some(server)
}

impl Transaction<'_> {
    /// Where the new files go.
    pub fn staged(&self) -> &Staged {
        &self.staged
    }

    /// The path in [`Transaction::staged`] for a file of what was opened. For a whole world it is `relative` itself.
    pub fn path(&self, relative: &Path) -> PathBuf {
        self.part.join(relative)
    }

    /// Fails if one of these files is reached through a link. The commit checks too; this spares the work before it.
    pub(crate) fn refuse_links<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        paths.into_iter().try_for_each(|path| journal::confine(&self.root, &self.path(path)))
    }

    /// Puts every staged file in place, and removes those of `removed` that are not staged, with the folders that this empties.
    ///
    /// After a failure the folder is as it was, unless the error says that the next save will finish this one.
    pub fn commit(self, removed: &[PathBuf]) -> Result<()> {
        let mut paths: Vec<_> = removed.iter().map(|path| self.path(path)).collect();
        for entry in WalkDir::new(self.staged.path()) {
            let entry = entry.map_err(io::Error::from).in_file(&self.root)?;
            if entry.file_type().is_file() {
                paths.extend(entry.path().strip_prefix(self.staged.path()).map(Path::to_owned));
            }
        }
        paths.sort();
        paths.dedup();
        let mut steps = paths.into_iter().map(|path| self.prepare(path)).collect::<Result<Vec<_>>>()?;
        for step in steps.iter().filter(|step| step.old == step.new && step.new.is_some()) {
            self.anvil.disk.remove(&self.staged.path().join(&step.path)).in_file(&self.root)?;
        }
        steps.retain(|step| step.old != step.new);
        if steps.is_empty() {
            return Ok(());
        }
        let journal = Journal::new(steps);
        self.staged.write(STEPS, &serde_json::to_vec_pretty(&journal)?)?;
        self.staged.publish_as(&self.root.join(JOURNAL), || self.apply(&journal))
    }

    /// Finds now whatever would stop this file's step once it is too late to turn back.
    fn prepare(&self, relative: PathBuf) -> Result<Step> {
        journal::confine(&self.root, &relative)?;
        let (path, new) = (self.root.join(&relative), self.staged.path().join(&relative));
        let folder = durable::parent(&path).ancestors().find(|folder| folder.exists()).unwrap_or(&self.root);
        platform::can_move_into(folder, &self.root).at("cannot write here").in_file(folder)?;
        let step = Step { old: journal::hash(&path)?, new: journal::hash(&new)?, path: relative };
        match path.metadata() {
            _ if step.old == step.new => return Ok(step),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only")).in_file(&path);
            }
            _ if step.new.is_none() => {}
            Ok(old) => platform::inherit(&new, &old).in_file(&path)?,
            Err(_) => platform::inherit_owner(&new, &folder.metadata().in_file(folder)?),
        }
        self.anvil.verify_unchanged(step.path.strip_prefix(&self.part).unwrap_or(&step.path))?;
        Ok(step)
    }

    fn apply(&self, journal: &Journal) -> Result<()> {
        let (disk, mut done): (&dyn Disk, _) = (&*self.anvil.disk, 0);
        let Err(error) = journal.apply(disk, &self.root, &vec![true; journal.steps.len()], &mut done) else {
            return Ok(());
        };
        // With no step done, the decision can still be taken back.
        let folder = self.root.join(JOURNAL);
        if done == 0 && disk.rename_new(&folder, self.staged.path()).is_ok() {
            if disk.sync_folder(&self.root).is_ok() {
                return Err(error);
            }
            let _ = disk.rename_new(self.staged.path(), &folder);
        }
        Err(error.at("the save was cut short, and the next one will finish it"))
    }
}
