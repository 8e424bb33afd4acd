//! The one layer through which every change reaches the file system.

use std::fmt::Debug;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::platform;

/// The operations that change files. Each does the real thing unless overridden, so a test can
/// fail, cut or forget any one of them.
pub trait Disk: Debug + Send + Sync {
    /// Makes an empty file. Fails if the path is taken, also by a symbolic link.
    fn create(&self, path: &Path) -> io::Result<File> {
        File::create_new(path)
    }

    /// Writes all the bytes at an offset of `file`, which was made at `_path`.
    fn write(&self, file: &File, _path: &Path, offset: u64, bytes: &[u8]) -> io::Result<()> {
        platform::write_at(file, offset, bytes)
    }

    /// Makes a file's contents survive a power cut.
    fn sync(&self, file: &File, _path: &Path) -> io::Result<()> {
        file.sync_all()
    }

    /// Makes one folder.
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    /// Makes a folder's list of names survive a power cut.
    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        platform::sync_folder(path)
    }

    /// Moves a file, in one step, over whatever file is at `to`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Moves a file or a folder. Fails if `to` is taken.
    fn rename_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        platform::rename_new(from, to)
    }

    /// Removes a file, or a folder with all that it holds. Links are not followed.
    fn remove(&self, path: &Path) -> io::Result<()> {
        if fs::symlink_metadata(path)?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    }
}

/// The file system as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct RealDisk;

impl Disk for RealDisk {}
