//! `chunkproof run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;
use std::{env, fs::File};

use chunkproof::harness::{self, Adapter, Implementation, Options, Own, Plan, Progress, Run};
use chunkproof::verdict::{Kind, OutDir, Shard, Verdict};
use chunkproof::{Context, DataVersion, Error, Result};

use super::{Global, Status, known, output};

const MANY_FAULTS: &str = "an adapter keeps crashing or hanging, and each restart is slow. Does it answer `rejected` \
    for every error that its library raises? --fail-fast shows the first failure at once";

/// Compare an implementation with references, and write a hashed report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof run
  chunkproof run --candidate \"node adapter.js\" --known known.json
  chunkproof run --suite corpus --world world --reference oracle/java/run")]
pub struct Args {
    /// The adapter under test [default: our own library]
    #[arg(long, value_name = "CMD")]
    candidate: Option<String>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    cases: Cases,
    /// Which differences fail the run; our own library is always held to all
    #[arg(long, value_parser = ["required", "all"], default_value = "required")]
    tier: String,
    /// Also compare on the real files of this world, folder or file; may be repeated
    #[arg(long, value_name = "PATH")]
    world: Vec<PathBuf>,
    /// Accept exactly the differences that this file lists
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Rewrite the --known file to accept this run
    #[arg(long, requires = "known", conflicts_with_all = ["shard", "fail_fast"])]
    update_known: bool,
    /// Run only part I of N, counted from 1; `report merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Steps that shrinking may spend on each failure
    #[arg(long, value_name = "N", default_value_t = Options::SHRINK_STEPS)]
    shrink_steps: u32,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Folder for report.json, report.html, junit.xml and failures/
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    out: PathBuf,
}

/// The flags that open implementations.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Sides {
    /// An adapter, recordings, the game's blocks.json, or a folder of upgrade pairs. If repeated, the first that has an
    /// operation answers it
    #[arg(long, value_name = "CMD|PATH")]
    pub reference: Vec<String>,
    /// Use only the forms of this data version, such as 3955 for 1.21.1
    #[arg(long, value_name = "N")]
    data_version: Option<i32>,
    /// Seconds that an adapter may take over one answer
    #[arg(long, value_name = "S", default_value_t = Adapter::DEFAULT_TIMEOUT.as_secs_f64(), value_parser = seconds)]
    timeout: f64,
}

/// The flags that choose cases.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Cases {
    /// Only these suites [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = suite_names())]
    pub suite: Vec<String>,
    /// Make this many seeded cases a suite
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Make the seeded cases from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn suite_names() -> Vec<&'static str> {
    harness::SUITES.iter().map(|suite| suite.name()).collect()
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds)).ok_or("expected seconds, from 0.001 to 1000000")
}

impl Sides {
    fn open(&self, name: &str) -> Result<Box<dyn Implementation>> {
        let opened = harness::open(name, self.data_version.map(DataVersion), Duration::from_secs_f64(self.timeout));
        // An error is printed on one line, which would spoil the stack trace of an adapter that cannot start.
        opened.map_err(|error| match error.message().split_once('\n') {
            Some((how, tail)) => {
                tail.lines().for_each(|line| output::note(format_args!("| {}", line.replace('\t', "    "))));
                Error::new(error.kind(), format!("cannot start the adapter `{name}`: {how}"))
            }
            None => error,
        })
    }

    /// Opens the candidate, which is our own library unless one is named.
    pub fn candidate(&self, name: Option<&str>) -> Result<Box<dyn Implementation>> {
        let candidate = name.map_or_else(|| Ok(Box::new(Own) as _), |name| self.open(name))?;
        for op in candidate.hello().ops.difference(&Own.hello().ops) {
            output::warn(format_args!("the candidate declares {op:?}, which is no operation of the protocol"));
        }
        Ok(candidate)
    }

    pub fn references(&self) -> Result<Vec<Box<dyn Implementation>>> {
        self.reference.iter().map(|name| self.open(name)).collect()
    }
}

impl Cases {
    pub fn plan(&self, sides: &Sides) -> Plan {
        Plan {
            data_version: sides.data_version.map(DataVersion),
            seed: self.seed,
            cases: self.cases,
            ..Plan::default()
        }
    }
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let out = OutDir::clear(&args.out)?;
    args.world.iter().try_for_each(|world| world.metadata().map(drop).in_file(world))?;
    let known = args.known.as_ref().map(|file| known::read(file, Kind::Run, args.update_known)).transpose()?;
    let candidate = args.sides.candidate(args.candidate.as_deref())?;
    let references = args.sides.references()?;

    let bar = output::progress(0, "in");
    let warned = Once::new();
    let progress = |Progress { suite, done, total, failed, faults }: Progress<'_>| {
        if faults >= 20 {
            warned.call_once(|| bar.suspend(|| output::warn(MANY_FAULTS)));
        }
        bar.set_message(if failed == 0 { suite.into() } else { format!("{suite}, {failed} failed") });
        bar.set_length(total);
        bar.set_position(done);
    };
    let options = Options {
        references: references.iter().map(Box::as_ref).collect(),
        plan: Plan { worlds: args.world, ..args.cases.plan(&args.sides) },
        suites: args.cases.suite,
        all_tiers: args.tier == "all",
        known: known.as_ref(),
        update_known: args.update_known,
        shard: args.shard,
        shrink_steps: args.shrink_steps,
        fail_fast: args.fail_fast,
        jobs: None,
        progress: Some(&progress),
    };
    let finished = harness::run(&*candidate, &options);
    bar.finish_and_clear();
    let mut finished = finished?;
    finished.report.host.candidate = args.candidate;
    match (&finished.updated_known, &args.known) {
        (Some(updated), Some(file)) => known::write(updated, file)?,
        (None, Some(file)) if args.update_known => output::note(format_args!("{} is left as it was", file.display())),
        _ => {}
    }
    publish(&finished, out, global)
}

/// Writes a run's reports, prints its result, and gives its exit status.
pub fn publish(run: &Run, out: OutDir, global: &Global) -> Result<Status> {
    let folder = out.path().to_owned();
    let sealed = run.publish(out)?;
    if global.json {
        output::json(&sealed)?;
    } else {
        output::print(|out| out.write_all(run.to_text(Some(&folder), true).as_bytes()))?;
        output::line(format_args!("report {}", folder.join("report.html").display()))?;
    }
    if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        tell_github(run, &folder, global)?;
    }
    Ok(if sealed.verdict() == Verdict::Fail { Status::Found } else { Status::Success })
}

fn tell_github(run: &Run, folder: &Path, global: &Global) -> Result<()> {
    let annotations = run.github_annotations(folder);
    if global.json {
        // The runner reads both streams, and standard output must stay JSON.
        io::stderr().write_all(annotations.as_bytes())?;
    } else {
        output::print(|out| out.write_all(annotations.as_bytes()))?;
    }
    let Some(summary) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let opened = File::options().append(true).create(true).open(&summary);
    opened.and_then(|mut file| file.write_all(run.github_summary().as_bytes())).in_file(&summary)
}
