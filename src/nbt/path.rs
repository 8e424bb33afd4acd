//! A place in an NBT tree.

use std::fmt;

use super::NbtString;

/// One step down a tree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// Into a compound.
    Key(NbtString),
    /// Into a list or an array.
    Index(usize),
}

/// The steps from the root to a value. It prints as `sections[4].block_states.data`, quoting any
/// key that needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare =
            |key: &&str| !key.is_empty() && key.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-+:/".contains(&c));
        for (depth, step) in self.0.iter().enumerate() {
            let dot = if depth == 0 { "" } else { "." };
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) => match key.as_str() {
                    Some(key) if bare(&key) => write!(f, "{dot}{key}")?,
                    Some(key) => write!(f, "{dot}{}", serde_json::Value::from(key))?,
                    None => write!(f, "{dot}{key:?}")?,
                },
            }
        }
        Ok(())
    }
}

/// An error on its way up a tree, gathering its path.
pub(super) struct Fault {
    error: crate::Error,
    /// Innermost first.
    steps: Vec<Step>,
}

impl Fault {
    /// A longer path is shown by its start alone.
    const MOST_STEPS: usize = 16;

    #[cold]
    pub(super) fn new(error: crate::Error) -> Box<Self> {
        Box::new(Self { error, steps: Vec::new() })
    }

    #[cold]
    pub(super) fn under(mut self: Box<Self>, step: Step) -> Box<Self> {
        self.steps.push(step);
        self
    }

    #[cold]
    pub(super) fn into_error(self) -> crate::Error {
        if self.steps.is_empty() {
            return self.error;
        }
        let more = if self.steps.len() > Self::MOST_STEPS { "…" } else { "" };
        let path = Path(self.steps.into_iter().rev().take(Self::MOST_STEPS).collect());
        self.error.at(format_args!("{path}{more}"))
    }
}
