//! Finding the regions and NBT files under a folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::anvil::Anvil;
use crate::storage::FileKind;
use crate::{Codec, Context, Error, Result};

/// What a file is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Region,
    /// NBT by its name, so it is damaged if it does not load.
    Nbt,
    /// NBT by its first bytes, so it is passed over if it does not load.
    PerhapsNbt,
}

pub(crate) struct Found {
    /// Its path within its world, with `/` between the parts: the same on every machine.
    pub name: String,
    pub path: PathBuf,
    pub content: Content,
}

/// The files of each world, in order. A world with none is an error, since checking it would pass on nothing.
pub(crate) fn find(worlds: &[PathBuf]) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for (world, number) in worlds.iter().zip(1..) {
        let (world, before) = (Anvil::world_of(world), found.len());
        let prefix = if worlds.len() > 1 { format!("world-{number}/") } else { String::new() };
        for entry in WalkDir::new(world).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(world).display().to_string();
                error
                    .into_io_error()
                    .map_or_else(|| Error::invalid("symbolic links form a loop"), Error::from)
                    .at(place)
            })?;
            let path = entry.path();
            if let Some(content) = entry.file_type().is_file().then(|| content_of(path)).transpose()?.flatten() {
                let parts = path.iter().skip(path.iter().count() - entry.depth().max(1));
                let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
                found.push(Found { name: format!("{prefix}{name}"), path: path.to_owned(), content });
            }
        }
        if found.len() == before {
            return Err(Error::invalid("holds no region file and no NBT file").at(world.display()));
        }
    }
    Ok(found)
}

fn content_of(path: &Path) -> Result<Option<Content>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // macOS keeps attributes in `._` files, and Bukkit's `uid.dat` is a bare UUID.
    if name.starts_with("._") || name == "uid.dat" {
        return Ok(None);
    } else if name.ends_with(".mca") || name.ends_with(".mcr") {
        return Ok(Some(Content::Region));
    } else if FileKind::of(&name).is_nbt() {
        return Ok(Some(Content::Nbt));
    } else if name.ends_with(".mcc") || name == "session.lock" {
        return Ok(None);
    }
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).in_file(path)?;
    let is_compound = start.first() == Some(&10);
    Ok((is_compound || Codec::detect(&start) != Codec::None).then_some(Content::PerhapsNbt))
}
