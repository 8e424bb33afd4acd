//! Block states, the registry and fluids, through the public API.

mod fluid;
mod registry;
mod report;
mod shared;
mod state;
#[path = "../support/mod.rs"]
mod support;
