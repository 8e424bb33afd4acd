//! Listing a folder's regions and other files.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Anvil, JOURNAL, Layout};
use crate::durable::Staged;
use crate::error::{Error, ErrorKind, Result};
use crate::region::{self, Region};
use crate::storage::{FileEntry, RegionEntry, RegionKey};

impl Anvil {
    /// The relative path of every ordinary file. Links are followed, and those that lead nowhere are passed over.
    pub(crate) fn walk(&self, enter: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        let relative = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        for member in self.layout.members(&self.root) {
            let wanted = |entry: &walkdir::DirEntry| {
                let name = entry.file_name().to_string_lossy();
                let ours = name == "session.lock" || name == JOURNAL || name.starts_with(Staged::PREFIX);
                entry.depth() == 0 || !ours && (!entry.file_type().is_dir() || enter(&relative(entry.path())))
            };
            for entry in WalkDir::new(self.root.join(member)).follow_links(true).into_iter().filter_entry(wanted) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() => paths.push(relative(entry.path())),
                    Ok(_) => {}
                    Err(error) => {
                        let path = error.path().unwrap_or(&self.root).to_owned();
                        let looped = || io::Error::other("a symbolic link that leads back to a folder that holds it");
                        let error = error.into_io_error().unwrap_or_else(looped);
                        // A missing disk behind a link to regions must not look like an empty world.
                        if error.kind() != io::ErrorKind::NotFound || self.leads_to_regions(&relative(&path)) {
                            return Err(Error::from(error).at(path.display()));
                        }
                    }
                }
            }
        }
        Ok(paths)
    }

    fn leads_to_regions(&self, path: &Path) -> bool {
        let skipped = usize::from(matches!(self.layout, Layout::World { bukkit: Some(_), .. }));
        let first = path.iter().nth(skipped).unwrap_or_default().to_string_lossy();
        first.starts_with("DIM") || matches!(&*first, "region" | "entities" | "poi" | "dimensions")
    }

    /// Splits paths into regions and the rest.
    fn sort_out(&self, paths: Vec<PathBuf>) -> (Vec<RegionEntry>, Vec<PathBuf>) {
        let (mut regions, mut rest, mut folders) = (Vec::new(), Vec::new(), HashMap::new());
        for path in paths {
            let key = path.file_name().and_then(|name| region::parse_file_name(name.to_str()?)).and_then(|pos| {
                let folder = path.parent()?;
                let held =
                    folders.entry(folder.to_owned()).or_insert_with(|| self.layout.regions_in(&self.root, folder));
                held.clone().map(|(dimension, kind)| RegionKey { dimension, kind, pos })
            });
            match key {
                Some(key) => regions.push(RegionEntry { key, path }),
                None => rest.push(path),
            }
        }
        regions.sort_by(|a, b| a.key.cmp(&b.key));
        (regions, rest)
    }

    pub(super) fn list_regions(&self) -> Result<Vec<RegionEntry>> {
        match &self.layout {
            Layout::Region(entry) => Ok(vec![entry.clone()]),
            Layout::File(_) => Ok(Vec::new()),
            _ => {
                let (regions, rest) = self.sort_out(self.walk(&|folder| self.leads_to_regions(folder))?);
                self.refuse_other_formats(&regions, &rest).map(|()| regions)
            }
        }
    }

    /// Regions in another format must not pass for an empty world. Beside Anvil files they are leftovers.
    fn refuse_other_formats(&self, regions: &[RegionEntry], rest: &[PathBuf]) -> Result<()> {
        let foreign = |path: &&PathBuf| {
            path.extension().is_some_and(|end| end == "mcr" || end == "linear")
                && path.parent().is_some_and(|folder| self.layout.regions_in(&self.root, folder).is_some())
                && regions.iter().all(|region| region.path.parent() != path.parent())
        };
        let Some(path) = rest.iter().find(foreign) else { return Ok(()) };
        let advice = "this region is not in the Anvil format; have the game or server that wrote it convert the world";
        Err(Error::new(ErrorKind::Unsupported, advice).at(self.root.join(path).display()))
    }

    pub(super) fn list_files(&self) -> Result<Vec<FileEntry>> {
        let mut paths = match &self.layout {
            Layout::Region(_) => return Ok(Vec::new()),
            Layout::File(path) => return Ok(vec![FileEntry { name: FileEntry::ALONE.into(), path: path.clone() }]),
            _ => self.sort_out(self.walk(&|_| true)?).1,
        };
        paths.retain(|path| !self.holds_external_chunk(path));
        paths.sort();
        let text = |path: &Path| path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let mut files: Vec<_> =
            paths.into_iter().map(|path| FileEntry { name: self.layout.name(&text(&path)), path }).collect();
        // Where a leftover and the file in use would share a name, the one that has not moved keeps it.
        files.sort_by_key(|file| !file.path.ends_with(&file.name));
        let mut names = HashSet::new();
        for file in &mut files {
            if !names.insert(file.name.clone()) {
                file.name = text(&file.path);
                while !names.insert(file.name.clone()) {
                    file.name.push('~');
                }
            }
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }

    /// Whether this is a `.mcc` file that a region points to. Any other is a file in its own right.
    fn holds_external_chunk(&self, path: &Path) -> bool {
        let used = || {
            let pos = region::parse_external_name(path.file_name()?.to_str()?)?;
            self.layout.regions_in(&self.root, path.parent()?)?;
            let file = self.root.join(path).with_file_name(region::file_name(pos.region()));
            Some(Region::open_at(&file, pos.region(), &self.limits).ok()?.is_external(pos))
        };
        used().unwrap_or(false)
    }
}
