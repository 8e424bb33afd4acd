//! Between block states and fluid states.

use std::{fmt, sync::OnceLock};

use super::{Fluid, FluidState};
use crate::block::{Registry, State, StateId};
use crate::error::Result;

/// The fluid of each block state of a registry, and the liquid block of each fluid state.
/// Both look-ups take constant time.
pub struct FluidTable {
    fluids: Box<[FluidState]>,
    blocks: [StateId; FluidState::COUNT],
}

impl FluidTable {
    /// The table for [`Registry::embedded`], derived on first use.
    pub fn embedded() -> &'static FluidTable {
        static TABLE: OnceLock<FluidTable> = OnceLock::new();
        TABLE.get_or_init(|| Self::new(Registry::embedded()).expect("26.3 has air, water and lava"))
    }

    /// Derives the table. It fails if the registry lacks air, or a level of water or lava.
    pub fn new(registry: &Registry) -> Result<FluidTable> {
        let mut blocks = [StateId::AIR; FluidState::COUNT];
        for (block, fluid) in blocks.iter_mut().zip(FluidState::all()) {
            let state = match fluid.block_level() {
                None => registry.resolve("minecraft:air", []),
                Some(level) => {
                    let name = fluid.fluid().source().name();
                    registry.resolve(name, [("level", itoa::Buffer::new().format(level))])
                }
            };
            *block = state?.id();
        }
        let fluids = registry.states().map(derive).collect();
        Ok(Self { fluids, blocks })
    }

    /// The fluid in a block state, or `None` if the registry has no such state.
    #[inline]
    pub fn fluid_of(&self, state: StateId) -> Option<FluidState> {
        self.fluids.get(usize::from(state.0)).copied()
    }

    /// The water, lava or air block that stands for a fluid state.
    #[inline]
    pub fn block_of(&self, fluid: FluidState) -> StateId {
        self.blocks[usize::from(fluid.id())]
    }
}

impl fmt::Debug for FluidTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FluidTable").finish_non_exhaustive()
    }
}

fn derive(state: State<'_>) -> FluidState {
    let path = state.name().strip_prefix("minecraft:").unwrap_or_default();
    let fluid = match path {
        "water" => liquid(Fluid::Water, state),
        "lava" => liquid(Fluid::Lava, state),
        "kelp" | "kelp_plant" | "seagrass" | "tall_seagrass" | "bubble_column" => Fluid::Water.state(8, false),
        // Of all waterlogged blocks, only the copper grates hold the falling source.
        _ if state.get("waterlogged") == Some("true") => Fluid::Water.state(8, path.ends_with("copper_grate")),
        _ => None,
    };
    fluid.unwrap_or(FluidState::EMPTY)
}

fn liquid(source: Fluid, state: State<'_>) -> Option<FluidState> {
    match state.get("level")?.parse::<u8>().ok()? {
        0 => source.state(8, false),
        level @ 1..=7 => source.flowing().state(8 - level, false),
        _ => source.flowing().state(8, true),
    }
}
