//! The canonical form, `diff` and `digest`.

#[path = "../support/mod.rs"]
mod support;

mod changes;
mod commands;
mod disguise;
mod form;
mod live;
mod profiles;
mod reports;
mod samples;
mod shared;
mod words;
mod worlds;
