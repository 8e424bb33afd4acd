//! Operations on fluids.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation, registry};
use crate::fluid::{Fluid, FluidState, FluidTable, FluidWorld};
use crate::harness::wire::FloatBits;
use crate::{BlockPos, Error, Result};

pub(super) const OPS: &[Op] = &[Op::of::<OfBlocks>(), Op::of::<Same>(), Op::of::<States>(), Op::of::<Heights>()];

fn fluid_state(id: i32) -> Option<FluidState> {
    FluidState::from_id(id.try_into().ok()?)
}

/// Gives the fluid that each block state holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OfBlocks {
    /// Block state ids.
    pub ids: Vec<i32>,
}

/// The result of [`OfBlocks`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Held {
    /// Fluid state ids, or `null` for a block state that does not exist.
    pub fluids: Vec<Option<u8>>,
}

impl Operation for OfBlocks {
    const NAME: &'static str = "fluid.of_blocks";
    type Output = Held;

    fn answer(self) -> Result<Held> {
        let held = |id| Some(FluidTable::embedded().fluid_of(registry::state(id)?.id())?.id());
        Ok(Held { fluids: self.ids.into_iter().map(held).collect() })
    }
}

/// Tells whether two fluids are of one family.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Same {
    /// Fluid ids, 0 to 4.
    pub pairs: Vec<[u8; 2]>,
}

/// The result of [`Same`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Families {
    /// Whether both are water, both lava or both empty; `null` if a fluid does not exist.
    pub same: Vec<Option<bool>>,
}

impl Operation for Same {
    const NAME: &'static str = "fluid.same";
    type Output = Families;

    fn answer(self) -> Result<Families> {
        let fluid = |id: u8| Fluid::ALL.get(usize::from(id)).copied();
        Ok(Families { same: self.pairs.into_iter().map(|[a, b]| Some(fluid(a)?.is_same(fluid(b)?))).collect() })
    }
}

/// Describes fluid states.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct States {
    /// Fluid state ids.
    pub ids: Vec<i32>,
}

/// The result of [`States`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Described {
    /// One for each id: `null` if it does not exist.
    pub states: Vec<Option<Description>>,
}

/// What the game can tell of one fluid state.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Description {
    /// The fluid's id.
    pub fluid: u8,
    /// 0 when empty, the level when flowing, 8 for a source.
    pub amount: u8,
    /// Its own height.
    pub height: FloatBits,
    /// Whether it is `water` or `lava`.
    pub source: bool,
    /// Its `falling` property.
    pub falling: bool,
    /// Whether the amount is 8.
    pub full: bool,
    /// The block state that stands for it.
    pub block: String,
}

impl Operation for States {
    const NAME: &'static str = "fluid.states";
    type Output = Described;

    fn answer(self) -> Result<Described> {
        let describe = |id| {
            let state = fluid_state(id)?;
            Some(Description {
                fluid: state.fluid() as u8,
                amount: state.amount(),
                height: FloatBits(state.own_height().to_bits()),
                source: state.is_source(),
                falling: state.is_falling(),
                full: state.is_full(),
                block: registry::state(FluidTable::embedded().block_of(state).0.into())?.to_string(),
            })
        };
        Ok(Described { states: self.ids.into_iter().map(describe).collect() })
    }
}

/// Answers height queries over a small world, logging what each asks of it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Heights {
    /// The positions that are not empty, each at most once.
    pub world: Vec<Place>,
    /// The queries.
    pub queries: Vec<Query>,
}

/// What the world answers about one position.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// The position.
    pub pos: [i32; 3],
    /// Its fluid state.
    pub fluid: OrFail<u8>,
    /// Whether its block's down face is sturdy.
    pub sturdy: OrFail<bool>,
}

/// The world's answer to a question, or `"fail"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OrFail<T> {
    /// The question fails.
    Fail,
    /// The answer.
    #[serde(untagged)]
    Is(T),
}

/// One height to work out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Query {
    /// Which height.
    pub kind: HeightKind,
    /// The fluid state.
    pub state: u8,
    /// Where it is.
    pub pos: [i32; 3],
}

/// The two heights that depend on the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HeightKind {
    /// That of the fluid itself.
    Height,
    /// That which the camera sees.
    Camera,
}

/// The result of [`Heights`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    /// One for each query.
    pub results: Vec<Measure>,
}

/// The outcome of one query.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Measure {
    /// The height, or `null` if a question failed.
    pub height: Option<FloatBits>,
    /// Each question put to the world and its position, in order.
    pub log: Vec<(Question, i32, i32, i32)>,
}

/// What a query can ask of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// The fluid at a position.
    Fluid,
    /// Whether the block there has a sturdy down face.
    Sturdy,
}

struct LoggingWorld {
    /// `None` is a failure.
    places: HashMap<BlockPos, (Option<FluidState>, Option<bool>)>,
    log: Vec<(Question, i32, i32, i32)>,
}

impl LoggingWorld {
    fn ask(&mut self, question: Question, pos: BlockPos) -> (Option<FluidState>, Option<bool>) {
        self.log.push((question, pos.x, pos.y, pos.z));
        self.places.get(&pos).copied().unwrap_or((Some(FluidState::EMPTY), Some(false)))
    }
}

impl FluidWorld for LoggingWorld {
    type Error = ();

    fn fluid_at(&mut self, pos: BlockPos) -> Result<FluidState, ()> {
        self.ask(Question::Fluid, pos).0.ok_or(())
    }

    fn has_sturdy_down_face(&mut self, pos: BlockPos) -> Result<bool, ()> {
        self.ask(Question::Sturdy, pos).1.ok_or(())
    }
}

impl<T> OrFail<T> {
    fn answer(self) -> Option<T> {
        if let Self::Is(answer) = self { Some(answer) } else { None }
    }
}

impl Operation for Heights {
    const NAME: &'static str = "fluid.heights";
    type Output = Measured;

    fn answer(self) -> Result<Measured> {
        let known = |id| FluidState::from_id(id).ok_or_else(|| Error::invalid(format!("no fluid state has id {id}")));
        let mut world = LoggingWorld { places: HashMap::new(), log: Vec::new() };
        for Place { pos: [x, y, z], fluid, sturdy } in self.world {
            world.places.insert(BlockPos::new(x, y, z), (fluid.answer().map(known).transpose()?, sturdy.answer()));
        }
        let measure = |Query { kind, state, pos: [x, y, z] }| {
            let height = match kind {
                HeightKind::Height => known(state)?.height(&mut world, BlockPos::new(x, y, z)),
                HeightKind::Camera => known(state)?.camera_height(&mut world, BlockPos::new(x, y, z)),
            };
            let height = height.ok().map(|height| FloatBits(height.to_bits()));
            Ok(Measure { height, log: std::mem::take(&mut world.log) })
        };
        Ok(Measured { results: self.queries.into_iter().map(measure).collect::<Result<_>>()? })
    }
}
