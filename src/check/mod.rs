//! Finding what the game would silently regenerate, or choke on.
//!
//! ```no_run
//! use chunkproof::{check, world::World};
//!
//! let report = check::check(World::open("world")?.storage(), &|| {})?;
//! for finding in &report.findings {
//!     println!("{finding}");
//! }
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod chunks;
mod files;
mod finding;
mod uuids;

use std::fmt;

use serde::Serialize;

pub(crate) use files::check_file;
pub use finding::{Damage, Finding, Place};
pub(crate) use uuids::Duplicate;

use crate::error::Result;
use crate::storage::{self, Storage};
use crate::text::counted;

/// What a check looked at, and what it found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// Region files.
    pub regions: u64,
    /// Chunks that their headers list.
    pub chunks: u64,
    /// Other files that were read as NBT or JSON.
    pub files: u64,
    /// Everything wrong, by path and then by slot.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub(crate) duplicates: Vec<Duplicate>,
}

/// A line that sums it up.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found =
            if self.findings.is_empty() { "no damage".into() } else { counted(self.findings.len() as u64, "finding") };
        write!(f, "{found} in {}", storage::contents(self.regions, self.chunks, self.files))
    }
}

/// Reads everything in parallel, calling `progress` after each chunk. Damage is reported, and hides no
/// other; it is an error only if the system refuses a read. Nothing is written.
pub fn check(storage: &dyn Storage, progress: &(dyn Fn() + Sync)) -> Result<Report> {
    let (regions, all_files) = (storage.regions()?, storage.files()?);
    let mut report = Report { regions: regions.len() as u64, ..Report::default() };
    let mut entities = Vec::new();
    let tallies =
        storage::share_out(storage::stops(storage, &regions), chunks::Tally::default, |tally, (entry, stop)| {
            tally.visit(entry, stop, storage).map(|()| progress())
        })?;
    for tally in tallies {
        report.chunks += tally.chunks;
        report.findings.extend(tally.findings);
        entities.extend(tally.entities);
    }
    report.duplicates = uuids::duplicates(entities, &mut report.findings);
    report.files = files::check_files(storage, &all_files, &mut report.findings)?;
    if let Some(journal) = storage.unfinished_save() {
        let path = journal.strip_prefix(storage.path()).unwrap_or(&journal);
        let message = "a save was cut short, so some files may be old and some new; the next save finishes it";
        report.findings.push(Finding::new(Damage::UnfinishedSave, Place::file(path), message));
    }
    report
        .findings
        .sort_by(|a, b| (a.place.order(), a.damage, &a.message).cmp(&(b.place.order(), b.damage, &b.message)));
    Ok(report)
}
