//! The engine store: a world as `level.dat`, which holds a block id table, and one SQLite database.
//!
//! A `Store` is a [`Storage`](crate::storage::Storage), so whatever reads or edits a world works on
//! it. An engine uses it directly: it loads a [`Record`] by its [`ChunkPath`], and edits the ten-byte
//! [`Block`]s of a [`Terrain`]. `docs/store.md` has the format.
//!
//! Without the `store` feature, only the parts that need no database are here.
//!
//! ```
//! use chunkproof::store::{IdTable, Registration, Terrain};
//! use chunkproof::{BlockPos, ChunkPos};
//!
//! let ids = IdTable::new().bind(&Registration::of(["minecraft:stone", "mod:lamp"])?)?.registry;
//! let (mut chunk, pos) = (Terrain::empty(ChunkPos::new(0, 0)), BlockPos::new(1, 64, 3));
//! chunk.set(pos, &"mod:lamp[facing=up,hue=teal]".parse()?, &ids)?;
//! assert_eq!(chunk.block(pos)?.handle.0, 2);
//! assert_eq!(chunk.state(pos, &ids)?.get("hue"), Some("teal"));
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod block;
mod ids;
mod name;
mod overflow;
mod record;

#[cfg(feature = "store")]
mod build;
#[cfg(feature = "store")]
mod database;
#[cfg(feature = "store")]
pub mod entities;
#[cfg(feature = "store")]
mod export;
#[cfg(feature = "store")]
mod level;
#[cfg(feature = "store")]
mod open;
#[cfg(feature = "store")]
mod read;
#[cfg(feature = "store")]
mod write;

pub use block::Block;
#[cfg(feature = "store")]
pub(crate) use build::Builder;
pub use ids::{Binding, BoundRegistry, Handle, IdTable, Registration};
pub use name::{ChunkName, ChunkPath};
pub use overflow::Overflow;
pub use record::{Record, TINT_KEY, Terrain};
#[cfg(feature = "store")]
pub use {
    build::{Imported, import},
    export::{Tints, export},
    open::Store,
};
