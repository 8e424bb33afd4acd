//! The one trait behind a world, whether it is an Anvil folder, a store, or a view of either.
//!
//! A world is chunks, grouped in regions, and other files. Both are known by keys that do not
//! depend on the folder layout, and both carry the path that they have in a folder.

mod changes;
mod dimension;
mod file;
mod key;
mod scan;

use std::fmt::Debug;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use changes::Changes;
pub use dimension::Dimension;
pub use file::{FileEntry, FileKind};
pub use key::{ChunkKey, ChunkKind, RegionEntry, RegionKey};
pub(crate) use scan::{Stop, share_out, stops};
pub use scan::{StoredChunk, count_chunks, fold};

use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::ChunkPos;
use crate::region::{Payload, Region};
use crate::text::counted;
use crate::version::DataVersion;

/// The file that makes a folder an engine store.
pub const STORE_DATABASE: &str = "chunkproof.sqlite";

/// Whether a folder is an engine store, sound or not.
pub fn is_store(folder: &Path) -> bool {
    folder.join(STORE_DATABASE).symlink_metadata().is_ok()
}

/// What kind of thing was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A whole world.
    World,
    /// A folder of region files or NBT files. Its regions count as the overworld's.
    Folder,
    /// One region file, which counts as the overworld's.
    Region,
    /// One file that is not a region.
    File,
}

/// The world around a region file, or a folder of them, that was opened alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The folder that holds `level.dat`.
    pub world: PathBuf,
    /// The dimension that the regions are really in.
    pub dimension: Dimension,
}

/// Where a world's chunks and files are kept.
pub trait Storage: Debug + Send + Sync {
    /// The folder or the single file, for messages.
    fn path(&self) -> &Path;

    /// What kind of thing it is.
    fn form(&self) -> Form;

    /// The bounds on each piece of NBT in it.
    fn limits(&self) -> &Limits;

    /// Every region, sorted by key.
    fn regions(&self) -> Result<Vec<RegionEntry>>;

    /// Opens one region without listing the others. `None` if there is none.
    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>>;

    /// Every file that is not part of a region, sorted by name. `session.lock` is not one.
    fn files(&self) -> Result<Vec<FileEntry>>;

    /// The bytes of one of [`Storage::files`], as they are stored.
    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>>;

    /// Makes all of the changes, or none. It must call [`Changes::verify`] once no one else can write.
    fn commit(&mut self, _changes: &Changes) -> Result<()> {
        Err(Error::new(ErrorKind::Unsupported, "this view of a world cannot be saved").at(self.path().display()))
    }

    /// Finishes a commit that a crash cut short. Call it before reading what is to be changed.
    fn recover(&mut self) -> Result<()> {
        Ok(())
    }

    /// The journal of a commit that a crash cut short. Until [`Storage::recover`], some files may be old and some new.
    fn unfinished_save(&self) -> Option<PathBuf> {
        None
    }

    /// The world that these regions were taken from, if they were opened without it.
    fn origin(&self) -> Option<Origin> {
        None
    }

    /// The version that its records are upgraded to as they are read, if they are not read as stored.
    fn upgraded_to(&self) -> Option<DataVersion> {
        None
    }

    /// What a user should be told on opening it.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Fails if what it hands out is less than it stands for, so that a copy would pass for whole and not be.
    fn refuse_lossy_copy(&self) -> Result<()> {
        Ok(())
    }

    /// The dimensions that have a region, sorted.
    fn dimensions(&self) -> Result<Vec<Dimension>> {
        let mut dimensions: Vec<_> = self.regions()?.into_iter().map(|region| region.key.dimension).collect();
        dimensions.dedup();
        Ok(dimensions)
    }

    /// One chunk as stored, or `None` if it is absent.
    fn read_chunk(&self, key: &ChunkKey) -> Result<Option<Payload>> {
        self.region(&key.region())?.map_or(Ok(None), |region| region.read(key.pos))
    }

    /// A whole file as stored. One past the byte limit is refused.
    fn read_file(&self, file: &FileEntry) -> Result<Vec<u8>> {
        // Most files fit this, and so take one read and not six.
        let (mut bytes, limit) = (Vec::with_capacity(8 << 10), self.limits().max_bytes());
        self.open_file(file)?.take(limit as u64 + 1).read_to_end(&mut bytes).with_place(|| self.file_place(file))?;
        if bytes.len() > limit { Err(self.limits().too_large().at(self.file_place(file))) } else { Ok(bytes) }
    }

    /// Where a region's file is, if it is kept as one.
    fn region_path(&self, region: &RegionEntry) -> PathBuf {
        if self.form() == Form::Region { self.path().into() } else { self.path().join(&region.path) }
    }

    /// A file, as errors name it.
    fn file_place(&self, file: &FileEntry) -> String {
        match self.form() {
            Form::File => self.path().display().to_string(),
            _ => self.path().join(&file.path).display().to_string(),
        }
    }
}

/// An open region, which threads may share.
pub trait StoredRegion: Send + Sync {
    /// Its chunks, damaged ones too, in slot order.
    fn chunks(&self) -> Vec<ChunkPos>;

    /// A chunk as stored, or `None` if it is absent. An error names its place, and says nothing of other chunks.
    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>>;

    /// A chunk as a region file should get it. A store, which reads uncompressed, gives the codec that the
    /// chunk came in, and refuses one that Anvil cannot hold.
    fn read_to_export(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.read(pos)
    }

    /// A chunk, as errors name it.
    fn place(&self, pos: ChunkPos) -> String;

    /// The region file that it is, if it is one as it stands.
    fn as_file(&self) -> Option<&Region> {
        None
    }
}

impl StoredRegion for Region {
    fn chunks(&self) -> Vec<ChunkPos> {
        Region::chunks(self).collect()
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        Region::read(self, pos)
    }

    fn place(&self, pos: ChunkPos) -> String {
        Region::place(self, pos)
    }

    fn as_file(&self) -> Option<&Region> {
        Some(self)
    }
}

/// Opens a region to read all of it. A file that has lost its header is an error, or it would be copied, hashed and
/// counted as a region with no chunks. A storage that wraps another's regions opens them with this.
pub fn open_whole<'a>(storage: &'a dyn Storage, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + 'a>>> {
    let region = storage.region(key)?;
    if let Some(file) = region.as_ref().and_then(|region| region.as_file()) {
        file.refuse_lost_header(key.kind == ChunkKind::Entities).in_file(file.path())?;
    }
    Ok(region)
}

/// [`open_whole`], for a region that was listed a moment ago.
pub fn open_listed<'a>(storage: &'a dyn Storage, region: &RegionEntry) -> Result<Box<dyn StoredRegion + 'a>> {
    open_whole(storage, &region.key)?.ok_or_else(|| {
        Error::new(ErrorKind::Conflict, "it was removed while the world was being read")
            .at(storage.path().join(&region.path).display())
    })
}

/// `2 regions, 90 chunks and 1 other file`.
pub(crate) fn contents(regions: u64, chunks: u64, files: u64) -> String {
    match (regions, files) {
        (0, _) => counted(files, "file"),
        (_, 0) => format!("{} and {}", counted(regions, "region"), counted(chunks, "chunk")),
        _ => {
            format!("{}, {} and {}", counted(regions, "region"), counted(chunks, "chunk"), counted(files, "other file"))
        }
    }
}
