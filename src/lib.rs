//! Storage for Minecraft Java Edition worlds, and a harness that tells whether other code reads and
//! writes them as the game does.
//!
//! ```no_run
//! use chunkproof::{Dimension, World};
//!
//! let world = World::open("saves/New World")?;
//! println!("{}", world.block(&Dimension::OVERWORLD, (12, 64, -3))?);
//! # Ok::<(), chunkproof::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read, edit and save a world | [`World`] |
//! | work with one layer of it | [`nbt`], [`region`], [`chunk`], [`palette`], [`block`], [`fluid`], [`tick`] |
//! | compare or hash worlds | [`diff`] |
//! | find and mend damage | [`check`], [`repair`] |
//! | upgrade a world, or one record | [`migrate`], [`upgrade`] |
//! | keep a world in an engine's own form | `store` and `patch`, with the feature `store` |
//! | put your own library under test | `harness`, with the feature `harness` |
//!
//! The default feature, `cli`, builds the command and turns both on. A library wants `default-features = false`.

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
#[cfg(any(feature = "store", feature = "harness"))]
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

/// The manual's Rust examples are tests too.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($(#[$only:meta])? $name:ident: $path:literal,)*) => {$(
            $(#[$only])?
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        blocks: "docs/blocks.md",
        chunks: "docs/chunks.md",
        diff: "docs/diff.md",
        nbt: "docs/nbt.md",
        readme: "README.md",
        snbt: "docs/snbt.md",
        #[cfg(feature = "store")]
        store: "docs/store.md",
        ticks: "docs/ticks.md",
        worlds: "docs/worlds.md",
    }
}
