//! `chunkproof record`.

use std::path::PathBuf;

use chunkproof::Result;
use chunkproof::harness::Recorder;

use super::run::{Cases, Sides};
use super::{Global, Status, output};

/// Record the answers of references, so that a run needs none installed
#[derive(clap::Args)]
#[command(after_help = "Example:
  chunkproof record --reference oracle/java/run --suite nbt --out recordings")]
#[command(mut_arg("reference", |arg| arg.required(true)))]
pub struct Args {
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    cases: Cases,
    /// Folder for the recordings, one SUITE.jsonl.gz each
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing; fail unless the recordings in --out are what the references answer today
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let references = args.sides.references()?;
    let recorder = Recorder {
        references: &references.iter().map(Box::as_ref).collect::<Vec<_>>(),
        suites: &args.cases.suite,
        plan: &args.cases.plan(&args.sides),
        folder: &args.out,
    };
    let done = if args.check { recorder.check() } else { recorder.record() }?;
    for recorded in done.iter().filter(|recorded| recorded.left_out > 0) {
        output::warn(format_args!("{}: no reference answers {} of its cases", recorded.suite, recorded.left_out));
    }
    if global.json {
        output::json(&done)?;
    } else {
        for recorded in &done {
            let file = recorded.file.display();
            recorded.stale.iter().take(20).try_for_each(|case| output::line(format_args!("{file}: {case}")))?;
            let what = if args.check { format!("checked, {} stale", recorded.stale.len()) } else { "recorded".into() };
            output::line(format_args!("{file}: {} cases {what}", recorded.cases))?;
        }
    }
    Ok(if done.iter().all(|recorded| recorded.stale.is_empty()) { Status::Success } else { Status::Found })
}
