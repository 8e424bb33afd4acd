//! Writing region files: new ones, and changed copies of old ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::header::{HEADER, Header, Location, SECTOR};
use super::{EXTERNAL, Files, Payload, RECORD_HEAD, Region, name};
use crate::durable::{self, Disk, Output, RealDisk, Staged};
use crate::error::{Error, Result};
use crate::pos::{ChunkPos, RegionPos};

/// The most compressed data that fits in a region file. More goes in a `.mcc` file.
pub const MAX_INLINE: usize = 255 * SECTOR - RECORD_HEAD;

/// Writes a region into a [`Staged`] folder, chunk by chunk, holding none of them.
pub struct RegionWriter<'a> {
    pos: RegionPos,
    header: Header,
    sink: Sink<'a>,
    /// The end of the file, in sectors.
    end: u32,
    /// Whether the header came from an old file, so that there may be gaps, and claims past the end.
    inherited: bool,
    externals: Vec<String>,
}

enum Sink<'a> {
    Memory(Vec<u8>, &'a mut Files),
    Staged(Output<'a>, &'a Staged, PathBuf),
}

impl<'a> RegionWriter<'a> {
    /// Starts an empty region at the path `relative`.
    pub fn new(staged: &'a Staged, relative: &Path, pos: RegionPos) -> Result<Self> {
        Ok(Self::start(pos, Sink::Staged(staged.create(relative)?, staged, relative.to_owned())))
    }

    /// Starts from a byte-for-byte copy, so that the chunks not put again stay as they are, damage and all.
    /// Their `.mcc` files are not copied.
    pub(crate) fn over(staged: &'a Staged, relative: &Path, old: &Region) -> Result<Self> {
        let mut writer = Self::new(staged, relative, old.pos())?;
        let mut buffer = Vec::new();
        for offset in (HEADER as u64..old.size()).step_by(256 * SECTOR) {
            buffer.resize((old.size() - offset).min(256 * SECTOR as u64) as usize, 0);
            old.read_at(offset, &mut buffer)?;
            buffer.resize(buffer.len().next_multiple_of(SECTOR), 0);
            writer.sink.write_at(offset, &buffer)?;
        }
        writer.end = old.size().div_ceil(SECTOR as u64).clamp(2, 1 << 24) as u32;
        (writer.header, writer.inherited) = (old.header.clone(), true);
        Ok(writer)
    }

    fn start(pos: RegionPos, sink: Sink<'a>) -> Self {
        Self { pos, header: Header::empty(), sink, end: 2, inherited: false, externals: Vec::new() }
    }

    /// Stores a chunk. In a new region, each chunk is put once.
    pub fn put(&mut self, pos: ChunkPos, payload: &Payload) -> Result<()> {
        if pos.region() != self.pos {
            return Err(Error::invalid(format!("chunk {pos} is not in region {}", self.pos)));
        } else if !self.inherited && self.header.location(pos.slot()).is_some() {
            return Err(Error::invalid(format!("chunk {pos} is given twice")));
        }
        let (mut id, mut data) = (payload.codec.id(), &payload.data[..]);
        if data.len() > MAX_INLINE {
            let name = name::external_name(pos);
            self.sink.write_external(&name, data)?;
            self.externals.push(name);
            (id, data) = (id | EXTERNAL, &[]);
        }
        let count = (RECORD_HEAD + data.len()).div_ceil(SECTOR);
        let at = self.allot(pos, count as u8)?;
        let [a, b, c, d] = (data.len() as u32 + 1).to_be_bytes();
        let mut offset = at.offset();
        for part in [&[a, b, c, d, id], data, &[0; SECTOR][..count * SECTOR - RECORD_HEAD - data.len()]] {
            self.sink.write_at(offset, part)?;
            offset += part.len() as u64;
        }
        self.header.set(pos.slot(), Some(at), payload.timestamp);
        Ok(())
    }

    /// Clears a chunk's slot, stamping it as the game does. Its record is spoilt, so that no repair brings it back.
    pub(crate) fn remove(&mut self, pos: ChunkPos) -> Result<()> {
        let Some(own) = self.header.location(pos.slot()) else { return Ok(()) };
        self.header.set(pos.slot(), None, Payload::now());
        let shared = self.header.locations().any(|(_, other)| other.sectors().contains(&own.sector));
        if shared || !(2..self.end).contains(&own.sector) {
            Ok(())
        } else {
            self.sink.write_at(own.offset(), &[0; RECORD_HEAD])
        }
    }

