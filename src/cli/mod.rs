//! The command line: one small file a command, with no logic of its own.

mod adapter;
mod check;
mod completions;
mod copy_region;
mod diff;
mod digest;
mod dump;
mod edit_block_data;
mod get_block;
mod global;
mod inspect;
mod known;
mod nbt_copy;
mod output;
mod place;
mod record;
mod repair;
mod replay;
mod report;
mod run;
mod set_block;
mod source;
mod store;
mod upgrade;

use std::{io, process::ExitCode};

use chunkproof::{Error, ErrorKind, Result, durable, harness};
use clap::Parser;

use global::Global;

/// How a command that did its job ends. One that could not returns an error, and exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// Success, or the same.
    Success = 0,
    /// Differences, a failed gate, or damage found.
    Found = 1,
}

const COULD_NOT: u8 = 2;
/// What shells report for a process that SIGINT ended.
const INTERRUPTED: i32 = 130;

/// Reads, compares, mends and upgrades Minecraft Java Edition worlds, and tests other code that does
#[derive(Parser)]
#[command(
    name = "chunkproof",
    version,
    after_help = "Exit status: 0 success or the same; 1 differences, a failed gate or damage found; 2 could not do the job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one value in a process")]
enum Command {
    Run(run::Args),
    Record(record::Args),
    Replay(replay::Args),
    Adapter(adapter::Args),
    Report(report::Args),
    Diff(diff::Args),
    Digest(digest::Args),
    Inspect(inspect::Args),
    GetBlock(get_block::Args),
    Dump(dump::Args),
    Check(check::Args),
    Repair(repair::Args),
    CopyRegion(copy_region::Args),
    EditBlockData(edit_block_data::Args),
    SetBlock(set_block::Args),
    NbtCopy(nbt_copy::Args),
    Upgrade(upgrade::Args),
    Store(store::Args),
    Completions(completions::Args),
}

fn dispatch(Cli { command, global }: Cli) -> Result<Status> {
    durable::share_heaps_if_capped();
    if !matches!(command, Command::GetBlock(_) | Command::Dump(_)) {
        global.set_threads()?;
    }
    // The handler costs a thread, which the quickest commands, with nothing to clean up, do without.
    if !matches!(command, Command::GetBlock(_) | Command::Dump(_) | Command::Inspect(_) | Command::Completions(_)) {
        clean_up_on_signal()?;
    }
    match command {
        Command::Run(args) => run::run(args, &global),
        Command::Record(args) => record::run(args, &global),
        Command::Replay(args) => replay::run(args, &global),
        Command::Adapter(args) => adapter::run(args, &global),
        Command::Report(args) => report::run(args, &global),
        Command::Diff(args) => diff::run(args, &global),
        Command::Digest(args) => digest::run(args, &global),
        Command::Inspect(args) => inspect::run(args, &global),
        Command::GetBlock(args) => get_block::run(args, &global),
        Command::Dump(args) => dump::run(args, &global),
        Command::Check(args) => check::run(args, &global),
        Command::Repair(args) => repair::run(args, &global),
        Command::CopyRegion(args) => copy_region::run(args, &global),
        Command::EditBlockData(args) => edit_block_data::run(args, &global),
        Command::SetBlock(args) => set_block::run(args, &global),
        Command::NbtCopy(args) => nbt_copy::run(args, &global),
        Command::Upgrade(args) => upgrade::run(args, &global),
        Command::Store(args) => store::run(args, &global),
        Command::Completions(args) => completions::run(args, &global),
    }
}

/// On Ctrl-C or a request to terminate, ends every adapter and removes unpublished output.
fn clean_up_on_signal() -> Result<()> {
    let end = || {
        harness::end_children();
        durable::remove_unpublished();
        std::process::exit(INTERRUPTED);
    };
    ctrlc::set_handler(end).map_err(|error| Error::invalid(format!("cannot handle Ctrl-C: {error}")))
}

pub fn main() -> ExitCode {
    match dispatch(Cli::parse()) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            if error.io_kind() != Some(io::ErrorKind::BrokenPipe) {
                output::error(&error);
            }
            if error.kind() == ErrorKind::Limit {
                output::note("the limits on NBT are set with --max-bytes, --max-nodes and --max-depth");
            }
            ExitCode::from(COULD_NOT)
        }
    }
}
