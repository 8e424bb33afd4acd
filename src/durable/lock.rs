//! Keeping our own other savers out of a folder.

use std::fs::File;
use std::io;
use std::path::Path;

use super::platform;
use crate::error::{Context, Error, ErrorKind, Result};

/// Held until dropped.
#[derive(Debug)]
pub(crate) struct FolderLock(Option<File>);

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self> {
        match platform::try_lock_folder(folder) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Error::new(ErrorKind::Locked, "another save is under way").at(folder.display()))
            }
            locked => locked.map(Self).in_file(folder),
        }
    }
}

impl Drop for FolderLock {
    /// Closing is not enough: a process that another thread is starting has a copy of the handle for a moment.
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(File::unlock);
    }
}
