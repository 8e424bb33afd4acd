//! `chunkproof check`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use chunkproof::anvil::Anvil;
use chunkproof::check::{self, Damage};
use chunkproof::storage::{self, Storage};
use chunkproof::{Error, ErrorKind, Result, text};
use indicatif::ProgressBar;

use super::{Global, Status, output, source};

/// How many lines of each kind are printed.
const SHOWN: usize = 20;

/// Find what the game would silently regenerate or choke on
///
/// Bad headers, overlaps, bad checksums, missing or stray .mcc files, chunks in the wrong slot, bad palettes,
/// duplicate entity UUIDs, unreadable files and unfinished saves. Exits with 1 if it finds any. Nothing is written.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chunkproof check world")]
pub struct Args {
    /// A world, a store, a folder of regions, a region file or an NBT file
    path: PathBuf,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let storage = source::open(Anvil::world_of(&args.path), global)?;
    let bar = chunk_bar(&*storage)?;
    let report = check::check(&*storage, &|| bar.inc(1))?;
    drop(bar);
    if global.json {
        output::json(&report)?;
    } else {
        output::print(|out| {
            list(out, report.findings.iter().map(|finding| (finding.damage.name(), finding as _)))?;
            writeln!(out, "{report}")
        })?;
    }
    match &report.findings[..] {
        [] => Ok(Status::Success),
        all if all.iter().any(|finding| finding.damage != Damage::PastLimit) => Ok(Status::Found),
        _ => Err(Error::new(ErrorKind::Limit, "not everything could be checked").at(args.path.display())),
    }
}

/// A bar over every chunk. The headers are counted only if it will be drawn.
pub fn chunk_bar(storage: &dyn Storage) -> Result<ProgressBar> {
    let bar = output::progress(0, "chunks");
    if !bar.is_hidden() {
        bar.set_length(storage::count_chunks(storage, &storage.regions()?));
    }
    Ok(bar)
}

/// Prints lines under their kinds, each kind with its full count and its first few.
pub fn list<'a>(out: &mut dyn Write, lines: impl Iterator<Item = (&'static str, &'a dyn Display)>) -> io::Result<()> {
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, line) in lines {
        kinds.entry(kind).or_default().push(line);
    }
    for (kind, lines) in kinds {
        writeln!(out, "{kind}: {}", lines.len())?;
        for line in lines.iter().take(SHOWN) {
            writeln!(out, "  {}", text::printable(&line.to_string()))?;
        }
        if lines.len() > SHOWN {
            writeln!(out, "  and {} more, which --json lists", lines.len() - SHOWN)?;
        }
    }
    Ok(())
}
