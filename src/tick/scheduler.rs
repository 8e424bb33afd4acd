//! The ticks of one dimension's loaded chunks.

use std::{collections::BTreeMap, hash::Hash, ops::RangeInclusive};

use foldhash::HashSet;

use super::{Priority, SavedTick, Tick, drain, queue::Queue};
use crate::pos::{BlockPos, ChunkPos};

/// The most block ticks, and the most fluid ticks, that the game runs in one game tick.
pub const GAME_CAP: usize = 65_536;

/// Pending ticks, in one queue for each loaded chunk.
///
/// The game has two in each dimension, and runs that of blocks before that of fluids. Where it leaves the
/// order of two ticks open, the chunk with the least x, then z, goes first, and within a chunk the tick
/// queued first.
#[derive(Clone, Debug)]
pub struct Scheduler<T> {
    queues: BTreeMap<ChunkPos, Queue<T>>,
    next_order: i64,
    /// The ticks of the game tick in progress, of which the first `started` have begun.
    batch: Vec<Tick<T>>,
    started: usize,
    /// The keys of the batch's other ticks, filled only when asked for.
    upcoming: HashSet<(BlockPos, T)>,
}

impl<T> Default for Scheduler<T> {
    fn default() -> Self {
        Self { queues: BTreeMap::new(), next_order: 0, batch: Vec::new(), started: 0, upcoming: HashSet::default() }
    }
}

impl<T: Copy + Eq + Hash> Scheduler<T> {
    /// A scheduler with no chunks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a chunk a new queue, holding those of its saved ticks that lie inside it. They count as
    /// scheduled at once, but cannot run until [`unpack`](Self::unpack).
    pub fn load(&mut self, chunk: ChunkPos, saved: impl IntoIterator<Item = SavedTick<T>>) {
        self.queues.insert(chunk, Queue::new(saved.into_iter().filter(|tick| tick.pos.chunk() == chunk).collect()));
    }

    /// Starts the delays of a chunk's saved ticks at game time `now`. They keep their order, ahead of
    /// every new tick, and duplicates among them all run.
    pub fn unpack(&mut self, chunk: ChunkPos, now: i64) {
        if let Some(queue) = self.queues.get_mut(&chunk) {
            queue.unpack(now);
        }
    }

    /// A chunk's ticks as they are saved at game time `now`, or `None` if it is not loaded.
    pub fn save(&self, chunk: ChunkPos, now: i64) -> Option<Vec<SavedTick<T>>> {
        Some(self.queues.get(&chunk)?.pack(now))
    }

    /// Drops a chunk and its ticks; [`save`](Self::save) them first. Tells whether it was loaded.
    pub fn unload(&mut self, chunk: ChunkPos) -> bool {
        self.queues.remove(&chunk).is_some()
    }

    /// The number of ticks in all queues.
    pub fn pending(&self) -> usize {
        self.queues.values().map(Queue::len).sum()
    }

    /// Schedules a tick for game time `trigger`, and tells whether it was kept.
    ///
    /// It is dropped if its chunk is not loaded, or if one of this type is pending there, even a later one.
    pub fn schedule(&mut self, kind: T, pos: BlockPos, trigger: i64, priority: Priority) -> bool {
        let order = self.next_order;
        self.next_order += 1;
        self.insert(Tick { kind, pos, trigger, priority, order })
    }

    /// As [`schedule`](Self::schedule), with an order from your own counter. The game has one for blocks and fluids.
    pub fn insert(&mut self, tick: Tick<T>) -> bool {
        self.queues.get_mut(&tick.pos.chunk()).is_some_and(|queue| queue.offer(tick))
    }

    /// Whether such a tick is in its chunk's queue. One collected for the game tick in progress is not.
    pub fn is_scheduled(&self, kind: T, pos: BlockPos) -> bool {
        self.queues.get(&pos.chunk()).is_some_and(|queue| queue.has((pos, kind)))
    }

