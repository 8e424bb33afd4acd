//! The blocks and biomes of saved chunks, in every layout from 1.8 to 26.3.
//!
//! Each chunk is read and written in the form of its own `DataVersion`. [`ChunkRef`] reads a parsed
//! chunk in place; [`Chunk`] owns one and edits it.
//!
//! Before 1.13 blocks are numbers, and appear as a [`BlockState`](crate::block::BlockState) named
//! `id:data`, such as `35:14`. Before 1.18 biomes are numbers too, and appear in decimal.
//!
//! ```
//! use chunkproof::nbt::{Value, compound};
//! use chunkproof::{BlockPos, Limits, chunk::Chunk};
//!
//! let stone = compound! { "Y": 0i8, "block_states": compound! { "palette": Value::list(["minecraft:stone"]) } };
//! let root = compound! { "DataVersion": 5023, "xPos": 0, "zPos": 0, "sections": Value::list([stone]) };
//!
//! let mut chunk = Chunk::from_bytes(root.to_bytes()?, &Limits::DEFAULT)?;
//! chunk.set_block(BlockPos::new(1, 2, 3), &"oak_log".parse()?)?;
//! assert_eq!(chunk.block(BlockPos::new(1, 2, 3))?.to_string(), "minecraft:oak_log[axis=y]");
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod biome_array;
mod count;
mod edit;
mod entities;
mod entry;
mod layer;
mod numeric;
mod section;
mod spellings;
mod view;

pub use biome_array::BiomeArray;
pub use count::BlockCounts;
pub use edit::Chunk;
pub(crate) use entities::{ENTITY_LISTS, each_uuid, entity_uuid, uuid_of, uuid_text};
pub use entry::{StateRef, palette_entry};
pub use numeric::Numeric;
pub use section::{Blocks, Paletted, SectionRef};
pub(crate) use spellings::Spellings;
pub use view::ChunkRef;
pub(crate) use view::is_finished;
pub(crate) use {entry::keys as state_keys, section::LEVEL_UNWRAPPED};
