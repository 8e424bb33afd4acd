//! Looking at text through a window of fixed size, so that nothing branches on a string's length.

use std::array;

/// Masks that keep the first n of 32 bytes, starting at 32 - n.
static KEEP: [u8; 64] = *[[0xff; 32], [0; 32]].as_flattened().first_chunk().unwrap();

#[inline(always)]
fn keep(len: usize) -> &'static [u8; 32] {
    KEEP[32 - len..].first_chunk().expect("the table has 32 bytes from any start")
}

/// Whether the first `len` bytes, at most 32, are ASCII without NUL.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn starts_plain(window: &[u8; 32], len: usize) -> bool {
    use std::arch::x86_64::{_mm_cmpgt_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_setzero_si128};

    // SAFETY: every x86-64 processor has SSE2, and each load reads 16 of the window's bytes.
    let plain = |half: &[u8]| unsafe {
        _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_loadu_si128(half.as_ptr().cast()), _mm_setzero_si128())) as u32
    };
    (plain(&window[..16]) | plain(&window[16..]) << 16).trailing_ones() as usize >= len
}

/// Whether the first `len` bytes, at most 32, are ASCII without NUL.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn starts_plain(window: &[u8; 32], len: usize) -> bool {
    super::mutf8::is_plain(&window[..len])
}

/// The first `len` bytes, at most 32, and then zeros.
#[inline(always)]
pub(super) fn start(window: &[u8; 32], len: usize) -> [u8; 32] {
    let keep = keep(len);
    array::from_fn(|at| window[at] & keep[at])
}

/// How many bytes at the start are known to be ASCII. It reads whole windows, and stops soon after `enough`.
#[inline(always)]
pub(super) fn ascii_start(bytes: &[u8], enough: usize) -> usize {
    let mut known = 0;
    for window in bytes.as_chunks().0 {
        if !window.is_ascii() {
            return known + high_bits(window).trailing_zeros() as usize;
        }
        known += 64;
        if known >= enough {
            break;
        }
    }
    known
}

/// The top bit of each byte.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code)]
fn high_bits(window: &[u8; 64]) -> u64 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};

    // SAFETY: every x86-64 processor has SSE2, and each load reads 16 of the window's bytes.
    let high =
        |at: usize| u64::from(unsafe { _mm_movemask_epi8(_mm_loadu_si128(window[at..].as_ptr().cast())) } as u16) << at;
    high(0) | high(16) | high(32) | high(48)
}

/// The top bit of each byte.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn high_bits(window: &[u8; 64]) -> u64 {
    let high = |word: &[u8; 8]| {
        ((u64::from_le_bytes(*word) >> 7 & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    u64::from_le_bytes(array::from_fn(|at| high(&window.as_chunks().0[at])))
}
