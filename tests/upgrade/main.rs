//! Upgrading single records.

#[path = "../support/mod.rs"]
mod support;

mod case;
mod engine;
mod legacy;
mod rows;
mod shared;
