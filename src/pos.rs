//! Positions of blocks, chunks and regions. All floor division is here.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A block's position in a dimension.
///
/// ```
/// use chunkproof::{BlockPos, ChunkPos};
///
/// let pos = BlockPos::new(-1, -64, 16);
/// assert_eq!((pos.chunk(), pos.section_y()), (ChunkPos::new(-1, 1), -4));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlockPos {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

impl BlockPos {
    /// The block at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The chunk that holds it.
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x >> 4, self.z >> 4)
    }

    /// The `Y` of the section that holds it.
    pub const fn section_y(self) -> i32 {
        self.y >> 4
    }

    /// Its index among a section's 4,096 blocks.
    pub const fn cell(self) -> usize {
        ((self.y & 15) << 8 | (self.z & 15) << 4 | self.x & 15) as usize
    }

    /// The index of its biome among a section's 64.
    pub const fn biome_cell(self) -> usize {
        ((self.y & 12) << 2 | self.z & 12 | (self.x & 12) >> 2) as usize
    }

    /// The position moved, wrapping as Java's integers do.
    #[must_use]
    pub const fn offset(self, x: i32, y: i32, z: i32) -> Self {
        Self::new(self.x.wrapping_add(x), self.y.wrapping_add(y), self.z.wrapping_add(z))
    }
}

impl From<(i32, i32, i32)> for BlockPos {
    fn from((x, y, z): (i32, i32, i32)) -> Self {
        Self::new(x, y, z)
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// A chunk's position in a dimension.
///
/// ```
/// use chunkproof::{ChunkPos, RegionPos};
///
/// let pos = ChunkPos::new(-1, 33);
/// assert_eq!((pos.region(), pos.slot()), (RegionPos::new(-1, 1), 63));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkPos {
    /// East, in chunks.
    pub x: i32,
    /// South, in chunks.
    pub z: i32,
}

impl ChunkPos {
    /// The chunk at these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The region that holds it.
    pub const fn region(self) -> RegionPos {
        RegionPos::new(self.x >> 5, self.z >> 5)
    }

    /// Its index among a region's 1,024 slots.
    pub const fn slot(self) -> usize {
        ((self.z & 31) << 5 | self.x & 31) as usize
    }

    /// The block in a cell of one of its sections.
    pub const fn block(self, section_y: i32, cell: usize) -> BlockPos {
        let cell = cell as i32;
        BlockPos::new(self.x << 4 | cell & 15, section_y << 4 | cell >> 8 & 15, self.z << 4 | cell >> 4 & 15)
    }

    /// The lowest corner of a biome cell of one of its sections.
    pub const fn biome_block(self, section_y: i32, cell: usize) -> BlockPos {
        self.block(section_y, (cell & 48) << 6 | (cell & 12) << 4 | (cell & 3) << 2)
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

/// The position of a region, a square of 32 by 32 chunks.
///
/// ```
/// use chunkproof::{ChunkPos, RegionPos};
///
/// assert_eq!(RegionPos::new(-1, 0).chunk(33), ChunkPos::new(-31, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RegionPos {
    /// East, in regions.
    pub x: i32,
    /// South, in regions.
    pub z: i32,
}

impl RegionPos {
    /// The region at these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk in one of its 1,024 slots.
    pub const fn chunk(self, slot: usize) -> ChunkPos {
        let slot = slot as i32;
        ChunkPos::new(self.x << 5 | slot & 31, self.z << 5 | slot >> 5 & 31)
    }

    /// Whether the coordinates of its chunks fit in 32 bits.
    pub(crate) fn is_in_range(self) -> bool {
        self.chunk(0).region() == self
    }
}

impl fmt::Display for RegionPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}
