//! The part of `report.json` that every kind of report has: `format`, `kind`, `verdict` and `sha256`.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{FORMAT, Kind, Verdict, pretty_json, read_json};
use crate::{Context, Error, Result};

/// The top-level fields that the hash leaves out.
const UNHASHED: [&str; 3] = ["sha256", "times", "host"];

/// A report with its hash: SHA-256 of the canonical JSON (RFC 8785) of all fields but `sha256`, `times` and `host`.
#[derive(Clone, Debug)]
pub struct Sealed {
    fields: Map<String, Value>,
    head: Head,
}

#[derive(Clone, Debug, Deserialize)]
struct Head {
    kind: Kind,
    verdict: Verdict,
    sha256: String,
}

impl Sealed {
    /// Adds `format`, `kind`, `verdict` and `sha256` to the fields of `body`.
    ///
    /// RFC 8785 reads numbers as doubles, so an integer that can pass 2⁵³ belongs in a string.
    ///
    /// # Panics
    ///
    /// If `body` is not a JSON object.
    pub fn new(kind: Kind, verdict: Verdict, body: &impl Serialize) -> Self {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(body) else {
            panic!("the body of a report is a JSON object");
        };
        fields.insert("format".into(), FORMAT.into());
        fields.insert("kind".into(), kind.to_string().into());
        fields.insert("verdict".into(), verdict.to_string().into());
        let sha256 = hash(&fields);
        fields.insert("sha256".into(), sha256.clone().into());
        Self { fields, head: Head { kind, verdict, sha256 } }
    }

    /// Reads a report, or the `report.json` in a folder, and refuses one that was changed after it was written.
    pub fn read(path: &Path) -> Result<Self> {
        let report = Self::read_unverified(path)?;
        if report.is_intact() {
            Ok(report)
        } else {
            Err(Error::invalid("the report was changed after it was written: its sha256 does not match")
                .at(path.display()))
        }
    }

    /// As [`read`](Self::read), leaving it to the caller to ask [`is_intact`](Self::is_intact).
    pub fn read_unverified(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join("report.json") } else { path };
        let fields: Map<String, Value> = read_json(path, "a report")?;
        let head = Head::deserialize(&fields).at("not a report").in_file(path)?;
        Ok(Self { fields, head })
    }

    /// Whether the stated hash is that of the content.
    pub fn is_intact(&self) -> bool {
        self.content_sha256() == self.head.sha256
    }

    /// The hash that the report states.
    pub fn sha256(&self) -> &str {
        &self.head.sha256
    }

    /// The hash that its content has.
    pub fn content_sha256(&self) -> String {
        hash(&self.fields)
    }

    /// The command that made it.
    pub fn kind(&self) -> Kind {
        self.head.kind
    }

    /// What it concludes.
    pub fn verdict(&self) -> Verdict {
        self.head.verdict
    }

    /// Its fields as a `T`, provided that it is a report of `kind`.
    pub fn body<T: DeserializeOwned>(&self, kind: Kind) -> Result<T> {
        if self.kind() != kind {
            return Err(Error::invalid(format!("mismatched reports: one is of `{}` and one of `{kind}`", self.kind())));
        }
        T::deserialize(&self.fields).map_err(|error| Error::invalid(format!("not a report of `{kind}`: {error}")))
    }

    /// The text of `report.json`.
    pub fn to_json(&self) -> String {
        pretty_json(&self.fields)
    }
}

impl Serialize for Sealed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields.serialize(serializer)
    }
}

fn hash(fields: &Map<String, Value>) -> String {
    let mut hashed = fields.clone();
    hashed.retain(|name, _| !UNHASHED.contains(&name.as_str()));
    sha256_hex(&serde_json_canonicalizer::to_vec(&hashed).expect("a JSON value has a canonical form"))
}

/// SHA-256 in lower-case hex.
pub(crate) fn sha256_hex(bytes: &[u8]) -> String {
    crate::text::hex(&Sha256::digest(bytes))
}

/// What `report compare` found between two reports of one kind, a line for each change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Changes {
    /// What is better in the new report.
    pub improved: Vec<String>,
    /// What is worse in it.
    pub regressed: Vec<String>,
    /// Reasons why the two may not be comparable, such as another seed.
    pub notes: Vec<String>,
}
