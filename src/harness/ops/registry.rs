//! Operations on the block registry.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation};
use crate::Result;
use crate::block::{Registry, State, StateId};

pub(super) const OPS: &[Op] = &[Op::of::<States>(), Op::of::<Ids>()];

/// The state of 26.3 with an id from the wire, which may be any number.
pub(super) fn state(id: i32) -> Option<State<'static>> {
    Registry::embedded().state(StateId(id.try_into().ok()?))
}

/// Spells block states from their ids.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct States {
    /// State ids.
    pub ids: Vec<i32>,
}

/// The result of [`States`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Spelled {
    /// Each state with every property, or `null` for an id that does not exist.
    pub states: Vec<Option<String>>,
}

impl Operation for States {
    const NAME: &'static str = "registry.states";
    type Output = Spelled;

    fn answer(self) -> Result<Spelled> {
        Ok(Spelled { states: self.ids.into_iter().map(|id| Some(state(id)?.to_string())).collect() })
    }
}

/// Resolves block states strictly, filling in defaults.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ids {
    /// States, with any of their properties in any order.
    pub states: Vec<String>,
}

/// The result of [`Ids`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Resolved {
    /// Each state's id, or `null` for an unknown block, property or value.
    pub ids: Vec<Option<i32>>,
}

impl Operation for Ids {
    const NAME: &'static str = "registry.ids";
    type Output = Resolved;

    fn answer(self) -> Result<Resolved> {
        let id = |text: &String| Some(Registry::embedded().find_state(&text.parse().ok()?)?.id().0.into());
        Ok(Resolved { ids: self.states.iter().map(id).collect() })
    }
}
