//! Decimal digits, eight at a time, and floats as Java prints them.
//!
//! Most of a chunk's text is the items of its arrays, so these decide the speed of SNBT.

use std::{fmt::LowerExp, io::Write};

const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
const EIGHT_DIGITS: u64 = 100_000_000;

/// The value and length of the digits at `start`. `None` if there are none, they overflow, or the text ends soon.
#[inline(always)]
pub(super) fn read(bytes: &[u8], start: usize) -> Option<(u64, usize)> {
    const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, EIGHT_DIGITS];
    let (mut sum, mut length) = (0u64, 0);
    loop {
        let word = u64::from_le_bytes(*bytes.get(start + length..)?.first_chunk()?) ^ ZEROS;
        let others = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080;
        let digits = others.trailing_zeros() as usize / 8;
        if digits == 0 {
            return (length > 0).then_some((sum, length));
        }
        // Shifting out what is not a digit leaves zeros in front. Neighbours then join: pairs, fours, eights.
        let word = word << (64 - 8 * digits);
        let word = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let word = word.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        let value = word.wrapping_mul(10_000 << 32 | 1) >> 32;
        sum = if length == 0 { value } else { sum.checked_mul(POWERS[digits])?.checked_add(value)? };
        length += digits;
        if digits < 8 {
            return Some((sum, length));
        }
    }
}

/// The eight digits of a number below 10^8, one a byte, the first in the lowest.
#[inline(always)]
const fn spread(n: u64) -> u64 {
    let fours = (n / 10_000) | (n % 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let pairs = high | (fours - high * 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (pairs - tens * 10) << 8
}

/// The text of a number below 10^8, with its length.
#[inline(always)]
const fn short(n: u64) -> (u64, usize) {
    let digits = spread(n);
    let leading = (digits | 1 << 56).trailing_zeros() / 8;
    ((digits | ZEROS) >> (8 * leading), 8 - leading as usize)
}

/// Room for any integer, its suffix and its separator, with slack for writing whole words.
pub(super) const ROOM: usize = 32;

/// Writes an integer at the start of `room`, and gives its length.
#[inline(always)]
pub(super) fn write(room: &mut [u8; ROOM], n: i64) -> usize {
    room[0] = b'-';
    let mut at = usize::from(n < 0);
    let mut put = |(text, length): (u64, usize)| {
        room[at..at + 8].copy_from_slice(&text.to_le_bytes());
        at += length;
    };
    let full = |n| (spread(n) | ZEROS, 8);
    let n = n.unsigned_abs();
    let (high, low) = (n / EIGHT_DIGITS, n % EIGHT_DIGITS);
    if high == 0 {
        put(short(n));
    } else if high < EIGHT_DIGITS {
        put(short(high));
        put(full(low));
    } else {
        put(short(high / EIGHT_DIGITS));
        put(full(high % EIGHT_DIGITS));
        put(full(low));
    }
    at
}

/// Each item of a byte array as `-12B, `, with the length up to its comma in the last byte.
pub(super) static BYTE_ITEMS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut text, mut length) = short((byte as i8).unsigned_abs() as u64);
        if byte > 127 {
            (text, length) = (text << 8 | b'-' as u64, length + 1);
        }
        table[byte] = (text | u64::from_le_bytes(*b"B, \0\0\0\0\0") << (8 * length)).to_le_bytes();
        table[byte][7] = length as u8 + 2;
        byte += 1;
    }
    table
};

/// Java's name for NaN or an infinity.
pub(super) fn non_finite_name(x: f64) -> &'static str {
    if x.is_nan() { "NaN" } else { ["Infinity", "-Infinity"][usize::from(x < 0.0)] }
}

/// Appends a finite float as Java 19 and later print it.
#[inline]
pub(super) fn write_float<F: ryu::Float + LowerExp + Into<f64>>(out: &mut Vec<u8>, x: F) {
    let mut buffer = ryu::Buffer::new();
    let shortest = buffer.format_finite(x);
    let size = x.into().abs();
    if size == 0.0 || (1e-3..1e7).contains(&size) {
        out.extend_from_slice(shortest.as_bytes());
    } else if size < 1e-37 && !shortest.contains('.') {
        // Java prints at least two digits, and for the tiniest values the closest second digit is not 0.
        write_scientific(out, &format!("{x:.1e}"));
    } else {
        write_scientific(out, shortest);
    }
}

/// Respells a decimal as `-1.25E-7`.
fn write_scientific(out: &mut Vec<u8>, decimal: &str) {
    let unsigned = decimal.trim_start_matches('-');
    out.extend_from_slice(&decimal.as_bytes()[..decimal.len() - unsigned.len()]);
    let (mantissa, exponent) = unsigned.split_once('e').unwrap_or((unsigned, "0"));
    let point = mantissa.find('.').unwrap_or(mantissa.len());
    let significant = mantissa.trim_start_matches(['0', '.']);
    let first = mantissa.len() - significant.len();
    let exponent = exponent.parse().unwrap_or(0) + point as i32 - first as i32 - i32::from(first < point);
    let (lead, rest) = significant.trim_end_matches(['0', '.']).split_at(1);
    out.extend_from_slice(&[lead.as_bytes()[0], b'.']);
    out.extend(if rest.is_empty() { "0" } else { rest }.bytes().filter(u8::is_ascii_digit));
    write!(out, "E{exponent}").expect("a Vec takes any bytes");
}
