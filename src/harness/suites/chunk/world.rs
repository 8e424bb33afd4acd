//! The cases of `--world`: every terrain chunk, listed and saved again.

use serde_json::json;

use crate::harness::ops::Operation;
use crate::harness::ops::chunk::{ListCells, Roundtrip};
use crate::harness::suites::corpus::files::{self, Content, Found};
use crate::harness::wire::Bytes;
use crate::harness::{Answer, Case, Evidence, Plan, Request, Source};
use crate::nbt::Document;
use crate::region::Region;
use crate::storage::ChunkKind;
use crate::{ChunkPos, ErrorKind, Limits, Result};

/// Marks a request whose chunk is a real one. Adapters ignore fields that they do not know.
pub(super) const REAL: &str = "real";

pub(super) fn sources(plan: &Plan) -> Result<impl Iterator<Item = Source<'_>> + Send> {
    let regions = files::find(&plan.worlds)?.into_iter().filter(|file| file.content == Content::Region);
    Ok(regions.map(move |Found { name, path, .. }| {
        Source::many(name.clone(), move || {
            let region = sound(Region::open(&path, &Limits::DEFAULT))?;
            let chunks: Vec<_> = region.iter().flat_map(Region::chunks).collect();
            Ok(chunks.into_iter().flat_map(move |pos| {
                match region.as_ref().map(|region| sound(terrain(region, pos))).transpose() {
                    Ok(nbt) => nbt
                        .flatten()
                        .flatten()
                        .into_iter()
                        .flat_map(|nbt| cases(&name, pos, nbt, plan))
                        .map(Ok)
                        .collect(),
                    Err(error) => vec![Err(error)],
                }
            }))
        })
    }))
}

/// Passes over damage, which the `corpus` suite reports, but not over a file that cannot be opened.
fn sound<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        read => Ok(read.ok()),
    }
}

fn terrain(region: &Region, pos: ChunkPos) -> Result<Option<Bytes>> {
    let Some(payload) = region.read(pos)? else { return Ok(None) };
    let nbt = payload.inflate(&Limits::DEFAULT)?;
    let document = Document::named(&*nbt, &Limits::DEFAULT)?;
    Ok((ChunkKind::of_chunk(document.compound()?) == Some(ChunkKind::Terrain))
        .then(|| Bytes(document.bytes().to_vec())))
}

fn cases(file: &str, pos: ChunkPos, bytes: Bytes, plan: &Plan) -> [Case; 2] {
    let case =
        |step, request: Request| Case::of(format!("{file}/{},{}/{step}", pos.x, pos.z), request.with(REAL, true));
    let mut saved = case("roundtrip", Request::new(&Roundtrip { bytes: bytes.clone() }));
    // With no live reference, the chunk itself is a better answer than our own library's.
    if !plan.live.contains(Roundtrip::NAME) {
        saved = saved.expecting(Answer::Ok(json!({ "bytes": bytes })), Evidence::Own);
    }
    [case("cells", Request::new(&ListCells { bytes })), saved]
}
