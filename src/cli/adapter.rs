//! `chunkproof adapter`.

use std::io;

use chunkproof::Result;
use chunkproof::harness::{Own, serve};

use super::{Global, Status};

/// Serve our own library over the adapter protocol, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:
  chunkproof run --suite nbt --candidate \"chunkproof adapter\"")]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> Result<Status> {
    serve(&Own, io::stdin(), io::stdout())?;
    Ok(Status::Success)
}
