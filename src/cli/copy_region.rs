//! `chunkproof copy-region`.

use std::path::PathBuf;

use chunkproof::anvil::{self, Anvil};
use chunkproof::storage::Form;
use chunkproof::{Codec, Error, Result};

use super::{Global, Status, output, source};

/// Copy a region file or a whole world, recompressing its chunks if asked
///
/// Every chunk is verified and keeps its timestamp. A damaged chunk fails the copy: use repair for that.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chunkproof copy-region world/region/r.0.0.mca copies/\n  \
                        chunkproof copy-region world world-lz4 lz4")]
pub struct Args {
    /// A region file, a folder of them, or a world
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// A new folder; for a region file, any folder, or a new file with the same coordinates in its name
    #[arg(value_name = "DST")]
    destination: PathBuf,
    /// gzip, zlib, none or lz4 [default: each chunk keeps its own]
    codec: Option<Codec>,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let (storage, limits) = (source::open(Anvil::world_of(&args.source), global)?, global.limits());
    if storage.form() == Form::File {
        return Err(Error::invalid("not a region or a world; nbt-copy copies NBT files").at(args.source.display()));
    }
    let bar = super::check::chunk_bar(&*storage)?;
    let written = anvil::export(&*storage, &args.destination, &|_, payload| {
        bar.inc(1);
        let codec = args.codec.unwrap_or(payload.codec);
        payload.recompress(codec, &limits).map(Some)
    })?;
    drop(bar);
    output::result(&written, global.json).map(|()| Status::Success)
}
