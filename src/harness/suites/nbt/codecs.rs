//! The cases and rules for the four codecs.

use std::io::Write;

use flate2::{Compression, GzBuilder, write::ZlibEncoder};
use proptest::{collection::vec, prelude::any};
use serde_json::Value;
use xxhash_rust::xxh32::xxh32;

use crate::harness::ops::Operation;
use crate::harness::ops::compression::{Compress, Decompress};
use crate::harness::smaller::without_runs;
use crate::harness::suites::lz4::{END_MARK, END_MARK_SIZE, ending, is_closed};
use crate::harness::wire::Bytes;
use crate::harness::{Case, Difference, Random, Request, Rule, Smaller};
use crate::text::hex;
use crate::{Codec, Limits, Result};

const INFLATED: Rule = Rule::required("same-bytes", "A stream must inflate to exactly the bytes that were compressed.");
const WHOLE: Rule =
    Rule::required("accept-stream", "A whole stream must be read by the other side, whichever wrote it.");
const DAMAGED: Rule = Rule::required(
    "reject-damaged-stream",
    "A stream that is cut short, malformed or fails its checksum must be rejected.",
);

const TEXT: &[u8] = b"minecraft:stone minecraft:stone minecraft:stone minecraft:dirt";
const RAW: u8 = 0x16;

/// One block of an lz4-java stream, right or wrong.
fn lz4_block(token: u8, stored: &[u8], original: i32, checksum: u32) -> Vec<u8> {
    let lengths = [(stored.len() as i32).to_le_bytes(), original.to_le_bytes(), checksum.to_le_bytes()];
    [b"LZ4Block", &[token][..], lengths.as_flattened(), stored].concat()
}

fn xxh(bytes: &[u8]) -> u32 {
    xxh32(bytes, 0x9747_b28c)
}

fn raw_block(token: u8, bytes: &[u8]) -> Vec<u8> {
    lz4_block(token, bytes, bytes.len() as i32, xxh(bytes) & 0x0fff_ffff)
}

fn lz4_streams() -> Vec<(&'static str, Vec<u8>, Option<&'static str>)> {
    let end = lz4_block(RAW, b"", 0, 0);
    let closed = |block: Vec<u8>| [block, end.clone()].concat();
    let (length, checksum) = (TEXT.len() as i32, xxh(TEXT) & 0x0fff_ffff);
    let packed = lz4_flex::block::compress(TEXT);
    let past_28_bits = (0..=u8::MAX).map(|byte| [byte]).find(|byte| xxh(byte) >> 28 != 0).unwrap_or_default();
    vec![
        ("raw-block", closed(raw_block(RAW, TEXT)), None),
        ("packed-block", closed(lz4_block(0x26, &packed, length, checksum)), Some("mcworldlib 24")),
        ("two-blocks", closed([raw_block(RAW, b"one"), raw_block(RAW, b"two")].concat()), None),
        ("smallest-level", closed(raw_block(0x10, TEXT)), None),
        ("largest-level", closed(raw_block(0x1f, TEXT)), None),
        ("only-an-end-mark", end.clone(), None),
        ("end-mark-of-the-other-method", [raw_block(RAW, TEXT), lz4_block(0x26, b"", 0, 0)].concat(), None),
        ("no-end-mark", raw_block(RAW, TEXT), Some("regions written by Pumpkin")),
        ("wrong-checksum", closed(lz4_block(RAW, TEXT, length, checksum ^ 1)), Some("mcworldlib 24")),
        ("32-bit-checksum", closed(lz4_block(RAW, &past_28_bits, 1, xxh(&past_28_bits))), None),
        ("unknown-method", closed(raw_block(0x36, TEXT)), None),
        ("larger-than-its-level", closed(raw_block(0x10, &[7; 1025])), None),
        ("negative-length", closed(lz4_block(0x26, &packed, -1, checksum)), None),
        ("one-length-zero", closed(lz4_block(0x26, &packed, 0, 0)), None),
        ("raw-lengths-differ", closed(lz4_block(RAW, TEXT, length + 1, checksum)), None),
        ("inflates-to-less", closed(lz4_block(0x26, &packed, length + 1, checksum)), None),
        ("inflates-to-more", closed(lz4_block(0x26, &packed, length - 1, checksum)), None),
        ("end-mark-with-a-checksum", [raw_block(RAW, TEXT), lz4_block(RAW, b"", 0, 1)].concat(), None),
        ("frame-format", b"\x04\x22\x4d\x18\x60\x40\x82\x01\0\0\x80a\0\0\0\0".into(), None),
    ]
}

