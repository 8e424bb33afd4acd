//! Searching and renumbering 4-bit indexes without unpacking them. Nine in ten packed sections are this wide.

use std::array;

const EACH_NIBBLE: u64 = 0x1111_1111_1111_1111;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Whether every index is below `bound`, which is at most 16.
#[inline]
pub(super) fn all_below(words: &[u8], bound: usize) -> bool {
    let words = words.as_chunks::<8>().0.iter().map(|&word| u64::from_ne_bytes(word));
    words.fold(0, |any, word| any | carries(word, bound) | carries(word >> 4, bound)) & (16 * EACH_BYTE) == 0
}

/// Bit 4 of each byte tells whether its low nibble is at least `bound`.
#[inline(always)]
fn carries(word: u64, bound: usize) -> u64 {
    (word & (15 * EACH_BYTE)) + (16 - bound as u64) * EACH_BYTE
}

/// How many indexes are used, if their first uses are in order from 0, as they are in what the game saves.
pub(super) fn used_in_order(words: &[u8]) -> Option<usize> {
    let mut used = 0;
    for run in words.as_chunks::<64>().0 {
        if all_below(run, used) {
            continue;
        }
        for word in run.as_chunks::<8>().0 {
            let mut cells = u64::from_be_bytes(*word);
            while !all_below(&cells.to_ne_bytes(), used) {
                let too_large = |half: u64| carries(half, used) & (16 * EACH_BYTE);
                cells >>= (too_large(cells) >> 4 | too_large(cells >> 4)).trailing_zeros();
                used += (cells & 15 == used as u64).then_some(1)?;
            }
        }
    }
    Some(used)
}

/// The first cell of a section that holds `index`.
pub(super) fn first_cell(words: &[u8], index: usize) -> Option<usize> {
    // Sets the top bit of the lowest nibble that holds it, and of none below.
    let hits = |word: u64| {
        let word = word ^ (index as u64 * EACH_NIBBLE);
        word.wrapping_sub(EACH_NIBBLE) & !word & (8 * EACH_NIBBLE)
    };
    let words = words.as_chunks::<8>().0;
    let any = |run: &[[u8; 8]; 8]| run.iter().fold(0, |any, &word| any | hits(u64::from_ne_bytes(word))) != 0;
    let start = words.as_chunks::<8>().0.iter().position(any)? * 8;
    let mut each = words[start..].iter().map(|&word| hits(u64::from_be_bytes(word))).enumerate();
    each.find(|&(_, hits)| hits != 0).map(|(word, hits)| (start + word) * 16 + hits.trailing_zeros() as usize / 4)
}

/// Appends the words with each index replaced by its item of `new`.
pub(super) fn renumber(words: &[u8], new: &[u16], out: &mut Vec<u8>) {
    let nibbles: [u8; 16] = array::from_fn(|index| new.get(index).map_or(0, |&new| new as u8 & 15));
    let mut pairs = [0; 256];
    for (row, high) in pairs.as_chunks_mut::<16>().0.iter_mut().zip(nibbles) {
        *row = (u128::from_ne_bytes(nibbles) | u128::from_ne_bytes([high << 4; 16])).to_ne_bytes();
    }
    let start = out.len();
    out.extend_from_slice(words);
    for word in out[start..].as_chunks_mut::<8>().0 {
        for pair in word {
            *pair = pairs[usize::from(*pair)];
        }
    }
}
