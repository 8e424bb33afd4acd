//! Which path holds which region.

use std::path::{Path, PathBuf};

use super::names::{dimension_folder, dimension_in, modern_name, old_dimension_folder};
use crate::region;
use crate::storage::{ChunkKind, Dimension, RegionEntry, RegionKey};

#[derive(Debug)]
pub(super) enum Layout {
    World {
        /// Laid out as by 26.1.
        modern: bool,
        /// The main world's name, if the root is a server's folder with the nether and the end beside it.
        bukkit: Option<String>,
        /// What else was in the folder that was opened, such as a server's other worlds.
        left_out: Vec<String>,
    },
    /// Regions of this kind lie in the root itself, and the other kinds may have folders there.
    Folder(ChunkKind),
    Region(RegionEntry),
    File(PathBuf),
}

/// What Bukkit adds to the main world's name, and the dimension that it keeps there.
pub(crate) const BUKKIT_PARTS: [(&str, Dimension); 2] = [("_nether", Dimension::NETHER), ("_the_end", Dimension::END)];

impl Layout {
    /// The folders that belong to the world, each of which has its own `session.lock`. The main one is first.
    pub fn members(&self, root: &Path) -> Vec<PathBuf> {
        let Self::World { bukkit: Some(main), .. } = self else { return vec![PathBuf::new()] };
        let names = ["", BUKKIT_PARTS[0].0, BUKKIT_PARTS[1].0].map(|suffix| PathBuf::from(format!("{main}{suffix}")));
        names.into_iter().filter(|name| root.join(name).is_dir()).collect()
    }

    /// The folder that holds a dimension. Where leftovers give it several, this is the one that the game would use.
    fn home(&self, root: &Path, dimension: &Dimension) -> PathBuf {
        let Self::World { modern, bukkit, .. } = self else { return PathBuf::new() };
        let mut folders = [old_dimension_folder(dimension), dimension_folder(dimension)];
        if *modern {
            folders.reverse();
        }
        let main = bukkit.as_deref().unwrap_or_default();
        let part = BUKKIT_PARTS.into_iter().find(|part| bukkit.is_some() && part.1 == *dimension);
        let worlds = part.map(|part| format!("{main}{}", part.0)).into_iter().chain([main.to_owned()]);
        let homes: Vec<_> =
            worlds.flat_map(|world| folders.iter().map(move |folder| Path::new(&world).join(folder))).collect();
        let used = |home: &&PathBuf| ChunkKind::ALL.iter().any(|kind| root.join(home).join(kind.folder()).is_dir());
        homes.iter().find(used).unwrap_or(&homes[0]).clone()
    }

    /// The folder for a dimension's regions of one kind, if there can be one.
    pub fn region_folder(&self, root: &Path, dimension: &Dimension, kind: ChunkKind) -> Option<PathBuf> {
        match self {
            Self::World { .. } => Some(self.home(root, dimension).join(kind.folder())),
            Self::Folder(_) if *dimension != Dimension::OVERWORLD => None,
            Self::Folder(own) => Some(if kind == *own { PathBuf::new() } else { kind.folder().into() }),
            Self::Region(_) | Self::File(_) => None,
        }
    }

    /// The file for a region, whether or not it exists.
    pub fn region_path(&self, root: &Path, key: &RegionKey) -> Option<PathBuf> {
        match self {
            Self::Region(entry) => (entry.key == *key).then(|| entry.path.clone()),
            _ => Some(self.region_folder(root, &key.dimension, key.kind)?.join(region::file_name(key.pos))),
        }
    }

    /// The regions that the game would look for in a folder.
    pub fn regions_in(&self, root: &Path, folder: &Path) -> Option<(Dimension, ChunkKind)> {
        let parts: Vec<_> = folder.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        let (dimension, kind) = match (self, &parts[..]) {
            (Self::Folder(own), []) => (Dimension::OVERWORLD, *own),
            (Self::World { bukkit: Some(_), .. }, [_, home @ .., last]) | (_, [home @ .., last]) => {
                (dimension_in(home)?, ChunkKind::of_folder(last)?)
            }
            _ => return None,
        };
        (self.region_folder(root, &dimension, kind)? == folder).then_some((dimension, kind))
    }

    /// A file's layout-independent name, from its path with `/` between the parts.
    pub fn name(&self, path: &str) -> String {
        let Self::World { modern, bukkit, .. } = self else { return path.to_owned() };
        let within = match (bukkit, path.split_once('/')) {
            (Some(main), Some((world, rest)))
                if world == main || rest.starts_with("DIM") || rest.starts_with("dimensions/") =>
            {
                rest
            }
            // What Bukkit keeps beside a dimension, such as a second level.dat, has no place in other layouts.
            (Some(main), _) => return format!("world{}", &path[main.len()..]),
            (None, _) => path,
        };
        if *modern { within.to_owned() } else { modern_name(within) }
    }
}
