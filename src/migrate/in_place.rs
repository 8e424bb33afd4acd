//! Writing the upgraded view over its source, as one transaction.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::moves::Home;
use super::run::{self, Progress};
use super::{Options, Report, View};
use crate::anvil::{self, Anvil, Exported};
use crate::region;
use crate::storage::Storage;
use crate::{Error, Result};

/// The folders of a world that 26.1 has no more.
const OLD_FOLDERS: [&str; 8] = ["region", "entities", "poi", "DIM-1", "DIM1", "playerdata", "stats", "advancements"];

/// Upgrades a world where it is. It is then all new, or after a failure all old; if the process dies while
/// files are being swapped, the next call finishes that. It needs room for a second copy.
///
/// Fails with [`ErrorKind::Locked`](crate::ErrorKind::Locked) if the game has the world open.
pub fn upgrade_in_place(mut world: Anvil, options: &Options, progress: Progress<'_>) -> Result<Report> {
    if world.unfinished_save().is_some() {
        world.recover()?;
        // What was finished may have been a change of layout.
        world = world.reopen()?;
    }
    let world = Arc::new(world);
    let transaction = world.begin()?;
    let source: Arc<dyn Storage> = world.clone();
    let view = View::new(Arc::clone(&source), options)?;
    if !view.split_off.is_empty() {
        let advice = "this level.dat becomes several files in 26.1; name its folder, or upgrade it to a new place";
        return Err(Error::invalid(advice).at(world.path().display()));
    }
    let (regions, mut files) = (view.regions()?, view.files()?);
    let kept: HashSet<_> = files.iter().map(|file| file.path.clone()).collect();
    let mut removed = stored_paths(&world)?;
    removed.retain(|path| !kept.contains(path));
    files.retain(|file| !view.leaves_alone(file));
    transaction.refuse_links(
        removed.iter().chain(files.iter().map(|file| &file.path)).chain(regions.iter().map(|entry| &entry.path)),
    )?;

    let count = |_: &_, payload| {
        progress();
        Ok(Some(payload))
    };
    let written =
        anvil::export_some(&view, (&regions, &files), (transaction.staged(), &transaction.path(Path::new(""))), &count)
            .map_err(|error| run::widen(error, &source, options))?;
    view.home.iter().for_each(|home| prune(world.root(), home));
    transaction.commit(&removed)?;
    for folder in view.home.iter().flat_map(Home::parts).map(|(folder, _)| world.root().join(folder)) {
        // Only its lock is left, unless a leftover had no other place to go.
        if fs::read_dir(&folder).is_ok_and(|entries| entries.count() == 1) {
            let _ = fs::remove_file(folder.join("session.lock")).and_then(|()| fs::remove_dir(&folder));
        }
    }
    let written = Exported { path: world.path().to_owned(), ..written };
    Ok(run::report(&view, written, options, view.advice(options)))
}

/// Every file of a world: regions, their `.mcc` files and the rest.
fn stored_paths(world: &Anvil) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = world.files()?.into_iter().map(|file| file.path).collect();
    for entry in world.regions()? {
        // One that does not open stops the upgrade later, with the others like it.
        if let Ok(Some(file)) = world.region_file(&entry.key) {
            let external = file.chunks().filter(|&pos| file.is_external(pos));
            paths.extend(external.map(|pos| entry.path.with_file_name(region::external_name(pos))));
        }
        paths.push(entry.path);
    }
    Ok(paths)
}

/// Removes the old layout's empty folders. A commit removes only those that it empties, and one that
/// stayed would look like the home of a dimension.
fn prune(root: &Path, home: &Home) {
    let old = OLD_FOLDERS.map(|name| home.entry(name.into()).path);
    for folder in old.into_iter().chain(home.parts().map(|(folder, _)| folder)) {
        let entries = WalkDir::new(root.join(folder)).follow_root_links(false).contents_first(true);
        for entry in entries.into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
            let _ = fs::remove_dir(entry.path());
        }
    }
}
