//! `chunkproof repair`.

use std::path::PathBuf;

use chunkproof::anvil::Anvil;
use chunkproof::repair::{self, Outcome};
use chunkproof::storage::Storage;
use chunkproof::{Result, text};

use super::check::{chunk_bar, list};
use super::{Global, Status, output};

/// Write a mended copy of a damaged world or region
///
/// A lost header is rebuilt from the sectors, and misplaced chunks go back to their slots. What cannot be mended
/// or placed goes in DST.set-aside and is listed; the exit status is then 1. SRC is only read.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chunkproof repair world world-mended")]
pub struct Args {
    /// A world, a folder of regions or a region file
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// A new folder; for a region file, any folder, or a new file with the same coordinates in its name
    #[arg(value_name = "DST")]
    destination: PathBuf,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let source = Anvil::open(Anvil::world_of(&args.source), &global.limits())?;
    source.warnings().iter().for_each(output::warn);
    let bar = chunk_bar(&source)?;
    // One pass checks and one writes; damage adds a third.
    bar.inc_length(bar.length().unwrap_or(0));
    let report = repair::repair(&source, &args.destination, &|| bar.inc(1))?;
    drop(bar);
    if global.json {
        output::json(&report)?;
    } else {
        output::print(|out| {
            list(out, report.actions.iter().map(|action| (action.outcome.name(), action as _)))?;
            if report.actions.is_empty() {
                writeln!(out, "nothing needed mending")?;
            }
            if let Some(folder) = &report.set_aside {
                writeln!(out, "what was set aside is in {}", text::printable(&folder.to_string_lossy()))?;
            }
            writeln!(out, "{}", text::printable(&report.written.to_string()))
        })?;
    }
    let whole = report.actions.iter().all(|action| !matches!(action.outcome, Outcome::SetAside | Outcome::Kept));
    Ok(if whole { Status::Success } else { Status::Found })
}
