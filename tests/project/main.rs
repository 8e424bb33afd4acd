//! Rules about the repository itself.

#[path = "../support/mod.rs"]
mod support;

mod layers;
mod manual;
