//! `chunkproof nbt-copy`.

use std::path::{Path, PathBuf};

use chunkproof::durable::{self, Staged};
use chunkproof::nbt::Value;
use chunkproof::nbt::snbt::{Encoding, FileOptions, NbtFile};
use chunkproof::{Context, Error, Result};
use serde_json::json;

use super::{Global, Status, output};

/// Convert an NBT file between compressions, or to and from SNBT text
///
/// From binary to binary, the NBT is kept byte for byte, with its root name. Without FROM and TO, the
/// source's encoding is found from its bytes. The copy is then text if DST ends in .snbt, and otherwise
/// has the source's compression, or gzip if the source is text.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof nbt-copy world/level.dat level.snbt
  chunkproof nbt-copy level.snbt level.dat
  chunkproof nbt-copy house.nbt house.raw gzip none")]
pub struct Args {
    /// The file to read
    src: PathBuf,
    /// The file to make; it must not exist
    dst: PathBuf,
    /// The source's encoding: gzip, zlib, none, lz4 or snbt
    #[arg(requires = "to")]
    from: Option<Encoding>,
    /// The copy's encoding: the same choices
    to: Option<Encoding>,
    #[command(flatten)]
    reading: Reading,
    /// Go on when the source has bytes after its data that the copy cannot hold
    #[arg(long)]
    drop_trailing: bool,
}

/// The flags that say how to read an NBT file.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Reading {
    /// Binary NBT has the network's root: of any type, with no name
    #[arg(long)]
    nameless: bool,
    /// Read SNBT as the game did before 1.21.5, when bare words such as 1.20.4 and 007 were strings
    #[arg(long)]
    older_snbt: bool,
}

impl Reading {
    pub fn options(&self, encoding: Option<Encoding>, global: &Global) -> FileOptions {
        FileOptions { encoding, nameless: self.nameless, older: self.older_snbt, limits: global.limits() }
    }
}

/// Warns of what a file holds that its text will not.
pub fn warn_of_text(path: &Path, file: &NbtFile, value: &Value) {
    let (path, name) = (path.display(), file.root_name());
    if !name.is_empty() {
        output::warn(format_args!("{path}: the root name \"{name}\" is left out, as SNBT has no place for it"));
    }
    if file.has_repeated_keys(value) {
        output::warn(format_args!("{path}: a key is repeated; only its last value is kept, as in the game"));
    }
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let Args { src, dst, .. } = &args;
    Staged::refuse_existing(dst)?;
    let file = NbtFile::open(src, &args.reading.options(args.from, global))?;
    let from = file.encoding();
    let to = args.to.unwrap_or(from.for_copy(dst));
    if let Some(stray) = file.stray_bytes(to).filter(|_| !args.drop_trailing) {
        let why = format!("the copy would lose {stray}; the game ignores such bytes, and --drop-trailing drops them");
        return Err(Error::invalid(why)).in_file(src);
    }
    if to == Encoding::Snbt {
        warn_of_text(src, &file, &*file.value().in_file(src)?);
    }
    let bytes = file.to_bytes(to).in_file(src)?;
    durable::write_new(dst, &bytes)?;
    let (path, size) = (dst.display().to_string(), bytes.len());
    if global.json {
        output::json(&json!({ "path": path, "from": from.to_string(), "to": to.to_string(), "bytes": size }))?;
    } else {
        output::line(format_args!("{path}: {size} bytes, {from} to {to}"))?;
    }
    Ok(Status::Success)
}
