//! Palettes: the vector code, the portable code and a bit-by-bit reading agree, and a container acts as an array.
//!
//! An input is a format, two bytes of palette size, a byte of choices, and bytes that are repeated to fill the words.

use chunkproof::palette::{BLOCK_CELLS, Container, Format, Packed};

use super::{Shape, Target};

pub const TARGET: Target = Target { name: "palette", check, seeds: |_| seeds(), shape: Shape::Bytes };

const FORMATS: [Format; 4] = [Format::Biomes, Format::Blocks, Format::PaddedBlocks, Format::SpanningBlocks];

fn seeds() -> Vec<Vec<u8>> {
    let sizes = (0..16).flat_map(|bits| [(1u16 << bits) - 1, 1 << bits]);
    let noise = |size: u16| (0..61u16).map(move |at| (at * 37).wrapping_add(size) as u8);
    let seed =
        |format, size: u16| [format].into_iter().chain(size.to_be_bytes()).chain([1]).chain(noise(size)).collect();
    sizes.flat_map(|size| (0..4).map(move |format| seed(format, size))).collect()
}

fn check(input: &[u8]) -> bool {
    let [format, high, low, choices, ref noise @ ..] = *input else { return false };
    let (format, size) = (FORMATS[usize::from(format % 4)], usize::from(u16::from_be_bytes([high, low])) + 1);
    let words = format.words(size);
    assert_eq!(Packed::new(format, size, noise).is_ok(), words == 0 || noise.len() == words * 8);

    let mut bytes = noise.repeat((words * 8).div_ceil(noise.len().max(1)));
    bytes.resize(words * 8, 0);
    let mut cells = plain_cells(format, size, &bytes);
    if choices % 2 == 1 {
        cells.iter_mut().for_each(|cell| *cell = (usize::from(*cell) % size) as u16);
        bytes = format.pack(size, &cells).unwrap().iter().flat_map(|word| word.to_be_bytes()).collect();
    }
    let valid = cells.iter().all(|&cell| usize::from(cell) < size);
    let mut counts = vec![0; size];
    cells.iter().filter(|_| valid).for_each(|&cell| counts[usize::from(cell)] += 1);

    let packed = Packed::new(format, size, &bytes).unwrap();
    for packed in [packed, packed.portable()] {
        assert_eq!(packed.to_vec().ok().as_ref(), valid.then_some(&cells));
        let mut found = vec![9];
        assert_eq!(packed.count(&mut found).ok().map(|()| &found), valid.then_some(&counts));
    }
    for at in (usize::from(choices) % 64..cells.len()).step_by(63) {
        assert_eq!(packed.get(at).ok(), Some(cells[at]).filter(|&cell| usize::from(cell) < size));
    }
    if valid && cells.len() == BLOCK_CELLS && choices & 2 == 0 {
        check_container(format, size, &cells, noise);
    }
    valid
}

fn plain_cells(format: Format, size: usize, bytes: &[u8]) -> Vec<u16> {
    let bits = format.bits(size);
    let word = |at: usize| u128::from(bytes.as_chunks().0.get(at).copied().map_or(0, u64::from_be_bytes));
    let cell = |cell: usize| {
        let each = 64 / bits.max(1);
        let first = if format == Format::SpanningBlocks { cell * bits } else { cell / each * 64 + cell % each * bits };
        ((word(first / 64) | word(first / 64 + 1) << 64) >> (first % 64) & ((1 << bits) - 1)) as u16
    };
    (0..format.cells()).map(cell).collect()
}

fn check_container(format: Format, size: usize, cells: &[u16], edits: &[u8]) {
    // A saved palette may hold a value twice.
    let palette: Vec<u16> = (0..size).map(|index| (index % 5000) as u16).collect();
    let mut model: Vec<u16> = cells.iter().map(|&cell| palette[usize::from(cell)]).collect();
    let mut container = Container::from_indexes(&palette, cells).unwrap();
    for &[high, low, value] in edits.as_chunks().0 {
        let (at, value) =
            (usize::from(high & 15) << 8 | usize::from(low), u16::from(high >> 6) << 8 | u16::from(value));
        assert_eq!(container.set(at, value), std::mem::replace(&mut model[at], value));
        if high == 255 && low < 16 {
            container.compact();
        }
    }
    assert_eq!(container.counts().map(|(_, count)| count).sum::<usize>(), BLOCK_CELLS);
    let (palette, words) = container.pack(format).unwrap();
    let saved = format.unpack(palette.len(), &words).unwrap();
    assert!((0..BLOCK_CELLS).all(|at| container.get(at) == model[at] && palette[usize::from(saved[at])] == model[at]));
}
