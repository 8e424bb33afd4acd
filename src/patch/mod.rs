//! Patches: what one world changed in another, as a [store](crate::store).
//!
//! A patch holds whole chunks and files, and a fingerprint of what each one replaces or removes.
//!
//! ```no_run
//! use chunkproof::store::Store;
//! use chunkproof::{Limits, World, diff, patch};
//!
//! let (before, after) = (World::open("before")?, World::open("after")?);
//! let outcome = diff::worlds(before.storage(), after.storage(), &diff::Options::default())?;
//! patch::save(before.storage(), after.storage(), &outcome, "changes.store".as_ref())?;
//!
//! let changes = Store::open("changes.store", &Limits::DEFAULT)?;
//! patch::apply(&changes, before.storage(), "patched".as_ref(), &|| {})?;
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod apply;
mod patched;
mod save;
mod touched;

pub use apply::apply;
pub use patched::Patched;
pub use save::{Saved, check_destination, save};
