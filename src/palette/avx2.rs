//! Unpacking and counting a section's 4,096 blocks with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::{array, mem};

use super::BLOCK_CELLS;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    /// Counting takes a pass for every two entries; past this many, a plain histogram is faster.
    pub const MOST_COUNTED: usize = 96;

    #[inline]
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Returns the largest index, or `None` for a width that this cannot do.
    pub fn unpack(self, bits: usize, spanning: bool, words: &[[u8; 8]], cells: &mut [u16]) -> Option<u16> {
        // At 11 bits, and past 12, some values touch three bytes.
        if !matches!(bits, 4..=10 | 12) {
            return None;
        }
        // SAFETY: `self` exists only where AVX2 does.
        Some(unsafe {
            match (bits, spanning) {
                (4, _) => unpack_padded::<16>(4, words, cells),
                (_, true) => unpack_spanning(bits, words, cells),
                (5, _) => unpack_padded::<12>(5, words, cells),
                _ => unpack_padded::<0>(bits, words, cells),
            }
        })
    }

    /// Sets the count of each 4-bit value that has a place in `counts`.
    pub fn count_nibbles(self, bytes: &[u8], counts: &mut [u16]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { count_nibbles(bytes, counts) }
    }

    /// Sets the count of each value. Every cell must be below `counts.len()`, which is at most [`Self::MOST_COUNTED`].
    pub fn count_cells(self, cells: &[u16], counts: &mut [u16]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { count_cells(cells, counts) }
    }
}

#[inline(always)]
fn from_bytes(bytes: [u8; 32]) -> __m256i {
    // SAFETY: the sizes match, and every bit pattern is valid in both.
    unsafe { mem::transmute(bytes) }
}

#[inline(always)]
fn from_lanes(lanes: [u16; 16]) -> __m256i {
    // SAFETY: as in `from_bytes`.
    unsafe { mem::transmute(lanes) }
}

#[inline(always)]
fn to_lanes(vector: __m256i) -> [u16; 16] {
    // SAFETY: as in `from_bytes`.
    unsafe { mem::transmute(vector) }
}

/// Moves consecutive values out of each 16-byte half of a vector, and into 16-bit lanes.
struct Spreader {
    /// Picks the two bytes that hold each lane's value.
    shuffle: __m256i,
    /// Multiplying lifts each value to the top of its lane.
    lift: __m256i,
    /// Shifting by this leaves the value alone.
    lower: __m128i,
}

