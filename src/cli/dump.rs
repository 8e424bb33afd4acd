//! `chunkproof dump`.

use std::path::{Path, PathBuf};

use chunkproof::nbt::Value;
use chunkproof::nbt::snbt::{Colours, Encoding, Format, NbtFile, Untyped};
use chunkproof::storage::{self, ChunkKey, ChunkKind, Form, Storage};
use chunkproof::{ChunkPos, Context, Error, ErrorKind, Result, world};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::nbt_copy::{Reading, warn_of_text};
use super::source::DimensionSource;
use super::{Global, Status, output};

/// Print an NBT file or a chunk as SNBT
///
/// The text is indented, and coloured on a terminal. `nbt-copy` turns it back into binary.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chunkproof dump world/level.dat
  chunkproof dump world --chunk -3 12 --dimension nether
  chunkproof dump world/level.dat --json | jq .value.Data.LevelName")]
pub struct Args {
    /// An NBT or SNBT file; with --chunk, a world, a store, a folder of regions or a region file
    path: PathBuf,
    /// The chunk to print, in chunk coordinates (a block's, divided by 16 and rounded down)
    #[arg(long, num_args = 2, value_names = ["X", "Z"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    #[arg(conflicts_with = "Reading")]
    chunk: Option<Vec<i32>>,
    /// Which of a world's chunks at that place [default: terrain, or what a lone region holds]
    #[arg(long, requires = "chunk", value_parser = kinds())]
    kind: Option<ChunkKind>,
    /// Print the game's one-line form, with sorted keys
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    source: DimensionSource,
}

fn kinds() -> impl TypedValueParser<Value = ChunkKind> {
    PossibleValuesParser::new(ChunkKind::ALL.map(ChunkKind::name))
        .map(|name| ChunkKind::of_folder(&name).unwrap_or(ChunkKind::Terrain))
}

#[derive(Serialize)]
struct Json<'a> {
    encoding: String,
    root_name: String,
    value: Untyped<'a>,
    snbt: String,
}

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let file = match args.chunk.as_deref() {
        Some(&[x, z]) => chunk(&args, ChunkPos::new(x, z), global)?,
        _ if args.source.upgrades() => upgraded_file(&args, global)?,
        _ => NbtFile::open(&args.path, &args.reading.options(None, global))
            .map_err(|error| needs_chunk(&args.path, global).unwrap_or(error))?,
    };
    let value = file.value().in_file(&args.path)?;
    warn_of_text(&args.path, &file, &value);
    if let Some(stray) = file.stray_bytes(Encoding::Snbt) {
        output::warn(format_args!("{}: not shown: {stray}", args.path.display()));
    }
    print(&file, &value, &args, global)?;
    Ok(Status::Success)
}

fn print(file: &NbtFile, value: &Value, args: &Args, global: &Global) -> Result<()> {
    if global.json {
        let (encoding, root_name) = (file.encoding().to_string(), file.root_name());
        return output::json(&Json { encoding, root_name, value: Untyped(value), snbt: value.to_string() });
    }
    // The stream would strip colours that are not wanted, but making them would only cost time.
    let wanted = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
    let layout = if args.compact { Format::COMPACT } else { Format::INDENTED };
    let format = Format { colours: wanted.then_some(Colours::ANSI), ..layout };
    output::print(|out| format.write(value, out).and_then(|()| writeln!(out)))
}

fn upgraded_file(args: &Args, global: &Global) -> Result<NbtFile> {
    needs_chunk(&args.path, global).map_or(Ok(()), Err)?;
    let storage = args.source.storage(&args.path, global)?;
    let stored = storage.read_file(&storage.files()?[0])?;
    NbtFile::from_bytes(&stored, &args.reading.options(None, global)).in_file(&args.path)
}

fn chunk(args: &Args, pos: ChunkPos, global: &Global) -> Result<NbtFile> {
    let world = args.source.world(&args.path, global)?;
    let storage = world.storage();
    let kind = match (args.kind, storage.form()) {
        (_, Form::File) => {
            return Err(Error::invalid("is one file, with no chunks; leave out --chunk")).in_file(&args.path);
        }
        (Some(kind), _) => kind,
        (None, Form::World) => ChunkKind::Terrain,
        (None, _) => storage.regions()?.first().map_or(ChunkKind::Terrain, |region| region.key.kind),
    };
    let key = ChunkKey { dimension: args.source.dimension.or_overworld(storage)?, kind, pos };
    let Some(payload) = storage.read_chunk(&key)? else {
        let why = format!("has no {key}{}", example(storage, Some(&key)).unwrap_or_default());
        return Err(Error::new(ErrorKind::NotFound, why)).in_file(&args.path);
    };
    let options = args.reading.options(Some(Encoding::Binary(payload.codec)), global);
    NbtFile::from_bytes(&payload.data, &options).with_place(|| world.place(&key))
}

/// The error for a path that holds chunks, if it does.
fn needs_chunk(path: &Path, global: &Global) -> Option<Error> {
    let storage = (path.is_dir() || path.is_file()).then(|| world::open_storage(path, &global.limits()).ok())??;
    let or_file = if path.is_dir() { ", or name one NBT file" } else { "" };
    let why = format!("choose a chunk with --chunk X Z{or_file}{}", example(&*storage, None).unwrap_or_default());
    (storage.form() != Form::File).then(|| Error::invalid(why).at(path.display()))
}

/// Names a chunk that is there, of the same dimension and kind as `like`.
fn example(storage: &dyn Storage, like: Option<&ChunkKey>) -> Option<String> {
    let regions = storage.regions().ok()?;
    let alike = regions.iter().filter(|region| {
        like.is_none_or(|like| (&like.dimension, like.kind) == (&region.key.dimension, region.key.kind))
    });
    let pos =
        alike.filter_map(|region| storage::open_listed(storage, region).ok()?.chunks().first().copied()).next()?;
    Some(format!("; it has, for example, --chunk {} {}", pos.x, pos.z))
}
