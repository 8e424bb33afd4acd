//! The named cases that read a region.

use super::image::{Image, SHORTEST, payload};
use crate::ChunkPos;
use crate::Codec::{self, Gzip, Lz4, None as Raw, Zlib};
use crate::harness::ops::region::Read;
use crate::harness::suites::lz4::END_MARK_SIZE;
use crate::harness::{Case, Request, Source};
use crate::region::SECTOR;

/// The most data that 255 sectors hold, after a record's length and codec.
pub(super) const LARGEST_INLINE: usize = 1_044_475;
/// Where the first record starts, and the second if the first takes one sector.
const FIRST: usize = 2 * SECTOR;
const SECOND: usize = 3 * SECTOR;

/// A case's name, the report that it comes from (or none), and its request.
pub(super) type Named<T> = (&'static str, &'static str, fn() -> T);

pub(super) fn source<'a>(name: String, seen_in: &'a str, make: impl FnOnce() -> Request + Send + 'a) -> Source<'a> {
    Source::many(name.clone(), move || {
        let case = Case::of(name, make());
        Ok([Ok(if seen_in.is_empty() { case } else { case.seen_in(seen_in) })])
    })
}

fn origin() -> Image {
    Image::new(0, 0)
}

/// One sound chunk in sector 2.
pub(super) fn one() -> Image {
    origin().chunk(0, Zlib, 100)
}

/// Three sound chunks, of which the damage cases spoil the middle one, in slot 1 and sector 3.
pub(super) fn three() -> Image {
    one().chunk(1, Zlib, 200).chunk(2, Zlib, 300)
}

/// The same, with the middle chunk's compressed data changed.
pub(super) fn spoiled(codec: Codec, spoil: fn(&mut Vec<u8>)) -> Image {
    let mut data = origin().data(1, codec, 200);
    spoil(&mut data);
    one().record(1, codec.id(), &data).chunk(2, Zlib, 300)
}

pub(super) fn flip_last_byte(data: &mut Vec<u8>) {
    let last = data.pop();
    data.extend(last.map(|byte| !byte));
}

const SOUND: &[Named<Image>] = &[
    ("file-of-0-bytes", "nbt-studio 43", || origin().cut(0)),
    ("header-only", "", origin),
    ("timestamp-of-an-absent-chunk", "", || one().stamp(5, 1)),
    ("extreme-timestamps", "", || three().stamp(0, 0).stamp(1, -1).stamp(2, i32::MIN)),
    ("slot-order", "", || origin().chunk(1023, Zlib, 50).chunk(32, Zlib, 60).chunk(31, Zlib, 70).chunk(1, Zlib, 80)),
    ("negative-region", "", || Image::new(-1, -2).chunk(0, Zlib, 50).chunk(31, Zlib, 60).chunk(992, Zlib, 70)),
    ("world-border", "", || Image::new(58_593, -58_594).chunk(1023, Zlib, 50)),
    ("mixed-codecs", "", || one().chunk(1, Gzip, 50).chunk(2, Raw, 60).chunk(3, Lz4, 70)),
    ("short-last-sector", "fastnbt 21, 75", || one().cut(FIRST + 5 + origin().data(0, Zlib, 100).len())),
    ("stale-bytes", "", || origin().gap(2).chunk(0, Zlib, 100).poke(5 * SECTOR - 900, &[0xaa; 900]).gap(1)),
    ("spare-sectors", "", || one().gap(2).locate(0, 2, 3)),
    ("sector-past-255", "", || origin().cut(257 * SECTOR).chunk(0, Zlib, 100)),
    ("fills-a-sector", "", || origin().chunk(0, Raw, 4091).chunk(1, Raw, 4092).chunk(2, Raw, 4096)),
    ("lz4", "mcworldlib 24", || origin().chunk(0, Lz4, 5000)),
    ("lz4-of-several-blocks", "", || origin().chunk(0, Lz4, 2 * 65_536 + 1)),
    ("lz4-without-end-mark", "regions written by Pumpkin", || {
        spoiled(Lz4, |data| data.truncate(data.len() - END_MARK_SIZE))
    }),
    ("largest-inline", "BlueMap 772", || origin().chunk(0, Raw, LARGEST_INLINE)),
    ("smallest-external", "BlueMap 772", || origin().external(0, Raw, LARGEST_INLINE + 1)),
    ("external-in-a-negative-region", "BlueMap 772", || Image::new(-3, -1).external(770, Zlib, 100)),
    ("external-with-a-length", "", || origin().external(0, Zlib, 100).poke(FIRST, &9i32.to_be_bytes())),
    // The operation does not parse payloads, so the chunk is listed at its slot, and `check` reports it.
    ("chunk-of-another-slot", "Minecraft-Region-Fixer 113", || {
        origin().record(0, Zlib.id(), &Zlib.compress(&payload(ChunkPos::new(7, -40), 100)))
    }),
    // The game writes a record, then the header, and deals with the `.mcc` file last.
    ("save-cut-before-the-header", "Paper 1932", || one().chunk(0, Zlib, 999).locate(0, 2, 1)),
    ("save-cut-before-deleting-the-mcc", "Paper 1932", || one().mcc(0, origin().data(0, Zlib, 999))),
];

