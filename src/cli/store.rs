//! `chunkproof store`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use chunkproof::anvil::Anvil;
use chunkproof::storage::Storage;
use chunkproof::store::{self, Store, Tints};
use chunkproof::{Result, patch};
use serde::Serialize;

use super::check::chunk_bar;
use super::{Global, Status, output, source};

/// Move a world into or out of an engine store, or apply a patch
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof store import world world.store
  chunkproof store export world.store world-again
  chunkproof store apply changes.store before after")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Copy a world into a new store, losing nothing
    #[command(after_help = "Example:\n  chunkproof store import world world.store")]
    Import {
        /// A world, a folder of regions or a region file
        world: PathBuf,
        /// A new folder
        store: PathBuf,
    },
    /// Write a store out as a new Anvil world
    #[command(after_help = "Example:\n  chunkproof store export world.store world-again")]
    Export {
        /// A store that is not a patch
        store: PathBuf,
        /// A new folder
        world: PathBuf,
        /// Leave out tints, which Anvil cannot hold, instead of stopping at the first
        #[arg(long)]
        drop_tints: bool,
    },
    /// Write a copy of a world with a patch's changes, unless the world differs where the patch touches it
    #[command(after_help = "Example:
  chunkproof diff before after --patch changes.store
  chunkproof store apply changes.store before patched")]
    Apply {
        /// A patch, from `diff A B --patch STORE`
        store: PathBuf,
        /// A, or a world that is the same wherever B changed it
        base: PathBuf,
        /// A new folder
        #[arg(value_name = "DST")]
        destination: PathBuf,
    },
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let open = |path: &Path| Store::open(Anvil::world_of(path), &global.limits());
    match args.command {
        Command::Import { world, store } => {
            let source = source::open(Anvil::world_of(&world), global)?;
            let imported = with_bar(&*source, |progress| store::import(&*source, &store, progress))?;
            for damage in &imported.damaged_regions {
                output::warn(format_args!(
                    "{damage}; the region is kept byte for byte, and cannot be edited in the store"
                ));
            }
            print(&imported, global)
        }
        Command::Export { store, world, drop_tints } => {
            let (store, tints) = (open(&store)?, if drop_tints { Tints::Drop } else { Tints::Refuse });
            print(&with_bar(&store, |progress| store::export(&store, &world, tints, progress))?, global)
        }
        Command::Apply { store, base, destination } => {
            let (patch, base) = (open(&store)?, source::open(Anvil::world_of(&base), global)?);
            print(&with_bar(&*base, |progress| patch::apply(&patch, &*base, &destination, progress))?, global)
        }
    }
}

fn with_bar<T>(storage: &dyn Storage, work: impl FnOnce(&(dyn Fn() + Sync)) -> Result<T>) -> Result<T> {
    let bar = chunk_bar(storage)?;
    work(&|| bar.inc(1))
}

fn print(result: &(impl Display + Serialize), global: &Global) -> Result<Status> {
    output::result(result, global.json).map(|()| Status::Success)
}