impl Spreader {
    /// `start` gives the first bit of a lane's value, and `place` the position of a byte by its significance.
    #[target_feature(enable = "avx2")]
    fn new(bits: usize, start: impl Fn(usize) -> Option<usize>, place: impl Fn(usize) -> usize) -> Self {
        let pick = |byte: usize| start(byte / 2).map_or(0x80, |bit| place(bit / 8 + byte % 2) as u8 & 15);
        Self {
            shuffle: from_bytes(array::from_fn(pick)),
            lift: from_lanes(array::from_fn(|lane| start(lane).map_or(0, |bit| 1 << (16 - bits - bit % 8)))),
            lower: _mm_cvtsi32_si128(16 - bits as i32),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn spread(&self, bytes: __m256i) -> __m256i {
        _mm256_srl_epi16(_mm256_mullo_epi16(_mm256_shuffle_epi8(bytes, self.shuffle), self.lift), self.lower)
    }
}

/// `EACH`, unless it is 0, is the number of values in a word. Knowing it lets the commonest widths be unrolled.
#[target_feature(enable = "avx2")]
fn unpack_padded<const EACH: usize>(bits: usize, words: &[[u8; 8]], cells: &mut [u16]) -> u16 {
    let (bits, each) = 64usize.checked_div(EACH).map_or((bits, 64 / bits), |bits| (bits, EACH));
    let spreader = Spreader::new(bits, |lane| (lane < each).then_some(lane * bits), |byte| byte ^ 7);
    let spread = |word: &[u8; 8]| spreader.spread(_mm256_set1_epi64x(i64::from_ne_bytes(*word)));
    let mut largest = _mm256_setzero_si256();
    // Each store writes 16 lanes; the next overwrites those past this word's values.
    let (roomy, last) = words.split_at((cells.len() - 16) / each + 1);
    let mut store = |words: &[[u8; 8]], cells: &mut [u16]| {
        let mut own = _mm256_setzero_si256();
        for (index, word) in words.iter().enumerate() {
            let values = spread(word);
            own = _mm256_max_epu16(own, values);
            *cells[index * each..].first_chunk_mut().expect("these words have room") = to_lanes(values);
        }
        // Once a group, or each word would wait for the maximum of the one before.
        largest = _mm256_max_epu16(largest, own);
    };
    let (groups, rest) = roomy.as_chunks::<8>();
    for (index, group) in groups.iter().enumerate() {
        store(group, &mut cells[index * 8 * each..][..7 * each + 16]);
    }
    store(rest, &mut cells[groups.len() * 8 * each..]);
    let tail = &mut cells[roomy.len() * each..];
    for (word, cells) in last.iter().zip(tail.chunks_mut(each)) {
        cells.copy_from_slice(&to_lanes(spread(word))[..cells.len()]);
    }
    to_lanes(largest).iter().chain(&*tail).fold(0, |largest, &index| largest.max(index))
}

#[target_feature(enable = "avx2")]
fn unpack_spanning(bits: usize, words: &[[u8; 8]], cells: &mut [u16]) -> u16 {
    // With each word's bytes reversed the values are one stream of bits, in which eight take `bits` bytes.
    let mut stream = [[0u8; 8]; BLOCK_CELLS * 12 / 64 + 2];
    stream.iter_mut().zip(words).for_each(|(to, word)| *to = u64::from_be_bytes(*word).to_le_bytes());
    let stream = stream.as_flattened();
    let spreader = Spreader::new(bits, |lane| Some(lane % 8 * bits), |byte| byte);
    let mut largest = _mm256_setzero_si256();
    for (index, lanes) in cells.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let mut bytes = [0; 32];
        bytes[..16].copy_from_slice(&stream[2 * index * bits..][..16]);
        bytes[16..].copy_from_slice(&stream[(2 * index + 1) * bits..][..16]);
        let values = spreader.spread(from_bytes(bytes));
        largest = _mm256_max_epu16(largest, values);
        *lanes = to_lanes(values);
    }
    to_lanes(largest).into_iter().fold(0, u16::max)
}

#[target_feature(enable = "avx2")]
fn count_nibbles(bytes: &[u8], counts: &mut [u16]) {
    let low = _mm256_set1_epi8(15);
    let groups = bytes.as_chunks::<32>().0.as_chunks::<4>().0.iter().map(|group| {
        let [a, b, c, d] = group.map(from_bytes);
        let (even, odd) = (|v| _mm256_and_si256(v, low), |v| _mm256_and_si256(_mm256_srli_epi16::<4>(v), low));
        [even(a), odd(a), even(b), odd(b), even(c), odd(c), even(d), odd(d)]
    });
    tally(groups, counts);
}

#[target_feature(enable = "avx2")]
fn count_cells(cells: &[u16], counts: &mut [u16]) {
    for (sixteen, counts) in counts.chunks_mut(16).enumerate() {
        let first = _mm256_set1_epi8((sixteen * 16) as i8);
        // Values outside this sixteen get their top bit set, which a table look-up turns into 0.
        let narrow = |&[a, b]: &[[u16; 16]; 2]| {
            let bytes = _mm256_packus_epi16(from_lanes(a), from_lanes(b));
            _mm256_adds_epu8(_mm256_sub_epi8(bytes, first), _mm256_set1_epi8(0x70))
        };
        let groups =
            cells.as_chunks::<16>().0.as_chunks::<2>().0.as_chunks::<8>().0.iter().map(|[a, b, c, d, e, f, g, h]| {
                [narrow(a), narrow(b), narrow(c), narrow(d), narrow(e), narrow(f), narrow(g), narrow(h)]
            });
        tally(groups, counts);
    }
}

/// Counts the values 0 to 15 in 16 groups of 256 bytes, two values at a time: a table look-up gives
/// 0x01 for one and 0x10 for the other, and a group's eight vectors cannot overflow either nibble.
#[inline]
#[target_feature(enable = "avx2")]
fn tally(groups: impl Iterator<Item = [__m256i; 8]>, counts: &mut [u16]) {
    static TABLES: [[u8; 32]; 8] = {
        let mut tables = [[0; 32]; 8];
        let mut byte = 0;
        while byte < 32 {
            tables[byte % 16 / 2][byte] = if byte % 2 == 0 { 0x01 } else { 0x10 };
            byte += 1;
        }
        tables
    };
    let (zero, low) = (_mm256_setzero_si256(), _mm256_set1_epi8(15));
    let sums = &mut [[zero; 2]; 8][..counts.len().div_ceil(2)];
    for group in groups {
        for ([even, odd], table) in sums.iter_mut().zip(&TABLES) {
            let table = from_bytes(*table);
            let mut both = zero;
            for values in group {
                both = _mm256_add_epi8(both, _mm256_shuffle_epi8(table, values));
            }
            *even = _mm256_add_epi8(*even, _mm256_and_si256(both, low));
            *odd = _mm256_add_epi8(*odd, _mm256_and_si256(_mm256_srli_epi16::<4>(both), low));
        }
    }
    for (count, &sum) in counts.iter_mut().zip(sums.as_flattened()) {
        let quarters = to_lanes(_mm256_sad_epu8(sum, zero));
        *count = quarters[0] + quarters[4] + quarters[8] + quarters[12];
    }
}
