//! What counts as the same.

use std::{collections::BTreeSet, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{LeftOut, Pattern};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::storage::Storage;

/// How much two worlds may differ and still be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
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
}

/// The options that decide a result, as reports and digests state them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
pub(super) struct Rules {
    pub profile: Profile,
    /// The paths given to `--ignore`, sorted.
    pub ignore: Vec<String>,
    /// The data version that `--upgrade` brought the records to.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub upgraded_to: Option<i32>,
}

impl Rules {
    /// The reason that whole chunks are left out for.
    pub const UNFINISHED: &str = "unfinished chunks";

    pub fn of(options: &Options, sides: &[&dyn Storage]) -> Self {
        let ignore: BTreeSet<_> = options.ignore.iter().map(Pattern::to_string).collect();
        let upgraded_to = sides.iter().find_map(|side| side.upgraded_to()).map(|version| version.0);
        Self { profile: options.profile, ignore: ignore.into_iter().collect(), upgraded_to }
    }

    pub fn check_same(&self, other: &Self) -> Result<()> {
        if self == other {
            Ok(())
        } else {
            Err(Error::invalid(format!("mismatched: one was made with `{self}` and one with `{other}`")))
        }
    }

    /// A comparison of no terrain must not pass for one of two worlds.
    pub fn refuse_if_nothing_is_left(left_out: &LeftOut, any_terrain: bool) -> Result<()> {
        match left_out.get(Self::UNFINISHED) {
            Some(count) if !any_terrain => Err(Error::invalid(format!(
                "the two-runs profile leaves out every chunk, as all {count} are unfinished; --profile exact takes them in"
            ))),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--profile {}", self.profile)?;
        self.upgraded_to.iter().try_for_each(|version| write!(f, " --upgrade --to {version}"))?;
        self.ignore.iter().try_for_each(|path| write!(f, " --ignore {path}"))
    }
}
