//! Opening the PATH of a command, with the flags that reading commands share.

use std::path::Path;

use chunkproof::Result;
use chunkproof::anvil::{self, Anvil};
use chunkproof::migrate::View;
use chunkproof::storage::{Dimension, Form, Storage};
use chunkproof::world::{self, World};

use super::{Global, output, upgrade};

/// How a reading command opens its PATH.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Source {
    #[command(flatten)]
    upgrading: Upgrading,
    /// With --upgrade, the dimension of regions that have no level.dat around them
    #[arg(long, value_name = "ID", requires = "upgrade", help_heading = UPGRADING)]
    dimension: Option<Dimension>,
}

impl Source {
    /// For commands that take NBT files too: `level.dat` is one file.
    pub fn storage(&self, path: &Path, global: &Global) -> Result<Box<dyn Storage>> {
        self.upgrading.open(path, self.dimension.as_ref(), global, View::uncompressed)
    }
}

const UPGRADING: &str = "Reading old data";

/// `--upgrade`, and the flags that go with it.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[command(group = clap::ArgGroup::new("how").args(["to", "generator", "drop_unknown_ids"]).multiple(true).requires("upgrade"))]
#[command(mut_args = |arg| if is_for_upgrading(&arg) { arg.help_heading(UPGRADING) } else { arg })]
struct Upgrading {
    /// Read the data as `upgrade` would write it; nothing on disk changes
    #[arg(long)]
    upgrade: bool,
    #[command(flatten)]
    how: upgrade::How,
}

fn is_for_upgrading(arg: &clap::Arg) -> bool {
    ["upgrade", "to", "generator", "drop_unknown_ids"].contains(&arg.get_id().as_str())
}

impl Upgrading {
    fn open(
        &self,
        path: &Path,
        dimension: Option<&Dimension>,
        global: &Global,
        adjust: fn(View) -> View,
    ) -> Result<Box<dyn Storage>> {
        let stored = open(path, global)?;
        if !self.upgrade {
            return Ok(stored);
        }
        Ok(Box::new(adjust(View::new(stored.into(), &self.how.options(dimension))?)))
    }
}

/// How a command opens its PATH if it reads one dimension.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct DimensionSource {
    #[command(flatten)]
    pub dimension: InDimension,
    #[command(flatten)]
    upgrading: Upgrading,
}

impl DimensionSource {
    /// For commands about blocks and chunks: `level.dat` stands for its world.
    pub fn world(&self, path: &Path, global: &Global) -> Result<World> {
        self.storage(Anvil::world_of(path), global).map(World::from_storage)
    }

    /// For commands that take NBT files too: `level.dat` is one file.
    pub fn storage(&self, path: &Path, global: &Global) -> Result<Box<dyn Storage>> {
        self.upgrading.open(path, self.dimension.dimension.as_ref(), global, |view| view)
    }

    /// Whether `--upgrade` was given.
    pub fn upgrades(&self) -> bool {
        self.upgrading.upgrade
    }
}

/// Opens what `path` names as it is stored, and prints what there is to warn of.
pub fn open(path: &Path, global: &Global) -> Result<Box<dyn Storage>> {
    let storage = world::open_storage(path, &global.limits())?;
    storage.warnings().iter().for_each(output::warn);
    let world = storage.origin().map_or_else(|| storage.path().to_owned(), |origin| origin.world);
    if anvil::is_open_in_game(&world) {
        output::warn(format_args!("{}: the game has this world open, and may change it meanwhile", world.display()));
    }
    Ok(storage)
}

/// The `--dimension` flag.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct InDimension {
    /// A dimension of the world: overworld, nether, end, or an id such as mod:caves
    #[arg(long, value_name = "ID")]
    dimension: Option<Dimension>,
}

impl InDimension {
    /// The dimension asked for, if any, as `storage` keys it: regions opened alone count as the overworld's.
    pub fn given(&self, storage: &dyn Storage) -> Result<Option<Dimension>> {
        let Some(asked) = &self.dimension else { return Ok(None) };
        match storage.origin() {
            Some(origin) if origin.dimension != *asked => {
                let advice = format!("is part of {}; for {asked}, name the world's folder", origin.dimension);
                Err(chunkproof::Error::invalid(advice).at(storage.path().display()))
            }
            None if storage.form() == Form::World => Ok(Some(asked.clone())),
            _ => Ok(Some(Dimension::OVERWORLD)),
        }
    }

    /// The dimension asked for, or else the overworld.
    pub fn or_overworld(&self, storage: &dyn Storage) -> Result<Dimension> {
        Ok(self.given(storage)?.unwrap_or(Dimension::OVERWORLD))
    }
}
