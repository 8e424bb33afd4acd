//! The `chunk` suite: what a server does with a chunk, judged by content.

mod cases;
mod cells;
mod draft;
mod saved;
mod seeded;
mod shrink;
mod world;

use std::iter;

use serde_json::Value as Json;

use crate::chunk::{Blocks, ChunkRef, LEVEL_UNWRAPPED};
use crate::harness::ops::Operation;
use crate::harness::ops::chunk::{ListCells, Roundtrip, SetBlock};
use crate::harness::{Case, Difference, Plan, Random, Request, Rule, Smaller, Source, Sources, Suite};
use crate::nbt::{Compound, Document, Value};
use crate::{DataVersion, Limits, Result};

const REJECT_BROKEN: Rule = Rule::required(
    "reject-bad-container",
    "A palette or its data that the game could not read must be rejected, not guessed at or turned into air.",
);
const REJECT_OUTSIDE: Rule =
    Rule::required("reject-outside", "A position outside the chunk must be rejected, not wrapped into it.");

const SEEDED: u64 = 120;

pub(super) struct ChunkSuite;

/// Reads the chunk that a request of any of the three operations holds.
fn with_chunk<T>(request: &Request, read: impl FnOnce(ChunkRef<'_>) -> T) -> Option<T> {
    let document = Document::named(request.parse::<Roundtrip>().ok()?.bytes.0, &Limits::DEFAULT).ok()?;
    Some(read(ChunkRef::new(document.compound().ok()?).ok()?))
}

/// The versions at which the form of a chunk changes, newest first.
const FORMS: [(DataVersion, &str); 6] = [
    (DataVersion::COMPACT_STATES, "the form of 26.3"),
    (DataVersion::STATE_ID_KEYS, "the form of 26.3's first snapshots"),
    (LEVEL_UNWRAPPED, "the form of 1.18"),
    (DataVersion::SECTION_CONTAINERS, "the form of 1.18's first snapshots"),
    (DataVersion::PADDED_PACKING, "the form of 1.16"),
    (DataVersion::FLATTENING, "the form of 1.13"),
];

impl Suite for ChunkSuite {
    fn name(&self) -> &'static str {
        "chunk"
    }

    fn about(&self) -> &'static str {
        "Chunks, loaded, listed, edited and saved"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Roundtrip::NAME, ListCells::NAME, SetBlock::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(cases::VERSIONS.into_iter().flat_map(cases::named).map(Source::from))
    }

    fn seeded_count(&self) -> u64 {
        SEEDED
    }

    fn seeded(&self, random: &mut Random, plan: &Plan) -> Option<Request> {
        Some(seeded::request(random, plan.data_version))
    }

    /// A recording cannot hold every data version, so the cases of the one asked for are made afresh.
    fn unrecorded<'a>(&'a self, plan: &'a Plan) -> Result<Sources<'a>> {
        let named =
            plan.data_version.filter(|version| !cases::VERSIONS.contains(version)).into_iter().flat_map(cases::named);
        let seeded = plan.data_version.filter(|_| !plan.is_fresh()).into_iter().flat_map(|version| {
            let request =
                move |index| seeded::request(&mut Random::new("chunk", version.0 as u64, index), Some(version));
            (0..SEEDED).map(move |index| Case::of(format!("{version}/seeded/{index}"), request(index)))
        });
        Ok(Box::new(named.chain(seeded).map(Source::from).chain(world::sources(plan)?)))
    }

    fn reads_worlds(&self) -> bool {
        true
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        let Some(wanted) = plan.data_version else { return true };
        let is_real = request.fields().contains_key(world::REAL);
        with_chunk(request, |chunk| chunk.version())
            .is_none_or(|version| version == wanted || is_real && version < wanted)
    }

    fn note(&self, plan: &Plan) -> Option<String> {
        let version = plan.data_version.filter(|_| !plan.worlds.is_empty())?;
        Some(format!("Chunks of --world that are newer than data version {version} are left out."))
    }

    fn judge(&self, request: &Request, expected: &Json, found: &Json) -> Result<Option<Difference>> {
        if expected == found {
            Ok(None)
        } else if request.is::<ListCells>() {
            cells::compare(request, ListCells::output(expected)?, ListCells::output(found)?)
        } else {
            let input = request.parse::<Roundtrip>()?.bytes;
            saved::compare(&input.0, &Roundtrip::output(expected)?.bytes.0, &Roundtrip::output(found)?.bytes.0)
        }
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        let edits = request.parse::<SetBlock>().map(|set| set.edits).unwrap_or_default();
        let rule = |chunk: ChunkRef<'_>| {
            let stores_blocks = |y| chunk.section(y).ok().flatten().is_some_and(|section| section.has_blocks());
            let outside = edits.iter().any(|edit| Some(edit.block().chunk()) != chunk.position());
            match (chunk.validate().is_ok(), candidate_rejected) {
                (false, false) if request.is::<ListCells>() => Some(REJECT_BROKEN),
                // What is never unpacked need not be checked, and a missing section may be made.
                (false, _) => None,
                (true, false) if outside => Some(REJECT_OUTSIDE),
                _ if !edits.iter().all(|edit| stores_blocks(edit.block().section_y())) => None,
                (true, false) => Some(Rule::REJECT_INVALID),
                (true, true) => Some(Rule::ACCEPT_VALID),
            }
        };
        with_chunk(request, rule).unwrap_or(Some(if candidate_rejected {
            Rule::ACCEPT_VALID
        } else {
            Rule::REJECT_INVALID
        }))
    }

    fn canonical(&self, request: &Request, result: &Json) -> Option<Json> {
        let hash = match request.is::<ListCells>() {
            true => cells::hash(request, ListCells::output(result).ok()?),
            false => saved::hash(&Roundtrip::output(result).ok()?.bytes.0),
        };
        Some(hash.ok()?.to_string().into())
    }

    fn values(&self, request: &Request, _expected: &Json) -> u64 {
        let cells = |chunk: ChunkRef<'_>| {
            let each = chunk.sections().flatten().map(|section| {
                let biomes = section.biomes().ok().flatten().map_or(0, |_| 64);
                if section.has_blocks() { 4096 + biomes } else { biomes }
            });
            each.sum::<u64>()
        };
        with_chunk(request, cells).unwrap_or(0).max(1)
    }

    fn shrink<'a>(&'a self, request: &'a Request, difference: &'a Difference) -> Smaller<'a> {
        shrink::smaller(request, difference).unwrap_or_else(|| Box::new(iter::empty()))
    }

    fn cause(&self, request: &Request) -> Option<String> {
        with_chunk(request, |chunk| {
            let form =
                FORMS.iter().find(|(since, _)| chunk.version() >= *since).map_or("numeric blocks", |(_, form)| form);
            let blocks = chunk.sections().flatten().filter_map(|section| section.blocks().ok().flatten());
            let wide =
                blocks.into_iter().any(|blocks| matches!(blocks, Blocks::Named(blocks) if blocks.packed().bits() > 4));
            format!("{form}{}", if wide { ", past 4 bits" } else { "" })
        })
    }

    fn show(&self, request: &Request) -> Option<String> {
        const SHOWN: usize = 1500;
        let mut chunk =
            Value::from(Compound::from_bytes(&request.parse::<Roundtrip>().ok()?.bytes.0, &Limits::DEFAULT).ok()?);
        elide_arrays(&mut chunk);
        let mut text = chunk.to_string();
        if text.len() > SHOWN {
            text.replace_range(text.floor_char_boundary(SHOWN).., "…");
        }
        for edit in request.parse::<SetBlock>().iter().flat_map(|set| &set.edits).take(8) {
            text += &format!(", then {} = {}", edit.block(), edit.state);
        }
        Some(text)
    }
}

fn elide_arrays(value: &mut Value) {
    let (len, noun) = match value {
        Value::Compound(compound) => return compound.iter_mut().for_each(|(_, value)| elide_arrays(value)),
        Value::List(list) => return list.iter_mut().for_each(elide_arrays),
        Value::ByteArray(bytes) => (bytes.len(), "bytes"),
        Value::IntArray(ints) => (ints.len(), "ints"),
        Value::LongArray(longs) => (longs.len(), "longs"),
        _ => return,
    };
    if len > 4 {
        *value = format!("<{len} {noun}>").into();
    }
}
