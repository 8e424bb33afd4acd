//! Fluid states in JSON and NBT, by the rules of [`block::codec`](crate::block::codec).
//!
//! ```
//! use chunkproof::fluid::codec::{self, Form};
//!
//! let state = codec::decode(&serde_json::json!("water"), Form::Compact)?;
//! let json: serde_json::Value = codec::encode(state, Form::Full);
//! assert_eq!(json.to_string(), r#"{"id":"minecraft:water","properties":{"falling":"true"}}"#);
//! # Ok::<(), chunkproof::Error>(())
//! ```

pub use crate::block::codec::Form;

use super::{Fluid, FluidState};
use crate::block::codec::{self, Coded, Source, Target};
use crate::error::{Error, Result};

/// Reads a fluid state from `&serde_json::Value`, `&nbt::Value` or `nbt::ValueRef`.
pub fn decode<'s>(source: impl Source<'s>, form: Form) -> Result<FluidState> {
    codec::read(source, form, |id| {
        Fluid::named(id).map(Fluid::default_state).ok_or_else(|| Error::invalid(format!("unknown fluid `{id}`")))
    })
}

/// Writes a fluid state as a `serde_json::Value` or an `nbt::Value`.
pub fn encode<T: Target>(state: FluidState, form: Form) -> T {
    codec::write(state, form)
}

impl Coded<'static> for FluidState {
    fn name(self) -> &'static str {
        self.fluid().name()
    }

    fn is_default(self) -> bool {
        self.is_default()
    }

    fn properties(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.properties()
    }

    fn with(self, key: &str, value: &str) -> Option<Self> {
        self.with(key, value)
    }
}
