//! Every suite. Adding one is a module here and a line in [`SUITES`].

mod chunk;
mod corpus;
mod fluid;
mod lz4;
pub(super) mod nbt;
mod palette;
mod region;
pub(super) mod registry;
mod snbt;
mod state_codec;
mod store;
mod ticks;
pub(super) mod upgrade;

use super::Suite;
use crate::{Error, Result};

/// Every suite, in the order that they run.
pub const SUITES: &[&dyn Suite] = &[
    &nbt::NbtSuite,
    &snbt::SnbtSuite,
    &palette::PaletteSuite,
    &region::RegionSuite,
    &registry::RegistrySuite,
    &state_codec::StateCodecSuite,
    &fluid::FluidSuite,
    &ticks::TicksSuite,
    &chunk::ChunkSuite,
    &store::StoreSuite,
    &upgrade::UpgradeSuite,
    &corpus::CorpusSuite,
];

/// The suite called `name`.
pub fn suite(name: &str) -> Result<&'static dyn Suite> {
    SUITES.iter().copied().find(|suite| suite.name() == name).ok_or_else(|| {
        let names: Vec<_> = SUITES.iter().map(|suite| suite.name()).collect();
        Error::invalid(format!("there is no suite {name:?}; the suites are {}", names.join(", ")))
    })
}

/// The suites called `names`, in the order that they run; all of them if there are no names.
pub(super) fn select(names: &[String]) -> Result<Vec<&'static dyn Suite>> {
    names.iter().try_for_each(|name| suite(name).map(drop))?;
    Ok(SUITES
        .iter()
        .copied()
        .filter(|suite| names.is_empty() || names.iter().any(|name| name == suite.name()))
        .collect())
}
