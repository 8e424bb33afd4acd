//! `chunkproof replay`.

use std::path::PathBuf;

use chunkproof::Result;
use chunkproof::harness::Failure;
use serde_json::json;

use super::run::Sides;
use super::{Global, Status, output};

/// Run one failure's smallest case again, against the answer stored with it
#[derive(clap::Args)]
#[command(after_help = "Example:
  chunkproof replay reports/latest/failures/CASE.json --candidate \"node adapter.js\"")]
pub struct Args {
    /// A file from a report's failures/ folder
    case: PathBuf,
    /// The adapter under test [default: our own library]
    #[arg(long, value_name = "CMD")]
    candidate: Option<String>,
    #[command(flatten)]
    sides: Sides,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let stored = Failure::read(&args.case)?;
    let candidate = args.sides.candidate(args.candidate.as_deref())?;
    let references = args.sides.references()?;
    let failure = stored.replay(&*candidate, &references.iter().map(Box::as_ref).collect::<Vec<_>>())?;
    match &failure {
        _ if global.json => output::json(&json!({"agreed": failure.is_none(), "failure": failure}))?,
        Some(failure) => output::print(|out| out.write_all(failure.to_text(true).as_bytes()))?,
        None => output::line(format_args!("{} agrees on {}", candidate.hello(), stored.group.case))?,
    }
    Ok(if failure.is_some() { Status::Found } else { Status::Success })
}
