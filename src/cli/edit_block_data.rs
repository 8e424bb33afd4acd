//! `chunkproof edit-block-data`.

use std::path::PathBuf;

use chunkproof::Result;
use chunkproof::edit::{self, BlockEdit};
use serde_json::json;

use super::place::{At, NewBlock};
use super::{Global, Status, output};

/// Copy a region file with one block changed, and nothing else
///
/// Light, heightmaps and block entities stay as they were. To change a world for the game to load, use set-block.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chunkproof edit-block-data world/region/r.0.0.mca edited/ 5 64 9 oak_log axis=x")]
pub struct Args {
    /// A region file
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// A folder, or a new file with the same coordinates in its name
    #[arg(value_name = "DST")]
    destination: PathBuf,
    #[command(flatten)]
    at: At,
    #[command(flatten)]
    block: NewBlock,
    /// Store the state even if the game would not load it
    #[arg(long)]
    unchecked: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let edit = BlockEdit { pos: args.at.into(), state: args.block.state()?, checked: !args.unchecked };
    let edited = edit::copy_region(&args.source, &args.destination, &edit, &global.limits())?;
    let (path, old, new) = (edited.path.display(), edited.old, edited.new);
    if global.json {
        output::json(&json!({ "path": path.to_string(), "old": old.to_string(), "new": new.to_string() }))?;
    } else {
        output::line(format_args!("{path}: {}: {old} -> {new}", edit.pos))?;
    }
    Ok(Status::Success)
}
