//! Fluids: their states, the fluid in each block state, and heights.
//!
//! ```
//! use chunkproof::{block::Registry, fluid::{Fluid, FluidTable}};
//!
//! let slab = Registry::embedded().resolve("oak_slab", [("waterlogged", "true")])?;
//! let fluid = FluidTable::embedded().fluid_of(slab.id()).unwrap();
//! assert_eq!(fluid.fluid(), Fluid::Water);
//! assert_eq!(fluid.own_height(), 8.0 / 9.0);
//! # Ok::<(), chunkproof::Error>(())
//! ```

pub mod codec;
mod height;
mod state;
mod table;

pub use height::FluidWorld;
pub use state::{Fluid, FluidState};
pub use table::FluidTable;
