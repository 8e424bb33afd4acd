//! The pending ticks of one chunk.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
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

/// A position within the chunk, as its height and column, and a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key<T>(i32, u8, T);

impl<T> From<(BlockPos, T)> for Key<T> {
    fn from((pos, kind): (BlockPos, T)) -> Self {
        Self(pos.y, pos.cell() as u8, kind)
    }
}

/// A chunk's sorted ticks, in the order that they run.
pub(super) struct Run<'a, T>(&'a [Queued<T>]);

impl<T> Run<'_, T> {
    #[inline]
    pub(super) fn at(&self, place: usize) -> Option<&Tick<T>> {
        self.0.iter().nth_back(place).map(|queued| &queued.tick)
    }
}

/// New ticks wait in a heap, and join the sorted ones no later than they are due. Reading those costs
/// one cache line a tick, where a heap costs several.
#[derive(Clone, Debug)]
pub(super) struct Queue<T> {
    /// The next to run is last.
    sorted: Vec<Queued<T>>,
    waiting: BinaryHeap<Queued<T>>,
    packed: Vec<SavedTick<T>>,
    keys: HashSet<Key<T>>,
    arrivals: u64,
}

impl<T: Copy + Eq + Hash> Queue<T> {
    pub(super) fn new(packed: Vec<SavedTick<T>>) -> Self {
        let keys = packed.iter().map(|tick| Key::from((tick.pos, tick.kind))).collect();
        Self { sorted: Vec::new(), waiting: BinaryHeap::new(), packed, keys, arrivals: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.sorted.len() + self.waiting.len() + self.packed.len()
    }

    pub(super) fn has(&self, key: (BlockPos, T)) -> bool {
        self.keys.contains(&key.into())
    }

    /// Queues a tick unless its key is taken.
    pub(super) fn offer(&mut self, tick: Tick<T>) -> bool {
        let free = self.keys.insert(tick.key().into());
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
        self.sorted.iter().chain(&self.waiting)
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
                self.keys.remove(&queued.tick.key().into());
            }
            !goes
        };
        self.sorted.retain(&mut keep);
        self.waiting.retain(keep);
    }

    pub(super) fn is_due(&self, now: i64) -> bool {
        self.sorted.last().into_iter().chain(self.waiting.peek()).any(|head| head.tick.trigger <= now)
    }

    /// Puts every tick that is due among the sorted ones.
    pub(super) fn gather(&mut self, now: i64) {
        let is_due = |queued: &Queued<T>| queued.tick.trigger <= now;
        if !self.waiting.peek().is_some_and(is_due) {
            return;
        }
        if self.waiting.len() >= self.sorted.len() {
            // Sorting them all costs less than taking them from the heap one by one.
            let mut all = mem::take(&mut self.waiting).into_vec();
            all.append(&mut self.sorted);
            all.sort_unstable();
            self.waiting = mem::replace(&mut self.sorted, all).into();
        } else {
            let first_due = self.sorted.partition_point(|queued| !is_due(queued));
            while self.waiting.peek().is_some_and(is_due) {
                self.sorted.extend(self.waiting.pop());
            }
            // The stable sort merges two runs in linear time.
            self.sorted[first_due..].sort();
        }
    }

    pub(super) fn run(&self) -> Run<'_, T> {
        Run(&self.sorted)
    }

    /// Drops the first ticks of the run, and frees their keys.
    pub(super) fn release(&mut self, count: usize) {
        for queued in self.sorted.drain(self.sorted.len() - count..) {
            self.keys.remove(&queued.tick.key().into());
        }
    }
}
