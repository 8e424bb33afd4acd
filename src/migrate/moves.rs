//! The folder moves of 26.1. The three folders of a Bukkit world become one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{holds, structures};
use crate::anvil::{BUKKIT_PARTS, dimension_folder, modern_name};
use crate::region;
use crate::storage::{Dimension, FileEntry, FileKind, RegionEntry};
use crate::{Error, ErrorKind, Result};

/// The folder of a world's `level.dat`, which is not the root if that is a server's.
#[derive(Debug)]
pub(super) struct Home(PathBuf);

/// The claim of a file to a new path. The first in this order has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Bukkit keeps a dimension beside the main world, whose own copy is then a leftover.
    Part {
        superseded: bool,
    },
    Main {
        superseded: bool,
    },
}

impl Home {
    pub fn of(level: &FileEntry) -> Self {
        Self(level.path.parent().unwrap_or(Path::new("")).to_owned())
    }

    /// The file that has this path in the new layout.
    pub fn entry(&self, name: String) -> FileEntry {
        FileEntry { path: self.0.join(&name), name }
    }

    /// The folders that Bukkit keeps beside this one, with the dimension in each.
    pub fn parts(&self) -> impl Iterator<Item = (PathBuf, Dimension)> {
        let main = self.0.to_str().filter(|main| !main.is_empty());
        BUKKIT_PARTS
            .into_iter()
            .filter_map(move |(suffix, dimension)| Some((format!("{}{suffix}", main?).into(), dimension)))
    }

    pub fn region(&self, entry: &RegionEntry) -> RegionEntry {
        let folder = self.0.join(dimension_folder(&entry.key.dimension)).join(entry.key.kind.folder());
        RegionEntry { key: entry.key.clone(), path: folder.join(region::file_name(entry.key.pos)) }
    }

    /// Each file that is kept, by its new path: what it becomes, and what it was. A leftover that would
    /// take the place of a file in use stays where it is.
    pub fn files(
        &self,
        files: &[FileEntry],
        regions: &[RegionEntry],
    ) -> Result<BTreeMap<PathBuf, (FileEntry, FileEntry)>> {
        let folder = |path: &Path| path.parent().map(Path::to_owned);
        let live: HashSet<_> = regions.iter().map(|entry| folder(&entry.path)).collect();
        let new_live: HashSet<_> = regions.iter().map(|entry| folder(&self.region(entry).path)).collect();
        let (mut placed, mut moving) = (BTreeMap::new(), Vec::new());
        for file in files.iter().filter(|file| !structures::is_index(&file.name)) {
            let (claim, new) = self.destination(file);
            let unused_region = is_region_file(&file.path) && !live.contains(&folder(&file.path));
            if unused_region && new_live.contains(&folder(&file.path)) {
                return Err(in_the_way(&file.path, "the regions that are in use"));
            } else if unused_region || new.path == file.path {
                placed.insert(file.path.clone(), (self.unmoved(file), file.clone()));
            } else {
                moving.push((claim, new, file));
            }
        }
        moving.sort_by_key(|(claim, ..)| *claim);
        for (_, new, file) in moving {
            let new = match placed.get(&new.path) {
                Some((_, other)) if other.path == new.path => return Err(in_the_way(&new.path, file.path.display())),
                Some(_) => self.unmoved(file),
                None => new,
            };
            placed.insert(new.path.clone(), (new, file.clone()));
        }
        Ok(placed)
    }

    fn unmoved(&self, file: &FileEntry) -> FileEntry {
        FileEntry { name: slashed(file.path.strip_prefix(&self.0).unwrap_or(&file.path)), path: file.path.clone() }
    }

    fn destination(&self, file: &FileEntry) -> (Claim, FileEntry) {
        // The End has `raids_end.dat`, and any `raids.dat` there is stale.
        let superseded = file.path.ends_with("raids.dat");
        let part =
            self.parts().find_map(|(part, dimension)| Some((slashed(file.path.strip_prefix(part).ok()?), dimension)));
        let (claim, name) = match part {
            None => (Claim::Main { superseded }, moved(&self.unmoved(file).name)),
            Some((old, dimension)) => {
                let (new, folder) = (moved(&old), dimension_folder(&dimension));
                let own = Path::new(&new).starts_with(&folder);
                (Claim::Part { superseded }, if own { new } else { format!("{folder}/bukkit/{old}") })
            }
        };
        let mut new = self.entry(name);
        if file.path.to_str().is_none() {
            // What is not Unicode is never renamed, so the bytes of the old path's end can be taken over.
            let kept = file.path.iter().skip_while(|part| part.to_str().is_some());
            let folder = new.path.ancestors().nth(kept.clone().count()).unwrap_or(Path::new(""));
            new.path = folder.iter().chain(kept).collect();
        }
        (claim, new)
    }
}

/// Only the game's own saved data gets a namespace. A mod's goes along with its folder.
fn moved(old: &str) -> String {
    let new = modern_name(old);
    match old.rsplit_once('/') {
        Some((folder, file)) if FileKind::of(&new) == FileKind::SavedData && holds::by_name(&new).is_none() => {
            modern_name(&format!("{folder}/")) + file
        }
        _ => new,
    }
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn is_region_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    region::parse_file_name(&name).is_some() || region::parse_external_name(&name).is_some()
}

pub(super) fn in_the_way(path: &Path, of: impl std::fmt::Display) -> Error {
    let advice =
        format!("is in the way of {of}, as when a newer game has had this world; move one of the two out of it");
    Error::new(ErrorKind::Conflict, advice).at(path.display())
}
