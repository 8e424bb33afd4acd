//! `chunkproof set-block`.

use std::path::PathBuf;

use chunkproof::anvil::Anvil;
use chunkproof::block::Registry;
use chunkproof::{BlockPos, DataVersion, Result, World};
use serde_json::json;

use super::place::{At, NewBlock};
use super::source::{self, InDimension};
use super::{Global, Status, output};

/// Change one block of a world, in place
///
/// The save is all or nothing, and is refused while the game has the world open. A block entity that the
/// new block does not use is removed, and light and heightmaps are left for the game to recompute.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chunkproof set-block world 12 64 -3 oak_log axis=x")]
pub struct Args {
    /// A world, a store, a folder of regions or a region file
    world: PathBuf,
    #[command(flatten)]
    at: At,
    #[command(flatten)]
    block: NewBlock,
    #[command(flatten)]
    dimension: InDimension,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let (pos, state) = (BlockPos::from(args.at), args.block.state()?);
    let mut world = World::from_storage(source::open(Anvil::world_of(&args.world), global)?);
    let dimension = args.dimension.or_overworld(world.storage())?;
    let old = world.set_block(&dimension, pos, &state)?;
    let new = world.block(&dimension, pos)?;
    let chunk = world.chunk_mut(&dimension, pos.chunk())?.view()?;
    let (version, finished) = (chunk.version(), chunk.is_finished());
    world.save()?;

    if !finished {
        output::warn(format_args!("chunk {} is unfinished, so the game may generate over this block", pos.chunk()));
    }
    let named = version >= DataVersion::FLATTENING && new.name().starts_with("minecraft:");
    if let Some(error) = named.then(|| Registry::embedded().resolve_state(&new).err()).flatten() {
        output::warn(format_args!("stored as given, since only the blocks of 26.3 are known; there: {error}"));
    }
    if global.json {
        output::json(&json!({ "dimension": dimension, "pos": pos, "old": old.to_string(), "new": new.to_string() }))?;
    } else {
        output::line(format_args!("{pos}: {old} -> {new}"))?;
    }
    Ok(Status::Success)
}
