//! The protocol's values. A malformed request panics, so that it cannot pass for rejected input.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

pub enum Refusal {
    Rejected(String),
    Unsupported(&'static str),
}

impl<E: std::fmt::Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Rejected(error.to_string())
    }
}

pub type Answer = Result<Value, Refusal>;

/// Answers `unsupported` unless the library has the feature that a request needs.
pub fn supported(condition: bool, lack: &'static str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal::Unsupported(lack)) }
}

pub fn bytes(value: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(value.as_str().unwrap()).unwrap()
}

pub fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

pub fn text(value: &Value) -> Result<&str, Refusal> {
    value.as_str().ok_or(Refusal::Unsupported("a Rust string cannot hold a lone surrogate"))
}

pub fn cells(indexes: impl IntoIterator<Item = u16>) -> String {
    base64(&indexes.into_iter().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
}
