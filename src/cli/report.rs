//! `chunkproof report`.

use std::path::{Path, PathBuf};

use chunkproof::Result;
use chunkproof::diff::{Outcome, Summary};
use chunkproof::harness::{Report, Run};
use chunkproof::verdict::{Kind, OutDir, Sealed};
use serde_json::json;

use super::{Global, Status, output};

/// Verify, merge or compare the reports of `run` and `diff`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof report verify reports/latest
  chunkproof report merge shard-1 shard-2 --out merged
  chunkproof report compare old/ new/")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check that a report is as it was written; this does not say that its verdict is a pass
    Verify {
        /// A report.json, or its folder
        file: PathBuf,
    },
    /// Join the reports of all shards into the report of the whole
    Merge {
        /// The --out folder of each shard
        #[arg(required = true, value_name = "DIR")]
        shards: Vec<PathBuf>,
        /// Folder for the merged report
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// List what improved and what regressed; exits 1 if anything regressed
    Compare {
        /// The earlier report.json, or its folder
        old: PathBuf,
        /// The later one
        new: PathBuf,
    },
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    match args.command {
        Command::Verify { file } => verify(&file, global),
        Command::Merge { shards, out } => merge(&shards, &out, global),
        Command::Compare { old, new } => compare(&Sealed::read(&old)?, &Sealed::read(&new)?, global),
    }
}

fn verify(file: &Path, global: &Global) -> Result<Status> {
    let report = Sealed::read_unverified(file)?;
    let (stated, actual, verdict) = (report.sha256(), report.content_sha256(), report.verdict());
    if global.json {
        output::json(
            &json!({"intact": report.is_intact(), "verdict": verdict, "sha256": stated, "content_sha256": actual}),
        )?;
    } else if report.is_intact() {
        output::line(format_args!("intact: verdict {verdict}, sha256 {stated}"))?;
    } else {
        output::line(format_args!("changed: it states sha256 {stated}, but its content has {actual}"))?;
    }
    Ok(if report.is_intact() { Status::Success } else { Status::Found })
}

fn merge(shards: &[PathBuf], out: &Path, global: &Global) -> Result<Status> {
    let out = OutDir::clear_sparing(out, shards)?;
    match Sealed::read(&shards[0])?.kind() {
        Kind::Run => {
            let shards = shards.iter().map(|shard| Run::read(shard)).collect::<Result<_>>()?;
            super::run::publish(&Run::merge(shards)?, out, global)
        }
        Kind::Diff => {
            let shards = shards.iter().map(|shard| Outcome::read(shard)).collect::<Result<_>>()?;
            super::diff::publish(&Outcome::merge(shards)?, Some(out), global)
        }
    }
}

fn compare(old: &Sealed, new: &Sealed, global: &Global) -> Result<Status> {
    let changes = match old.kind() {
        Kind::Run => old.body::<Report>(Kind::Run)?.changes_to(&new.body(Kind::Run)?),
        Kind::Diff => old.body::<Summary>(Kind::Diff)?.changes_to(&new.body(Kind::Diff)?),
    };
    if global.json {
        output::json(&changes)?;
    } else {
        for (label, lines) in
            [("regressed", &changes.regressed), ("improved", &changes.improved), ("note", &changes.notes)]
        {
            lines.iter().try_for_each(|line| output::line(format_args!("{label:<10}{line}")))?;
        }
        output::line(format_args!("{} improved, {} regressed", changes.improved.len(), changes.regressed.len()))?;
    }
    Ok(if changes.regressed.is_empty() { Status::Success } else { Status::Found })
}
