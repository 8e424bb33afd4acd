//! `chunkproof inspect`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use chunkproof::inspect::{FileSurvey, Survey};
use chunkproof::storage::{self, Form, Storage};
use chunkproof::{BlockState, Error, ErrorKind, Result, text};
use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};

use super::source::DimensionSource;
use super::{Global, Status, output};

/// Summarise a world, region or NBT file: chunks, versions, codecs, and with --blocks every block state
#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 if a chunk cannot be read; the others are still counted.\n\nExample:\n  chunkproof inspect world --blocks --dimension overworld"
)]
pub struct Args {
    /// A world, a store, a folder of regions, a region file or an NBT file
    path: PathBuf,
    /// Count the cells of each block state, in every stored section
    #[arg(long)]
    blocks: bool,
    #[command(flatten)]
    source: DimensionSource,
}

/// A line of the text output, which is also a field of the JSON.
type Fact = (&'static str, String, Value);

pub fn run(args: Args, global: &Global) -> Result<Status> {
    let storage = if args.blocks {
        args.source.world(&args.path, global)?.into_storage()
    } else {
        args.source.storage(&args.path, global)?
    };
    if storage.form() == Form::File {
        let survey = FileSurvey::of(&*storage, &storage.files()?[0], args.blocks)?;
        print(file_facts(&survey), args.blocks.then_some(&survey.blocks), global)?;
        return Ok(Status::Success);
    }
    let mut regions = storage.regions()?;
    if let Some(dimension) = args.source.dimension.given(&*storage)? {
        regions.retain(|region| region.key.dimension == dimension);
        if regions.is_empty() {
            return Err(
                Error::new(ErrorKind::NotFound, format!("has no regions in {dimension}")).at(args.path.display())
            );
        }
    }
    let bar = output::progress(0, "chunks");
    let hidden = bar.is_hidden();
    bar.set_length(if hidden { 0 } else { storage::count_chunks(&*storage, &regions) });
    let survey = Survey::of(&*storage, &regions, args.blocks, &|| {
        if !hidden {
            bar.inc(1)
        }
    })?;
    drop(bar);
    survey.damage.iter().for_each(output::error);
    print(world_facts(&*storage, regions.len(), &survey), args.blocks.then_some(&survey.blocks), global)?;
    Ok(if survey.damaged == 0 { Status::Success } else { Status::Found })
}

fn world_facts(storage: &dyn Storage, regions: usize, survey: &Survey) -> Vec<Fact> {
    let origin = storage.origin().map(|origin| origin.dimension);
    let (mut lines, mut dimensions) = (Vec::new(), json!({}));
    for ((dimension, kind), &chunks) in &survey.chunks {
        let dimension = origin.as_ref().unwrap_or(dimension);
        lines.push(format!("{dimension} {kind} ({})", HumanCount(chunks)));
        dimensions[dimension.to_string()][kind.name()] = chunks.into();
    }
    vec![
        count("regions", regions as u64),
        count("chunks", survey.chunks.values().sum()),
        ("dimensions", lines.join(", "), dimensions),
        tally("data_versions", &survey.data_versions),
        tally("codecs", &survey.codecs),
        size("stored_bytes", survey.stored_bytes),
        size("inflated_bytes", survey.inflated_bytes),
        count("damaged", survey.damaged),
        ("damage", String::new(), json!(survey.damage)),
    ]
}

fn file_facts(survey: &FileSurvey) -> Vec<Fact> {
    let keys: Vec<_> = survey.keys.iter().map(|(key, tag)| format!("{key} ({tag})")).collect();
    vec![
        ("codec", survey.codec.to_string(), json!(survey.codec)),
        (
            "data_version",
            survey.data_version.map(|version| version.to_string()).unwrap_or_default(),
            json!(survey.data_version),
        ),
        size("stored_bytes", survey.stored_bytes as u64),
        size("inflated_bytes", survey.inflated_bytes as u64),
        ("keys", keys.join(", "), survey.keys.iter().map(|(key, tag)| (key.clone(), tag.to_string())).collect()),
    ]
}

fn count(name: &'static str, count: u64) -> Fact {
    (name, HumanCount(count).to_string(), count.into())
}

fn size(name: &'static str, bytes: u64) -> Fact {
    (name, HumanBytes(bytes).to_string(), bytes.into())
}

fn tally<K: Display>(name: &'static str, counts: &BTreeMap<K, u64>) -> Fact {
    let parts: Vec<_> = counts.iter().map(|(key, &count)| format!("{key} ({})", HumanCount(count))).collect();
    (name, parts.join(", "), counts.iter().map(|(key, &count)| (key.to_string(), count)).collect())
}

fn print(mut facts: Vec<Fact>, blocks: Option<&BTreeMap<BlockState, u64>>, global: &Global) -> Result<()> {
    if global.json {
        facts.extend(blocks.map(|blocks| tally("blocks", blocks)));
        return output::json(&facts.into_iter().map(|(name, _, value)| (name, value)).collect::<Value>());
    }
    output::print(|out| {
        for (name, line, _) in facts.iter().filter(|(_, line, _)| !line.is_empty()) {
            writeln!(out, "{:<15}{}", name.trim_end_matches("_bytes").replace('_', " "), text::printable(line))?;
        }
        blocks.map_or(Ok(()), |blocks| print_blocks(out, blocks))
    })
}

fn print_blocks(out: &mut dyn Write, blocks: &BTreeMap<BlockState, u64>) -> io::Result<()> {
    let mut commonest: Vec<_> = blocks.iter().collect();
    commonest.sort_by_key(|(_, cells)| Reverse(**cells));
    writeln!(out)?;
    commonest
        .iter()
        .try_for_each(|(state, cells)| writeln!(out, "{cells:>13}  {}", text::printable(&state.to_string())))
}
