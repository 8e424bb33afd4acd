//! Upgrading single records.

#[path = "../support/mod.rs"]
mod support;

mod case;
mod legacy;
mod rows;
