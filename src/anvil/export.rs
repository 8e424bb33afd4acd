//! Writing any storage out as a new folder.

use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::durable::{self, Staged};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::pos::{ChunkPos, RegionPos};
use crate::region::{self, Payload, RegionWriter};
use crate::storage::{self, ChunkKey, FileEntry, Form, RegionEntry, Storage, share_out};

/// What to store for each chunk; `None` leaves it out. It runs on many threads, and its errors are given their place.
pub type Transform<'a> = dyn Fn(&ChunkKey, Payload) -> Result<Option<Payload>> + Sync + 'a;

/// What an export wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Exported {
    /// The new folder or file.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// Region files.
    pub regions: u64,
    /// Chunks in them.
    pub chunks: u64,
    /// Other files.
    pub files: u64,
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: wrote {}", self.path.display(), storage::contents(self.regions, self.chunks, self.files))
    }
}

/// Writes every region and file of `source` under its own relative path, in parallel, and publishes
/// the whole at `destination` in one step. Nothing is overwritten, and a failure leaves nothing behind.
///
/// A single region or file is exported as one. To move, add or change files, export a [`Storage`] that wraps the source.
///
/// ```no_run
/// use chunkproof::anvil::{self, Anvil};
/// use chunkproof::{Codec, Limits};
///
/// let limits = Limits::DEFAULT;
/// let world = Anvil::open("world", &limits)?;
/// anvil::export(&world, "world-lz4".as_ref(), &|_, payload| payload.recompress(Codec::Lz4, &limits).map(Some))?;
/// # Ok::<(), chunkproof::Error>(())
/// ```
pub fn export(source: &dyn Storage, destination: &Path, transform: &Transform<'_>) -> Result<Exported> {
    refuse_unfinished(source)?;
    match source.form() {
        Form::Region if let [entry] = &source.regions()?[..] => {
            let path = region::export_path(destination, entry.key.pos)?;
            let staged = Staged::files(durable::parent(&path))?;
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            let (chunks, externals) = copy_region(source, entry, &staged, &name, transform)?;
            staged.publish_files(&externals.into_iter().map(PathBuf::from).chain([name]).collect::<Vec<_>>())?;
            Ok(Exported { path, regions: 1, chunks, files: 0 })
        }
        Form::File if let [file] = &source.files()?[..] => {
            durable::write_new(destination, &source.read_file(file)?)?;
            Ok(Exported { path: destination.to_owned(), files: 1, ..Exported::default() })
        }
        _ => {
            refuse_inside(source.path(), destination)?;
            let staged = Staged::folder(destination)?;
            let exported = export_into(source, &staged, transform)?;
            staged.publish()?;
            Ok(Exported { path: destination.to_owned(), ..exported })
        }
    }
}

/// The writing half of [`export`], for a caller that adds files of its own or commits a [`Transaction`](super::Transaction).
pub fn export_into(source: &dyn Storage, staged: &Staged, transform: &Transform<'_>) -> Result<Exported> {
    export_some(source, (&source.regions()?, &source.files()?), (staged, Path::new("")), transform)
}

/// As [`export_into`], of only these regions and files, and under a folder of what is staged.
pub(crate) fn export_some(
    source: &dyn Storage,
    (regions, files): (&[RegionEntry], &[FileEntry]),
    (staged, folder): (&Staged, &Path),
    transform: &Transform<'_>,
) -> Result<Exported> {
    let copy = |chunks: &mut u64, entry: &RegionEntry| {
        *chunks += copy_region(source, entry, staged, &folder.join(&entry.path), transform)?.0;
        Ok(())
    };
    let chunks = share_out(regions.iter(), || 0, copy)?.into_iter().sum();
    share_out(
        files.iter(),
        || (),
        |(), file| {
            // A stray `.mcc` file makes way for a chunk that has just become external.
            let to = folder.join(&file.path);
            let displaced = to.extension().is_some_and(|end| end == "mcc") && staged.path().join(&to).exists();
            copy_file(source, file, staged, &if displaced { to.with_added_extension("stray") } else { to })
        },
    )?;
    Ok(Exported { path: staged.path().to_owned(), regions: regions.len() as u64, chunks, files: files.len() as u64 })
}

fn copy_file(source: &dyn Storage, file: &FileEntry, staged: &Staged, to: &Path) -> Result<()> {
    let mut output = staged.create(to)?;
    output.append_from(&mut source.open_file(file)?).with_place(|| source.file_place(file))?;
    output.finish()
}

fn copy_region(
    source: &dyn Storage,
    entry: &RegionEntry,
    staged: &Staged,
    to: &Path,
    transform: &Transform<'_>,
) -> Result<(u64, Vec<String>)> {
    let region = storage::open_listed(source, entry)?;
    write_region(staged, to, entry.key.pos, &region.chunks(), &|pos| match region.read_to_export(pos)? {
        Some(payload) => transform(&entry.key.chunk(pos), payload).with_place(|| region.place(pos)),
        None => Ok(None),
    })
}

/// Makes chunks in parallel and writes them in order, so the file does not depend on the number of
/// threads. Returns how many there were, and the names of the `.mcc` files.
fn write_region(
    staged: &Staged,
    to: &Path,
    pos: RegionPos,
    chunks: &[ChunkPos],
    make: &(dyn Fn(ChunkPos) -> Result<Option<Payload>> + Sync),
) -> Result<(u64, Vec<String>)> {
    /// Chunks held at once: enough that threads seldom wait for each other.
    const WINDOW: usize = 64;
    let (mut writer, mut written) = (RegionWriter::new(staged, to, pos)?, 0);
    for window in chunks.chunks(WINDOW) {
        let made: Vec<_> = window.par_iter().with_max_len(1).map(|&pos| make(pos)).collect();
        for (&pos, payload) in window.iter().zip(made) {
            if let Some(payload) = payload? {
                writer.put(pos, &payload)?;
                written += 1;
            }
        }
    }
    Ok((written, writer.finish()?))
}

/// A copy of a world whose save was cut short would look whole.
pub(crate) fn refuse_unfinished(source: &dyn Storage) -> Result<()> {
    let advice = "a save was cut short, so some files may be old and some new; `repair` writes a whole copy";
    source
        .unfinished_save()
        .map_or(Ok(()), |journal| Err(Error::new(ErrorKind::Conflict, advice).at(journal.display())))
}

/// A copy inside its own source would change the source, and become part of it.
pub(crate) fn refuse_inside(source: &Path, destination: &Path) -> Result<()> {
    Staged::refuse_existing(destination)?;
    let absolute = std::path::absolute(destination).in_file(destination)?;
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok());
    if absolute.ancestors().any(|folder| folder.ends_with("..") && !folder.exists()) {
        return Err(Error::invalid("has `..` after a folder that does not exist").at(destination.display()));
    }
    match (source.canonicalize(), existing) {
        (Ok(inside), Some(existing)) if existing.starts_with(&inside) => {
            Err(Error::invalid(format!("is inside the source, {}; choose a place outside it", source.display()))
                .at(destination.display()))
        }
        _ => Ok(()),
    }
}
