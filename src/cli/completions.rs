//! `chunkproof completions`.

use chunkproof::Result;
use clap::CommandFactory;

use super::{Cli, Global, Status, output};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  chunkproof completions bash > ~/.local/share/bash-completion/completions/chunkproof"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _global: &Global) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "chunkproof", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(Status::Success)
}
