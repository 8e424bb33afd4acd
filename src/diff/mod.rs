//! Whether two worlds hold the same data, and where they do not.
//!
//! Every record is brought into one canonical form. Two records are the same if their forms are, a
//! digest is a hash of those forms, and differences are told in the game's terms.

mod difference;
mod explain;
mod findings;
mod form;
mod lists;
mod options;
mod pattern;
mod record;

pub use difference::{Difference, Kind};
pub use form::{Content, LeftOut};
pub use options::{Options, Profile};
pub use pattern::Pattern;
pub use record::{Comparer, Differences, chunks, files};
