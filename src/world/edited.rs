//! A chunk being edited, and what must be done to it before the game sees it.

use std::collections::BTreeSet;
use std::mem;

use xxhash_rust::xxh3::xxh3_128;

use crate::block::BlockState;
use crate::chunk::Chunk;
use crate::error::Result;
use crate::nbt::{Compound, Value};
use crate::pos::BlockPos;
use crate::region::Payload;
use crate::version::DataVersion;

#[derive(Clone, Debug)]
pub(super) struct Edited {
    pub chunk: Chunk,
    /// The heights of the sections where a block changed type.
    pub retyped_sections: BTreeSet<i32>,
    stored: Payload,
    stored_hash: u128,
    /// Work that is put off, since each costs a rewrite of the whole chunk.
    relight: bool,
    retyped: BTreeSet<BlockPos>,
}

impl Edited {
    pub fn new(chunk: Chunk, stored: Payload) -> Result<Self> {
        let stored_hash = xxh3_128(&chunk.to_bytes()?);
        Ok(Self {
            chunk,
            retyped_sections: BTreeSet::new(),
            stored,
            stored_hash,
            relight: false,
            retyped: BTreeSet::new(),
        })
    }

    /// Returns the old state, and whether the block's type changed.
    pub fn set_block(&mut self, pos: BlockPos, state: &BlockState) -> Result<(BlockState, bool)> {
        super::suits::check(&self.chunk, state)?;
        let old = self.chunk.set_block(pos, state)?;
        let (new, version) = (self.chunk.block(pos)?, self.chunk.version());
        let retyped = block_type(&old, version) != block_type(&new, version);
        self.relight |= old != new;
        self.retyped.extend(retyped.then_some(pos));
        Ok((old, retyped))
    }

    /// The chunk, as the game should get it.
    pub fn settled(&mut self) -> Result<&mut Chunk> {
        if self.relight {
            let (version, retyped) = (self.chunk.version(), &self.retyped);
            self.chunk.edit_nbt(|root| {
                match root.compound_mut("Level").filter(|level| level.contains("Sections")) {
                    Some(level) => settle(level, version, retyped, ["Sections", "TileEntities"]),
                    None => settle(root, version, retyped, ["sections", "block_entities"]),
                }
            })?;
            (self.relight, _) = (false, mem::take(&mut self.retyped));
        }
        Ok(&mut self.chunk)
    }

    /// The chunk in the codec that it came in. If nothing changed, it is the very payload.
    pub fn encode(&mut self) -> Result<Payload> {
        let nbt = self.settled()?.to_bytes()?;
        let same = xxh3_128(&nbt) == self.stored_hash;
        Ok(if same { self.stored.clone() } else { Payload::encode(&nbt, self.stored.codec, Payload::now()) })
    }
}

/// What must stay the same for a block entity to stay.
fn block_type(state: &BlockState, version: DataVersion) -> &str {
    if version >= DataVersion::FLATTENING {
        return state.name();
    }
    // A lit furnace, a powered comparator and an inverted daylight sensor had numbers of their own.
    match state.name().split(':').next().unwrap_or_default() {
        "62" => "61",
        "150" => "149",
        "178" => "151",
        id => id,
    }
}

fn settle(
    level: &mut Compound,
    version: DataVersion,
    retyped: &BTreeSet<BlockPos>,
    [sections, block_entities]: [&str; 2],
) {
    if let Some(block_entities) = level.list_mut(block_entities) {
        let position = |entity: &Compound| Some(BlockPos::new(entity.int("x")?, entity.int("y")?, entity.int("z")?));
        block_entities
            .retain(|entity| !entity.as_compound().and_then(position).is_some_and(|pos| retyped.contains(&pos)));
    }
    if version < DataVersion::FLATTENING {
        level.insert("LightPopulated", 0i8);
    } else if version >= DataVersion::OPTIONAL_LIGHT {
        level.remove("isLightOn");
        level.insert("Heightmaps", Compound::new());
        // Relighting only adds light, so what is stored must go for a new roof to cast a shadow.
        for section in level.list_mut(sections).into_iter().flatten().filter_map(Value::as_compound_mut) {
            section.remove("BlockLight");
            section.remove("SkyLight");
        }
    }
}
