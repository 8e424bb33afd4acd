//! Bad input and bad surroundings.
#![cfg(all(feature = "harness", feature = "store"))]

mod seeded;
mod targets;

#[path = "../support/mod.rs"]
mod support;
