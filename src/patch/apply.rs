//! Writing a base with a patch's changes as a new world.

use std::collections::BTreeSet;
use std::path::Path;

use super::Patched;
use crate::anvil::{self, Anvil, Exported, refuse_inside};
use crate::durable::Staged;
use crate::error::{Error, ErrorKind, Result};
use crate::storage::{FileKind, Storage};
use crate::store::Store;

/// Writes `base` with the changes of `patch` as a new folder. `progress` is called for each chunk.
///
/// It fails with [`ErrorKind::Conflict`] if the base differs where the patch touches it. Nothing is
/// overwritten, and a failure leaves nothing behind.
pub fn apply(patch: &Store, base: &dyn Storage, destination: &Path, progress: &(dyn Fn() + Sync)) -> Result<Exported> {
    [patch.path(), base.path()].into_iter().try_for_each(|source| refuse_inside(source, destination))?;
    anvil::refuse_unfinished(base)?;
    let patched = Patched::new(patch, base)?;
    let staged = Staged::folder(destination)?;
    let written = anvil::export_into(&patched, &staged, &|_, payload| {
        progress();
        Ok(Some(payload))
    })?;
    if let Some(lost) = misplaced(&patched, staged.path())? {
        let message = format!(
            "its folders are not laid out as in the world that {} was made from: the game would not find {lost}",
            patch.path().display()
        );
        return Err(Error::new(ErrorKind::Conflict, message).at(base.path().display()));
    }
    staged.publish().map(|()| Exported { path: destination.to_owned(), ..written })
}

/// Something that was written where the folder's layout does not have it, as when a patch from one
/// layout adds a region to a base in another.
fn misplaced(intended: &dyn Storage, folder: &Path) -> Result<Option<String>> {
    let contents = |world: &dyn Storage| {
        let regions = world.regions()?.into_iter().map(|region| region.key.to_string());
        let files =
            world.files()?.into_iter().filter(|file| !matches!(file.kind(), FileKind::Backup | FileKind::Other));
        Ok::<BTreeSet<_>, Error>(regions.chain(files.map(|file| file.name)).collect())
    };
    let intended_contents = contents(intended)?;
    if intended_contents.is_empty() {
        return Ok(None);
    }
    let found = contents(&Anvil::open(folder, intended.limits())?)?;
    Ok(intended_contents.difference(&found).next().cloned())
}
