//! Known-difference files: a ratchet that accepts exactly the differences that it lists.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, Kind, SetHash, pretty_json, read_json};
use crate::{Error, Result, durable};

/// The reason given to differences that nobody has explained yet.
const UNEXPLAINED: &str = "Not explained yet.";

/// Accepted differences, each with its reason and how it fails.
#[derive(Clone, Debug)]
pub struct Known {
    kind: Kind,
    ops: BTreeSet<String>,
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    cause: String,
    reason: String,
    how: String,
}

/// A difference that a comparison found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// What differs: a case or a record. It is unique within a comparison.
    pub id: String,
    /// How it differs. It must change whenever the difference does, so it usually ends in a hash.
    pub how: String,
    /// Differences with one cause share one reason in the file.
    pub cause: String,
}

/// How a difference stands against a known-difference file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// It is not listed.
    New,
    /// It is listed, but now fails in another way.
    Changed,
    /// It is listed, and fails as listed.
    Known,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    kind: Kind,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    ops: BTreeSet<String>,
    differences: Vec<Group>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    cause: String,
    reason: String,
    cases: BTreeMap<String, String>,
}

impl Known {
    /// A list that accepts nothing.
    pub fn empty(kind: Kind) -> Self {
        Self { kind, ops: BTreeSet::new(), entries: BTreeMap::new() }
    }

    /// Reads a file made for `kind` of comparison.
    pub fn read(path: &Path, kind: Kind) -> Result<Self> {
        let refuse = |message: String| Error::invalid(message).at(path.display());
        let file: File = read_json(path, "a known-difference file")?;
        if file.kind != kind {
            return Err(refuse(format!("these are known differences of `{}`, not of `{kind}`", file.kind)));
        }
        let mut entries = BTreeMap::new();
        for Group { cause, reason, cases } in file.differences {
            for (id, how) in cases {
                if entries.contains_key(&id) {
                    return Err(refuse(format!("{id:?} is listed twice")));
                }
                entries.insert(id, Entry { cause: cause.clone(), reason: reason.clone(), how });
            }
        }
        Ok(Self { kind, ops: file.ops, entries })
    }

    /// As [`read`](Self::read), for a file that is about to be updated: one that does not exist yet is empty.
    pub fn read_or_empty(path: &Path, kind: Kind) -> Result<Self> {
        if path.exists() { Self::read(path, kind) } else { Ok(Self::empty(kind)) }
    }

    /// Replaces the file at `path`, atomically.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut groups: BTreeMap<(&str, &str), BTreeMap<String, String>> = BTreeMap::new();
        for (id, entry) in &self.entries {
            groups.entry((&entry.cause, &entry.reason)).or_default().insert(id.clone(), entry.how.clone());
        }
        let differences = groups
            .into_iter()
            .map(|((cause, reason), cases)| Group { cause: cause.into(), reason: reason.into(), cases })
            .collect();
        let file = File { format: FORMAT, kind: self.kind, ops: self.ops.clone(), differences };
        durable::replace(path, pretty_json(&file).as_bytes())
    }

    /// How the difference at `id`, which fails as `how`, stands.
    pub fn standing(&self, id: &str, how: &str) -> Standing {
        match self.entries.get(id) {
            None => Standing::New,
            Some(entry) if entry.how == how => Standing::Known,
            Some(_) => Standing::Changed,
        }
    }

    /// The reason given for `id`, if it is listed. A listed id that no longer differs must fail the comparison.
    pub fn reason(&self, id: &str) -> Option<&str> {
        self.entries.get(id).map(|entry| entry.reason.as_str())
    }

    /// Every listed id, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The operations that a candidate must go on declaring.
    pub fn ops(&self) -> &BTreeSet<String> {
        &self.ops
    }

    /// Sets the operations that a candidate must go on declaring.
    pub fn pin(&mut self, ops: BTreeSet<String>) {
        self.ops = ops;
    }

    /// A hash of what is accepted. Rewording a reason does not change it.
    pub fn hash(&self) -> SetHash {
        let mut hash = SetHash::default();
        self.entries.iter().for_each(|(id, entry)| hash.add(id, entry.how.as_bytes()));
        self.ops.iter().for_each(|op| hash.add(op, &[]));
        hash
    }

    /// The list that accepts exactly `observed`, and the old entries for which `out_of_scope` is true.
    ///
    /// A difference keeps its reason while it keeps its cause; a new one takes the reason already given for its cause.
    pub fn updated(&self, observed: impl IntoIterator<Item = Observed>, out_of_scope: impl Fn(&str) -> bool) -> Self {
        let reasons: BTreeMap<&str, &str> = (self.entries.values())
            .filter(|entry| entry.reason != UNEXPLAINED)
            .map(|entry| (entry.cause.as_str(), entry.reason.as_str()))
            .collect();
        let mut updated = self.clone();
        updated.entries.retain(|id, _| out_of_scope(id));
        for Observed { id, how, cause } in observed {
            let reason = match self.entries.get(&id) {
                Some(old) if old.how == how || old.cause == cause => &old.reason,
                _ => reasons.get(cause.as_str()).copied().unwrap_or(UNEXPLAINED),
            };
            updated.entries.insert(id, Entry { cause, reason: reason.to_owned(), how });
        }
        updated
    }
}
