//! A fluid's height, which depends on the block above it.

use super::FluidState;
use crate::pos::BlockPos;

/// What the height rules ask of a world. They ask in the game's order, and stop at the first error.
pub trait FluidWorld {
    /// Why a query failed, such as an unloaded chunk.
    type Error;

    /// The fluid at a position.
    fn fluid_at(&mut self, pos: BlockPos) -> Result<FluidState, Self::Error>;

    /// Whether the block at a position has a sturdy down face.
    fn has_sturdy_down_face(&mut self, pos: BlockPos) -> Result<bool, Self::Error>;
}

impl FluidState {
    /// The height of this fluid at `pos`: 1 under fluid of its family, else its own height.
    /// The empty fluid gives 0 and asks the world nothing.
    pub fn height<W: FluidWorld + ?Sized>(self, world: &mut W, pos: BlockPos) -> Result<f32, W::Error> {
        let covered = !self.is_empty() && world.fluid_at(above(pos))?.fluid().is_same(self.fluid());
        Ok(if covered { 1.0 } else { self.own_height() })
    }

    /// The height that the camera sees. A source under a sturdy face fills its block, and that is
    /// asked first; otherwise it is [`height`](Self::height).
    pub fn camera_height<W: FluidWorld + ?Sized>(self, world: &mut W, pos: BlockPos) -> Result<f32, W::Error> {
        if self.is_source() && world.has_sturdy_down_face(above(pos))? {
            return Ok(1.0);
        }
        self.height(world, pos)
    }
}

/// Java's `int` wraps, so the block above the highest is the lowest.
fn above(pos: BlockPos) -> BlockPos {
    pos.offset(0, 1, 0)
}