/// Whole streams with the options that other writers use.
fn unusual_deflate_streams() -> std::io::Result<[(&'static str, Codec, Vec<u8>); 2]> {
    let mut gzip = GzBuilder::new()
        .filename("level.dat")
        .comment("c")
        .extra([65, 66, 0, 0])
        .mtime(1)
        .write(Vec::new(), Compression::none());
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
    gzip.write_all(TEXT)?;
    zlib.write_all(TEXT)?;
    Ok([("header-fields", Codec::Gzip, gzip.finish()?), ("stored-block", Codec::Zlib, zlib.finish()?)])
}

pub(super) fn fixed() -> Vec<Case> {
    let mut cases = Vec::new();
    let read = |name: &str, codec, bytes: &[u8]| {
        Case::new(format!("decompress/{codec}/{name}"), &Decompress { codec, bytes: Bytes(bytes.into()) })
    };
    let noise: Vec<_> = (0..200u8).map(|n| xxh(&[n]) as u8).collect();
    for codec in Codec::ALL {
        // An LZ4 block holds 65,536 bytes.
        let long = [65_535, 65_536, 65_537, 140_000]
            .map(|size| (format!("{size}-bytes"), b"abc".repeat(size)[..size].to_vec()));
        let short = [("nothing", &[][..]), ("one-byte", b"a"), ("text", TEXT), ("noise", &noise)]
            .map(|(name, it)| (name.into(), it.into()));
        for (name, bytes) in short.into_iter().chain(long.into_iter().take(if codec == Codec::Lz4 { 4 } else { 1 })) {
            cases.push(Case::new(format!("compress/{codec}/{name}"), &Compress { codec, bytes: Bytes(bytes.clone()) }));
            cases.push(read(&name, codec, &codec.compress(&bytes)));
        }
        if codec == Codec::None {
            continue;
        }
        let whole = codec.compress(TEXT);
        let end = whole.len() - if codec == Codec::Lz4 { END_MARK_SIZE } else { 0 };
        cases.extend((1..end).map(|end| read(&format!("cut-at-{end}"), codec, &whole[..end])));
        let checked = match codec {
            Codec::Gzip => [0, 1, 2, end - 8, end - 4],
            Codec::Zlib => [0, 1, end - 4, end - 2, end - 1],
            _ => [0, 7, 17, 20, end - 1],
        };
        for at in checked {
            let mut changed = whole.clone();
            changed[at] ^= 0x11;
            cases.push(read(&format!("byte-{at}-changed"), codec, &changed));
        }
    }
    cases.extend(unusual_deflate_streams().into_iter().flatten().map(|(name, codec, bytes)| read(name, codec, &bytes)));
    for (name, bytes, seen_in) in lz4_streams() {
        cases.push(Case { seen_in: seen_in.map(Into::into), ..read(name, Codec::Lz4, &bytes) });
    }
    cases
}

pub(super) fn seeded(random: &mut Random) -> Request {
    let codec = *random.pick(&Codec::ALL);
    let bytes = random.draw(vec(any::<u8>(), 1..6)).repeat(random.draw(1..20u32) as usize);
    if random.one_in(2) {
        Request::new(&Compress { codec, bytes: Bytes(bytes) })
    } else {
        Request::new(&Decompress { codec, bytes: Bytes(codec.compress(&bytes)) })
    }
}

pub(super) fn judge(request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
    let (expected, found) = (Decompress::output(expected)?.bytes.0, Decompress::output(found)?.bytes.0);
    if request.is::<Decompress>() {
        return Ok((expected != found).then(|| INFLATED.broken("bytes", hex(&expected), hex(&found))));
    }
    let is_unclosed = request.parse::<Compress>()?.codec == Codec::Lz4 && !is_closed(&found);
    Ok(is_unclosed.then(|| END_MARK.broken("the last 21 bytes", hex(ending(&expected)), hex(ending(&found)))))
}

pub(super) fn refusal(candidate_rejected: bool) -> Rule {
    if candidate_rejected { WHOLE } else { DAMAGED }
}

pub(super) fn read_back(request: &Request, written: &Value) -> Result<Request> {
    Ok(Request::new(&Decompress { codec: request.parse::<Compress>()?.codec, bytes: Compress::output(written)?.bytes }))
}

/// Less data. A damaged stream is left as it is, since most cuts would only damage it in another way.
pub(super) fn shrink(request: &Request) -> Option<Smaller<'_>> {
    let Compress { codec, bytes } = request.parse().ok()?;
    if request.is::<Compress>() {
        return Some(Box::new(without_runs(bytes.0).map(|less| request.with("bytes", Bytes(less)))));
    }
    let data = codec.decompress(&bytes.0, &Limits::DEFAULT).ok()?.to_vec();
    let streams = without_runs(data).take(64).map(move |less| codec.compress(&less));
    Some(Box::new(
        streams.filter(move |it| it.len() < bytes.0.len()).map(|stream| request.with("bytes", Bytes(stream))),
    ))
}
