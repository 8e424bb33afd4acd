//! A chunk as it is stored.

use std::fmt;
use std::time::SystemTime;

use crate::compression::{Codec, Inflated};
use crate::error::Result;
use crate::limits::Limits;

/// A chunk's NBT, still compressed.
#[derive(Clone, PartialEq, Eq)]
pub struct Payload {
    /// How `data` is compressed.
    pub codec: Codec,
    /// When it was saved, in seconds since 1970.
    pub timestamp: i32,
    /// The compressed NBT.
    pub data: Vec<u8>,
}

impl Payload {
    /// Compresses NBT.
    pub fn encode(nbt: &[u8], codec: Codec, timestamp: i32) -> Self {
        Self { codec, timestamp, data: codec.compress(nbt) }
    }

    /// The timestamp of a chunk saved at this moment.
    pub fn now() -> i32 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i32)
    }

    /// The NBT, with its checksum verified.
    pub fn inflate(&self, limits: &Limits) -> Result<Inflated<'_>> {
        self.codec.decompress(&self.data, limits)
    }

    /// The same chunk and timestamp under a codec. Data already in that codec is verified and kept.
    pub fn recompress(self, codec: Codec, limits: &Limits) -> Result<Self> {
        let nbt = self.inflate(limits)?;
        if codec != self.codec {
            return Ok(Self::encode(&nbt, codec, self.timestamp));
        }
        drop(nbt);
        Ok(self)
    }

    /// Whether both hold the same bytes in the same codec, and so the same chunk.
    pub fn same_bytes(&self, other: &Self) -> bool {
        self.codec == other.codec && self.data == other.data
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Payload({} bytes of {}, saved at {})", self.data.len(), self.codec, self.timestamp)
    }
}
