//! Upgrading whole worlds, regions and files.
//!
//! [`View`] hands out a world's data at a newer version without touching the disk. [`upgrade`] writes
//! that view to a new place, and [`upgrade_in_place`] over its source.
//!
//! ```no_run
//! use chunkproof::migrate::{self, Options};
//! use chunkproof::{BlockPos, Dimension};
//!
//! let world = migrate::open("old-world", &Options::default())?;
//! println!("{}", world.block(&Dimension::OVERWORLD, BlockPos::new(0, 64, 0))?);
//! # Ok::<(), chunkproof::Error>(())
//! ```

pub(crate) mod holds;
mod in_place;
mod level;
mod moves;
mod origins;
mod records;
mod report;
mod run;
mod structures;
mod view;

use std::path::Path;

pub use in_place::upgrade_in_place;
pub use report::{Report, Survey, Tally};
pub use run::{survey, upgrade};
pub use view::View;

use crate::anvil::Anvil;
use crate::world::{World, open_storage};
use crate::{DataVersion, Dimension, Limits, Result};

/// What an upgrade is to do. The default goes to [`DataVersion::CURRENT`], guesses nothing and drops nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The version to upgrade to.
    pub target: DataVersion,
    /// The dimension of chunks that have no `level.dat` around them.
    pub dimension: Option<Dimension>,
    /// The type of their generator, such as `noise`. It overrides what a world says.
    pub generator: Option<String>,
    /// Whether to go on as the game would, turning numeric ids that it does not know into air.
    pub drop_unknown_ids: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { target: DataVersion::CURRENT, dimension: None, generator: None, drop_unknown_ids: false }
    }
}

/// As [`World::open`], but all that is read comes upgraded. Such a world cannot be saved.
pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<World> {
    let source = open_storage(Anvil::world_of(path.as_ref()), &Limits::DEFAULT)?;
    Ok(World::from_storage(Box::new(View::new(source.into(), options)?)))
}
