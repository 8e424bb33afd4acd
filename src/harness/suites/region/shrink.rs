//! Smaller regions, and fewer and smaller steps. Last, codecs become zlib, so that one is left only where it is the cause.

use super::image::{Image, SHORTEST, payload};
use super::{source, steps, target_codec};
use crate::harness::ops::region::{Files, Step};
use crate::harness::wire::Bytes;
use crate::harness::{Request, Smaller, smaller};
use crate::region::{MAX_INLINE, Payload};
use crate::{ChunkPos, Codec, Limits};

pub(super) fn smaller(request: &Request) -> Smaller<'_> {
    let has_files = request.fields().get("files").and_then(|files| files.as_object()).is_some_and(|it| !it.is_empty());
    let no_files = has_files.then(|| request.with("files", Files::new()));
    let smaller = smaller::lists(request).chain(no_files).chain(fewer_chunks(request)).chain(shorter_payloads(request));
    Box::new(smaller.chain([zlib_files, zlib_steps, zlib_target].into_iter().filter_map(|plainer| plainer(request))))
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

fn zlib_files(request: &Request) -> Option<Request> {
    let region = source(request).ok()?;
    region.chunks().find(|&pos| region.codec(pos) != Some(Codec::Zlib))?;
    let mut image = Image::new(region.pos().x, region.pos().z);
    for pos in region.chunks() {
        let Payload { data, timestamp, .. } = region.read(pos).ok()??.recompress(Codec::Zlib, &Limits::DEFAULT).ok()?;
        image = if region.is_external(pos) || data.len() > MAX_INLINE {
            image.record(pos.slot(), Codec::Zlib.id() | 128, &[]).mcc(pos.slot(), data)
        } else {
            image.record(pos.slot(), Codec::Zlib.id(), &data)
        };
        image = image.stamp(pos.slot(), timestamp);
    }
    Some(request.with("files", image.region().files))
}

fn zlib_steps(request: &Request) -> Option<Request> {
    let (mut steps, mut changed) = (steps(request), false);
    for step in &mut steps {
        if let Step::Put { codec, .. } = step {
            changed |= std::mem::replace(codec, Codec::Zlib) != Codec::Zlib;
        }
    }
    changed.then(|| request.with("steps", steps))
}

fn zlib_target(request: &Request) -> Option<Request> {
    (target_codec(request)? != Codec::Zlib).then(|| request.with("codec", Codec::Zlib))
}
