//! The four ways that the game compresses NBT.
//!
//! ```
//! use chunkproof::{Codec, Limits};
//!
//! let packed = Codec::Lz4.compress(b"deepslate");
//! assert_eq!(Codec::detect(&packed), Codec::Lz4);
//! assert_eq!(&*Codec::Lz4.decompress(&packed, &Limits::DEFAULT)?, b"deepslate");
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod buffer;
mod deflate;
mod lz4;

use std::{fmt, fs::File, io::Read, path::Path, str::FromStr};

use serde::{Deserialize, Serialize};
use sirocco::Format;

pub use buffer::Inflated;

use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;

/// A compression format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    /// That of NBT files. The game reads it in regions, but never writes it there.
    Gzip = 1,
    /// The default in regions.
    #[default]
    Zlib = 2,
    /// No compression.
    None = 3,
    /// The block stream of lz4-java, which is not the LZ4 frame format.
    Lz4 = 4,
}

impl Codec {
    /// Every codec, in the order of their ids.
    pub const ALL: [Self; 4] = [Self::Gzip, Self::Zlib, Self::None, Self::Lz4];

    /// Its id in a region file.
    pub const fn id(self) -> u8 {
        self as u8
    }

    /// The codec with this id in a region file.
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|codec| codec.id() == id)
    }

    /// Its name on the command line and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zlib => "zlib",
            Self::None => "none",
            Self::Lz4 => "lz4",
        }
    }

    /// Tells the codec of an NBT file from its first bytes.
    pub fn detect(bytes: &[u8]) -> Self {
        match *bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // A first byte of 8 is also the String tag; no real writer uses that 256-byte window.
            [method, flags, ..]
                if method & 0x8f == 8 && method != 8 && u16::from_be_bytes([method, flags]) % 31 == 0 =>
            {
                Self::Zlib
            }
            _ if bytes.starts_with(lz4::MAGIC) => Self::Lz4,
            _ => Self::None,
        }
    }

    /// Decompresses and verifies the checksum. Bytes after the stream's end are ignored, as in the game.
    ///
    /// Decoder state and output buffers are reused within a thread, so a loop allocates nothing.
    pub fn decompress<'a>(self, input: &'a [u8], limits: &Limits) -> Result<Inflated<'a>> {
        match self {
            Self::None if input.len() > limits.max_bytes() => Err(limits.too_large()),
            Self::None => Ok(Inflated::borrowed(input)),
            Self::Gzip => deflate::read(Format::Gzip, input, limits).at("gzip data"),
            Self::Zlib => deflate::read(Format::Zlib, input, limits).at("zlib data"),
            Self::Lz4 => lz4::read(input, limits).at("LZ4 data"),
        }
    }

    /// Compresses. Deflate output is within 2% of the size that the game's zlib level 6 gives.
    pub fn compress(self, input: &[u8]) -> Vec<u8> {
        match self {
            Self::None => input.to_vec(),
            Self::Gzip => deflate::write(Format::Gzip, input),
            Self::Zlib => deflate::write(Format::Zlib, input),
            Self::Lz4 => lz4::write(input),
        }
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Codec {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|codec| codec.name() == name);
        known.ok_or_else(|| Error::invalid(format!("unknown compression `{name}`; use gzip, zlib, none or lz4")))
    }
}

/// Reads a file as it is stored, refusing one past the byte limit before taking memory for it.
pub fn read_stored(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let limit = limits.max_bytes() as u64;
        let size = file.metadata()?.len();
        if size > limit {
            return Err(limits.too_large());
        }
        // A pipe has no size, so the limit also applies while reading.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(limits.too_large()) } else { Ok(bytes) }
    };
    read().in_file(path)
}

/// Reads a file that holds no NBT, such as a report. Those past 1 GiB are refused, whatever the limits on NBT are.
pub(crate) fn read_plain(path: &Path) -> Result<Vec<u8>> {
    read_stored(path, &Limits { bytes: 1 << 30, ..Limits::DEFAULT }).map_err(|error| match error.kind() {
        ErrorKind::Limit => Error::invalid("larger than the limit of 1 GiB").at(path.display()),
        _ => error,
    })
}

/// Reads a file and decompresses it by the codec that its first bytes show.
pub fn read_file(path: &Path, limits: &Limits) -> Result<(Codec, Vec<u8>)> {
    let stored = read_stored(path, limits)?;
    let codec = Codec::detect(&stored);
    if codec == Codec::None {
        return Ok((codec, stored));
    }
    Ok((codec, codec.decompress(&stored, limits).in_file(path)?.into_vec()))
}
