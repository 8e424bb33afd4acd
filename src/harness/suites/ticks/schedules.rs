//! Steps for a scheduler.

use crate::harness::ops::ticks::{Callback, Run, Saved, Step, TickKey};
use crate::harness::wire::Long;
use crate::harness::{Case, Random};
use crate::tick::GAME_CAP;

const CAP: u32 = GAME_CAP as u32;

/// A tick in the row of blocks along x, which crosses chunks.
fn at(x: i32) -> TickKey {
    TickKey { kind: "a".into(), pos: [x, 0, 0] }
}

fn saved(x: i32, delay: i32) -> Saved {
    Saved { key: at(x), delay, priority: 0 }
}

fn load(x: i32, ticks: &[Saved]) -> Step {
    Step::Load { chunk: [x, 0], ticks: ticks.into() }
}

fn unpack(x: i32, time: i64) -> Step {
    Step::Unpack { chunk: [x, 0], time: Long(time) }
}

fn save(x: i32, time: i64) -> Step {
    Step::Save { chunk: [x, 0], time: Long(time) }
}

fn put(x: i32, delay: i32, priority: i32) -> Step {
    Step::Schedule { key: at(x), time: Long(0), delay, priority }
}

fn tick(time: i64, cap: u32) -> Step {
    Step::Tick { time: Long(time), cap, tickable: None, callbacks: Vec::new() }
}

/// A game tick at time 1, in which the tick at `x` does `steps`.
fn tick_doing(x: i32, steps: &[Step]) -> Step {
    let callbacks = vec![Callback { key: at(x), steps: steps.into() }];
    Step::Tick { time: Long(1), cap: CAP, tickable: None, callbacks }
}

fn clear(from: i32, to: i32) -> Step {
    Step::Clear { min: [from, 0, 0], max: [to, 0, 0] }
}

fn copy(from: i32, to: i32, by: i32) -> Step {
    Step::Copy { min: [from, 0, 0], max: [to, 0, 0], offset: [by, 0, 0] }
}

