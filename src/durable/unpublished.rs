//! The list of temporary folders, for whoever must clean up in a hurry.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::{fs, io};

use crate::error::{Error, ErrorKind, Result};

/// Read-locked while names are made or moved, so that a clean-up sees no step half done.
static ENDING: RwLock<bool> = RwLock::new(false);
static LIST: Mutex<Vec<Temporary>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub(super) struct Temporary {
    pub path: PathBuf,
    /// The folders that were made to hold it, outermost first.
    pub parents: Vec<PathBuf>,
}

impl Temporary {
    /// Those that have come to hold something stay.
    pub fn remove_parents(&self) {
        for parent in self.parents.iter().rev() {
            let _ = fs::remove_dir(parent);
        }
    }
}

fn list() -> MutexGuard<'static, Vec<Temporary>> {
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn add(temporary: Temporary) {
    list().push(temporary);
}

pub(super) fn take(path: &Path) -> Option<Temporary> {
    let mut list = list();
    let at = list.iter().position(|temporary| temporary.path == path)?;
    Some(list.swap_remove(at))
}

/// Holds off [`remove_unpublished`] until the guard is dropped. A thread must hold one guard at most.
pub(super) fn hold() -> Result<RwLockReadGuard<'static, bool>> {
    let ending = ENDING.read().unwrap_or_else(PoisonError::into_inner);
    if *ending { Err(Error::new(ErrorKind::Io, "interrupted")) } else { Ok(ending) }
}

/// Removes all output that is not yet published, and makes later writes fail. It first waits for
/// any publication that has begun. Call it from a Ctrl-C handler's thread, just before exiting.
pub fn remove_unpublished() {
    // Held to the end. A thread that learnt of it sooner could take its folder off the list, and be cut short removing it.
    let mut ending = ENDING.write().unwrap_or_else(PoisonError::into_inner);
    *ending = true;
    let mut tries = 0..100;
    for temporary in list().drain(..).rev() {
        // SQLite makes its files with no guard, and so may add one meanwhile. Once the folder is gone it cannot.
        while fs::remove_dir_all(&temporary.path).is_err_and(|error| error.kind() == io::ErrorKind::DirectoryNotEmpty)
            && tries.next().is_some()
        {}
        temporary.remove_parents();
    }
}
