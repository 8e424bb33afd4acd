//! NBT, compression, palettes and chunks, through the library.

#[path = "../support/mod.rs"]
mod support;

mod chunk;
mod compression;
mod nbt;
mod palette;
mod shared;