pub(super) fn named() -> Vec<Case> {
    let (has, will) = (|x| Step::Has(at(x)), |x| Step::Will(at(x)));
    let only_second = Step::Tick { time: Long(1), cap: CAP, tickable: Some(vec![[1, 0]]), callbacks: Vec::new() };
    let other_type =
        Step::Schedule { key: TickKey { kind: "b".into(), ..at(0) }, time: Long(0), delay: 1, priority: 0 };
    let schedules = [
        ("trigger-first-within-a-chunk", vec![put(0, 2, -3), put(1, 1, 3), put(2, 1, 0), put(3, 1, 0), tick(2, CAP)]),
        ("trigger-ignored-across-chunks", vec![put(0, 1, 1), put(16, 2, 0), tick(2, CAP)]),
        ("chunks-take-turns", vec![put(0, 1, 0), put(16, 1, 0), put(1, 1, 0), put(17, 1, 0), tick(1, CAP)]),
        ("late-head-holds-back-its-chunk", vec![put(0, 1, 3), put(1, 2, -3), put(16, 2, 0), tick(2, CAP)]),
        ("first-tick-of-a-key-wins", vec![put(0, 9, 0), put(0, 1, -3), other_type, tick(1, CAP), save(0, 1)]),
        ("cap-leaves-the-rest", vec![put(0, 1, 0), put(16, 1, 0), put(1, 1, 0), tick(1, 2), has(1), tick(2, 2)]),
        ("idle-chunk-keeps-its-ticks", vec![put(0, 1, 0), put(16, 1, 0), only_second, save(0, 5), tick(5, CAP)]),
        ("unloaded-chunk-drops-ticks", vec![put(32, 1, 0), put(-1, 1, 0), load(2, &[]), has(32), tick(1, CAP)]),
        ("no-delay-waits-a-game-tick", vec![put(0, 1, 0), tick_doing(0, &[put(0, 0, 0), has(0)]), tick(1, CAP)]),
        (
            "collected-is-not-queued",
            vec![put(0, 1, 0), put(1, 1, 0), tick_doing(0, &[has(1), will(1), will(0)]), will(1)],
        ),
        ("clear-reaches-the-batch", vec![put(0, 1, 0), put(1, 1, 0), tick_doing(0, &[clear(1, 1), will(1)])]),
        ("clear-leaves-will-stale", vec![put(0, 1, 0), put(1, 1, 0), tick_doing(0, &[will(1), clear(1, 1), will(1)])]),
        ("clear-skips-packed-ticks", vec![load(0, &[saved(0, 1)]), put(1, 1, 0), clear(0, 1), save(0, 0)]),
        ("copy-takes-ticks-that-ran", vec![put(0, 1, 0), put(1, 5, -1), tick_doing(0, &[copy(0, 1, 16)]), save(1, 1)]),
        ("copy-follows-its-originals", vec![put(0, 1, 0), put(1, 1, 0), copy(0, 1, 2), tick(1, CAP)]),
        (
            "packed-ticks-wait",
            vec![load(0, &[saved(0, 0)]), has(0), put(0, 0, 0), tick(5, CAP), unpack(0, 5), tick(5, CAP)],
        ),
        (
            "loaded-duplicates-all-run",
            vec![load(0, &[saved(0, 1), saved(0, 2)]), unpack(0, 0), tick(1, CAP), has(0), tick(2, CAP)],
        ),
        (
            "loaded-ticks-go-first",
            vec![put(16, 1, 0), load(0, &[saved(1, 1), saved(0, 1)]), unpack(0, 0), tick(1, CAP)],
        ),
        (
            "reloaded-chunks-tie",
            vec![load(0, &[saved(0, 1)]), load(1, &[saved(16, 1)]), unpack(0, 0), unpack(1, 0), tick(1, CAP)],
        ),
        ("saved-by-order", vec![put(0, 9, 3), put(1, 1, -3), put(2, 5, 0), save(0, 3)]),
        ("saved-delay-wraps", vec![put(0, 1, 0), save(0, 1 << 32), save(0, -(1 << 31))]),
        ("trigger-wraps", vec![load(0, &[saved(0, 1)]), unpack(0, i64::MAX), tick(0, CAP)]),
    ];
    let case = |(name, steps): (&str, Vec<Step>)| {
        Case::new(
            format!("run/{name}"),
            &Run { steps: [load(0, &[]), load(1, &[])].into_iter().chain(steps).collect() },
        )
    };
    schedules.into_iter().map(case).collect()
}

/// More due ticks than the game runs at once. It is too large to record.
pub(super) fn past_the_cap() -> Run {
    let mut steps = Vec::new();
    for x in 0..257 {
        steps.push(load(x, &[]));
        let key = |y| TickKey { pos: [x * 16, y, 0], ..at(0) };
        steps.extend((0..256).map(|y| Step::Schedule { key: key(y), time: Long(0), delay: 1, priority: y % 3 }));
    }
    Run { steps: steps.into_iter().chain([tick(1, CAP), tick(2, CAP)]).collect() }
}

/// Few enough places that ticks meet often.
struct Maker<'a> {
    random: &'a mut Random,
    chunks: &'static [[i32; 2]],
    time: i64,
    /// Which of a key's duplicates a copy keeps is free, so a schedule has copies or duplicates, not both.
    copies: bool,
    used: Vec<TickKey>,
}

pub(super) fn seeded(random: &mut Random) -> Run {
    let chunks: &[&[[i32; 2]]] = &[&[[0, 0]], &[[0, 0], [1, 0]], &[[0, 0], [1, 0]], &[[0, 0], [-1, 0], [0, -1]]];
    let (chunks, copies) = (*random.pick(chunks), !random.one_in(3));
    let time = if random.one_in(20) { *random.pick(&[i64::from(i32::MAX) - 1, i64::MAX - 2]) } else { 0 };
    let mut maker = Maker { random, chunks, time, copies, used: Vec::new() };
    let mut steps = Vec::new();
    for &chunk in chunks {
        maker.load(chunk, &mut steps);
    }
    for _ in 0..maker.random.draw(2..5) {
        steps.push(maker.schedule());
    }
    for _ in 0..maker.random.draw(3..9) {
        maker.step(&mut steps);
    }
    steps.push(Step::Save { chunk: maker.chunk(), time: Long(maker.time) });
    steps.push(tick(maker.time.wrapping_add(3), CAP));
    Run { steps }
}

