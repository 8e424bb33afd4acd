//! Packing, unpacking and counting in plain Rust, for any processor.

use super::BLOCK_CELLS;

/// Calls the version of a function that is compiled for one width, so that its shifts are constants.
macro_rules! by_width {
    ($bits:expr, $function:ident $arguments:tt) => {
        by_width!($bits, $function $arguments, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    };
    ($bits:expr, $function:ident $arguments:tt, $($width:literal)*) => {
        match $bits {
            $($width => $function::<$width, { 64 / $width }> $arguments,)*
            _ => unreachable!("an index has 1 to 16 bits"),
        }
    };
}

pub(super) fn largest(cells: &[u16]) -> u16 {
    // Every vector unit has a signed 16-bit maximum; not all have an unsigned one.
    cells.iter().fold(i16::MIN, |largest, &cell| largest.max(cell as i16 ^ i16::MIN)) as u16 ^ 0x8000
}

/// The value that starts at bit `at`, which may run into the next word.
#[inline]
pub(super) fn value_at(words: &[[u8; 8]], at: usize, bits: usize) -> u16 {
    let word = |index: usize| u128::from(words.get(index).map_or(0, |word| u64::from_be_bytes(*word)));
    ((word(at / 64 + 1) << 64 | word(at / 64)) >> (at % 64)) as u16 & (u16::MAX >> (16 - bits))
}

pub(super) fn unpack_spanning(bits: usize, words: &[[u8; 8]], cells: &mut [u16]) {
    for (cell, index) in cells.iter_mut().enumerate() {
        *index = value_at(words, cell * bits, bits);
    }
}

/// Returns the largest index.
pub(super) fn unpack_padded(bits: usize, words: &[[u8; 8]], cells: &mut [u16]) -> u16 {
    if let (4, Ok(words)) = (bits, words.try_into()) {
        return unpack_nibbles(words, cells);
    }
    by_width!(bits, unpack_width(words, cells));
    largest(cells)
}

/// Nine in ten packed sections are this wide. Each loop is one that the compiler vectorises on any processor.
#[inline(never)]
fn unpack_nibbles(words: &[[u8; 8]; BLOCK_CELLS / 16], cells: &mut [u16]) -> u16 {
    let mut largest = [0; 16];
    for (words, cells) in words.as_chunks::<8>().0.iter().zip(cells.as_chunks_mut::<128>().0) {
        // Hidden from the optimiser, whose vector code for reversing bytes is slow.
        let bytes = words.map(|word| std::hint::black_box(u64::from_be_bytes(word)).to_le_bytes());
        let pairs = nibbles::<64>(bytes.as_flattened());
        for (cells, nibbles) in cells.as_chunks_mut::<16>().0.iter_mut().zip(pairs.as_flattened().as_chunks::<16>().0) {
            *cells = nibbles.map(u16::from);
            largest = std::array::from_fn(|at| nibbles[at].max(largest[at]));
        }
    }
    largest.into_iter().fold(0, u8::max).into()
}

/// The 4-bit values of `N` bytes, in a byte each: of each stored byte the low half, then the high one.
#[inline(always)]
pub(crate) fn nibbles<const N: usize>(bytes: &[u8]) -> [[u8; 2]; N] {
    let mut pairs = [[0; 2]; _];
    for (pair, &byte) in pairs.iter_mut().zip(bytes) {
        *pair = ((u16::from(byte) | u16::from(byte) << 4) & 0x0f0f).to_le_bytes();
    }
    pairs
}

fn unpack_width<const BITS: usize, const EACH: usize>(words: &[[u8; 8]], cells: &mut [u16]) {
    let spread = |word: &[u8; 8], cells: &mut [u16]| {
        let word = u64::from_be_bytes(*word);
        for (place, cell) in cells.iter_mut().enumerate() {
            *cell = (word >> (place * BITS)) as u16 & (u16::MAX >> (16 - BITS));
        }
    };
    let (whole, rest) = cells.as_chunks_mut::<EACH>();
    words.iter().zip(whole).for_each(|(word, cells)| spread(word, cells));
    spread(&words[words.len() - 1], rest);
}

pub(super) fn pack_padded(bits: usize, cells: &[u16], words: &mut [i64]) {
    by_width!(bits, pack_width(cells, words));
}

fn pack_width<const BITS: usize, const EACH: usize>(cells: &[u16], words: &mut [i64]) {
    let gather = |cells: &[u16]| {
        cells.iter().enumerate().fold(0, |word, (place, &cell)| word | i64::from(cell) << (place * BITS))
    };
    let (whole, rest) = cells.as_chunks::<EACH>();
    words.iter_mut().zip(whole).for_each(|(word, cells)| *word = gather(cells));
    words[words.len() - 1] |= gather(rest);
}

pub(super) fn pack_spanning(bits: usize, cells: &[u16], words: &mut [i64]) {
    // Four values fit a word at any width, and a section's bits fill a whole number of words.
    let (mut pending, mut filled, mut word) = (0u128, 0, 0);
    for &[a, b, c, d] in cells.as_chunks::<4>().0 {
        let four = u64::from(a) | u64::from(b) << bits | u64::from(c) << (2 * bits) | u64::from(d) << (3 * bits);
        pending |= u128::from(four) << filled;
        filled += 4 * bits;
        if filled >= 64 {
            words[word] = pending as i64;
            (pending, filled, word) = (pending >> 64, filled - 64, word + 1);
        }
    }
}

/// Adds the nibbles of each value that has a place in `counts`.
pub(super) fn count_nibbles(words: &[[u8; 8]], counts: &mut [u16]) {
    // Two tallies, so that a run of one value is not one chain of dependent stores.
    let mut pairs = [[0u16; 256]; 2];
    for word in words {
        for (place, &byte) in word.iter().enumerate() {
            pairs[place % 2][usize::from(byte)] += 1;
        }
    }
    for (value, count) in counts.iter_mut().enumerate() {
        let both = |byte: usize| pairs[0][byte] + pairs[1][byte];
        *count += (0..16).map(|other| both(value << 4 | other) + both(other << 4 | value)).sum::<u16>();
    }
}

pub(super) fn count_cells(cells: &[u16], counts: &mut [u16]) {
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
}
