//! Whether the game would load a block that is put into a chunk.

use crate::block::{BlockState, Registry};
use crate::chunk::{Chunk, palette_entry};
use crate::error::Result;
use crate::upgrade::{Kind, Origin, Upgrader};
use crate::version::DataVersion;

/// [`Chunk::check_state`], and for an older chunk too, refuses a `minecraft:` block that the game would make air.
///
/// Only the blocks of 26.3 are known, so an older name passes if the fixes bring it to one of them.
pub(crate) fn check(chunk: &Chunk, state: &BlockState) -> Result<()> {
    chunk.check_state(state)?;
    let (version, registry) = (chunk.version(), Registry::embedded());
    let is_older = (DataVersion::FLATTENING..DataVersion::CURRENT).contains(&version);
    if !is_older || !state.name().starts_with("minecraft:") || registry.block_named(state.name()).is_some() {
        return Ok(());
    }
    let entry = palette_entry(state, version);
    let entry = Upgrader::default().upgrade_value(Kind::BlockState, entry, version, Origin::UNKNOWN)?.data;
    let name = entry.as_compound().map_or(entry.as_str(), |entry| entry.str("id"));
    registry.resolve(name.unwrap_or(state.name()), []).map(drop)
}