impl Maker<'_> {
    fn chunk(&mut self) -> [i32; 2] {
        *self.random.pick(self.chunks)
    }

    fn key_in(&mut self, [x, z]: [i32; 2]) -> TickKey {
        let pos = [x * 16 + self.random.pick(&[0, 1, 15]), self.random.draw(0..2), z * 16];
        let key = TickKey { kind: if self.random.one_in(6) { "b" } else { "a" }.into(), pos };
        self.used.push(key.clone());
        key
    }

    /// One of the last few keys, which is likely to be pending.
    fn recent(&mut self) -> TickKey {
        self.random.pick(&self.used[self.used.len().saturating_sub(5)..]).clone()
    }

    fn priority(&mut self) -> i32 {
        *self.random.pick(&[0, 0, 0, 0, -1, -1, 3])
    }

    fn schedule(&mut self) -> Step {
        let chunk = if self.random.one_in(30) { [5, 5] } else { self.chunk() };
        Step::Schedule {
            key: self.key_in(chunk),
            time: Long(self.time),
            delay: self.random.draw(0..3),
            priority: self.priority(),
        }
    }

    fn load(&mut self, chunk: [i32; 2], steps: &mut Vec<Step>) {
        let mut ticks: Vec<Saved> = Vec::new();
        for _ in 0..*self.random.pick(&[0, 0, 0, 1, 2, 3]) {
            let home = if self.random.one_in(12) { self.chunk() } else { chunk };
            let key = self.key_in(home);
            if !self.copies || ticks.iter().all(|tick| tick.key != key) {
                ticks.push(Saved { key, delay: self.random.draw(-1..3), priority: self.priority() });
            }
        }
        let unpacks = !ticks.is_empty() && !self.random.one_in(4);
        steps.push(Step::Load { chunk, ticks });
        steps.extend(unpacks.then_some(Step::Unpack { chunk, time: Long(self.time) }));
    }

    fn area(&mut self) -> ([i32; 3], [i32; 3]) {
        let (a, b) = (self.recent().pos, self.recent().pos);
        ([0, 1, 2].map(|axis| a[axis].min(b[axis])), [0, 1, 2].map(|axis| a[axis].max(b[axis])))
    }

    /// A step that a callback may take too.
    fn simple(&mut self, in_callback: bool) -> Step {
        match self.random.draw(0..9) {
            0 | 1 => Step::Has(self.recent()),
            2 | 3 if in_callback => Step::Will(self.recent()),
            4 => {
                let (min, max) = self.area();
                Step::Clear { min, max }
            }
            5 if self.copies => {
                let (min, max) = self.area();
                Step::Copy {
                    min,
                    max,
                    offset: *self.random.pick(&[[0, 1, 0], [1, 0, 0], [16, 0, 0], [-16, 0, 0], [0, 0, 0]]),
                }
            }
            _ => self.schedule(),
        }
    }

    fn step(&mut self, steps: &mut Vec<Step>) {
        let (chunk, time) = (self.chunk(), Long(self.time));
        match self.random.draw(0..24) {
            0 => steps.push(Step::Save { chunk, time }),
            1 => steps.push(Step::Unpack { chunk, time }),
            2 => {
                steps.extend([Step::Save { chunk, time }, Step::Unload { chunk }]);
                if !self.random.one_in(3) {
                    self.load(chunk, steps);
                }
            }
            3..=8 => {
                self.time = self.time.wrapping_add(self.random.draw(1..3i64));
                let (cap, tickable) =
                    (*self.random.pick(&[CAP, CAP, CAP, 1, 2, 3]), self.random.one_in(5).then(|| vec![chunk]));
                let callbacks = (0..self.random.draw(0..3)).map(|_| self.callback()).collect();
                steps.push(Step::Tick { time: Long(self.time), cap, tickable, callbacks });
            }
            _ => steps.push(self.simple(false)),
        }
    }

    fn callback(&mut self) -> Callback {
        Callback { key: self.recent(), steps: (0..self.random.draw(1..4)).map(|_| self.simple(true)).collect() }
    }
}
