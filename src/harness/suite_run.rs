//! One suite's cases, shared between threads and sent in batches.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::comparison::Comparison;
use super::shrink::Shrinker;
use super::tally::{Gate, Tally};
use super::{Case, Options, Plan, Progress, Source, Sources, workers};
use crate::Result;
use crate::verdict::SetHash;

/// A batch is sent once it has this many cases, or this many bytes of requests.
const BATCH_CASES: usize = 256;
const BATCH_BYTES: usize = 512 << 10;
/// Batches grow while they take less than this, so that slow cases are still shared between threads.
const BATCH_TIME: Duration = Duration::from_millis(40);

/// What the threads of a run tell each other.
#[derive(Default)]
pub(super) struct Signals {
    failed: AtomicU64,
    faults: AtomicU64,
    stop: AtomicBool,
}

/// The results of this shard of a suite, and a hash of the keys of all shards.
pub(super) fn run_suite<'a>(
    comparison: Comparison<'a>,
    options: &'a Options<'a>,
    plan: &'a Plan,
    gate: Gate<'a>,
    signals: &'a Signals,
) -> Result<(Tally, SetHash)> {
    let Comparison { suite, candidate, references } = comparison;
    let mut tally = Tally::new(suite);
    if signals.stop.load(Relaxed) || !suite.ops().iter().any(|op| candidate.hello().has(op)) {
        return Ok((tally, SetHash::default()));
    }
    let sources = references.sources(suite, plan)?;
    let total = sources.size_hint().0 as u64;
    let queue = Mutex::new(Queue { sources, taken: 0, hash: SetHash::default() });
    let shrinker = Shrinker::new(comparison, options.shrink_steps);
    let work = SuiteRun { comparison, shrinker, options, plan, gate, queue, total, signals };
    let jobs = options.jobs.unwrap_or_else(rayon::current_num_threads).max(1);
    for share in workers::on_each(jobs, || work.share().inspect_err(|_| signals.stop.store(true, Relaxed)))? {
        tally.absorb(share?);
    }
    Ok((tally, work.queue().hash))
}

/// What the threads share while they run one suite.
struct SuiteRun<'a> {
    comparison: Comparison<'a>,
    shrinker: Shrinker<'a>,
    options: &'a Options<'a>,
    plan: &'a Plan,
    gate: Gate<'a>,
    queue: Mutex<Queue<'a>>,
    total: u64,
    signals: &'a Signals,
}

struct Queue<'a> {
    sources: Sources<'a>,
    taken: u64,
    /// Of every key, in this shard or not, so that shards of different worlds are not merged.
    hash: SetHash,
}

impl<'a> SuiteRun<'a> {
    fn queue(&self) -> std::sync::MutexGuard<'_, Queue<'a>> {
        self.queue.lock().expect("listing a suite's sources does not panic")
    }

    fn next_source(&self) -> Option<Source<'a>> {
        let mut queue = self.queue();
        while !self.signals.stop.load(Relaxed) {
            let source = queue.sources.next()?;
            queue.taken += 1;
            queue.hash.add(&source.key, self.comparison.suite.name().as_bytes());
            if self.options.shard.is_none_or(|shard| shard.holds(&source.key)) {
                return Some(source);
            }
        }
        None
    }

    fn is_wanted(&self, case: &Case) -> bool {
        let Comparison { suite, candidate, references } = self.comparison;
        let op = case.request.op();
        candidate.hello().has(op)
            && (case.expected.is_some() || references.have(op))
            && suite.applies(&case.request, self.plan)
    }

    /// One thread's share of the suite.
    fn share(&self) -> Result<Tally> {
        let mut tally = Tally::new(self.comparison.suite);
        let (mut batch, mut bytes, mut most) = (Vec::new(), 0, 1);
        let mut began = Instant::now();
        for case in std::iter::from_fn(|| self.next_source()).flat_map(Source::cases) {
            let case = case?;
            if self.signals.stop.load(Relaxed) {
                break;
            } else if self.is_wanted(&case) {
                bytes += case.request.size();
                batch.push(case);
            }
            if batch.len() >= most || bytes >= BATCH_BYTES {
                self.compare(&mem::take(&mut batch), &mut tally);
                most = if began.elapsed() < BATCH_TIME { (most * 2).min(BATCH_CASES) } else { most.div_ceil(2) };
                (bytes, began) = (0, Instant::now());
            }
        }
        self.compare(&batch, &mut tally);
        Ok(tally)
    }

    fn compare(&self, batch: &[Case], tally: &mut Tally) {
        let suite = self.comparison.suite;
        let failed_before = tally.counts.failed;
        let faults = |tally: &Tally| tally.counts.crashed + tally.counts.timed_out;
        let faults_before = faults(tally);
        for (case, compared) in batch.iter().zip(self.comparison.all(batch)) {
            tally.add(suite, case, &compared, &self.shrinker, self.gate);
            if self.options.fail_fast && tally.counts.failed > 0 {
                self.signals.stop.store(true, Relaxed);
                break;
            }
        }
        self.signals.failed.fetch_add(tally.counts.failed - failed_before, Relaxed);
        self.signals.faults.fetch_add(faults(tally) - faults_before, Relaxed);
        if let Some(progress) = self.options.progress {
            let done = self.queue().taken;
            progress(Progress {
                suite: suite.name(),
                done,
                total: self.total.max(done),
                failed: self.signals.failed.load(Relaxed),
                faults: self.signals.faults.load(Relaxed),
            });
        }
    }
}
