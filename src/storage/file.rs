//! The files of a world that are not regions.

use std::path::PathBuf;

/// A file, and where a folder keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEntry {
    /// What it is in any layout: the path that 26.1 gives it, with `/` between the parts.
    /// A file opened alone is named [`FileEntry::ALONE`], so that any two such files pair up.
    pub name: String,
    /// Its real path, relative to the world's folder.
    pub path: PathBuf,
}

impl FileEntry {
    /// The name of a file that was opened alone.
    pub const ALONE: &str = "file";

    /// What its name says that it holds.
    pub fn kind(&self) -> FileKind {
        if self.name != Self::ALONE {
            return FileKind::of(&self.name);
        }
        match FileKind::of(&self.path.to_string_lossy()) {
            FileKind::Backup | FileKind::Other => FileKind::Nbt,
            kind => kind,
        }
    }
}

/// What a file holds, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    /// `level.dat`.
    Level,
    /// A player's NBT.
    Player,
    /// NBT in a `data` folder: maps, raids, scoreboards and so on.
    SavedData,
    /// A structure template: any `.nbt` file in a `structure` or `structures` folder.
    Structure,
    /// A player's statistics, in JSON.
    Statistics,
    /// A player's advancements, in JSON.
    Advancements,
    /// Any other file with an extension that NBT files have. It may turn out not to be NBT.
    Nbt,
    /// A `*_old` copy that the game keeps of a file it has replaced.
    Backup,
    /// Anything else.
    Other,
}

impl FileKind {
    /// The kind of the file with this layout-independent name.
    pub fn of(name: &str) -> Self {
        let parts: Vec<_> = name.split('/').collect();
        let (file, folders) = parts.split_last().expect("a split gives at least one part");
        let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
        match (folders, extension) {
            _ if file.ends_with("_old") => Self::Backup,
            // macOS leaves these beside real files, on disks that cannot hold its attributes.
            _ if file.starts_with("._") => Self::Other,
            ([] | [_], _) if *file == "level.dat" => Self::Level,
            (["players", "data"], "dat") => Self::Player,
            (["players", "stats"], "json") => Self::Statistics,
            (["players", "advancements"], "json") => Self::Advancements,
            (["data", ..], "dat") => Self::SavedData,
            ([first, rest @ ..], "dat")
                if (*first == "dimensions" || first.starts_with("DIM")) && rest.contains(&"data") =>
            {
                Self::SavedData
            }
            (_, "nbt") if folders.iter().any(|folder| matches!(*folder, "structure" | "structures")) => Self::Structure,
            (_, "dat" | "nbt" | "schem" | "schematic" | "litematic") => Self::Nbt,
            _ => Self::Other,
        }
    }

    /// Whether it is binary NBT, compressed or not.
    pub fn is_nbt(self) -> bool {
        matches!(self, Self::Level | Self::Player | Self::SavedData | Self::Structure | Self::Nbt)
    }

    /// Whether it is JSON.
    pub fn is_json(self) -> bool {
        matches!(self, Self::Statistics | Self::Advancements)
    }
}
