//! What an upgrade did, or would run into.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::records;
use crate::anvil::Exported;
use crate::text::{counted, thousands};
use crate::upgrade::UnknownIds;
use crate::{DataVersion, Error};

/// A count of the records that were upgraded, or were already at the target.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// How many chunks and files were at each version.
    pub from: BTreeMap<DataVersion, u64>,
    /// The numeric ids that became air.
    #[serde(serialize_with = "ids")]
    pub unknown_ids: UnknownIds,
}

impl Tally {
    pub(super) fn add(&mut self, from: DataVersion, unknown_ids: &UnknownIds) {
        *self.from.entry(from).or_default() += 1;
        self.unknown_ids.merge(unknown_ids);
    }

    /// How many records were older than `target`.
    pub fn older_than(&self, target: DataVersion) -> u64 {
        self.from.range(..target).map(|(_, count)| count).sum()
    }
}

fn ids<S: Serializer>(ids: &UnknownIds, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ids.iter().map(|(kind, id, count)| json!({ "kind": kind, "id": id, "count": count })))
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = |(&version, &count): (&DataVersion, &u64)| match version {
            DataVersion::UNSTAMPED => format!("{} with none", thousands(count)),
            _ => format!("{} at {version}", thousands(count)),
        };
        let each: Vec<_> = self.from.iter().map(each).collect();
        write!(f, "records by data version: {}", if each.is_empty() { "none".into() } else { each.join(", ") })
    }
}

/// What an upgrade did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    /// What was written.
    #[serde(flatten)]
    pub written: Exported,
    /// The version of every record now.
    pub data_version: DataVersion,
    /// What they were before.
    #[serde(flatten)]
    pub tally: Tally,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, version) = (self.written.path.display(), self.data_version);
        match self.tally.older_than(version) {
            0 => write!(f, "{path}: no record was older than data version {version}"),
            upgraded => write!(f, "{path}: upgraded {} to data version {version}", counted(upgraded, "record")),
        }
    }
}

/// What an upgrade would run into.
#[derive(Clone, Debug, Serialize)]
pub struct Survey {
    /// The target.
    pub data_version: DataVersion,
    /// The records that can be upgraded, if their unknown ids may go.
    #[serde(flatten)]
    pub tally: Tally,
    /// Why each of the others cannot, sorted by place.
    #[serde(serialize_with = "messages")]
    pub failures: Vec<Error>,
}

fn messages<S: Serializer>(errors: &[Error], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(errors.iter().map(Error::to_string))
}

impl Survey {
    /// Why an upgrade would stop, if it would.
    pub fn obstacle(&self, drop_unknown_ids: bool) -> Option<Error> {
        let ids = &self.tally.unknown_ids;
        let unknown = (!drop_unknown_ids && !ids.is_empty()).then(|| records::unknown(ids));
        let Some(first) = self.failures.first() else { return unknown };
        let mut message = format!("{} cannot be upgraded: {first}", counted(self.failures.len() as u64, "record"));
        if self.failures.len() > 1 {
            message += "; --dry-run lists the others";
        }
        if let Some(unknown) = unknown {
            message += &format!("; also, {unknown}");
        }
        Some(Error::new(first.kind(), message))
    }
}
