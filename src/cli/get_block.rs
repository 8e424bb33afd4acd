//! `chunkproof get-block`.

use std::path::PathBuf;

use chunkproof::{BlockPos, Result};
use serde_json::json;

use super::source::DimensionSource;
use super::{Global, Status, output, place::At};

/// Print the block at a position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chunkproof get-block world -12 64 3 --dimension nether")]
pub struct Args {
    /// A world, a store, a folder of regions or a region file
    path: PathBuf,
    #[command(flatten)]
    at: At,
    #[command(flatten)]
    source: DimensionSource,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let world = args.source.world(&args.path, global)?;
    let state = world.block(&args.source.dimension.or_overworld(world.storage())?, BlockPos::from(args.at))?;
    if global.json {
        let properties: serde_json::Map<_, _> =
            state.properties().map(|(key, value)| (key.into(), value.into())).collect();
        output::json(&json!({ "state": state.to_string(), "id": state.name(), "properties": properties }))?;
    } else {
        output::line(state)?;
    }
    Ok(Status::Success)
}
