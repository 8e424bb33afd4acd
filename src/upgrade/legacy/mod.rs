//! Data from before 1.13: what its numeric ids became, and its files of generated structures.

pub(super) mod biomes;
pub(super) mod blocks;
pub(super) mod items;
pub(super) mod section;
pub(super) mod state;
mod structure_files;
pub(super) mod text;

pub use structure_files::StructureFiles;

/// A cell of an embedded table that holds a number.
fn number(cell: &str) -> i32 {
    cell.parse().unwrap_or_else(|_| panic!("`{cell}` is not a number"))
}
