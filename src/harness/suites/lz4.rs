//! The end of an LZ4 stream, which the `nbt` and `region` suites both judge.

use crate::harness::Rule;

pub(super) const END_MARK: Rule = Rule::quirk("lz4-end-mark", "The game closes an LZ4 stream with an end mark.");
pub(super) const END_MARK_SIZE: usize = 21;

/// The bytes where the end mark should be.
pub(super) fn ending(stream: &[u8]) -> &[u8] {
    &stream[stream.len().saturating_sub(END_MARK_SIZE)..]
}

pub(super) fn is_closed(stream: &[u8]) -> bool {
    ending(stream).starts_with(b"LZ4Block") && stream.ends_with(&[0; 12])
}
