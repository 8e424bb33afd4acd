//! Cases that pack and unpack saved containers.

use crate::harness::ops::palette::{ContainerKind, Layout, Pack, Shape, Unpack};
use crate::harness::wire::{Cells, Words};
use crate::harness::{Case, Random, Request, Source};

fn blocks(size: usize) -> Shape {
    Shape { kind: ContainerKind::Blocks, layout: Layout::Padded, size }
}

fn spanning(size: usize) -> Shape {
    Shape { layout: Layout::Spanning, ..blocks(size) }
}

fn biomes(size: usize) -> Shape {
    Shape { kind: ContainerKind::Biomes, ..blocks(size) }
}

/// The cells, and the bits of one. Inputs are laid out here bit by bit, so that they owe nothing to our packer.
fn geometry(shape: Shape) -> (usize, usize) {
    let bits = shape.size.next_power_of_two().trailing_zeros() as usize;
    match shape.kind {
        ContainerKind::Biomes => (64, bits),
        ContainerKind::Blocks => (4096, if bits == 0 { 0 } else { bits.max(4) }),
    }
}

/// `cells` at any width, with the unused bits all `slack`.
fn words(layout: Layout, bits: usize, cells: &[u16], slack: bool) -> Vec<u64> {
    if bits == 0 {
        return Vec::new();
    }
    let start = |cell: usize| match layout {
        Layout::Padded => cell / (64 / bits) * 64 + cell % (64 / bits) * bits,
        Layout::Spanning => cell * bits,
    };
    let mut words = vec![if slack { u64::MAX } else { 0 }; (start(cells.len() - 1) + bits).div_ceil(64)];
    for (cell, &value) in cells.iter().enumerate() {
        for (bit, at) in (start(cell)..start(cell) + bits).enumerate() {
            words[at / 64] = words[at / 64] & !(1 << (at % 64)) | u64::from(value >> bit & 1) << (at % 64);
        }
    }
    words
}

/// Random indexes, the highest among them. They repeat with a prime period, which puts each at every place in a word
/// and keeps recordings small; a few stray cells then break the pattern.
fn cells(shape: Shape, random: &mut Random) -> Vec<u16> {
    let (count, highest) = (geometry(shape).0, (shape.size - 1) as u16);
    let period = *random.pick(&[11, 13, 17, 19, 23]);
    let motif: Vec<u16> = (1..period).map(|_| random.draw(0..=highest)).chain([highest]).collect();
    let mut cells: Vec<u16> = motif.into_iter().cycle().take(count).collect();
    for cell in [0, count - 1, random.draw(0..count as u32) as usize, random.draw(0..count as u32) as usize] {
        cells[cell] = random.draw(0..=highest);
    }
    cells
}

fn pack(shape: Shape, cells: Vec<u16>) -> Request {
    Request::new(&Pack { shape, cells: Cells(cells) })
}

fn unpack(shape: Shape, cells: Vec<u16>) -> Request {
    raw(shape, words(shape.layout, geometry(shape).1, &cells, false))
}

fn raw(shape: Shape, words: Vec<u64>) -> Request {
    Request::new(&Unpack { shape, data: Words(words) })
}

fn sample(shape: Shape) -> Vec<u16> {
    cells(shape, &mut Random::new("palette/sample", 0, shape.size as u64))
}

/// Both sides of each change of width, in both directions.
pub(super) fn sweep<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    let sizes = || [2, 3].into_iter().chain((2..=12).flat_map(|bits| [1 << bits, (1 << bits) + 1]));
    let shapes = ([1].into_iter().chain(sizes()).map(|size| ("blocks", blocks(size))))
        .chain(sizes().map(|size| ("spanning", spanning(size))))
        .chain((1..=65).map(|size| ("biomes", biomes(size))));
    shapes.flat_map(|(name, shape)| {
        let full = move || vec![(shape.size - 1) as u16; geometry(shape).0];
        let name = |what| format!("{name}/{}/{what}", shape.size);
        [
            Source::lazy(name("pack"), move || pack(shape, sample(shape))),
            Source::lazy(name("unpack"), move || unpack(shape, sample(shape))),
            Source::lazy(name("pack-highest"), move || pack(shape, full())),
            Source::lazy(name("unpack-highest"), move || unpack(shape, full())),
        ]
    })
}

