//! Collecting a game tick's batch across chunks.
//!
//! The game repeatedly takes the most urgent of the chunks' next ticks, by priority and order alone. A tick
//! behind a less urgent one in its chunk waits for that one and then follows it at once. So the batch is all
//! ticks sorted by the least urgency up to each in its chunk, which needs no hopping between queues.

use std::hash::Hash;

use super::Tick;
use super::queue::{Queue, Run};

/// A due tick, by when its turn comes: urgency, then its chunk's index, then its place in the chunk.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(u128);

impl Turn {
    const INDEX_BITS: u32 = 30;

    fn new(urgency: u128, chunk: usize, place: usize) -> Self {
        Self((urgency << Self::INDEX_BITS | chunk as u128) << Self::INDEX_BITS | place as u128)
    }

    fn urgency(self) -> u128 {
        self.0 >> (2 * Self::INDEX_BITS)
    }

    fn chunk(self) -> usize {
        Self(self.0 >> Self::INDEX_BITS).place()
    }

    fn place(self) -> usize {
        self.0 as usize % (1 << Self::INDEX_BITS)
    }
}

/// The lower, the sooner.
fn urgency<T>(tick: &Tick<T>) -> u128 {
    ((tick.priority.get() + 3) as u128) << 64 | u128::from(tick.order.abs_diff(i64::MIN))
}

/// Moves due ticks from `queues` to `batch`, in the game's order, until it holds `cap`.
pub(super) fn collect<T: Copy + Eq + Hash>(
    mut queues: Vec<&mut Queue<T>>,
    now: i64,
    cap: usize,
    batch: &mut Vec<Tick<T>>,
) {
    queues.iter_mut().for_each(|queue| queue.gather(now));
    let runs: Vec<_> = queues.iter().map(|queue| queue.run()).collect();
    let mut turns = earliest_turns(&runs, now, cap);
    turns.sort_unstable();

    let mut last = None;
    for tied in turns.chunk_by_mut(|a, b| a.urgency() == b.urgency()) {
        // On a tie, the chunk that has the turn keeps it.
        if tied[0].chunk() != tied[tied.len() - 1].chunk() {
            tied.sort_by_key(|turn| Some(turn.chunk()) != last);
        }
        last = tied.last().map(|turn| turn.chunk());
    }
    turns.truncate(cap);

    let mut taken = vec![0; queues.len()];
    batch.extend(turns.iter().map(|turn| {
        taken[turn.chunk()] = turn.place() + 1;
        *runs[turn.chunk()].at(turn.place()).expect("it was listed")
    }));
    queues.into_iter().zip(taken).for_each(|(queue, taken)| queue.release(taken));
}

/// The first `cap` turns, and those that tie with the last, in no order.
///
/// Each pass looks twice as far into the chunks that may still have such a turn, so a backlog is not read.
fn earliest_turns<T>(runs: &[Run<'_, T>], now: i64, cap: usize) -> Vec<Turn> {
    let mut open: Vec<_> = (0..runs.len()).map(|chunk| Turn::new(0, chunk, 0)).collect();
    let (mut turns, mut latest, mut depth) = (Vec::new(), u128::MAX, 2 * cap.div_ceil(runs.len().max(1)).min(1 << 20));
    while !open.is_empty() && depth > 0 {
        open.retain_mut(|next| {
            let (chunk, mut least) = (next.chunk(), next.urgency());
            for place in next.place()..next.place() + depth {
                let Some(tick) = runs[chunk].at(place).filter(|tick| tick.trigger <= now) else { return false };
                least = least.max(urgency(tick));
                if least > latest || place >= cap {
                    return false;
                }
                turns.push(Turn::new(least, chunk, place));
            }
            *next = Turn::new(least, chunk, next.place() + depth);
            true
        });
        if turns.len() > cap {
            latest = turns.select_nth_unstable(cap - 1).1.urgency();
            turns.retain(|turn| turn.urgency() <= latest);
        }
        depth *= 2;
    }
    turns
}
