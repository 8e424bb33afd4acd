//! The game's data fixes: one record at a time, from its own version to a newer one.
//!
//! ```
//! use chunkproof::nbt::compound;
//! use chunkproof::upgrade::{Kind, Origin, Upgrader};
//!
//! let item = compound! { "DataVersion": 3465, "id": "minecraft:grass", "Count": 3i8 };
//! let upgraded = Upgrader::default().upgrade(Kind::Item, item, Origin::UNKNOWN)?;
//! assert_eq!(upgraded.data, compound! { "DataVersion": 5023, "id": "minecraft:short_grass", "count": 3 });
//! # Ok::<(), chunkproof::Error>(())
//! ```
//!
//! Whole worlds are upgraded by [`crate::migrate`].

pub(crate) mod edit;
mod fix;
mod json;
mod kind;
pub mod legacy;
mod nesting;
mod plan;
mod releases;
mod renames;
mod run;
mod stored;
pub(crate) mod table;
mod upgrader;
mod walk;

pub use fix::Step;
pub use kind::Kind;
pub use plan::steps;
pub use run::{Origin, UnknownIds};
pub use upgrader::{Upgraded, Upgrader};
