//! Reading a region file, one chunk at a time.

use std::fmt;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::header::{HEADER, Header, Location, SECTOR};
use super::{EXTERNAL, Files, Payload, RECORD_HEAD, name, stated_position};
use crate::compression::{self, Codec};
use crate::durable::platform;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::Document;
use crate::pos::{ChunkPos, RegionPos};

/// An open region file. Opening reads only the header, and threads may share it.
pub struct Region {
    path: PathBuf,
    pos: RegionPos,
    source: Source,
    len: u64,
    pub(super) header: Header,
    overlaps: OnceLock<Vec<(usize, usize)>>,
    limits: Limits,
}

enum Source {
    File(File, Metadata),
    Memory(Vec<u8>, Files),
}

impl Region {
    /// Opens a file. If it is not named as the game names them, its chunks tell where it belongs.
    pub fn open(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut region = Self::open_at(path, name::mentioned_region(&name).unwrap_or_default(), limits)?;
        if name::parse_file_name(&name).is_none() {
            let stated = region.chunks().find_map(|pos| {
                let stated = region.position_of(&region.read_unchecked(pos).ok()??).ok()??;
                (stated.slot() == pos.slot()).then(|| stated.region())
            });
            region.pos = stated.unwrap_or(region.pos);
        }
        Ok(region)
    }

