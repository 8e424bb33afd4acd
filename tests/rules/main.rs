//! SNBT, scheduled ticks, the state codecs, and the commands that convert NBT.

mod codec;
mod commands;
mod shared;
mod snbt;
#[path = "../support/mod.rs"]
mod support;
mod ticks;
