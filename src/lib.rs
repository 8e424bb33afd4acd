//! Storage for Minecraft Java Edition worlds, and a harness that tells whether other code reads and
//! writes them as the game does.

// Modules are listed by layer: each imports only from those above it.

mod error;
mod limits;
mod pos;
pub mod text;
mod version;

pub mod compression;
pub mod durable;
pub mod nbt;
pub mod palette;

pub mod block;
pub mod fluid;
pub mod tick;

pub mod chunk;
pub mod region;
pub mod upgrade;

pub mod anvil;
pub mod storage;
#[cfg(feature = "store")]
pub mod store;
pub mod world;

pub mod diff;
pub mod verdict;

pub mod check;
pub mod edit;
pub mod inspect;
pub mod migrate;
#[cfg(feature = "store")]
pub mod patch;
pub mod repair;

#[cfg(feature = "harness")]
pub mod harness;

pub use block::BlockState;
pub use compression::Codec;
pub use error::{Context, Error, ErrorKind, Result};
pub use limits::Limits;
pub use pos::{BlockPos, ChunkPos, RegionPos};
pub use storage::Dimension;
pub use version::DataVersion;
pub use world::World;
