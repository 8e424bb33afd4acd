//! `chunkproof adapter`.

use chunkproof::{Error, ErrorKind, Result};

use super::{Global, Status};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> Result<Status> {
    Err(Error::new(ErrorKind::Unsupported, "not built yet"))
}
