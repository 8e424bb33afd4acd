//! The operations of the protocol as types, each with our own library's answer.

pub mod chunk;
pub mod compression;
pub mod fluid;
pub mod nbt;
pub mod palette;
pub mod region;
pub mod registry;
pub mod snbt;
pub mod state_codec;
pub mod store;
pub mod ticks;
pub mod upgrade;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::wire::Bytes;
use super::{Answer, Request};
use crate::Result;

/// The fields of a request, tied to the operation's name, its result, and our library's way to get that.
pub trait Operation: Serialize + DeserializeOwned + JsonSchema {
    /// The request's `op`.
    const NAME: &'static str;

    /// What an answer holds under `ok`.
    type Output: Serialize + DeserializeOwned + JsonSchema;

    /// Our library's answer. An error is a rejection.
    fn answer(self) -> Result<Self::Output>;

    /// Reads an answer's result.
    fn output(result: &Value) -> Result<Self::Output> {
        Ok(Self::Output::deserialize(result)?)
    }
}

/// A result that is only bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Written {
    /// The bytes.
    pub bytes: Bytes,
}

impl From<Vec<u8>> for Written {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes: Bytes(bytes) }
    }
}

/// An [`Operation`] with its types erased, so that all can be listed.
pub(super) struct Op {
    pub name: &'static str,
    pub answer: fn(&Request) -> Answer,
    pub request_schema: fn(&mut SchemaGenerator) -> Schema,
    pub result_schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Op {
    const fn of<O: Operation>() -> Self {
        Self {
            name: O::NAME,
            answer: |request| match request.parse::<O>() {
                Ok(operation) => Answer::of(operation.answer()),
                Err(error) => Answer::Unsupported(error.to_string()),
            },
            request_schema: O::json_schema,
            result_schema: O::Output::json_schema,
        }
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Op> {
    const ALL: &[&[Op]] = &[
        nbt::OPS,
        compression::OPS,
        snbt::OPS,
        palette::OPS,
        region::OPS,
        chunk::OPS,
        registry::OPS,
        state_codec::OPS,
        fluid::OPS,
        ticks::OPS,
        store::OPS,
        upgrade::OPS,
    ];
    ALL.iter().copied().flatten()
}
