//! Telling what a path is.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::{BUKKIT_PARTS, Layout};
use super::names::dimension_in;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::Document;
use crate::region::{self, Region, SECTOR};
use crate::storage::{ChunkKind, Dimension, FileKind, Origin, RegionEntry, RegionKey, is_store};
use crate::version::DataVersion;
use crate::{compression, durable, text};

/// The data version at which the game moves a world's files.
pub(crate) const MODERN_LAYOUT: DataVersion = DataVersion(4772);

/// Returns the path to show, the folder that relative paths start from, and the layout.
pub(super) fn discover(path: &Path, limits: &Limits) -> Result<(PathBuf, PathBuf, Layout)> {
    let metadata = fs::metadata(path).in_file(path)?;
    let path: PathBuf = path.components().collect();
    if metadata.is_dir() {
        refuse_store(&path)?;
        let (root, layout) = folder(&path, limits)?;
        refuse_store(&root)?;
        return Ok((root.clone(), root, layout));
    }
    let (root, name) = (durable::parent(&path).to_owned(), PathBuf::from(path.file_name().unwrap_or_default()));
    if !(metadata.is_file() && is_region(&path, metadata.len())) {
        return Ok((path, root, Layout::File(name)));
    }
    let named = name.to_str().and_then(region::parse_file_name);
    let pos = named.map_or_else(|| Region::open(&path, limits).map(|region| region.pos()), Ok)?;
    let key =
        RegionKey { dimension: Dimension::OVERWORLD, kind: kind_of(&root, std::slice::from_ref(&path), limits), pos };
    Ok((path, root, Layout::Region(RegionEntry { key, path: name })))
}

/// A store has a `level.dat` too, and would pass for a world with no chunks.
fn refuse_store(folder: &Path) -> Result<()> {
    let advice = if cfg!(feature = "store") {
        "an engine store, where an Anvil world is needed; name it itself to read it, or use `store export`"
    } else {
        "an engine store, which needs chunkproof's `store` feature"
    };
    if is_store(folder) { Err(Error::new(ErrorKind::Unsupported, advice).at(folder.display())) } else { Ok(()) }
}

/// Below 256 MiB a region starts with a zero, which no NBT file and no codec does.
fn is_region(path: &Path, size: u64) -> bool {
    let mut first = [1];
    path.extension().is_some_and(|extension| extension == "mca")
        || size >= 2 * SECTOR as u64
            && File::open(path).and_then(|mut file| file.read(&mut first)).is_ok()
            && first == [0]
}

/// What regions hold, by their folder's name or else by their first readable chunk.
fn kind_of(folder: &Path, regions: &[PathBuf], limits: &Limits) -> ChunkKind {
    let by_content = |path: &PathBuf| {
        let region = Region::open(path, limits).ok()?;
        region.chunks().take(8).find_map(|pos| {
            let payload = region.read(pos).ok()??;
            let nbt = payload.inflate(limits).ok()?;
            ChunkKind::of_chunk(Document::named(&*nbt, limits).ok()?.compound().ok()?)
        })
    };
    let by_name = folder.file_name().and_then(|name| ChunkKind::of_folder(name.to_str()?));
    by_name.or_else(|| regions.iter().find_map(by_content)).unwrap_or(ChunkKind::Terrain)
}

pub(super) fn has_dimensions(folder: &Path) -> bool {
    ["region", "dimensions", "DIM-1", "DIM1", "entities", "poi"].iter().any(|name| folder.join(name).is_dir())
}

pub(super) fn has_level(folder: &Path) -> bool {
    ["level.dat", "level.dat_old"].iter().any(|name| folder.join(name).is_file())
}

fn is_world(folder: &Path) -> bool {
    has_level(folder) || has_dimensions(folder)
}

