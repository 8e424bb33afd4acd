//! A temporary folder whose contents are published at once, or not at all.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::unpublished::{self, Temporary};
use super::{Disk, Output, RealDisk, confine, parent, platform};
use crate::error::{Context, Error, ErrorKind, Result};

/// Output that no one can see yet. Dropping it removes it. Threads may share it.
///
/// ```
/// use chunkproof::durable::Staged;
///
/// let folder = tempfile::tempdir()?;
/// let staged = Staged::folder(&folder.path().join("world"))?;
/// staged.write("data/raids.dat", b"...")?;
/// assert!(!folder.path().join("world").exists());
/// staged.publish()?;
/// assert!(folder.path().join("world/data/raids.dat").exists());
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Debug)]
pub struct Staged {
    disk: Arc<dyn Disk>,
    path: PathBuf,
    destination: PathBuf,
}

impl Staged {
    /// How the name of every temporary folder starts.
    pub const PREFIX: &str = ".chunkproof-tmp-";

    /// Starts a folder that [`Staged::publish`] will put at `destination`. Fails if that exists.
    pub fn folder(destination: &Path) -> Result<Self> {
        Self::folder_on(Arc::new(RealDisk), destination)
    }

    /// [`Staged::folder`], through another file layer.
    pub fn folder_on(disk: Arc<dyn Disk>, destination: &Path) -> Result<Self> {
        // Without a trailing slash, which would hide a file or a link of that name.
        let destination: PathBuf = destination.components().collect();
        Self::refuse_existing(&destination)?;
        Self::start(disk, parent(&destination), &random_name(), &destination)
    }

    /// Starts files that [`Staged::publish_files`] will put in `folder`, which is made if need be.
    pub fn files(folder: &Path) -> Result<Self> {
        Self::files_on(Arc::new(RealDisk), folder)
    }

    /// [`Staged::files`], through another file layer.
    pub fn files_on(disk: Arc<dyn Disk>, folder: &Path) -> Result<Self> {
        Self::start(disk, folder, &random_name(), folder)
    }

    pub(crate) fn start(disk: Arc<dyn Disk>, folder: &Path, name: &str, destination: &Path) -> Result<Self> {
        let _held = unpublished::hold()?;
        let path = folder.join(name);
        let mut temporary = Temporary { path: path.clone(), parents: Vec::new() };
        let made = create_folders(&*disk, folder, &mut temporary.parents)
            .and_then(|()| temporary.parents.iter().try_for_each(|made| disk.sync_folder(parent(made))))
            .and_then(|()| disk.create_folder(&path));
        made.inspect_err(|_| temporary.remove_parents()).at("cannot write here").in_file(folder)?;
        unpublished::add(temporary);
        Ok(Self { disk, path, destination: destination.to_owned() })
    }

    /// Fails if something is at this path. Publishing checks again; this spares the work before it.
    pub fn refuse_existing(path: &Path) -> Result<()> {
        if path.symlink_metadata().is_ok() { Err(taken(path)) } else { Ok(()) }
    }

    /// The temporary folder. Whoever makes a file in it by other means must sync that file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a folder, and those that lead to it.
    pub fn create_folder(&self, relative: impl AsRef<Path>) -> Result<()> {
        let relative = relative.as_ref();
        confine(relative)?;
        let _held = unpublished::hold()?;
        create_folders(&*self.disk, &self.path.join(relative), &mut Vec::new()).in_file(self.destination.join(relative))
    }

    /// Starts a file, making the folders that lead to it. Refuses a path that leads outside.
    pub fn create(&self, relative: impl AsRef<Path>) -> Result<Output<'_>> {
        let relative = relative.as_ref();
        confine(relative)?;
        let (path, shown) = (self.path.join(relative), self.destination.join(relative));
        let _held = unpublished::hold()?;
        let file = create_folders(&*self.disk, parent(&path), &mut Vec::new()).and_then(|()| self.disk.create(&path));
        Ok(Output::new(&*self.disk, file.in_file(&shown)?, path, shown))
    }

    /// Writes and syncs a whole file.
    pub fn write(&self, relative: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let mut output = self.create(relative)?;
        output.append(bytes)?;
        output.finish()
    }

    /// Puts the whole folder at its destination, without overwriting.
    pub fn publish(self) -> Result<()> {
        self.publish_as(&self.destination, || Ok(()))
    }

    /// Puts the whole folder at `path`, and then does `next` before Ctrl-C can end the process.
    pub(crate) fn publish_as(&self, path: &Path, next: impl FnOnce() -> Result<()>) -> Result<()> {
        for entry in WalkDir::new(&self.path).contents_first(true) {
            let entry = entry.map_err(io::Error::from).in_file(path)?;
            if entry.file_type().is_dir() {
                self.disk.sync_folder(entry.path()).in_file(path)?;
            }
        }
        let _held = unpublished::hold()?;
        self.rename_new(&self.path, path)?;
        if let Err(error) = self.disk.sync_folder(parent(path)) {
            let _ = self.disk.rename_new(path, &self.path);
            return Err(error).in_file(path);
        }
        next()
    }

    /// Moves these files into the destination folder, without overwriting. The last appears only
    /// once the others are safe there. On failure none stays.
    pub fn publish_files(self, names: &[impl AsRef<Path>]) -> Result<()> {
        let _held = unpublished::hold()?;
        let mut published = Vec::new();
        let result = names.iter().enumerate().try_for_each(|(index, name)| {
            confine(name.as_ref())?;
            let path = self.destination.join(name);
            self.rename_new(&self.path.join(name), &path)?;
            published.push(path);
            if index + 2 < names.len() { Ok(()) } else { self.sync_destination() }
        });
        result.inspect_err(|_| published.iter().rev().for_each(|path| drop(self.disk.remove(path))))
    }

    pub(super) fn publish_over(self, name: &Path) -> Result<()> {
        let (from, to) = (self.path.join(name), self.destination.join(name));
        let _held = unpublished::hold()?;
        if let Some(old) = to.symlink_metadata().ok().filter(|old| old.is_file()) {
            platform::inherit(&from, &old).in_file(&to)?;
        }
        self.disk.rename(&from, &to).in_file(&to)?;
        self.sync_destination()
    }

    fn sync_destination(&self) -> Result<()> {
        self.disk.sync_folder(&self.destination).in_file(&self.destination)
    }

    fn rename_new(&self, from: &Path, to: &Path) -> Result<()> {
        match self.disk.rename_new(from, to) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(taken(to)),
            renamed => renamed.in_file(to),
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _held = unpublished::hold();
        if let Some(temporary) = unpublished::take(&self.path) {
            if self.path.exists() {
                let _ = self.disk.remove(&self.path);
            }
            temporary.remove_parents();
        }
    }
}

fn random_name() -> String {
    format!("{}{:016x}", Staged::PREFIX, RandomState::new().hash_one(std::process::id()))
}

fn taken(path: &Path) -> Error {
    Error::new(ErrorKind::AlreadyExists, "already exists, and is never overwritten; choose another name")
        .at(path.display())
}

/// Makes a folder and its missing parents, and adds those that it made to `made`, outermost first.
fn create_folders(disk: &dyn Disk, folder: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<_> =
        folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists()).collect();
    for path in missing.into_iter().rev() {
        match disk.create_folder(path) {
            Ok(()) => made.push(path.to_owned()),
            // Another thread was first.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
