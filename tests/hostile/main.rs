//! Bad input and bad surroundings, as `docs/limits.md` states them.
#![cfg(all(feature = "cli", unix))]

mod damage;
mod endings;
mod growth;
mod limits;
mod links;
mod paths;
mod scene;
mod seeded;
mod targets;

#[allow(dead_code, reason = "the world tests use the rest")]
#[path = "../world/build.rs"]
mod build;
#[path = "../support/plain_region.rs"]
mod plain;
#[path = "../support/mod.rs"]
mod support;
