//! `chunkproof upgrade`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chunkproof::anvil::Anvil;
use chunkproof::migrate::{self, Options, Report, Tally};
use chunkproof::storage::Storage;
use chunkproof::{DataVersion, Dimension, Result, text};

use super::check::chunk_bar;
use super::{Global, Status, output, source};

/// Bring a world, a region or a file up to 26.3, as the game's data fixes do
///
/// Each record goes from its own version, and the folders move to where 26.1 has them. Files that the game does
/// not know are carried over. If a record cannot be upgraded, it is named and nothing is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof upgrade world world-26.3
  chunkproof upgrade world --in-place
  chunkproof upgrade r.0.0.mca out/ --dimension overworld --generator noise")]
pub struct Args {
    /// A world, a server's folder, a store, a folder of regions, a region file, or an NBT or JSON file of a world
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// A new folder or file; for a region file, any folder, or a new file with the same coordinates in its name
    #[arg(value_name = "DST", required_unless_present_any = ["in_place", "dry_run"])]
    destination: Option<PathBuf>,
    /// Replace SRC, as one transaction; after a crash, the same command finishes the job
    #[arg(long, conflicts_with = "destination")]
    in_place: bool,
    /// Write nothing; list all that would stop the upgrade, and exit with 1 if anything would
    #[arg(long)]
    dry_run: bool,
    /// The dimension of regions that have no level.dat around them: overworld, nether, end, or an id such as mod:caves
    #[arg(long, value_name = "ID")]
    dimension: Option<Dimension>,
    #[command(flatten)]
    how: How,
}

/// The flags that `upgrade` shares with the commands that take `--upgrade`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct How {
    /// The generator of regions that have no level.dat around them: noise (an ordinary world), flat or debug
    #[arg(long, value_name = "ID")]
    generator: Option<String>,
    /// Stop at this data version [default: 5023, which is 26.3]
    #[arg(long, value_name = "DATA_VERSION")]
    to: Option<i32>,
    /// Go on as the game would, losing the blocks, items and enchantments of mods that have numeric ids
    #[arg(long)]
    drop_unknown_ids: bool,
}

impl How {
    pub fn options(&self, dimension: Option<&Dimension>) -> Options {
        Options {
            target: self.to.map_or(DataVersion::CURRENT, DataVersion),
            dimension: dimension.cloned(),
            generator: self.generator.clone(),
            drop_unknown_ids: self.drop_unknown_ids,
        }
    }
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let (path, options) = (Anvil::world_of(&args.source), args.how.options(args.dimension.as_ref()));
    let report = match &args.destination {
        _ if args.dry_run => return dry_run(path, &options, global),
        Some(destination) => {
            let source = source::open(path, global)?;
            let bar = chunk_bar(&*source)?;
            migrate::upgrade(source.into(), destination, &options, &|| bar.inc(1))?
        }
        None => {
            let world = Anvil::open(path, &global.limits())?;
            world.warnings().iter().for_each(output::warn);
            let bar = chunk_bar(&world)?;
            migrate::upgrade_in_place(world, &options, &|| bar.inc(1))?
        }
    };
    print(&report, global).map(|()| Status::Success)
}

fn print(report: &Report, global: &Global) -> Result<()> {
    report.warnings.iter().for_each(output::warn);
    if global.json {
        return output::json(report);
    }
    output::print(|out| tally(out, &report.tally, "were"))?;
    output::line(report)
}

fn tally(out: &mut dyn Write, tally: &Tally, were: &str) -> io::Result<()> {
    if !tally.unknown_ids.is_empty() {
        writeln!(out, "numeric ids that the game does not know, which {were} lost:")?;
    }
    for (kind, id, count) in tally.unknown_ids.iter() {
        writeln!(out, "  {kind} {id}: {}", text::thousands(count))?;
    }
    writeln!(out, "{tally}")
}

fn dry_run(path: &Path, options: &Options, global: &Global) -> Result<Status> {
    let source = source::open(path, global)?;
    let bar = chunk_bar(&*source)?;
    let survey = migrate::survey(source.into(), options, &|| bar.inc(1))?;
    drop(bar);
    let stops = survey.obstacle(options.drop_unknown_ids).is_some();
    if global.json {
        output::json(&survey)?;
    } else {
        output::print(|out| {
            survey.failures.iter().try_for_each(|failure| writeln!(out, "{failure}"))?;
            tally(out, &survey.tally, "would be")?;
            writeln!(out, "{}", if stops { "an upgrade would stop" } else { "nothing stands in the way of an upgrade" })
        })?;
    }
    Ok(if stops { Status::Found } else { Status::Success })
}
