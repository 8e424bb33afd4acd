//! One tick, saved or live.

use crate::pos::BlockPos;

/// One of the game's seven priorities, from -3 to 3. Lower runs first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Priority(i8);

impl Priority {
    /// 0, which nearly every tick has.
    pub const NORMAL: Self = Self(0);

    /// The priority nearest to this number, as the game reads it.
    pub fn clamped(number: i32) -> Self {
        Self(number.clamp(-3, 3) as i8)
    }

    /// Its number.
    pub const fn get(self) -> i32 {
        self.0 as i32
    }
}

/// A tick as a chunk stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SavedTick<T> {
    /// The block or fluid type.
    pub kind: T,
    /// Its absolute position.
    pub pos: BlockPos,
    /// Game ticks from loading until it is due; negative if it is overdue.
    pub delay: i32,
    /// Its priority.
    pub priority: Priority,
}

/// A tick in a running world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tick<T> {
    /// The block or fluid type.
    pub kind: T,
    /// Its absolute position.
    pub pos: BlockPos,
    /// The game time at which it is due.
    pub trigger: i64,
    /// Its priority.
    pub priority: Priority,
    /// Its place among ticks of one priority: the game's sub-tick order.
    pub order: i64,
}

impl<T: Copy> Tick<T> {
    /// The tick as saved at game time `now`. The delay wraps to 32 bits, as in the game.
    pub fn saved(&self, now: i64) -> SavedTick<T> {
        let delay = self.trigger.wrapping_sub(now) as i32;
        SavedTick { kind: self.kind, pos: self.pos, delay, priority: self.priority }
    }

    /// What makes it the same as another, of which only one can be pending.
    pub(super) fn key(&self) -> (BlockPos, T) {
        (self.pos, self.kind)
    }
}
