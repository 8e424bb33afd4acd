//! Operations on scheduled ticks.

use std::collections::HashMap;
use std::hash::Hash;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::nbt::Root;
use super::{Op, Operation};
use crate::block::qualify;
use crate::harness::wire::{Bytes, Long};
use crate::tick::{self, Priority, SavedTick, Scheduler, Tick};
use crate::{BlockPos, ChunkPos, Error, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Load>(), Op::of::<Run>()];

/// A block or fluid type at a position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TickKey {
    /// The type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The position.
    pub pos: [i32; 3],
}

/// A saved tick.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Saved {
    /// What and where.
    #[serde(flatten)]
    pub key: TickKey,
    /// Game ticks until it is due.
    pub delay: i32,
    /// From -3 to 3.
    pub priority: i32,
}

fn block([x, y, z]: [i32; 3]) -> BlockPos {
    BlockPos::new(x, y, z)
}

fn chunk_at([x, z]: [i32; 2]) -> ChunkPos {
    ChunkPos::new(x, z)
}

impl TickKey {
    fn new(kind: &str, BlockPos { x, y, z }: BlockPos) -> Self {
        Self { kind: kind.into(), pos: [x, y, z] }
    }
}

impl Saved {
    fn new(tick: &SavedTick<impl AsRef<str>>) -> Self {
        Self { key: TickKey::new(tick.kind.as_ref(), tick.pos), delay: tick.delay, priority: tick.priority.get() }
    }

    fn tick(&self) -> SavedTick<&str> {
        let priority = Priority::clamped(self.priority);
        SavedTick { kind: &self.key.kind, pos: block(self.key.pos), delay: self.delay, priority }
    }
}

/// Reads a saved list of ticks, and writes it back.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Load {
    /// The chunk that holds the list.
    pub chunk: [i32; 2],
    /// The list, with a nameless root. Absent, it is empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<Bytes>,
    /// The known types, as full ids. Absent, any id is kept as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub types: Option<Vec<String>>,
}

/// The result of `ticks.load`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoadedTicks {
    /// The ticks inside the chunk, in order.
    pub ticks: Vec<Saved>,
    /// Those ticks written back, with a nameless root.
    pub bytes: Bytes,
}

impl Operation for Load {
    const NAME: &'static str = "ticks.load";
    type Output = LoadedTicks;

    fn answer(self) -> Result<LoadedTicks> {
        let lookup = |id: &str| match &self.types {
            Some(types) => types.iter().find(|known| qualify(id) == *known).cloned(),
            None => Some(id.to_owned()),
        };
        let mut ticks = Vec::new();
        if let Some(bytes) = &self.bytes {
            let document = Root::Nameless.view(&bytes.0)?;
            let list = document.root().ok_or_else(|| Error::malformed("expected a List, found no tag"))?;
            ticks = tick::read_list(list, chunk_at(self.chunk), lookup)?;
        }
        let bytes = Root::Nameless.write(b"", Some(&tick::write_list(&ticks, |kind| kind.as_str().into())))?;
        Ok(LoadedTicks { ticks: ticks.iter().map(Saved::new).collect(), bytes: Bytes(bytes) })
    }
}

/// One thing done to a scheduler. The protocol's page gives each in full.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
#[schemars(rename = "TickStep")]
#[allow(missing_docs, reason = "the fields are those of the protocol's table")]
pub enum Step {
    /// Gives a chunk a new queue of packed ticks.
    Load { chunk: [i32; 2], ticks: Vec<Saved> },
    /// Queues a chunk's packed ticks.
    Unpack { chunk: [i32; 2], time: Long },
    /// Drops a chunk.
    Unload { chunk: [i32; 2] },
    /// Lists a chunk's ticks as they are saved.
    Save { chunk: [i32; 2], time: Long },
    /// Makes a tick.
    Schedule {
        #[serde(flatten)]
        key: TickKey,
        time: Long,
        delay: i32,
        priority: i32,
    },
    /// Asks whether such a tick is queued.
    Has(TickKey),
    /// Asks whether such a tick waits in the batch.
    Will(TickKey),
    /// Removes the ticks in a box.
    Clear { min: [i32; 3], max: [i32; 3] },
    /// Copies the ticks in a box.
    Copy { min: [i32; 3], max: [i32; 3], offset: [i32; 3] },
    /// Runs one game tick.
    Tick {
        time: Long,
        cap: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tickable: Option<Vec<[i32; 2]>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        callbacks: Vec<Callback>,
    },
}

/// What a tick does when it runs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Callback {
    /// The tick.
    #[serde(flatten)]
    pub key: TickKey,
    /// Its steps: `schedule`, `has`, `will`, `clear` and `copy`.
    pub steps: Vec<Step>,
}

