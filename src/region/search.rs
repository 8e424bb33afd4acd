//! Finding records without the header.

use super::header::{Location, SECTOR};
use super::{MAX_INLINE, RECORD_HEAD, Region};
use crate::compression::Codec;
use crate::error::Result;

impl Region {
    /// Every sector that starts as an inline record does: with a length, a codec, and that codec's first bytes.
    /// Some will be stale, and some partly overwritten.
    pub(crate) fn search(&self) -> Result<Vec<Location>> {
        let mut found = Vec::new();
        for sector in 2..self.size().div_ceil(SECTOR as u64).min(1 << 24) as u32 {
            let mut head = [0; RECORD_HEAD + 8];
            let offset = Location { sector, count: 1 }.offset();
            let held = (self.size() - offset).min(head.len() as u64) as usize;
            self.read_at(offset, &mut head[..held])?;
            let [a, b, c, d, id, data @ ..] = head;
            let length = u32::from_be_bytes([a, b, c, d]) as usize;
            let plausible = |codec| Codec::detect(&data) == codec && (codec != Codec::None || data[0] == 10);
            if (2..=MAX_INLINE + 1).contains(&length) && Codec::from_id(id).is_some_and(plausible) {
                found.push(Location { sector, count: (length + 4).div_ceil(SECTOR) as u8 });
            }
        }
        Ok(found)
    }
}
