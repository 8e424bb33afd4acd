//! `chunkproof diff`.

use std::path::{Path, PathBuf};

use chunkproof::anvil::Anvil;
use chunkproof::diff::{Comparison, Options, Outcome, Pattern, Profile};
use chunkproof::verdict::{Kind, OutDir, Shard, Verdict};
use chunkproof::{Result, patch};

use super::source::Source;
use super::{Global, Status, known, output};

/// Tell how two worlds, regions or NBT files differ, in the game's terms
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof diff before/ after/
  chunkproof diff run1/ run2/ --profile two-runs --ignore 'Entities[].Rotation' --out reports/worldgen")]
pub struct Args {
    /// A world, a store, a folder of regions, a region file or an NBT file
    a: PathBuf,
    /// What to compare it with
    b: PathBuf,
    #[command(flatten)]
    sameness: Sameness,
    #[command(flatten)]
    source: Source,
    /// Differences of each kind to list; all are counted
    #[arg(long, value_name = "N", default_value_t = Comparison::DETAILS)]
    details: usize,
    /// Accept exactly the differences that this file lists
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Rewrite the --known file to accept this comparison
    #[arg(long, requires = "known", conflicts_with = "shard")]
    update_known: bool,
    /// Compare only part I of N, counted from 1; `report merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Folder for report.json, junit.xml and report.html, which has a map of each dimension
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Save what B changed, removals included, as a new store; `store apply` puts it on A
    #[arg(long, value_name = "STORE", conflicts_with_all = ["shard", "upgrade"])]
    patch: Option<PathBuf>,
}

/// The flags that say what counts as the same.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Sameness {
    /// exact (the default) ignores only what the game cannot tell apart; two-runs also leaves out clocks, entity
    /// motion, age and UUIDs, the order and delay of ticks, light, and unfinished chunks
    #[arg(long, value_name = "P")]
    profile: Option<Profile>,
    /// Leave out an NBT path, such as Data.LastPlayed, Entities[].Motion or **.UUID; may be repeated
    #[arg(long, value_name = "PATH")]
    ignore: Vec<Pattern>,
}

impl Sameness {
    /// The options, of which those not given are as in `default`.
    pub fn options(self, default: Options, global: &Global) -> Options {
        let ignore = if self.ignore.is_empty() { default.ignore } else { self.ignore };
        Options { profile: self.profile.unwrap_or(default.profile), ignore, limits: global.limits() }
    }
}

/// Says so if `path` is the `level.dat` of a world that will not be read.
pub fn note_if_alone(path: &Path) {
    if Anvil::world_of(path) != path {
        output::note(format_args!("{} is read as one file; for the whole world, name its folder", path.display()));
    }
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let out = args.out.as_deref().map(OutDir::clear).transpose()?;
    let known = args.known.as_ref().map(|file| known::read(file, Kind::Diff, args.update_known)).transpose()?;
    let mut paths = [&*args.a, &*args.b];
    if paths.iter().any(|path| path.is_dir()) {
        paths = paths.map(Anvil::world_of);
    }
    let (a, b) = (args.source.storage(paths[0], global)?, args.source.storage(paths[1], global)?);
    note_if_alone(paths[0]);
    args.patch.iter().try_for_each(|store| patch::check_destination(&*a, &*b, store))?;

    let bar = output::progress(0, "regions and files");
    let comparison = Comparison {
        options: args.sameness.options(Options::default(), global),
        details: args.details,
        shard: args.shard,
        known: known.as_ref(),
        updating: args.update_known,
        reporting: out.is_some(),
        progress: Some(&|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        }),
    };
    let outcome = comparison.run(&*a, &*b);
    bar.finish_and_clear();
    let mut outcome = outcome?;
    if let Some(store) = &args.patch {
        output::note(patch::save(&*a, &*b, &outcome, store)?);
    }
    if let (true, Some(known), Some(file)) = (args.update_known, &known, &args.known) {
        known::write(&outcome.accept(known), file)?;
    }
    publish(&outcome, out, global)
}

/// Writes an outcome's report if one is wanted, prints it, and gives its exit status.
pub fn publish(outcome: &Outcome, out: Option<OutDir>, global: &Global) -> Result<Status> {
    let page = out.as_ref().map(|out| out.path().join("report.html"));
    let sealed = out.map(|out| outcome.publish(out)).transpose()?;
    if global.json {
        let mut json = outcome.to_json();
        sealed.inspect(|sealed| json["sha256"] = sealed.sha256().into());
        output::json(&json)?;
    } else {
        output::print(|out| write!(out, "{outcome}"))?;
        if let Some((sealed, page)) = sealed.zip(page) {
            output::line(format_args!("sha256 {}", sealed.sha256()))?;
            output::line(format_args!("report {}", page.display()))?;
        }
    }
    Ok(if outcome.verdict() == Verdict::Fail { Status::Found } else { Status::Success })
}