    /// Whether such a tick is collected for the game tick in progress, and has not begun.
    ///
    /// As in the game, the answer comes from a set made on first use, which [`clear_area`](Self::clear_area) leaves stale.
    pub fn will_run_this_tick(&mut self, kind: T, pos: BlockPos) -> bool {
        if self.upcoming.is_empty() {
            self.upcoming.extend(self.batch[self.started..].iter().map(Tick::key));
        }
        self.upcoming.contains(&(pos, kind))
    }

    /// Runs one game tick: collects up to `cap` due ticks from the chunks that may tick, then calls
    /// `on_tick` for each. What that schedules waits for a later game tick, even with no delay.
    ///
    /// The game does nothing for a tick whose block or fluid has changed type; that test is `on_tick`'s.
    ///
    /// # Panics
    ///
    /// If `on_tick` calls `run`.
    pub fn run(
        &mut self,
        now: i64,
        cap: usize,
        mut may_tick: impl FnMut(ChunkPos) -> bool,
        mut on_tick: impl FnMut(&mut Self, Tick<T>),
    ) {
        assert!(self.batch.is_empty(), "a game tick is already in progress");
        let due = self.queues.iter_mut().filter(|(chunk, queue)| queue.is_due(now) && may_tick(**chunk));
        drain::collect(due.map(|(_, queue)| queue).collect(), now, cap, &mut self.batch);
        while let Some(&tick) = self.batch.get(self.started) {
            self.started += 1;
            if !self.upcoming.is_empty() {
                self.upcoming.remove(&tick.key());
            }
            on_tick(self, tick);
        }
        self.batch.clear();
        self.started = 0;
        self.upcoming.clear();
    }

    /// Removes the ticks in an inclusive box, those of the game tick in progress too. Ticks not yet unpacked stay.
    pub fn clear_area(&mut self, min: BlockPos, max: BlockPos) {
        let area = Area { min, max };
        let Some(chunks) = area.chunks() else { return };
        for (_, queue) in self.queues.range_mut(chunks).filter(|(chunk, _)| area.spans(**chunk)) {
            queue.remove(|pos| area.contains(pos));
        }
        self.started -= self.batch[..self.started].iter().filter(|tick| area.contains(tick.pos)).count();
        self.batch.retain(|tick| !area.contains(tick.pos));
    }

    /// Schedules a copy of each tick in an inclusive box, moved by `offset`, with its trigger and priority.
    /// Those of the game tick in progress are copied even if they have run; those not yet unpacked are not.
    pub fn copy_area(&mut self, min: BlockPos, max: BlockPos, offset: BlockPos) {
        let area = Area { min, max };
        let Some(chunks) = area.chunks() else { return };
        let mut ticks: Vec<_> = self.batch.iter().filter(|tick| area.contains(tick.pos)).copied().collect();
        for (_, queue) in self.queues.range(chunks).filter(|(chunk, _)| area.spans(**chunk)) {
            ticks.extend(queue.select(|pos| area.contains(pos)));
        }
        let orders = || ticks.iter().map(|tick| tick.order);
        let (Some(least), Some(greatest)) = (orders().min(), orders().max()) else { return };
        let shift = greatest.wrapping_sub(least).wrapping_add(1);
        for tick in ticks {
            let pos = tick.pos.offset(offset.x, offset.y, offset.z);
            self.insert(Tick { pos, order: tick.order.wrapping_add(shift), ..tick });
        }
    }
}

#[derive(Clone, Copy)]
struct Area {
    min: BlockPos,
    max: BlockPos,
}

impl Area {
    fn contains(self, pos: BlockPos) -> bool {
        let Self { min, max } = self;
        (min.x..=max.x).contains(&pos.x) && (min.y..=max.y).contains(&pos.y) && (min.z..=max.z).contains(&pos.z)
    }

    /// A range that holds its chunks, among others. `None` if the box is inside out.
    fn chunks(self) -> Option<RangeInclusive<ChunkPos>> {
        self.contains(self.min).then(|| self.min.chunk()..=self.max.chunk())
    }

    /// Whether a chunk of that range is one of its own.
    fn spans(self, chunk: ChunkPos) -> bool {
        (self.min.chunk().z..=self.max.chunk().z).contains(&chunk.z)
    }
}
