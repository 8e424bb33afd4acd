//! The cases of one file, made a chunk at a time.
//!
//! Where a live reference has an operation, it answers. Elsewhere the case brings the world's own data as its answer.

use std::{fs, iter};

use serde_json::{Value, json};

use super::files::{Content, Found};
use super::{ROUND_TRIP_ONLY, UNREADABLE};
use crate::harness::ops::Operation;
use crate::harness::ops::compression::{Compress, Decompress};
use crate::harness::ops::nbt::{Root, Roundtrip};
use crate::harness::ops::region::Entry;
use crate::harness::suites::region::image::Image;
use crate::harness::wire::Bytes;
use crate::harness::{Answer, Case, Cases, Evidence, Plan, Request};
use crate::region::Region;
use crate::{ChunkPos, Codec, Context, ErrorKind, Limits, Result, compression};

pub(super) fn of(file: Found, plan: &Plan) -> Result<Cases<'_>> {
    let subject = Subject { name: file.name.clone(), plan };
    if file.content != Content::Region {
        return nbt_file(&file, subject);
    }
    let region = match Region::open(&file.path, &Limits::DEFAULT) {
        // Only a file shorter than a header is malformed as a whole.
        Err(error) if error.kind() == ErrorKind::Malformed => {
            let request = Image { bytes: fs::read(&file.path).in_file(&file.path)?, ..Image::new(0, 0) }.read();
            return Ok(only(subject.damaged(request, error.message())));
        }
        region => region?,
    };
    let chunks: Vec<_> = region.chunks().collect();
    Ok(Box::new(chunks.into_iter().flat_map(move |pos| {
        let subject = Subject { name: format!("{}/{},{}", file.name, pos.x, pos.z), plan };
        chunk(&region, pos, subject).unwrap_or_else(|error| Box::new(iter::once(Err(error))))
    })))
}

fn only<'a>(case: Case) -> Cases<'a> {
    Box::new(iter::once(Ok(case)))
}

/// A chunk is sent in a region of its own, with its sectors as they are stored, so no request grows with the file.
fn chunk<'a>(region: &Region, pos: ChunkPos, subject: Subject<'a>) -> Result<Cases<'a>> {
    let excerpt = Image::excerpt(region, &[pos])?.region();
    let request = Request::new(&excerpt);
    let entry = match Entry::of(region, pos) {
        Err(error) if error.kind() == ErrorKind::Io => return Err(error),
        Err(error) => {
            // The excerpt's error names the same place, without this machine's path.
            let in_excerpt = Entry::of(&excerpt.open()?, pos).err();
            let why = in_excerpt.map_or_else(|| error.message().into(), |error| error.to_string());
            return Ok(only(subject.damaged(request, &why)));
        }
        Ok(entry) => entry,
    };
    let read = subject.case("read", request, || json!({ "chunks": [entry] }));
    Ok(Box::new(only(read).chain(subject.round_trips(entry.bytes.unwrap_or_default()))))
}

fn nbt_file<'a>(file: &Found, subject: Subject<'a>) -> Result<Cases<'a>> {
    if file.content == Content::PerhapsNbt {
        let is_nbt = |nbt: &[u8]| Root::Named.view(nbt).is_ok_and(|document| document.trailing().is_empty());
        match compression::read_file(&file.path, &Limits::DEFAULT) {
            Ok((_, nbt)) if is_nbt(&nbt) => {}
            Err(error) if error.kind() == ErrorKind::Io => return Err(error),
            _ => return Ok(Box::new(iter::empty())),
        }
    }
    let stored = compression::read_stored(&file.path, &Limits::DEFAULT)?;
    let decompress = Decompress { codec: Codec::detect(&stored), bytes: Bytes(stored) };
    let request = Request::new(&decompress);
    Ok(match decompress.answer() {
        Err(error) => only(subject.damaged(request, &error.to_string())),
        Ok(inflated) => {
            let read = subject.case("read", request, || json!(inflated));
            Box::new(only(read).chain(subject.round_trips(inflated.bytes)))
        }
    })
}

/// A chunk or an NBT file.
struct Subject<'a> {
    name: String,
    plan: &'a Plan,
}

impl<'a> Subject<'a> {
    fn is_live(&self, op: &str) -> bool {
        self.plan.live.contains(op)
    }

    fn case(&self, step: &str, request: Request, expected: impl FnOnce() -> Value) -> Case {
        let case = Case::of(format!("{}/{step}", self.name), request);
        if self.is_live(case.request.op()) { case } else { case.expecting(Answer::Ok(expected()), Evidence::Own) }
    }

    /// A case that writes its input anew.
    fn rewriting(&self, step: &str, request: Request, expected: impl FnOnce() -> Value) -> Case {
        let request = if self.is_live(request.op()) { request } else { request.with(ROUND_TRIP_ONLY, true) };
        self.case(step, request, expected)
    }

    /// A live reference must find it damaged too. With none the case fails, as nothing about it can be checked.
    fn damaged(&self, request: Request, why: &str) -> Case {
        let request = if self.is_live(request.op()) { request } else { request.with(UNREADABLE, why) };
        self.case("damaged", request, || json!({ "readable": true }))
    }

    /// Loading and saving `nbt`, then compressing it: with every codec, or with one for a live reference to read.
    fn round_trips(self, nbt: Bytes) -> Cases<'a> {
        let whole = |root: Root| root.view(&nbt.0).is_ok_and(|document| document.trailing().is_empty());
        let root = if !whole(Root::Named) && whole(Root::Nameless) { Root::Nameless } else { Root::Named };
        let request = Request::new(&Roundtrip { root, bytes: nbt.clone() });
        if let Err(error) = root.view(&nbt.0) {
            return only(self.damaged(request, &error.to_string()));
        }
        let saved = self.rewriting("nbt", request, || json!({ "bytes": nbt }));

        let chosen = self.is_live(Compress::NAME).then(|| [Codec::Gzip, Codec::Zlib, Codec::Lz4][nbt.0.len() % 3]);
        let codecs = Codec::ALL.into_iter().filter(move |&codec| chosen.is_none_or(|chosen| codec == chosen));
        let compressed = codecs.map(move |codec| {
            let request = Request::new(&Compress { codec, bytes: nbt.clone() });
            Ok(self.rewriting(codec.name(), request, || json!({})))
        });
        Box::new(only(saved).chain(compressed))
    }
}
