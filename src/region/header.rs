//! The first two sectors: where each chunk lies, and when it was saved.

use std::ops::Range;

/// The unit in which a region file is allotted.
pub const SECTOR: usize = 4096;
pub(crate) const SLOTS: usize = 1024;
pub(super) const HEADER: usize = 2 * SECTOR;

/// A slot's entry in the header, as stored: it may be impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The first sector. The header takes 0 and 1.
    pub sector: u32,
    /// How many sectors.
    pub count: u8,
}

impl Location {
    /// The sectors that it claims.
    pub fn sectors(self) -> Range<u32> {
        self.sector..self.sector + u32::from(self.count)
    }

    /// Where its first sector starts in the file.
    pub fn offset(self) -> u64 {
        u64::from(self.sector) * SECTOR as u64
    }
}

#[derive(Clone)]
pub(super) struct Header(pub Box<[u8; HEADER]>);

impl Header {
    pub fn empty() -> Self {
        Self(Box::new([0; HEADER]))
    }

    fn word(&self, index: usize) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[index])
    }

    pub fn location(&self, slot: usize) -> Option<Location> {
        let word = self.word(slot);
        (word != 0).then_some(Location { sector: word >> 8, count: word as u8 })
    }

    /// The slots in use, in order.
    pub fn locations(&self) -> impl Iterator<Item = (usize, Location)> + '_ {
        (0..SLOTS).filter_map(|slot| Some((slot, self.location(slot)?)))
    }

    pub fn timestamp(&self, slot: usize) -> i32 {
        self.word(SLOTS + slot) as i32
    }

    pub fn set(&mut self, slot: usize, location: Option<Location>, timestamp: i32) {
        let words = self.0.as_chunks_mut().0;
        words[slot] = location.map_or(0, |at| at.sector << 8 | u32::from(at.count)).to_be_bytes();
        words[SLOTS + slot] = timestamp.to_be_bytes();
    }

    /// Each slot that shares a sector with another, paired with one such other, in slot order.
    pub fn overlaps(&self) -> Vec<(usize, usize)> {
        let mut claims: Vec<_> = self.locations().filter(|(_, at)| at.sector >= 2 && at.count > 0).collect();
        claims.sort_unstable_by_key(|&(slot, at)| (at.sector, slot));
        let (mut pairs, mut furthest) = (Vec::new(), (0, 0));
        for (slot, at) in claims {
            let (end, holder) = furthest;
            if at.sector < end {
                pairs.extend([(slot, holder), (holder, slot)]);
            }
            if at.sectors().end > end {
                furthest = (at.sectors().end, slot);
            }
        }
        pairs.sort_by_key(|pair| pair.0);
        pairs.dedup_by_key(|pair| pair.0);
        pairs
    }
}
