//! Whether two worlds hold the same data, and where they do not.
//!
//! Every record is brought into one canonical form. Two records are the same if their forms are, a
//! digest is a hash of those forms, and differences are told in the game's terms.

mod comparison;
mod difference;
mod digest;
mod explain;
mod findings;
mod form;
mod lists;
mod options;
mod outcome;
mod pair;
mod pattern;
mod record;
#[cfg(feature = "harness")]
mod report;
mod text;
mod walk;

pub use comparison::{Comparison, worlds};
pub use difference::{Counts, Difference, Kind};
pub use digest::{Digest, Expected, Moved, digest};
pub use form::{Content, LeftOut};
pub use options::{Options, Profile};
pub use outcome::{Change, Detail, Outcome, Record, Summary, Tally};
pub use pattern::Pattern;
pub use record::{Comparer, Differences, chunks, files};
pub use text::left_out_in_words;
pub use walk::Progress;
#[cfg(feature = "store")]
pub(crate) use walk::{content_of, hash_bytes};
