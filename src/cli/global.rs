//! The flags that every command takes.

use std::num::NonZeroUsize;

use chunkproof::{Error, Limits, Result};
use clap::builder::RangedU64ValueParser;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options", about = None, long_about = None)]
pub struct Global {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use [default: one a core]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Largest piece of NBT, encoded or inflated
    #[arg(long, global = true, value_name = "BYTES", default_value_t = Limits::DEFAULT.bytes, value_parser = up_to(Limits::MAX_BYTES))]
    max_bytes: usize,
    /// Most tags in one piece of NBT
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.nodes)]
    max_nodes: usize,
    /// Deepest nesting of lists and compounds
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.depth, value_parser = up_to(Limits::MAX_DEPTH))]
    max_depth: usize,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

impl Global {
    pub fn limits(&self) -> Limits {
        Limits { bytes: self.max_bytes, nodes: self.max_nodes, depth: self.max_depth }
    }

    /// Sizes rayon's pool. Without `--jobs` it is left to start on first use, so small commands start no thread.
    pub fn set_threads(&self) -> Result<()> {
        let Some(jobs) = self.jobs else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get());
        pool.build_global().map_err(|error| Error::invalid(format!("cannot start {jobs} threads: {error}")))
    }
}