/// The result of a step that has one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false, {\"ticks\":[…]} or {\"ran\":[…]}")]
pub enum StepResult {
    /// That of `has` or `will`.
    Answer(bool),
    /// That of `save`.
    Saved {
        /// The ticks.
        ticks: Vec<Saved>,
        /// From a reference: how many come before the first tie.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        open: Option<usize>,
    },
    /// That of `tick`.
    Ran {
        /// The ticks that ran, in order.
        ran: Vec<RanTick>,
        /// From a reference: how many were collected before the first tie.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        open: Option<usize>,
    },
}

/// A tick that ran.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RanTick {
    /// What and where.
    #[serde(flatten)]
    pub key: TickKey,
    /// The results of its callback's steps, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<Option<StepResult>>>,
}

/// Runs steps on one new scheduler.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RunTicks")]
pub struct Run {
    /// The steps.
    pub steps: Vec<Step>,
}

/// The result of `ticks.run`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StepResults {
    /// One for each step.
    pub results: Vec<Option<StepResult>>,
}

impl Operation for Run {
    const NAME: &'static str = "ticks.run";
    type Output = StepResults;

    fn answer(self) -> Result<StepResults> {
        let is_tick = |step: &Step| matches!(step, Step::Tick { .. });
        if self.steps.iter().flat_map(Step::callbacks).any(|callback| callback.steps.iter().any(is_tick)) {
            return Err(Error::invalid("a callback cannot run a game tick"));
        }
        Ok(StepResults { results: apply_all(&self.steps, &mut Scheduler::new()) })
    }
}

fn apply_all<'a>(steps: &'a [Step], scheduler: &mut Scheduler<&'a str>) -> Vec<Option<StepResult>> {
    steps.iter().map(|step| step.apply(scheduler)).collect()
}

impl Step {
    /// The callbacks of a `tick`.
    pub fn callbacks(&self) -> &[Callback] {
        if let Self::Tick { callbacks, .. } = self { callbacks } else { &[] }
    }

    fn apply<'a>(&'a self, scheduler: &mut Scheduler<&'a str>) -> Option<StepResult> {
        match *self {
            Self::Load { chunk, ref ticks } => scheduler.load(chunk_at(chunk), ticks.iter().map(Saved::tick)),
            Self::Unpack { chunk, time } => scheduler.unpack(chunk_at(chunk), time.0),
            Self::Unload { chunk } => _ = scheduler.unload(chunk_at(chunk)),
            Self::Schedule { ref key, time, delay, priority } => {
                let trigger = time.0.wrapping_add(delay.into());
                scheduler.schedule(&key.kind, block(key.pos), trigger, Priority::clamped(priority));
            }
            Self::Clear { min, max } => scheduler.clear_area(block(min), block(max)),
            Self::Copy { min, max, offset } => scheduler.copy_area(block(min), block(max), block(offset)),
            Self::Has(ref key) => return Some(StepResult::Answer(scheduler.is_scheduled(&key.kind, block(key.pos)))),
            Self::Will(ref key) => {
                return Some(StepResult::Answer(scheduler.will_run_this_tick(&key.kind, block(key.pos))));
            }
            Self::Save { chunk, time } => {
                let ticks: Vec<_> = scheduler.save(chunk_at(chunk), time.0)?.iter().map(Saved::new).collect();
                let mut live = due(scheduler, i64::MAX, |other| other == chunk_at(chunk));
                live.sort_by_key(|tick| tick.order);
                let open = first_tie(&live, |tick| tick.order).map(|tie| ticks.len() - live.len() + tie);
                return Some(StepResult::Saved { ticks, open });
            }
            Self::Tick { time, cap, ref tickable, ref callbacks } => {
                let may_tick = |pos: ChunkPos| tickable.as_ref().is_none_or(|chunks| chunks.contains(&[pos.x, pos.z]));
                let open = first_tie(&due(scheduler, time.0, may_tick), |tick| (tick.priority, tick.order));
                let mut ran = Vec::new();
                scheduler.run(time.0, cap as usize, may_tick, |scheduler, tick| {
                    let key = TickKey::new(tick.kind, tick.pos);
                    let callback = callbacks.iter().find(|callback| callback.key == key);
                    ran.push(RanTick { key, results: callback.map(|callback| apply_all(&callback.steps, scheduler)) });
                });
                return Some(StepResult::Ran { ran, open: open.filter(|&tie| tie < cap as usize) });
            }
        }
        None
    }
}

/// The ticks that a game tick with no cap would collect.
fn due<'a>(scheduler: &Scheduler<&'a str>, now: i64, may_tick: impl Fn(ChunkPos) -> bool) -> Vec<Tick<&'a str>> {
    let mut ticks = Vec::new();
    scheduler.clone().run(now, usize::MAX, may_tick, |_, tick| ticks.push(tick));
    ticks
}

/// The place of the first tick that ranks with a later one. No open choice comes before it.
fn first_tie<T, R: Eq + Hash>(ticks: &[T], rank: impl Fn(&T) -> R) -> Option<usize> {
    let last: HashMap<_, _> = ticks.iter().enumerate().map(|(place, tick)| (rank(tick), place)).collect();
    ticks.iter().enumerate().position(|(place, tick)| last[&rank(tick)] > place)
}
