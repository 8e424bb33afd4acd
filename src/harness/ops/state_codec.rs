//! Operations on the saved forms of block and fluid states.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::nbt::Root;
use super::{Op, Operation};
use crate::Result;
use crate::block::codec::{Form, Source, Target};
use crate::block::{self, Registry, StateId};
use crate::fluid::{self, FluidState};
use crate::harness::protocol::to_json;
use crate::harness::wire::Bytes;
use crate::nbt::Value;

pub(super) const OPS: &[Op] = &[Op::of::<Decode>(), Op::of::<Encode>()];

/// Whose states the ids number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StateKind {
    /// The 35,723 block states.
    Block,
    /// The 37 fluid states.
    Fluid,
}

/// How each value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StateFormat {
    /// As itself.
    Json,
    /// As bytes, with a nameless root.
    Nbt,
}

impl StateFormat {
    /// An NBT value as it travels.
    pub fn nbt(value: &Value) -> Json {
        to_json(&Bytes::of_nbt(value))
    }
}

/// One of the eight codecs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StateCodec {
    /// Block or fluid.
    pub kind: StateKind,
    /// JSON or NBT.
    pub format: StateFormat,
    /// Compact or full.
    pub form: Form,
}

impl StateCodec {
    /// The id that a value reads as, unless it is refused.
    pub fn decode(self, value: &Json) -> Option<u32> {
        match self.format {
            StateFormat::Json => self.read(value),
            StateFormat::Nbt => self.read(Root::Nameless.view(&Bytes::deserialize(value).ok()?.0).ok()?.root()?),
        }
    }

    /// The value of an id, or `null` if there is no such state.
    pub fn encode(self, id: u32) -> Json {
        match self.format {
            StateFormat::Json => self.write(id),
            StateFormat::Nbt => self.write(id).as_ref().map(StateFormat::nbt),
        }
        .unwrap_or_default()
    }

    fn read<'s>(self, source: impl Source<'s>) -> Option<u32> {
        Some(match self.kind {
            StateKind::Block => block::codec::decode(Registry::embedded(), source, self.form).ok()?.id().0.into(),
            StateKind::Fluid => fluid::codec::decode(source, self.form).ok()?.id().into(),
        })
    }

    fn write<T: Target>(self, id: u32) -> Option<T> {
        Some(match self.kind {
            StateKind::Block => {
                block::codec::encode(Registry::embedded().state(StateId(id.try_into().ok()?))?, self.form)
            }
            StateKind::Fluid => fluid::codec::encode(FluidState::from_id(id.try_into().ok()?)?, self.form),
        })
    }
}

/// Reads states as the game does, leniently.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decode {
    /// The codec.
    #[serde(flatten)]
    pub codec: StateCodec,
    /// What to read.
    pub values: Vec<Json>,
}

/// The result of `state.decode`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DecodedStates {
    /// Each value's state, or `null` if it is refused.
    pub ids: Vec<Option<u32>>,
}

impl Operation for Decode {
    const NAME: &'static str = "state.decode";
    type Output = DecodedStates;

    fn answer(self) -> Result<DecodedStates> {
        Ok(DecodedStates { ids: self.values.iter().map(|value| self.codec.decode(value)).collect() })
    }
}

/// Writes states.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Encode {
    /// The codec.
    #[serde(flatten)]
    pub codec: StateCodec,
    /// The states.
    pub ids: Vec<u32>,
}

/// The result of `state.encode`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EncodedStates {
    /// Each state's value, or `null` if there is no such state.
    pub values: Vec<Json>,
}

impl Operation for Encode {
    const NAME: &'static str = "state.encode";
    type Output = EncodedStates;

    fn answer(self) -> Result<EncodedStates> {
        Ok(EncodedStates { values: self.ids.iter().map(|&id| self.codec.encode(id)).collect() })
    }
}
