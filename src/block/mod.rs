//! Blocks and their states.
//!
//! A [`BlockState`] is a name and properties as a world stores them, for any version or mod.
//! A [`Registry`] knows the blocks of one data version, and gives each state a [`StateId`].
//!
//! ```
//! use chunkproof::block::{BlockState, Registry};
//!
//! let registry = Registry::embedded();
//! let log = registry.resolve_state(&"oak_log".parse::<BlockState>()?)?;
//! assert_eq!(log.to_string(), "minecraft:oak_log[axis=y]");
//! assert!(log.is_default());
//! assert_eq!(registry.state(log.id()), Some(log));
//! # Ok::<(), chunkproof::Error>(())
//! ```

pub mod codec;
mod embedded;
mod entry;
mod registry;
mod report;
mod resolve;
mod section;
mod state;

pub use entry::{Block, BlockId, Property, State, StateId};
pub use registry::Registry;
pub use section::BlockSection;
pub use state::BlockState;
pub(crate) use state::{qualify, write_state};
