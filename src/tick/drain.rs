//! Collecting a game tick's batch across chunks.

use std::collections::BinaryHeap;
use std::{cmp::Reverse, hash::Hash, mem};

use super::{Tick, queue::Queue};

/// A chunk's next tick, by what orders it among other chunks': priority, order, then the chunk's index.
/// The trigger plays no part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Head(u128);

impl Head {
    fn new<T>(tick: &Tick<T>, chunk: usize) -> Self {
        let priority = (tick.priority.get() + 3) as u128;
        let order = u128::from(tick.order.abs_diff(i64::MIN));
        Self((priority << 64 | order) << 32 | chunk as u128)
    }

    fn urgency(self) -> u128 {
        self.0 >> 32
    }

    fn chunk(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Moves due ticks from `queues` to `batch`, in the game's order, until it holds `cap`.
pub(super) fn collect<T: Copy + Eq + Hash>(queues: Vec<&mut Queue<T>>, now: i64, cap: usize, batch: &mut Vec<Tick<T>>) {
    let mut queues: Vec<_> = queues.into_iter().map(|queue| (queue, 0)).collect();
    let first = |(chunk, (queue, _)): (usize, &mut (&mut Queue<T>, usize))| {
        queue.gather(now);
        Some(Reverse(Head::new(queue.due(0, now)?, chunk)))
    };
    let mut others: BinaryHeap<_> = queues.iter_mut().enumerate().filter_map(first).collect();
    let mut current = others.pop();
    while let Some(Reverse(head)) = current
        && batch.len() < cap
    {
        let (queue, taken) = &mut queues[head.chunk()];
        batch.extend(queue.due(*taken, now));
        *taken += 1;
        current = match queue.due(*taken, now).map(|tick| Reverse(Head::new(tick, head.chunk()))) {
            None => others.pop(),
            // On a tie, the chunk keeps its turn.
            Some(next) => match others.peek_mut() {
                Some(mut best) if best.0.urgency() < next.0.urgency() => Some(mem::replace(&mut *best, next)),
                _ => Some(next),
            },
        };
    }
    for (queue, taken) in queues {
        queue.release(taken);
    }
}
