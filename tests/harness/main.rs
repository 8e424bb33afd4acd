//! The harness, tested against implementations that are wrong on purpose.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod planted;
