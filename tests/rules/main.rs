//! SNBT, scheduled ticks, the state codecs, and the commands that convert NBT.

mod snbt;
#[path = "../support/mod.rs"]
mod support;
