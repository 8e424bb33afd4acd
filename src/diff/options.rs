//! What counts as the same.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Pattern;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// How much two worlds may differ and still be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// Ignores only what the game cannot tell apart.
    #[default]
    Exact,
    /// Also leaves out what differs between two runs of one generator or server: clocks, entity
    /// motion, age and UUIDs, the order and delay of ticks, light, and unfinished chunks.
    TwoRuns,
}

impl Profile {
    /// Its name on the command line and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::TwoRuns => "two-runs",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [Self::Exact, Self::TwoRuns].into_iter().find(|profile| profile.name() == name);
        known.ok_or_else(|| Error::invalid(format!("unknown profile `{name}`; use exact or two-runs")))
    }
}

/// What the canonical form keeps. The default is the `exact` profile with nothing ignored.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What is left out of every record.
    pub profile: Profile,
    /// Further places to leave out.
    pub ignore: Vec<Pattern>,
    /// Bounds on each record.
    pub limits: Limits,
}

impl Options {
    /// The `exact` profile, leaving out these paths.
    pub fn ignoring<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> Result<Self> {
        let ignore = paths.into_iter().map(|path| path.as_ref().parse()).collect::<Result<_>>()?;
        Ok(Self { ignore, ..Self::default() })
    }

    /// Whether anything is left out, which has to be counted even in records that are identical.
    pub(super) fn leaves_out(&self) -> bool {
        self.profile != Profile::Exact || !self.ignore.is_empty()
    }

    /// The ignored paths in one order, as reports and digests state them.
    pub(super) fn ignored(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.ignore.iter().map(Pattern::to_string).collect();
        paths.sort();
        paths.dedup();
        paths
    }
}