const DAMAGED: &[Named<Image>] = &[
    ("short-header", "", || one().cut(SECTOR + 100)),
    ("sector-0", "", || three().locate(1, 0, 1)),
    ("sector-1", "", || three().locate(1, 1, 1)),
    ("no-sectors", "", || three().locate(1, 3, 0)),
    ("at-the-end-of-the-file", "", || three().locate(1, 5, 1)),
    ("far-past-the-end", "", || three().locate(1, 0xff_ffff, 255)),
    ("cut-in-the-length", "", || three().cut(4 * SECTOR + 4)),
    ("cut-in-the-data", "", || three().cut(4 * SECTOR + 20)),
    ("length-0", "", || three().poke(SECOND, &0i32.to_be_bytes())),
    ("negative-length", "", || three().poke(SECOND, &(-2i32).to_be_bytes())),
    ("huge-length", "", || three().poke(SECOND, &i32::MAX.to_be_bytes())),
    ("length-past-its-sectors", "", || one().chunk(1, Raw, 4092).locate(1, 3, 1).chunk(2, Zlib, 300)),
    ("codec-0", "", || three().poke(SECOND + 4, &[0])),
    ("codec-5", "", || three().poke(SECOND + 4, &[5])),
    ("custom-codec", "", || one().record(1, 127, b"\0\x08mod:zstd\x28\xb5\x2f\xfd")),
    ("wrong-codec", "", || three().poke(SECOND + 4, &[Gzip.id()])),
    ("missing-mcc", "Paper 1932", || one().record(1, Zlib.id() | 128, &[]).chunk(2, Zlib, 300)),
    ("mcc-named-by-slot", "", || {
        let externals = origin().external(1, Zlib, 100).externals;
        Image { externals, ..Image::new(1, 0).record(1, Zlib.id() | 128, &[]) }
    }),
    ("zlib-cut-short", "", || spoiled(Zlib, |data| data.truncate(data.len() / 2))),
    ("zlib-checksum", "", || spoiled(Zlib, flip_last_byte)),
    ("gzip-trailer", "", || spoiled(Gzip, flip_last_byte)),
    ("lz4-checksum", "mcworldlib 24", || spoiled(Lz4, |data| data[17] ^= 1)),
    ("lz4-magic", "", || spoiled(Lz4, |data| data[0] ^= 1)),
    ("shared-sector", "", || three().locate(1, 2, 1)),
    ("count-runs-into-the-next", "", || three().locate(1, 3, 2)),
];

pub(super) fn sources<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    let named = [("read", SOUND), ("damaged", DAMAGED)].into_iter().flat_map(|(group, cases)| {
        cases
            .iter()
            .map(move |&(name, seen_in, image)| source(format!("{group}/{name}"), seen_in, move || image().read()))
    });
    let by_codec = Codec::ALL.into_iter().zip(0..).flat_map(|(codec, quarter)| {
        // Between them, the four codecs fill every slot.
        let slots = (0..1024).filter(move |slot| (slot + slot / 32) % 4 == quarter);
        let many = move || slots.fold(Image::new(-1, 0), |image, slot| image.chunk(slot, codec, SHORTEST)).read();
        [
            Source::lazy(format!("read/every-slot/{codec}"), many),
            source(format!("read/external/{codec}"), "BlueMap 772", move || {
                Image::new(2, 1).external(33, codec, 100).read()
            }),
        ]
    });
    let no_file = Case::new("read/no-file", &Read { x: 0, z: 0, files: Default::default() });
    named.chain(by_codec).chain([no_file.into()])
}
