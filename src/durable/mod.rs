//! Writing files so that a crash, a full disk or Ctrl-C leaves the old state or the new one.
//!
//! Output is written under a temporary name beside its destination, synced, and then renamed.
//!
//! ```
//! use chunkproof::{ErrorKind, durable};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("level.dat");
//! durable::write_new(&path, b"first")?;
//! assert_eq!(durable::write_new(&path, b"second").unwrap_err().kind(), ErrorKind::AlreadyExists);
//! durable::replace(&path, b"second")?;
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod disk;
mod lock;
mod output;
pub(crate) mod platform;
mod staged;
mod unpublished;

use std::path::{Component, Path};

pub use disk::{Disk, RealDisk};
pub(crate) use lock::FolderLock;
pub use output::Output;
pub use platform::share_heaps_if_capped;
pub use staged::Staged;
pub use unpublished::remove_unpublished;

use crate::error::{Error, Result};

/// Publishes a new file, making its folder if need be. Fails if the file exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let (staged, name) = stage_file(path, bytes)?;
    staged.publish_files(&[name])
}

/// Publishes a file in one step, over the one that may be there, whose permissions it takes.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let (staged, name) = stage_file(path, bytes)?;
    staged.publish_over(name)
}

fn stage_file<'a>(path: &'a Path, bytes: &[u8]) -> Result<(Staged, &'a Path)> {
    let name = path.file_name().ok_or_else(|| Error::invalid("not the name of a file").at(path.display()))?;
    let staged = Staged::files(parent(path))?;
    staged.write(name, bytes)?;
    Ok((staged, Path::new(name)))
}

/// The folder that holds a path, which for a bare name is the current one.
pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses a path that, joined to a folder, could name something outside it.
pub(crate) fn confine(relative: &Path) -> Result<()> {
    if relative.file_name().is_some() && relative.components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(());
    }
    Err(Error::invalid("this path would lead outside the destination").at(relative.display()))
}
