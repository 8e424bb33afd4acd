//! Requests and answers, as `docs/protocol.md` states them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::ops::Operation;
use crate::{Error, Result};

/// The version of the protocol.
pub const PROTOCOL: u32 = 1;

/// An operation and its fields: one line of the protocol, without the `id`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Request(Map<String, Value>);

impl Request {
    /// The request for `operation`.
    pub fn new<O: Operation>(operation: &O) -> Self {
        let Value::Object(mut fields) = to_json(operation) else {
            panic!("the fields of `{}` must be a JSON object", O::NAME);
        };
        fields.insert("op".into(), O::NAME.into());
        Self(fields)
    }

    /// The name of the operation, such as `nbt.roundtrip`.
    pub fn op(&self) -> &str {
        self.0.get("op").and_then(Value::as_str).unwrap_or_default()
    }

    /// Whether this asks for `O`.
    pub fn is<O: Operation>(&self) -> bool {
        self.op() == O::NAME
    }

    /// The fields as an `O`. Another operation with the same fields will do.
    pub fn parse<O: Operation>(&self) -> Result<O> {
        O::deserialize(&self.0).map_err(|error| Error::invalid(format!("not a request for `{}`: {error}", O::NAME)))
    }

    /// The fields as JSON, `op` included.
    pub fn fields(&self) -> &Map<String, Value> {
        &self.0
    }

    /// The same request, with one field replaced.
    #[must_use]
    pub fn with(&self, field: &str, value: impl Serialize) -> Self {
        let mut request = self.clone();
        request.0.insert(field.into(), to_json(&value));
        request
    }

    /// About how many bytes its JSON takes.
    pub fn size(&self) -> usize {
        self.0.values().map(json_size).sum()
    }

    /// Appends its line of the protocol.
    pub(super) fn write_line(&self, id: u64, output: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct Line<'a> {
            id: u64,
            #[serde(flatten)]
            request: &'a Request,
        }
        serde_json::to_writer(&mut *output, &Line { id, request: self }).expect("JSON can be written to memory");
        output.push(b'\n');
    }

    pub(super) fn hello() -> Self {
        Self(Map::from_iter([("op".into(), "hello".into()), ("protocol".into(), PROTOCOL.into())]))
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("the protocol's types have only string keys")
}

fn json_size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 3,
        Value::Array(items) => items.iter().map(json_size).sum::<usize>() + 2,
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| name.len() + 3 + json_size(value)).sum::<usize>() + 2
        }
        _ => 4,
    }
}

/// What came of a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// The result.
    Ok(Value),
    /// The input was refused as invalid. The wording is not compared.
    Rejected(String),
    /// The implementation has no such feature.
    Unsupported(String),
    /// It panicked, exited or broke the protocol. The text says how, and ends with the tail of its standard error.
    Crashed(String),
    /// It did not answer in time.
    TimedOut(String),
}

impl Answer {
    /// `Ok` with an operation's output, or `Rejected` with the error.
    pub fn of<T: Serialize, E: fmt::Display>(result: Result<T, E>) -> Self {
        match result {
            Ok(output) => Self::Ok(to_json(&output)),
            Err(error) => Self::Rejected(error.to_string()),
        }
    }

    /// The result, if there is one.
    pub fn ok(&self) -> Option<&Value> {
        if let Self::Ok(value) = self { Some(value) } else { None }
    }

    /// Whether the implementation crashed or timed out.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Crashed(_) | Self::TimedOut(_))
    }
}

/// Who an implementation is, and what it can be asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    /// The name of the code under test.
    pub name: String,
    /// Its version.
    pub version: String,
    /// The operations that it has. It is sent no others.
    pub ops: BTreeSet<String>,
    /// What each operation's answers rest on, when it is the reference. One that is not listed counts as `peer`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub evidence: BTreeMap<String, Evidence>,
}

impl Hello {
    /// An implementation of `ops`.
    pub fn new(name: &str, version: &str, ops: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let ops = ops.into_iter().map(Into::into).collect();
        Self { name: name.into(), version: version.into(), ops, evidence: BTreeMap::new() }
    }

    /// The same, with all of its answers resting on `evidence`.
    #[must_use]
    pub fn resting_on(self, evidence: Evidence) -> Self {
        Self { evidence: self.ops.iter().map(|op| (op.clone(), evidence)).collect(), ..self }
    }

    /// Whether it has `op`.
    pub fn has(&self, op: &str) -> bool {
        self.ops.contains(op)
    }

    /// What its answers to `op` rest on.
    pub fn evidence_for(&self, op: &str) -> Evidence {
        self.evidence.get(op).copied().unwrap_or(Evidence::Peer)
    }
}

impl fmt::Display for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

/// Where a reference's answers come from, weakest first. A case that mixes kinds counts as the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Our own library: evidence about an outside candidate, and none about us.
    #[serde(rename = "self")]
    Own,
    /// A plain second implementation of ours, written from the facts and not from our Rust.
    Model,
    /// Someone else's implementation.
    Peer,
    /// Code that the game itself calls: the JDK's streams and zip, lz4-java.
    Library,
    /// The game: its reports, files that it wrote, tables dumped from it.
    Game,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
