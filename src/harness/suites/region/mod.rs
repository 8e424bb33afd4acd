//! The `region` suite: reading, writing and copying region files, sound and damaged.

pub(super) mod image;
mod judge;
mod reads;
mod seeded;
mod shrink;
mod writes;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::ops::Operation;
use crate::harness::ops::region::{Duplicate, Read, Step, Write};
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Sources, Suite};
use crate::region::{MAX_INLINE, Region};
use crate::{ChunkPos, Codec, DataVersion, Limits, Result};

/// 1.15 reads external and uncompressed chunks, and 24w04a brought LZ4.
const EXTERNAL_CHUNKS: DataVersion = DataVersion(2225);
const LZ4_CHUNKS: DataVersion = DataVersion(3806);

pub(super) struct RegionSuite;

impl Suite for RegionSuite {
    fn name(&self) -> &'static str {
        "region"
    }

    fn about(&self) -> &'static str {
        "Region files read, written and copied, sound and damaged"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Read::NAME, Write::NAME, Duplicate::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(reads::sources().chain(writes::sources()))
    }

    fn seeded_count(&self) -> u64 {
        180
    }

    fn seeded(&self, random: &mut Random, _: &Plan) -> Option<Request> {
        Some(seeded::request(random))
    }

    fn unrecorded<'a>(&'a self, _: &'a Plan) -> Result<Sources<'a>> {
        Ok(Box::new(writes::incompressible()))
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        plan.data_version.filter(|&version| version < LZ4_CHUNKS).is_none_or(|version| {
            let Features { codecs, external } = Features::of(request);
            let since_1_15 = external || codecs.contains(&Codec::None);
            !codecs.contains(&Codec::Lz4) && (version >= EXTERNAL_CHUNKS || !since_1_15)
        })
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        if !request.is::<Read>() {
            judge::written(request, written(request, expected)?, written(request, found)?)
        } else if expected == found {
            Ok(None)
        } else {
            judge::read(request, Read::output(expected)?, Read::output(found)?)
        }
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        judge::refusal(request, candidate_rejected)
    }

    fn read_back(&self, request: &Request, result: &Value) -> Result<Option<Request>> {
        if request.is::<Read>() { Ok(None) } else { Ok(Some(Request::new(&written(request, result)?))) }
    }

    fn canonical(&self, request: &Request, result: &Value) -> Option<Value> {
        if !request.is::<Read>() {
            // The bytes can hold the time of day. They are hashed through their reading.
            return Some(result["files"].as_object()?.keys().cloned().collect());
        }
        let entry = |it: &Value| json!([it["x"], it["z"], it["timestamp"], it["bytes"]]);
        Some(result["chunks"].as_array()?.iter().map(entry).collect())
    }

    fn values(&self, request: &Request, expected: &Value) -> u64 {
        let saved = || written(request, expected).and_then(Read::open).map_or(0, |region| region.chunks().count());
        expected["chunks"].as_array().map_or_else(saved, Vec::len).max(1) as u64
    }

    fn shrink<'a>(&'a self, request: &'a Request, _: &'a Difference) -> Smaller<'a> {
        shrink::smaller(request)
    }

    fn cause(&self, request: &Request) -> Option<String> {
        if let Some(damage) = source(request).ok().and_then(|it| it.chunks().find_map(|pos| damage(&it, pos))) {
            return Some(damage);
        }
        let Features { codecs, external } = Features::of(request);
        match Vec::from_iter(codecs)[..] {
            _ if external => Some("an external chunk".into()),
            [codec] => Some(format!("codec {codec}")),
            _ => None,
        }
    }

    fn show(&self, request: &Request) -> Option<String> {
        let source: Read = request.parse().ok()?;
        let mut lines = vec![format!("region {}", source.pos())];
        lines.extend(source.files.iter().map(|(name, bytes)| format!("{name}: {} bytes", bytes.0.len())));
        if let Ok(region) = source.open() {
            lines.extend(region.chunks().take(8).filter_map(|pos| {
                let (at, codec) = (region.location(pos)?, region.codec(pos).map_or("unknown", Codec::name));
                Some(format!("chunk {pos}: sector {}, count {}, codec {codec}", at.sector, at.count))
            }));
        }
        lines.extend(steps(request).iter().take(8).map(|step| match step {
            Step::Put { x, z, codec, bytes, .. } => format!("put ({x}, {z}): {} bytes, codec {codec}", bytes.0.len()),
            Step::Remove { x, z } => format!("remove ({x}, {z})"),
        }));
        lines.extend(target_codec(request).map(|codec| format!("recompress with codec {codec}")));
        Some(lines.join("; "))
    }
}

/// The region that a write or a copy gave.
fn written(request: &Request, result: &Value) -> Result<Read> {
    let coordinate = |name| serde_json::from_value(request.fields().get(name).cloned().unwrap_or_default());
    Ok(Read { x: coordinate("x")?, z: coordinate("z")?, files: Write::output(result)?.files })
}

/// The region that a request starts from.
fn source(request: &Request) -> Result<Region> {
    request.parse::<Read>()?.open()
}

fn steps(request: &Request) -> Vec<Step> {
    request.parse::<Write>().map(|write| write.steps).unwrap_or_default()
}

fn target_codec(request: &Request) -> Option<Codec> {
    request.fields().get("codec")?.as_str()?.parse().ok()
}

/// The kind of damage that a chunk has, if any.
fn damage(region: &Region, pos: ChunkPos) -> Option<String> {
    let kind = match region.read_unchecked(pos) {
        Ok(payload) => match payload? {
            payload if payload.inflate(&Limits::DEFAULT).is_err() => {
                return Some(format!("damaged {} data", payload.codec));
            }
            _ => region.overlap(pos).map(|_| "overlapping chunks")?,
        },
        Err(_) if region.available(region.location(pos)?).is_err() => "an impossible location",
        Err(_) if region.codec(pos).is_none() => "an unknown codec",
        Err(_) if region.is_external(pos) => "a missing .mcc file",
        Err(_) => "a length that does not fit",
    };
    Some(kind.into())
}

/// What an implementation needs in order to answer a request.
struct Features {
    codecs: BTreeSet<Codec>,
    external: bool,
}

impl Features {
    fn of(request: &Request) -> Self {
        let mut features = Self { codecs: target_codec(request).into_iter().collect(), external: false };
        if let Ok(region) = source(request) {
            features.codecs.extend(region.chunks().filter_map(|pos| region.codec(pos)));
            features.external = region.chunks().any(|pos| region.is_external(pos));
        }
        for step in steps(request) {
            if let Step::Put { codec, bytes, .. } = step {
                features.codecs.insert(codec);
                features.external |= bytes.0.len() > MAX_INLINE && codec.compress(&bytes.0).len() > MAX_INLINE;
            }
        }
        features
    }
}
