//! The harness, tested against implementations that are wrong on purpose.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod adapters;
mod fakes;
mod known;
mod live;
mod planted;
mod recordings;
mod reports;
mod runner;
mod shared;
mod stranger;