    /// Finds sectors: the chunk's own if they are enough, otherwise the first free ones at the end.
    /// Gaps are left alone, since after damage to the header they may hold the only copy of a chunk.
    fn allot(&mut self, pos: ChunkPos, count: u8) -> Result<Location> {
        let mut at = Location { sector: self.end, count };
        if self.inherited {
            let claimed = |at: Location| {
                let others = self.header.locations().filter(|&(slot, _)| slot != pos.slot());
                let mut claims = others.map(|(_, other)| other.sectors());
                claims.find(|other| other.start < at.sectors().end && at.sector < other.end)
            };
            let own = self.header.location(pos.slot()).filter(|own| (2..self.end).contains(&own.sector));
            if let Some(own) = own.filter(|own| own.count >= count || own.sectors().end == self.end) {
                at.sector = own.sector;
            }
            while let Some(claim) = claimed(at) {
                at.sector = claim.end.max(self.end);
            }
        }
        if at.sectors().end > 1 << 24 {
            return Err(Error::invalid(format!("region {} is full", self.pos)));
        }
        self.end = self.end.max(at.sectors().end);
        Ok(at)
    }

    /// Writes the header and syncs. Returns the names of the `.mcc` files written beside the region.
    pub fn finish(mut self) -> Result<Vec<String>> {
        self.sink.write_at(0, &self.header.0[..])?;
        match self.sink {
            Sink::Memory(bytes, files) => drop(files.insert(name::file_name(self.pos), bytes)),
            Sink::Staged(output, ..) => output.finish()?,
        }
        Ok(self.externals)
    }

    fn write_all(mut self, chunks: &mut dyn Iterator<Item = Result<(ChunkPos, Payload)>>) -> Result<Vec<String>> {
        for chunk in chunks {
            let (pos, payload) = chunk?;
            self.put(pos, &payload)?;
        }
        self.finish()
    }
}

impl Sink<'_> {
    fn write_at(&mut self, offset: u64, part: &[u8]) -> Result<()> {
        match self {
            Self::Staged(output, ..) => output.write_at(offset, part),
            Self::Memory(bytes, _) => {
                let range = offset as usize..offset as usize + part.len();
                bytes.resize(bytes.len().max(range.end), 0);
                bytes[range].copy_from_slice(part);
                Ok(())
            }
        }
    }

    fn write_external(&mut self, name: &str, data: &[u8]) -> Result<()> {
        match self {
            Self::Staged(_, staged, region) => staged.write(region.with_file_name(name), data),
            Self::Memory(_, files) => {
                files.insert(name.to_owned(), data.to_vec());
                Ok(())
            }
        }
    }
}

/// Writes a region in memory. The first error among `chunks` ends it.
pub fn to_files(pos: RegionPos, chunks: impl IntoIterator<Item = Result<(ChunkPos, Payload)>>) -> Result<Files> {
    let mut files = Files::new();
    RegionWriter::start(pos, Sink::Memory(Vec::new(), &mut files)).write_all(&mut chunks.into_iter())?;
    Ok(files)
}

/// Publishes a new region file with its `.mcc` files, and returns its path. Nothing is overwritten,
/// and a failure, such as an error among `chunks`, leaves nothing behind.
///
/// `destination` is a folder, or a file whose name holds the region's coordinates.
pub fn export(
    destination: &Path,
    pos: RegionPos,
    chunks: impl IntoIterator<Item = Result<(ChunkPos, Payload)>>,
) -> Result<PathBuf> {
    export_on(Arc::new(RealDisk), destination, pos, &mut chunks.into_iter())
}

/// [`export`], through another file layer.
pub fn export_on(
    disk: Arc<dyn Disk>,
    destination: &Path,
    pos: RegionPos,
    chunks: &mut dyn Iterator<Item = Result<(ChunkPos, Payload)>>,
) -> Result<PathBuf> {
    let path = export_path(destination, pos)?;
    let file = Path::new(path.file_name().unwrap_or_default());
    let staged = Staged::files_on(disk, durable::parent(&path))?;
    let externals = RegionWriter::new(&staged, file, pos)?.write_all(chunks)?;
    staged.publish_files(&externals.iter().map(Path::new).chain([file]).collect::<Vec<_>>())?;
    Ok(path)
}

/// The file that `destination` means for the region at `pos`. It is free.
pub(crate) fn export_path(destination: &Path, pos: RegionPos) -> Result<PathBuf> {
    let given = destination.file_name().unwrap_or_default().to_string_lossy();
    let path = match name::mentioned_region(&given) {
        _ if destination.is_dir() || destination.to_string_lossy().ends_with(std::path::is_separator) => {
            destination.join(name::file_name(pos))
        }
        Some(named) if named == pos => destination.to_owned(),
        None if !given.ends_with(".mca") && !destination.exists() => destination.join(name::file_name(pos)),
        _ => {
            Staged::refuse_existing(destination)?;
            let advice =
                format!("the game finds a region by its name: call it {}, or give a folder", name::file_name(pos));
            return Err(Error::invalid(advice).at(destination.display()));
        }
    };
    Staged::refuse_existing(&path)?;
    Ok(path)
}
