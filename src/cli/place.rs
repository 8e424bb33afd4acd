//! The `X Y Z` and `BLOCK [key=value]…` arguments that block commands share.

use chunkproof::{BlockPos, BlockState, Result};

/// A block's position in its dimension.
#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct At {
    /// Block coordinate, east
    #[arg(allow_negative_numbers = true)]
    x: i32,
    /// Block coordinate, up
    #[arg(allow_negative_numbers = true)]
    y: i32,
    /// Block coordinate, south
    #[arg(allow_negative_numbers = true)]
    z: i32,
}

impl From<At> for BlockPos {
    fn from(At { x, y, z }: At) -> Self {
        Self::new(x, y, z)
    }
}

/// A block state to put somewhere.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct NewBlock {
    /// Such as oak_log, mod:ore or "oak_log[axis=x]"; before 1.13, ID:DATA
    block: String,
    /// Its properties
    #[arg(value_name = "KEY=VALUE")]
    properties: Vec<String>,
}

impl NewBlock {
    pub fn state(&self) -> Result<BlockState> {
        let more = self.properties.join(",");
        match self.block.strip_suffix(']') {
            _ if more.is_empty() => self.block.parse(),
            Some(open) => format!("{open},{more}]").parse(),
            None => format!("{}[{more}]", self.block).parse(),
        }
    }
}
