//! What `run` and `diff` share when they gate a build: shards, known-difference files, and hashed reports.
//!
//! Reports and their HTML page need the `harness` feature.

#[cfg(feature = "harness")]
mod envelope;
mod known;
#[cfg(feature = "harness")]
mod out_dir;
#[cfg(feature = "harness")]
mod page;
mod set_hash;
mod shard;

use std::{fmt, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Context, Error, ErrorKind, Result, compression, text};

#[cfg(feature = "harness")]
pub(crate) use envelope::sha256_hex;
#[cfg(feature = "harness")]
pub use envelope::{Changes, Sealed};
pub use known::{Known, Observed, Standing};
#[cfg(feature = "harness")]
pub use out_dir::OutDir;
#[cfg(feature = "harness")]
pub(crate) use page::Page;
pub use set_hash::SetHash;
pub use shard::Shard;

/// What a report concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Everything was compared, and nothing failed.
    Pass,
    /// Something failed.
    Fail,
    /// One shard, in which nothing failed. Only the merged report can pass.
    Partial,
}

impl Verdict {
    /// The verdict of a whole comparison, or of one `shard` of it.
    pub fn of(failed: bool, shard: Option<Shard>) -> Self {
        match (failed, shard) {
            (true, _) => Self::Fail,
            (false, Some(_)) => Self::Partial,
            (false, None) => Self::Pass,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The command that a report or a known-difference file belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An implementation compared with references.
    Run,
    /// Two worlds compared.
    Diff,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Refuses a stored `what`, such as "a report", whose `format` field is not the one that this release reads.
pub(crate) fn check_format(json: &Value, what: &str) -> Result<()> {
    match json.get("format").and_then(Value::as_u64) {
        Some(found) if found == u64::from(FORMAT) => Ok(()),
        Some(found) => {
            Err(Error::new(ErrorKind::Version, format!("{what} of format {found}; this release reads format {FORMAT}")))
        }
        None => {
            Err(Error::malformed(format!("not {what}: it has no `format` that is a whole number, such as {FORMAT}")))
        }
    }
}

/// Reads a stored JSON `what`, after checking its format.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    let refuse = |why: &dyn fmt::Display| Error::malformed(format!("not {what}: {why}")).at(path.display());
    let bytes = compression::read_plain(path)?;
    let text = text::decode(&bytes).ok_or_else(|| refuse(&text::NOT_TEXT))?;
    check_format(&serde_json::from_str(&text).map_err(|error| refuse(&error))?, what).in_file(path)?;
    // From the text again, so that an error has a line.
    serde_json::from_str(&text).map_err(|error| refuse(&error))
}

/// `value` as stored files hold it: indented, with a final newline.
pub(crate) fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("stored types have only string keys") + "\n"
}

/// The `format` of the reports, failures, recordings and known-difference files that this release writes.
pub const FORMAT: u32 = 1;
