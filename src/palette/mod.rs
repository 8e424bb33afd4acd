//! Paletted containers: a list of distinct values, and an index into it for each cell.
//!
//! [`Format`] and [`Packed`] are the saved form; [`Container`] is the resident one.
//!
//! ```
//! use chunkproof::palette::{Format, Packed};
//!
//! let mut cells = [0; 64];
//! cells[5] = 1;
//! let words = Format::Biomes.pack(2, &cells)?;
//! assert_eq!(words, [0b10_0000]);
//! assert_eq!(Packed::new(Format::Biomes, 2, &words[0].to_be_bytes())?.get(5)?, 1);
//! # Ok::<(), chunkproof::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod container;
mod format;
mod packed;
mod portable;

pub use container::Container;
pub use format::{Format, order_by_first_use};
pub use packed::Packed;
pub(crate) use portable::nibbles;

/// The blocks in a section.
pub const BLOCK_CELLS: usize = 4096;
/// The biomes in a section.
pub const BIOME_CELLS: usize = 64;
