//! Finding records without the header.

use super::header::{HEADER, Location, SECTOR};
use super::{MAX_INLINE, RECORD_HEAD, Region, SLOTS, external_name};
use crate::compression::Codec;
use crate::error::{Error, Result};
use crate::text::counted;

impl Region {
    /// A header with no entries is sound unless it should have some. `may_empty` is for entity regions: the game
    /// clears an entity chunk that has emptied, stamps its slot, and leaves its record behind.
    pub(crate) fn refuse_lost_header(&self, may_empty: bool) -> Result<()> {
        if self.chunks().next().is_some() || self.size() <= HEADER as u64 {
            return Ok(());
        }
        let mut slots = (0..SLOTS).map(|slot| self.pos().chunk(slot));
        let stamped = slots.clone().any(|pos| self.timestamp(pos) != 0);
        if may_empty && stamped {
            return Ok(());
        }
        let why = match self.search()?.len() as u64 {
            0 if slots.any(|pos| self.path().with_file_name(external_name(pos)).exists()) => {
                "the region has .mcc files".into()
            }
            0 if stamped => return Ok(()),
            // What a crash leaves of a file whose size reached the disk before its data did.
            0 => format!("{} follow it", counted(self.size() - HEADER as u64, "byte")),
            records => format!("the sectors hold {}", counted(records, "record")),
        };
        Err(Error::malformed(format!("the header lists no chunks, but {why}")))
    }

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
