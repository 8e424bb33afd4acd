//! `chunkproof digest`.

use std::path::{Path, PathBuf};

use chunkproof::diff::{Digest, Expected, left_out_in_words};
use chunkproof::verdict::Shard;
use chunkproof::{Result, text};

use super::diff::{Sameness, note_if_alone};
use super::source::Source;
use super::{Global, Status, output};

/// Hash what a world holds, whatever its codecs, key order and layout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof digest world/ --json > world.digest.json
  chunkproof digest world/ --check world.digest.json
  chunkproof digest world/ --shard 1/2 > 1.json; chunkproof digest world/ --shard 2/2 > 2.json
  chunkproof digest --merge 1.json 2.json")]
pub struct Args {
    /// A world, a store, a folder of regions, a region file or an NBT file
    #[arg(required_unless_present = "merge")]
    path: Option<PathBuf>,
    #[command(flatten)]
    sameness: Sameness,
    #[command(flatten)]
    source: Source,
    /// Compare with a saved digest, under its profile, and name the regions and files that moved
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Hash only part I of N, counted from 1, and print it as JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Join the saved parts of a digest
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["path", "shard", "profile", "ignore"])]
    merge: Vec<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let expected = args.check.as_deref().map(Expected::read).transpose()?;
    let digest = match &args.path {
        None => Digest::merge(args.merge.iter().map(|file| Digest::read(file)).collect::<Result<_>>()?)?,
        Some(path) => {
            let saved = expected.as_ref().map(Expected::options).transpose()?;
            let options = args.sameness.options(saved.unwrap_or_default(), global);
            let storage = args.source.storage(path, global)?;
            note_if_alone(path);
            let bar = output::progress(0, "regions and files");
            let progress = |done, total| {
                bar.set_length(total);
                bar.set_position(done);
            };
            let digest = Digest::of(&*storage, &options, args.shard, Some(&progress));
            bar.finish_and_clear();
            digest?
        }
    };
    if let Some((expected, file)) = expected.zip(args.check) {
        return check(&digest, &expected, &file, global);
    } else if global.json || args.shard.is_some() {
        return output::json(&digest).map(|()| Status::Success);
    }
    output::line(args.path.map_or_else(|| digest.to_string(), |path| format!("{digest}  {}", path.display())))?;
    if !digest.left_out().is_empty() {
        output::note(format_args!("left out: {}", left_out_in_words(digest.left_out())));
    }
    Ok(Status::Success)
}

fn check(digest: &Digest, expected: &Expected, file: &Path, global: &Global) -> Result<Status> {
    let moved = expected.moved_in(digest)?;
    if global.json {
        output::json(&serde_json::json!({ "digest": digest.hash(), "same": moved.is_empty(), "moved": moved }))?;
    } else {
        let verdict = if moved.is_empty() { "matches" } else { "does not match" };
        output::print(|out| {
            writeln!(out, "{digest}  {verdict} {}", text::printable(&file.display().to_string()))?;
            moved.iter().try_for_each(|moved| writeln!(out, "{moved}"))
        })?;
    }
    Ok(if moved.is_empty() { Status::Success } else { Status::Found })
}