    /// Opens a file as the region at `pos`, whatever its name.
    pub fn open_at(path: &Path, pos: RegionPos, limits: &Limits) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        let metadata = file.metadata().in_file(path)?;
        if !metadata.is_file() {
            return Err(Error::invalid("not a region file").at(path.display()));
        }
        Self::new(path.to_owned(), pos, metadata.len(), Source::File(file, metadata), limits)
    }

    /// Opens a region in memory. With no `.mca` file among `files`, it has no chunks.
    pub fn from_files(pos: RegionPos, mut files: Files, limits: &Limits) -> Result<Self> {
        let name = name::file_name(pos);
        let bytes = files.remove(&name).unwrap_or_default();
        Self::new(name.into(), pos, bytes.len() as u64, Source::Memory(bytes, files), limits)
    }

    fn new(path: PathBuf, pos: RegionPos, len: u64, source: Source, limits: &Limits) -> Result<Self> {
        let mut header = Header::empty();
        if len >= HEADER as u64 {
            source.read_at(0, &mut header.0[..]).in_file(&path)?;
        } else if len > 0 {
            return Err(
                Error::malformed(format!("the header is cut short: {len} of {HEADER} bytes")).at(path.display())
            );
        }
        Ok(Self { path, pos, source, len, header, overlaps: OnceLock::new(), limits: *limits })
    }

    /// Where it lies in its dimension.
    pub fn pos(&self) -> RegionPos {
        self.pos
    }

    /// The file, as it was named on opening.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.len
    }

    /// The file as it was on opening.
    pub(crate) fn metadata(&self) -> Option<&Metadata> {
        match &self.source {
            Source::File(_, metadata) => Some(metadata),
            Source::Memory(..) => None,
        }
    }

    /// The chunks that the header lists, damaged ones too, in slot order.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkPos> + '_ {
        self.header.locations().map(|(slot, _)| self.pos.chunk(slot))
    }

    /// A chunk's entry in the header.
    pub fn location(&self, pos: ChunkPos) -> Option<Location> {
        self.header.location(pos.slot()).filter(|_| pos.region() == self.pos)
    }

    /// The timestamp in a chunk's slot.
    pub fn timestamp(&self, pos: ChunkPos) -> i32 {
        self.header.timestamp(pos.slot())
    }

    /// Another chunk that claims some of this one's sectors.
    pub fn overlap(&self, pos: ChunkPos) -> Option<ChunkPos> {
        let pairs = self.overlaps.get_or_init(|| self.header.overlaps());
        pairs.binary_search_by_key(&pos.slot(), |pair| pair.0).ok().map(|at| self.pos.chunk(pairs[at].1))
    }

    /// The file and the chunk, as errors name them.
    pub fn place(&self, pos: ChunkPos) -> String {
        format!("{}: chunk {pos}", self.path.display())
    }

    /// A chunk as stored, or `None` if it is absent. Damage to one chunk is an error for that chunk alone.
    ///
    /// Of chunks that share sectors, only one whose data is whole and its own is handed out.
    pub fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        let read = self.record(pos);
        let Some(other) = self.overlap(pos) else { return read.with_place(|| self.place(pos)) };
        let own = |payload: Payload| {
            drop(payload.inflate(&self.limits)?);
            let start = |pos| self.location(pos).map(|at| at.sector);
            match self.position_of(&payload).unwrap_or(None) {
                Some(stated) if stated != pos => Err(Error::malformed(format!("it holds chunk {stated}"))),
                None if self.chunks().any(|other| other != pos && start(other) == start(pos)) => {
                    Err(Error::malformed("the data could be either's"))
                }
                _ => Ok(payload),
            }
        };
        read.and_then(|payload| payload.map(own).transpose()).at(format!("overlaps chunk {other}")).at(self.place(pos))
    }

    /// A chunk as the game reads it, which is with no regard to overlaps.
    pub fn read_unchecked(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.record(pos).with_place(|| self.place(pos))
    }

    /// Whether a chunk's record points to a `.mcc` file.
    pub fn is_external(&self, pos: ChunkPos) -> bool {
        self.codec_byte(pos).is_some_and(|byte| byte & EXTERNAL != 0)
    }

    /// The codec that a chunk's record names, without reading its data.
    pub fn codec(&self, pos: ChunkPos) -> Option<Codec> {
        Codec::from_id(self.codec_byte(pos)? & !EXTERNAL)
    }

    fn codec_byte(&self, pos: ChunkPos) -> Option<u8> {
        let at = self.location(pos).filter(|&at| self.available(at).is_ok())?;
        let mut byte = [0];
        self.source.read_at(at.offset() + 4, &mut byte).ok().map(|()| byte[0])
    }

    /// Fills `buffer` with the file's bytes from `offset`.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.source.read_at(offset, buffer).in_file(&self.path)
    }

    /// How many bytes of an entry's sectors the file holds, or why the entry is impossible.
    pub(crate) fn available(&self, at: Location) -> Result<usize> {
        let held = self.len.saturating_sub(at.offset()).min(u64::from(at.count) * SECTOR as u64) as usize;
        let why = match (at.sector, at.count, held) {
            (0 | 1, ..) => "which is in the header",
            (_, 0, _) => "with a count of 0",
            (.., 0) => "which is past the end of the file",
            (.., 1..RECORD_HEAD) => "where the file is cut short",
            _ => return Ok(held),
        };
        Err(Error::malformed(format!("the header puts it at sector {}, {why}", at.sector)))
    }

    /// A chunk as the game reads it. Errors do not name the file or the chunk.
    pub(crate) fn record(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.location(pos).map(|at| self.record_at(at, pos)).transpose()
    }

    /// The record in these sectors, as the chunk at `pos`.
    pub(crate) fn record_at(&self, at: Location, pos: ChunkPos) -> Result<Payload> {
        let mut data = vec![0; self.available(at)?];
        self.source.read_at(at.offset(), &mut data)?;
        let (length, id) = (i32::from_be_bytes([data[0], data[1], data[2], data[3]]), data[4]);
        let damaged = |why: String| Error::malformed(why).at(format_args!("sector {}", at.sector));
        if length == 0 {
            return Err(damaged("a length of 0".into()));
        }
        let codec = match id & !EXTERNAL {
            127 => return Err(Error::new(ErrorKind::Unsupported, "a custom codec (127), which the game cannot read")),
            id => Codec::from_id(id).ok_or_else(|| damaged(format!("unknown codec {id}")))?,
        };
        if id & EXTERNAL != 0 {
            data = self.read_external(pos)?;
        } else if length < 0 || length as usize > data.len() - 4 {
            return Err(damaged(format!("a length of {length}, but only {} bytes are there", data.len() - 4)));
        } else {
            data.truncate(length as usize + 4);
            data.drain(..RECORD_HEAD);
        }
        Ok(Payload { codec, timestamp: self.timestamp(pos), data })
    }

    /// The contents of a chunk's `.mcc` file.
    pub(crate) fn read_external(&self, pos: ChunkPos) -> Result<Vec<u8>> {
        let name = name::external_name(pos);
        let missing = || Error::malformed(format!("its data is in {name}, which is missing"));
        match &self.source {
            Source::Memory(_, files) => files.get(&name).cloned().ok_or_else(missing),
            Source::File(..) => compression::read_stored(&self.path.with_file_name(&name), &self.limits)
                .map_err(|error| if error.kind() == ErrorKind::NotFound { missing() } else { error }),
        }
    }

    fn position_of(&self, payload: &Payload) -> Result<Option<ChunkPos>> {
        let nbt = payload.inflate(&self.limits)?;
        Ok(stated_position(Document::named(&*nbt, &self.limits)?.compound()?))
    }
}

impl Source {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        match self {
            Self::File(file, _) => platform::read_at(file, offset, buffer),
            Self::Memory(bytes, _) => {
                std::io::Read::read_exact(&mut bytes.get(offset as usize..).unwrap_or_default(), buffer)
            }
        }
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Region").field("path", &self.path).field("pos", &self.pos).finish_non_exhaustive()
    }
}
