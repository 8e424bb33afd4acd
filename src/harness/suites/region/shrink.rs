//! Smaller regions, and fewer and smaller steps.

use super::image::{Image, SHORTEST, payload};
use super::{source, steps};
use crate::ChunkPos;
use crate::harness::ops::region::{Files, Step};
use crate::harness::wire::Bytes;
use crate::harness::{Request, Smaller, smaller};

pub(super) fn smaller(request: &Request) -> Smaller<'_> {
    let has_files = request.fields().get("files").and_then(|files| files.as_object()).is_some_and(|it| !it.is_empty());
    let no_files = has_files.then(|| request.with("files", Files::new()));
    Box::new(smaller::lists(request).chain(no_files).chain(fewer_chunks(request)).chain(shorter_payloads(request)))
}

/// The region without runs of its chunks, and last without its unused sectors alone.
fn fewer_chunks(request: &Request) -> impl Iterator<Item = Request> {
    source(request).into_iter().flat_map(move |region| {
        let chunks: Vec<_> = region.chunks().collect();
        smaller::without_runs(chunks.clone()).chain([chunks.clone()]).filter_map(move |kept| {
            let image = Image::excerpt(&region, &kept).ok()?;
            let is_smaller = kept.len() < chunks.len() || (image.bytes.len() as u64) < region.size();
            is_smaller.then(|| request.with("files", image.region().files))
        })
    })
}

fn shorter_payloads(request: &Request) -> impl Iterator<Item = Request> {
    let steps = steps(request);
    let shortened = move |(index, divisor): (usize, usize), mut steps: Vec<Step>| {
        let Step::Put { x, z, bytes, .. } = &mut steps[index] else { return None };
        let excess = bytes.0.len().checked_sub(SHORTEST).filter(|&excess| excess >= divisor)?;
        *bytes = Bytes(payload(ChunkPos::new(*x, *z), bytes.0.len() - excess / divisor));
        Some(request.with("steps", steps))
    };
    let trials = (0..steps.len()).flat_map(|index| [(index, 1), (index, 2)]);
    trials.filter_map(move |trial| shortened(trial, steps.clone()))
}
