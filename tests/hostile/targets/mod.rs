//! What is fuzzed. `tools/fuzz` runs these under libFuzzer, and `seeded.rs` runs them briefly without it.

mod chunk;
mod lz4;
mod mutate;
mod nbt;
mod palette;
mod protocol;
mod region;
mod repair;
mod seeds;
mod snbt;
mod store;
mod upgrade;

use std::path::Path;

use chunkproof::Limits;
pub use mutate::{Mutator, Shape};

/// A parser, and what must hold of it on any input.
pub struct Target {
    pub name: &'static str,
    /// Panics if a property is broken. Returns whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
    /// Inputs to start from, given the repository's folder.
    pub seeds: fn(&Path) -> Vec<Vec<u8>>,
    pub shape: Shape,
}

pub const TARGETS: &[Target] = &[
    nbt::TARGET,
    snbt::TARGET,
    region::TARGET,
    repair::TARGET,
    lz4::TARGET,
    palette::TARGET,
    chunk::TARGET,
    store::TARGET,
    protocol::TARGET,
    upgrade::TARGET,
];

/// Small enough that a bomb does not slow the search.
const LIMITS: &Limits = &Limits { bytes: 1 << 20, ..Limits::DEFAULT };

/// A number that depends on all of the input, for choices that the input does not state.
fn hash(input: &[u8]) -> usize {
    xxhash_rust::xxh32::xxh32(input, 0) as usize
}
