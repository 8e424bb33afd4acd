//! A chunk as a store holds it.

mod bytes;
mod cells;
mod lift;
mod lower;
mod terrain;

pub use terrain::Terrain;

use super::ids::{BoundRegistry, Handle};
use crate::compression::Codec;
use crate::error::Result;
use crate::limits::Limits;
use crate::region::Payload;

/// Where a chunk is read as NBT, a section with any tint has this IntArray, with a tint for each cell.
pub const TINT_KEY: &str = "chunkproof:tint";

/// Gives the handle of a block's id.
type Resolve<'a> = dyn FnMut(&str) -> Result<Handle> + 'a;

/// One chunk of a store.
#[derive(Clone, Debug)]
pub enum Record {
    /// A chunk with sections, whose blocks are ten-byte records.
    Terrain(Terrain),
    /// Any other chunk, byte for byte: entities, points of interest, and terrain that cannot be read.
    Whole(Payload),
}

impl Record {
    /// The record for a terrain chunk, all of whose blocks must be registered.
    pub fn from_payload(payload: &Payload, ids: &BoundRegistry, limits: &Limits) -> Result<Self> {
        Self::lift(payload, &mut |id| ids.require(id), limits)
    }

    /// As [`Record::from_payload`], with handles from `resolve`, whose failure is the only one.
    pub(crate) fn lift(payload: &Payload, resolve: &mut Resolve<'_>, limits: &Limits) -> Result<Self> {
        let lifted = match payload.inflate(limits) {
            Ok(nbt) => lift::lift(&nbt, payload, resolve, limits)?,
            Err(_) => None,
        };
        Ok(lifted.map_or_else(|| Self::Whole(payload.clone()), Self::Terrain))
    }

    /// The chunk as NBT. That of a [`Terrain`] is not compressed, and has air in place of its orphans.
    pub fn into_payload(self, ids: &BoundRegistry, limits: &Limits) -> Result<Payload> {
        match self {
            Self::Whole(payload) => Ok(payload),
            Self::Terrain(terrain) => {
                Ok(Payload { codec: Codec::None, timestamp: terrain.timestamp, data: terrain.to_nbt(ids, limits)? })
            }
        }
    }

    /// [`Record::encode`], or the bytes of `source` kept whole if ten-byte blocks take it past the limits.
    #[cfg(feature = "store")]
    pub(super) fn encode_or_whole(&self, source: &Payload, limits: &Limits) -> Result<Vec<u8>> {
        match self.encode(limits) {
            Err(error) if error.kind() == crate::ErrorKind::Limit => Self::Whole(source.clone()).encode(limits),
            encoded => encoded,
        }
    }
}
