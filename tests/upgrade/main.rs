//! Upgrading records and worlds.

#[allow(dead_code)]
#[path = "../world/faults.rs"]
mod faults;
#[path = "../support/plain_region.rs"]
mod plain;
#[path = "../support/mod.rs"]
mod support;

mod case;
mod census;
mod engine;
mod legacy;
mod rows;
mod shared;
mod worlds;