fn folder(path: &Path, limits: &Limits) -> Result<(PathBuf, Layout)> {
    let world = |root: PathBuf, bukkit: Option<String>, left_out| {
        let modern = is_modern(&root.join(bukkit.as_deref().unwrap_or_default()), limits);
        Ok((root, Layout::World { modern, bukkit, left_out }))
    };
    if has_level(path) && path.join("db").is_dir() && !has_dimensions(path) {
        return Err(Error::invalid("this is a Bedrock Edition world; only Java Edition is read").at(path.display()));
    } else if has_level(path) && has_dimensions(path) {
        return world(path.to_owned(), None, Vec::new());
    }
    let mut entries = fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>())
        .in_file(path)?;
    entries.sort();
    let name = |entry: &PathBuf| entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let regions: Vec<_> =
        entries.iter().filter(|entry| region::parse_file_name(&name(entry)).is_some()).cloned().collect();
    if !regions.is_empty() && !path.join("region").is_dir() {
        return Ok((path.to_owned(), Layout::Folder(kind_of(path, &regions, limits))));
    } else if is_world(path) {
        return world(path.to_owned(), None, Vec::new());
    }
    let worlds: Vec<_> =
        entries.iter().filter(|entry| !name(entry).starts_with('.') && is_world(entry)).map(name).collect();
    if !worlds.iter().any(|world| has_dimensions(&path.join(world))) {
        return loose_files(path).map(|kind| (path.to_owned(), Layout::Folder(kind)));
    }
    let parts = |main: &str| BUKKIT_PARTS.map(|(suffix, _)| format!("{main}{suffix}"));
    let others =
        |main: &str| worlds.iter().filter(|world| *world != main && !parts(main).contains(world)).collect::<Vec<_>>();
    let named = [level_name(path), Some("world".into())].into_iter().flatten().find(|name| worlds.contains(name));
    let Some(main) = named.or_else(|| worlds.iter().find(|main| others(main).is_empty()).cloned()) else {
        return Err(
            Error::invalid(format!("holds several worlds; name one of them: {}", worlds.join(", "))).at(path.display())
        );
    };
    // A server's own files are expected. In any other folder, all that lies beside the world is worth a word.
    let beside =
        if path.join("server.properties").exists() { worlds.clone() } else { entries.iter().map(name).collect() };
    let apart = |name: &String| *name != main && !parts(&main).contains(name) && !name.starts_with('.');
    let left_out = beside.into_iter().filter(apart).collect();
    // An upgrade that was cut short may have emptied the other folders already.
    if parts(&main).iter().any(|part| worlds.contains(part)) || path.join(super::JOURNAL).exists() {
        world(path.to_owned(), Some(main), left_out)
    } else {
        world(path.join(main), None, left_out)
    }
}

/// The world that a server is set to run.
fn level_name(server: &Path) -> Option<String> {
    let bytes = compression::read_plain(&server.join("server.properties")).ok()?;
    let value =
        |line: &str| Some(line.trim().strip_prefix("level-name")?.trim_start().strip_prefix('=')?.trim().to_owned());
    let escaped = text::decode(&bytes)?.lines().find_map(value)?;
    // Java writes what is not ASCII as `\uXXXX`, as JSON does.
    Some(serde_json::from_str(&format!("\"{escaped}\"")).unwrap_or(escaped))
}

/// Accepts a folder of NBT files, or a world's empty folder for regions. Regions that would go unread are refused.
fn loose_files(path: &Path) -> Result<ChunkKind> {
    let mut kind = path.file_name().and_then(|name| ChunkKind::of_folder(name.to_str()?));
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
        let name = entry.file_name().to_string_lossy();
        if name.ends_with(".mca") {
            let found = entry.path().display();
            return Err(Error::invalid(format!(
                "not a world or a folder of regions, though it holds {found}; name that, or its world"
            ))
            .at(path.display()));
        } else if FileKind::of(&name).is_nbt() {
            kind.get_or_insert(ChunkKind::Terrain);
        }
    }
    kind.ok_or_else(|| {
        Error::invalid("not a world: it holds no level.dat, no region files and no NBT files").at(path.display())
    })
}

/// The folders tell the layout. Only if they show both, or neither, is `level.dat` read.
fn is_modern(world: &Path, limits: &Limits) -> bool {
    let any = |names: &[&str]| names.iter().any(|name| world.join(name).is_dir());
    let new =
        any(&["dimensions/minecraft/overworld", "dimensions/minecraft/the_nether", "dimensions/minecraft/the_end"]);
    if new != any(&["region", "DIM-1", "DIM1"]) {
        return new;
    }
    let version = || {
        let (_, nbt) = compression::read_file(&world.join("level.dat"), limits).ok()?;
        Document::named(nbt, limits).ok()?.compound().ok()?.compound("Data")?.int("DataVersion")
    };
    version().map_or(new, |version| DataVersion(version) >= MODERN_LAYOUT)
}

/// The world and dimension that a folder of regions is in.
pub(super) fn origin(folder: &Path) -> Option<Origin> {
    let folder = folder.canonicalize().ok()?;
    ChunkKind::of_folder(folder.file_name()?.to_str()?)?;
    let world = folder.ancestors().skip(1).find(|world| has_level(world))?;
    let home = folder.parent()?.strip_prefix(world).ok()?;
    let parts: Vec<_> = home.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
    Some(Origin { world: world.to_owned(), dimension: dimension_in(&parts)? })
}

/// The world that a folder is a part of, and the path from the one to the other. A folder that is
/// reached through a link in a world counts as a part of it.
pub(super) fn enclosing_world(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let known = ["region", "entities", "poi", "dimensions", "data", "playerdata", "players", "generated"];
    [folder.canonicalize(), std::path::absolute(folder)].into_iter().flatten().find_map(|folder| {
        let world = folder.ancestors().find(|world| has_level(world))?;
        let part = folder.strip_prefix(world).ok()?;
        let first = part.iter().next()?.to_str()?;
        (first.starts_with("DIM") || known.contains(&first)).then(|| (world.to_owned(), part.to_owned()))
    })
}
