use chunkproof::palette::{Container, Format, Packed};
use proptest::prelude::*;

use crate::support::seeded;

/// Packs one bit at a time, straight from the format's description.
fn plainly_packed(cells: &[u16], bits: usize, spanning: bool) -> Vec<u8> {
    let mut words: Vec<u64> = Vec::new();
    let mut at = 0;
    for &cell in cells {
        if !spanning && at % 64 + bits > 64 {
            at = at.next_multiple_of(64);
        }
        for bit in 0..bits {
            words.resize(at / 64 + 1, 0);
            words[at / 64] |= u64::from(cell >> bit & 1) << (at % 64);
            at += 1;
        }
    }
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn scattered(count: usize, size: usize) -> Vec<u16> {
    (0..count).map(|cell| ((cell * cell * 31 + cell * 7919) / 3 % size) as u16).collect()
}

#[test]
fn word_counts_are_the_games() {
    let sizes = [1, 2, 16, 17, 33, 65, 129, 257, 513, 1025, 2049];
    assert_eq!(sizes.map(|size| Format::Blocks.words(size)), [0, 256, 256, 342, 410, 456, 512, 586, 683, 820, 820]);
    assert_eq!([1, 17].map(|size| Format::SpanningBlocks.words(size)), [256, 320]);
    assert_eq!([1, 2, 3, 5, 9, 64].map(|size| Format::Biomes.bits(size)), [0, 1, 2, 3, 4, 6]);
}

#[test]
fn vector_and_portable_paths_equal_a_plain_model_at_every_width() {
    let sizes = (1..=16).flat_map(|bits| [(1 << (bits - 1)) + 1, 1 << bits]).chain([1, 7, 12, 21, 48, 96, 97]);
    for (size, format) in
        sizes.flat_map(|size| [Format::Biomes, Format::Blocks, Format::SpanningBlocks].map(|format| (size, format)))
    {
        for cells in [scattered(format.cells(), size), vec![(size - 1) as u16; format.cells()]] {
            let bytes = plainly_packed(&cells, format.bits(size), format == Format::SpanningBlocks);
            let packed: Vec<u8> =
                format.pack(size, &cells).unwrap().iter().flat_map(|word| word.to_be_bytes()).collect();
            assert!(packed == bytes, "{format:?} {size}");
            let mut expected = vec![0; size];
            cells.iter().for_each(|&cell| expected[usize::from(cell)] += 1);
            let vector = Packed::new(format, size, &bytes).unwrap();
            for path in [vector, vector.portable()] {
                let mut counts = vec![9];
                path.count(&mut counts).unwrap();
                assert!(path.to_vec().unwrap() == cells && counts == expected, "{format:?} {size}");
            }
            assert!((0..cells.len()).all(|cell| vector.get(cell).unwrap() == cells[cell]));
        }
    }
}

#[test]
fn an_index_past_the_palette_is_named_and_padding_is_ignored() {
    for (size, cell) in [(3, 0), (15, 4095), (17, 4095), (17, 2000), (300, 4090)] {
        let mut cells = vec![0; 4096];
        cells[cell] = size as u16;
        let bytes = plainly_packed(&cells, Format::Blocks.bits(size), false);
        let vector = Packed::new(Format::Blocks, size, &bytes).unwrap();
        let message = format!("cell {cell} holds index {size}, past a palette of {size}");
        for path in [vector, vector.portable()] {
            assert_eq!(path.to_vec().unwrap_err().to_string(), message);
            assert_eq!(path.count(&mut Vec::new()).unwrap_err().to_string(), message);
        }
    }
    let mut padded = [0xf0, 0, 0, 0, 0, 0, 0, 0].repeat(342);
    padded[341 * 8..][..5].fill(0xff);
    assert_eq!(Packed::new(Format::Blocks, 17, &padded).unwrap().to_vec().unwrap(), [0; 4096]);
}

#[test]
fn cells_widen_only_when_they_must_and_narrow_on_request() {
    let mut section = Container::filled(0u16);
    for value in 1..4096 {
        section.set(usize::from(value), value);
        assert_eq!(section.bits(), [4, 8, 16][usize::from(value > 15) + usize::from(value > 255)]);
    }
    (16..4096).for_each(|cell| _ = section.set(cell, 0));
    assert_eq!(section.bits(), 16);
    section.compact();
    assert_eq!(section.bits(), 4);
    // The palette is full, yet a value's last cell can take any new value, and a freed slot is reused.
    (100..40_000).for_each(|value| _ = section.set(5, value));
    section.set(6, 0);
    section.set(99, 77);
    assert_eq!((section.bits(), section.counts().count()), (4, 16));
    (0..100).for_each(|cell| _ = section.set(cell, 0));
    assert_eq!((section.bits(), section.pack(Format::Blocks).unwrap()), (0, (vec![0], vec![])));
}

#[test]
fn loading_merges_repeated_entries() {
    let section = Container::from_indexes(&['a', 'z', 'a'], &[0, 2].repeat(2048)).unwrap();
    assert_eq!((section.bits(), section.get(1)), (0, 'a'));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_container_behaves_as_a_plain_array(
        values in prop::sample::select(vec![2u16, 15, 17, 40, 300, 9000]),
        cells in prop::sample::select(vec![3usize, 20, 300, 4096]),
        steps in prop::collection::vec(any::<(usize, u16)>(), 3000),
    ) {
        let (mut section, mut plain) = (Container::filled(0), [0; 4096]);
        for (step, (cell, value)) in steps.into_iter().enumerate() {
            let (cell, value) = (cell % cells, value % values);
            prop_assert_eq!(section.set(cell, value), std::mem::replace(&mut plain[cell], value));
            if step == 1500 {
                section.compact();
            }
        }
        let (palette, indexes) = section.to_indexes();
        prop_assert!(indexes.iter().map(|&index| palette[usize::from(index)]).eq(plain));
        prop_assert_eq!(palette.len(), plain.iter().collect::<std::collections::HashSet<_>>().len());
        prop_assert!(section.counts().all(|(value, count)| plain.iter().filter(|&&cell| cell == value).count() == count));
    }
}

#[test]
fn nibbles_unpack_into_a_buffer_of_any_alignment() {
    let cells: Vec<u16> = (0..4096u32).map(|cell| (cell.wrapping_mul(2_654_435_761) >> 28) as u16 % 15).collect();
    let pack = |cells: &[u16]| {
        let word =
            |cells: &[u16]| cells.iter().rev().fold(0u64, |word, &cell| word << 4 | u64::from(cell)).to_be_bytes();
        cells.chunks(16).flat_map(word).collect::<Vec<_>>()
    };
    let mut buffer = vec![0; 4096 + 16];
    for offset in 0..16 {
        let output = &mut buffer[offset..][..4096];
        Packed::new(Format::Blocks, 15, &pack(&cells)).unwrap().unpack(output).unwrap();
        assert_eq!(output, cells);
        for stray in [0, 15, 16, 2000, 4079, 4080, 4095] {
            let mut cells = cells.clone();
            cells[stray] = 15;
            assert!(Packed::new(Format::Blocks, 15, &pack(&cells)).unwrap().unpack(output).is_err());
        }
    }
}
