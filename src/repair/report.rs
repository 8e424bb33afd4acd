//! What a repair did.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::anvil::Exported;
use crate::check::Place;

/// What a repair wrote, and everything in which the copy differs from its source.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The copy.
    #[serde(flatten)]
    pub written: Exported,
    /// The folder of what was set aside, if anything was. Paths in it are those of the source.
    #[serde(serialize_with = "lossy")]
    pub set_aside: Option<PathBuf>,
    /// By path and then by slot.
    pub actions: Vec<Action>,
}

fn lossy<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

/// What became of a piece of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It was put right, and nothing is missing.
    Mended,
    /// A chunk was found among the sectors, or a file was taken from its backup.
    Recovered,
    /// An entity chunk was found among the sectors. The game may have emptied it on purpose.
    PossiblyDeleted,
    /// It is not in the copy, or not all of it is. The original is in the set-aside folder.
    SetAside,
    /// It is in the copy as it was.
    Kept,
}

impl Outcome {
    /// Its name in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mended => "mended",
            Self::Recovered => "recovered",
            Self::PossiblyDeleted => "possibly-deleted",
            Self::SetAside => "set-aside",
            Self::Kept => "kept",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One thing that a repair did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Action {
    /// How it ended.
    pub outcome: Outcome,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// What was wrong and what was done, in words.
    pub message: String,
}

impl Action {
    pub(super) fn new(outcome: Outcome, place: Place, message: impl Into<String>) -> Self {
        Self { outcome, place, message: message.into() }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}
