//! How two answers differ, and the rule that the difference breaks.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How much a difference matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Data is lost, or the game could not read it.
    Required,
    /// The game does something that an implementation may reasonably not.
    Quirk,
}

impl Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that an implementation must do. Failures are grouped by it, and shrinking keeps to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A short name in lower case with hyphens. Known-difference files hold it, so it should not change.
    pub id: &'static str,
    /// How much breaking it matters.
    pub tier: Tier,
    /// The rule, in a sentence.
    pub text: &'static str,
}

impl Rule {
    /// The default for a result that is not the reference's.
    pub const SAME_RESULT: Self = Self::required("same-result", "The result must be the reference's.");
    /// The default for refusing what the reference accepts.
    pub const ACCEPT_VALID: Self = Self::required("accept-valid", "Input that the game accepts must be accepted.");
    /// The default for accepting what the reference refuses.
    pub const REJECT_INVALID: Self = Self::required("reject-invalid", "Input that the game refuses must be rejected.");

    /// A rule whose breach loses data, or gives something that the game cannot read.
    pub const fn required(id: &'static str, text: &'static str) -> Self {
        Self { id, tier: Tier::Required, text }
    }

    /// A habit of the game's that an implementation may reasonably lack.
    pub const fn quirk(id: &'static str, text: &'static str) -> Self {
        Self { id, tier: Tier::Quirk, text }
    }

    /// A breach of this rule at `path`. Long values are cut down to the part where they start to differ.
    pub fn broken(self, path: impl Display, expected: impl Display, found: impl Display) -> Difference {
        let (expected, found) = (expected.to_string(), found.to_string());
        let shared = expected.bytes().zip(found.bytes()).take_while(|(a, b)| a == b).count();
        let start = if expected.len().max(found.len()) > SHOWN { shared.saturating_sub(SHOWN / 4) } else { 0 };
        Difference {
            rule: self,
            path: excerpt(&path.to_string(), 0),
            expected: excerpt(&expected, start),
            found: excerpt(&found, start),
        }
    }

    /// The first place where `found` is not `expected`, as a breach of this rule.
    ///
    /// Fields of the result that the reference does not give are ignored, as the protocol says; deeper ones are not.
    pub fn compare(self, expected: &Value, found: &Value) -> Option<Difference> {
        match expected {
            Value::Object(fields) => fields.iter().find_map(|(name, value)| self.compare_at(name, value, &found[name])),
            _ => self.compare_at("", expected, found),
        }
    }

    /// As [`compare`](Self::compare), for the part of a result at `path`.
    pub fn compare_at(self, path: &str, expected: &Value, found: &Value) -> Option<Difference> {
        if expected == found {
            return None;
        }
        let inner = match (expected, found) {
            (Value::Object(ours), Value::Object(theirs)) => (ours.keys().chain(theirs.keys()))
                .find_map(|name| self.compare_at(&format!("{path}.{name}"), &expected[name], &found[name])),
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
                let index = ours.iter().zip(theirs).position(|(a, b)| a != b)?;
                self.compare_at(&format!("{path}[{index}]"), &ours[index], &theirs[index])
            }
            _ => None,
        };
        inner.or_else(|| Some(self.broken(path, expected, found)))
    }
}

/// The most bytes of a value that a difference shows.
const SHOWN: usize = 600;

/// At most [`SHOWN`] bytes of `text` from about `start`, with an ellipsis where it is cut.
pub(super) fn excerpt(text: &str, start: usize) -> String {
    let (start, end) = (text.floor_char_boundary(start), text.floor_char_boundary(start + SHOWN));
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}

/// Where and how the candidate's answer departs from the reference's. [`Rule::broken`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The rule that it breaks.
    pub rule: Rule,
    /// Where, such as `sections[4].Y`. Empty for the whole answer.
    pub path: String,
    /// The reference's value there.
    pub expected: String,
    /// The candidate's.
    pub found: String,
}
