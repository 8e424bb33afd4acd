//! The engine store, and patches.
#![cfg(feature = "cli")]

mod blocks;
#[allow(dead_code)]
#[path = "../world/build.rs"]
mod build;
mod crash;
mod engine;
mod entities;
mod fixture;
mod hostile;
mod ids;
mod names;
mod patch;
#[path = "../support/plain_region.rs"]
mod plain;
mod shared;
#[path = "../support/mod.rs"]
mod support;
mod worlds;
