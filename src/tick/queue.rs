//! The pending ticks of one chunk.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};
use std::{hash::Hash, mem};

use foldhash::HashSet;

use super::{Priority, SavedTick, Tick};
use crate::pos::BlockPos;

/// A tick in a queue. The one that runs first is the greatest, as a `BinaryHeap` needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Queued<T> {
    pub(super) tick: Tick<T>,
    /// Settles ties, which the game leaves to its heap.
    arrival: u64,
}

impl<T> Queued<T> {
    fn rank(&self) -> (i64, Priority, i64, u64) {
        (self.tick.trigger, self.tick.priority, self.tick.order, self.arrival)
    }
}

impl<T> Ord for Queued<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank().cmp(&self.rank())
    }
}

impl<T> PartialOrd for Queued<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Queued<T> {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl<T> Eq for Queued<T> {}

/// Ticks wait in a heap, and move to a sorted run once they are due. Draining hops between chunks, and
/// reading a run costs it one cache line a tick where a heap would cost several.
#[derive(Clone, Debug)]
pub(super) struct Queue<T> {
    ready: VecDeque<Queued<T>>,
    waiting: BinaryHeap<Queued<T>>,
    packed: Vec<SavedTick<T>>,
    keys: HashSet<(BlockPos, T)>,
    arrivals: u64,
}

impl<T: Copy + Eq + Hash> Queue<T> {
    pub(super) fn new(packed: Vec<SavedTick<T>>) -> Self {
        let keys = packed.iter().map(|tick| (tick.pos, tick.kind)).collect();
        Self { ready: VecDeque::new(), waiting: BinaryHeap::new(), packed, keys, arrivals: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.ready.len() + self.waiting.len() + self.packed.len()
    }

    pub(super) fn has(&self, key: (BlockPos, T)) -> bool {
        self.keys.contains(&key)
    }

    /// Queues a tick unless its key is taken.
    pub(super) fn offer(&mut self, tick: Tick<T>) -> bool {
        let free = self.keys.insert(tick.key());
        if free {
            self.push(tick);
        }
        free
    }

    fn push(&mut self, tick: Tick<T>) {
        self.waiting.push(Queued { tick, arrival: self.arrivals });
        self.arrivals += 1;
    }

    pub(super) fn unpack(&mut self, now: i64) {
        let packed = mem::take(&mut self.packed);
        self.waiting.reserve(packed.len());
        for (order, SavedTick { kind, pos, delay, priority }) in (-(packed.len() as i64)..).zip(packed) {
            self.push(Tick { kind, pos, trigger: now.wrapping_add(delay.into()), priority, order });
        }
    }

    pub(super) fn pack(&self, now: i64) -> Vec<SavedTick<T>> {
        let mut live: Vec<_> = self.live().collect();
        live.sort_unstable_by_key(|queued| (queued.tick.order, queued.arrival));
        self.packed.iter().copied().chain(live.iter().map(|queued| queued.tick.saved(now))).collect()
    }

    fn live(&self) -> impl Iterator<Item = &Queued<T>> {
        self.ready.iter().chain(&self.waiting)
    }

    /// The unpacked ticks at these positions, in the order that they would run.
    pub(super) fn select(&self, wanted: impl Fn(BlockPos) -> bool) -> impl Iterator<Item = Tick<T>> {
        let mut found: Vec<_> = self.live().filter(|queued| wanted(queued.tick.pos)).copied().collect();
        found.sort_unstable_by_key(Queued::rank);
        found.into_iter().map(|queued| queued.tick)
    }

    /// Removes the unpacked ticks at these positions.
    pub(super) fn remove(&mut self, unwanted: impl Fn(BlockPos) -> bool) {
        let mut keep = |queued: &Queued<T>| {
            let goes = unwanted(queued.tick.pos);
            if goes {
                self.keys.remove(&queued.tick.key());
            }
            !goes
        };
        self.ready.retain(&mut keep);
        self.waiting.retain(keep);
    }

    pub(super) fn is_due(&self, now: i64) -> bool {
        self.ready.front().into_iter().chain(self.waiting.peek()).any(|head| head.tick.trigger <= now)
    }

    /// Moves every tick that is due to the sorted run.
    pub(super) fn gather(&mut self, now: i64) {
        let mut sorted = true;
        while let Some(&next) = self.waiting.peek().filter(|next| next.tick.trigger <= now) {
            sorted &= self.ready.back().is_none_or(|last| last.rank() < next.rank());
            self.ready.push_back(next);
            self.waiting.pop();
        }
        if !sorted {
            // The stable sort merges two sorted runs in linear time.
            self.ready.make_contiguous().sort_by_key(Queued::rank);
        }
    }

    /// The tick at this place in the sorted run, if it is due.
    #[inline]
    pub(super) fn due(&self, place: usize, now: i64) -> Option<&Tick<T>> {
        self.ready.get(place).map(|queued| &queued.tick).filter(|tick| tick.trigger <= now)
    }

    /// Drops the first ticks of the sorted run, and frees their keys.
    pub(super) fn release(&mut self, count: usize) {
        for queued in self.ready.drain(..count) {
            self.keys.remove(&queued.tick.key());
        }
    }
}
