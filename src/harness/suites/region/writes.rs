//! The named cases that write or copy a region.

use super::image::{Image, create, padded_with, put, put_bytes, remove};
use super::reads::{LARGEST_INLINE, Named, flip_last_byte, one, source, spoiled, three};
use crate::Codec::{self, Gzip, Lz4, None as Raw, Zlib};
use crate::harness::ops::region::Step;
use crate::harness::{Request, Source};
use crate::region::SECTOR;
use crate::{ChunkPos, RegionPos};

const ORIGIN: RegionPos = RegionPos::new(0, 0);
const NEGATIVE: RegionPos = RegionPos::new(-1, -2);

fn slot(slot: usize) -> ChunkPos {
    ORIGIN.chunk(slot)
}

/// A chunk that no codec can make smaller.
fn put_noise(pos: ChunkPos, codec: Codec, padding: usize) -> Step {
    let mut noise = vec![0; padding];
    blake3::Hasher::new().update(&padding.to_be_bytes()[size_of::<usize>() - 4..]).finalize_xof().fill(&mut noise);
    put_bytes(pos, codec, padded_with(pos, &noise))
}

const NAMED: &[Named<Request>] = &[
    ("write/nothing", "", || create(ORIGIN, [])),
    ("write/into-a-file-of-0-bytes", "nbt-studio 43", || one().cut(0).write([put(slot(3), Zlib, 100)])),
    ("write/corners", "", || create(ORIGIN, [1023, 992, 31, 0].map(|at| put(slot(at), Zlib, 50 + at % 7)))),
    ("write/negative-region", "", || create(NEGATIVE, [1023, 1, 32, 0].map(|at| put(NEGATIVE.chunk(at), Zlib, 50)))),
    ("write/outside-the-region", "", || create(ORIGIN, [put(ChunkPos::new(32, 0), Zlib, 50)])),
    ("write/just-west-of-the-region", "", || create(ORIGIN, [put(ChunkPos::new(-1, 0), Zlib, 50)])),
    ("write/fills-a-sector", "", || create(ORIGIN, [4091, 4092, 4096, 50].map(|len| put(slot(len % 32), Raw, len)))),
    ("write/largest-inline", "BlueMap 772", || create(ORIGIN, [put(slot(0), Raw, LARGEST_INLINE)])),
    ("write/smallest-external", "BlueMap 772", || create(NEGATIVE, [put(NEGATIVE.chunk(33), Raw, LARGEST_INLINE + 1)])),
    ("write/twice", "", || create(ORIGIN, [put(slot(0), Zlib, 50), put(slot(1), Zlib, 60), put(slot(0), Zlib, 70)])),
    ("edit/grows-past-its-sectors", "Glowstone 965", || three().write([put_noise(slot(1), Zlib, SECTOR)])),
    ("edit/grows-by-one-byte", "Glowstone 965", || {
        Image::new(0, 0).chunk(0, Raw, 4091).chunk(1, Raw, 50).write([put(slot(0), Raw, 4092)])
    }),
    ("edit/shrinks", "", || {
        one().chunk(1, Raw, 9000).chunk(2, Raw, 50).write([put(slot(1), Raw, 50), put(slot(3), Raw, 5000)])
    }),
    ("edit/remove", "", || three().write([remove(slot(1))])),
    ("edit/remove-the-absent", "", || one().write([remove(slot(9))])),
    ("edit/remove-all", "", || three().write([0, 1, 2].map(|at| remove(slot(at))))),
    ("edit/reuse-freed-sectors", "", || {
        three().write([remove(slot(1)), put(slot(7), Zlib, 50), put(slot(8), Zlib, 60)])
    }),
    ("edit/after-a-short-last-sector", "fastnbt 21, 75", || {
        one().cut(2 * SECTOR + 200).write([put(slot(1), Zlib, 50)])
    }),
    ("edit/external-moves-inline", "BlueMap 772", || one().external(1, Zlib, 900).write([put(slot(1), Zlib, 50)])),
    ("edit/external-is-removed", "BlueMap 772", || one().external(1, Zlib, 900).write([remove(slot(1))])),
    ("edit/external-is-untouched", "BlueMap 772", || one().external(1, Zlib, 900).write([put(slot(0), Zlib, 50)])),
    ("copy/file-of-0-bytes", "nbt-studio 43", || one().cut(0).copy(None)),
    ("copy/extreme-timestamps", "", || three().stamp(0, 0).stamp(1, -1).stamp(2, i32::MAX).copy(None)),
    ("copy/mixed-codecs", "", || one().chunk(1, Gzip, 50).gap(1).chunk(2, Raw, 5000).chunk(3, Lz4, 70).copy(None)),
    ("copy/short-last-sector", "fastnbt 21, 75", || one().cut(2 * SECTOR + 200).copy(None)),
    ("copy/keeps-compressed-data", "", || spoiled(Gzip, |data| data[4] = 1).copy(None)),
    ("copy/external", "BlueMap 772", || Image::new(-1, -2).external(33, Zlib, 900).copy(None)),
    ("copy/becomes-external", "BlueMap 772", || one().chunk(1, Zlib, LARGEST_INLINE + 1).copy(Some(Raw))),
    ("copy/damaged-header", "", || three().locate(1, 1, 1).copy(None)),
    ("copy/damaged-data", "", || spoiled(Zlib, flip_last_byte).copy(Some(Zlib))),
    ("copy/missing-mcc", "", || one().record(1, Zlib.id() | 128, &[]).copy(None)),
];

pub(super) fn sources<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    let named = NAMED.iter().map(|&(name, seen_in, request)| source(name.into(), seen_in, request));
    let written = Codec::ALL.map(|codec| {
        let steps = move || [put(slot(0), codec, 50), put(slot(1), codec, 65_537), put_noise(slot(2), codec, 200)];
        Source::lazy(format!("write/{codec}"), move || create(ORIGIN, steps()))
    });
    let recompressed = Codec::ALL.into_iter().flat_map(|from| {
        let copy = move |to| Image::new(-1, 0).chunk(5, from, 5000).chunk(1023, from, 50).copy(Some(to));
        Codec::ALL.map(|to| Source::lazy(format!("copy/{from}-to-{to}"), move || copy(to)))
    });
    named.chain(written).chain(recompressed)
}

/// Compressed sizes around the end of a sector and past the external boundary. They take noise, which is too large to
/// record, so without a live reference they rest on our own library.
pub(super) fn incompressible<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    [Gzip, Zlib, Lz4].into_iter().flat_map(|codec| {
        let around_a_sector = (0..64).map(move |at| put_noise(slot(at), codec, 4000 + at));
        [
            Source::lazy(format!("noise/around-a-sector/{codec}"), move || create(ORIGIN, around_a_sector)),
            source(format!("noise/external/{codec}"), "BlueMap 772", move || {
                three().write([put_noise(slot(1), codec, 1_100_000)])
            }),
        ]
    })
}