pub(super) fn named<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    let packed = |name, shape| Case::of(name, pack(shape, sample(shape)));
    let both_ways = |name: &str, shape, seen_in| {
        [("pack", pack(shape, sample(shape))), ("unpack", unpack(shape, sample(shape)))]
            .map(|(way, request)| Case::of(format!("{name}/{way}"), request).seen_in(seen_in))
    };
    let at_width = |shape: Shape, bits, slack| raw(shape, words(shape.layout, bits, &sample(shape), slack));
    let wrong_length = |name, request| Case::of(format!("wrong-length/{name}"), request).seen_in("C2ME-fabric 74");
    let stray = |shape: Shape, cell: usize| {
        let mut cells = vec![0; geometry(shape).0];
        cells[cell] = shape.size as u16;
        cells
    };
    let every_index = || (0..4096).rev().collect();
    let cases = [
        wrong_length("one-short", raw(blocks(16), vec![0; 255])),
        wrong_length("one-over", raw(blocks(16), vec![0; 257])),
        wrong_length("no-words", raw(blocks(2), Vec::new())),
        wrong_length("blocks-at-3-bits", at_width(blocks(8), 3, false)),
        wrong_length("spanning-as-padded", raw(blocks(17), vec![0; 320])),
        wrong_length("padded-as-spanning", raw(spanning(17), vec![0; 342])),
        wrong_length("resident-width", at_width(blocks(257), 16, false)),
        wrong_length("biomes-at-4-bits", at_width(biomes(2), 4, false)),
        Case::of("unused-bits-set/blocks", at_width(blocks(17), 5, true)),
        Case::of("unused-bits-set/biomes", at_width(biomes(5), 3, true)),
        Case::of("one-entry-ignores-data", raw(blocks(1), vec![u64::MAX; 256])),
        Case::of("empty-palette/unpack", raw(blocks(0), Vec::new())),
        Case::of("empty-palette/pack", pack(biomes(0), vec![0; 64])),
        Case::of("index-past-palette/first", unpack(blocks(3), stray(blocks(3), 0))),
        Case::of("index-past-palette/last", unpack(blocks(17), stray(blocks(17), 4095))),
        Case::of("index-past-palette/spanning", unpack(spanning(33), stray(spanning(33), 10))),
        Case::of("index-past-palette/biomes", unpack(biomes(5), stray(biomes(5), 63))),
        Case::of("index-past-palette/pack", pack(blocks(16), stray(blocks(16), 100))),
        Case::of("index-past-palette/pack-one", pack(biomes(1), stray(biomes(1), 5))),
        Case::of("too-few-cells", pack(blocks(2), vec![0; 4095])),
        Case::of("too-many-cells", pack(biomes(2), vec![0; 65])),
        Case::of("every-index/pack", pack(blocks(4096), every_index())),
        Case::of("every-index/unpack", unpack(blocks(4096), every_index())),
    ];
    let narrow =
        (2..=16).map(|size| packed(format!("never-under-4-bits/{size}"), blocks(size)).seen_in("Minestom 2450"));
    let mut all: Vec<Case> = narrow.collect();
    all.extend(both_ways("two-biomes-take-1-bit", biomes(2), "Hephaistos 23"));
    all.extend(both_ways("past-256-entries", blocks(300), "SteelMC 658"));
    all.extend(both_ways("5-bits-padded", blocks(20), "mapcrafter 373"));
    all.extend(both_ways("5-bits-spanning", spanning(20), "mapcrafter 373"));
    all.into_iter().chain(cases).map(Source::from)
}

pub(super) fn seeded(random: &mut Random) -> Request {
    let size = |random: &mut Random, widest: u32| {
        let bits = random.draw(1..=widest);
        random.draw((1u32 << (bits - 1)) + 1..=1 << bits) as usize
    };
    let shape = match random.draw(0..8) {
        0 => biomes(size(random, 6)),
        1 | 2 => spanning(size(random, 12)),
        _ => blocks(size(random, 12)),
    };
    let (mut cells, (count, bits)) = (cells(shape, random), geometry(shape));
    if random.one_in(24) {
        cells[random.draw(0..count as u32) as usize] = shape.size as u16;
    }
    if random.one_in(2) {
        return pack(shape, cells);
    }
    let mut words = words(shape.layout, bits, &cells, random.one_in(4));
    if random.one_in(16) {
        words.resize(words.len().saturating_add_signed(*random.pick(&[-1, 1])), 0);
    }
    raw(shape, words)
}
