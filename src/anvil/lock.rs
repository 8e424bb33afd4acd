//! Keeping the game, and other savers, out of a world.

use std::fs::File;
use std::io;
use std::path::Path;

use super::discover::has_level;
use crate::durable::{FolderLock, platform};
use crate::error::{Context, Error, ErrorKind, Result};

/// Held until dropped.
///
/// A POSIX lock ends when its process closes any handle to the file, which is why listings leave `session.lock` out.
#[derive(Debug)]
pub(super) struct Lock {
    _session: Option<File>,
    _folder: FolderLock,
}

/// Whether the game or a server has the world in this folder open, so that it may change while it is read.
///
/// Do not ask while this process is saving that world: on Unix, that would end the save's own lock.
pub fn is_open_in_game(folder: &Path) -> bool {
    File::open(folder.join("session.lock")).is_ok_and(|file| platform::is_locked(&file))
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        let _folder = FolderLock::take(folder)?;
        let path = folder.join("session.lock");
        let session = match File::options().write(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !has_level(folder) => None,
            // Without the file, the game could start in the middle of the save.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let file = File::create_new(&path).at("cannot write here").in_file(folder)?;
                platform::inherit_owner(&path, &folder.metadata().in_file(folder)?);
                Some(file)
            }
            opened => Some(opened.in_file(&path)?),
        };
        if let Some(file) = &session
            && !platform::try_lock(file).in_file(&path)?
        {
            let advice = "the game or a server has this world open; close it first";
            return Err(Error::new(ErrorKind::Locked, advice).at(path.display()));
        }
        Ok(Self { _session: session, _folder })
    }
}
