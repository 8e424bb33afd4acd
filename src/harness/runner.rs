//! The run: each suite's cases, through threads, into a report.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::comparison::Comparison;
use super::references::References;
use super::shrink::Shrinker;
use super::tally::{Failures, Gate, Tally};
use super::{
    Case, Hello, Host, Implementation, Own, Plan, Report, Run, Settings, Source, Sources, Times, suites, workers,
};
use crate::verdict::{Kind, Known, SetHash, Shard};
use crate::{Context, Error, Result};

/// A batch is sent once it has this many cases, or this many bytes of requests.
const BATCH_CASES: usize = 256;
const BATCH_BYTES: usize = 512 << 10;
/// Batches grow while they take less than this, so that slow cases are still shared between threads.
const BATCH_TIME: Duration = Duration::from_millis(40);

/// How to run. The default is every suite, against the embedded recordings.
#[derive(Clone)]
pub struct Options<'a> {
    /// The references, in order of preference: the first that has an operation answers it.
    pub references: Vec<&'a dyn Implementation>,
    /// The suites to run, each of which must compare something. With none, all that the candidate has operations for.
    pub suites: Vec<String>,
    /// Which cases to make.
    pub plan: Plan,
    /// Whether a quirk fails the run. For our own library it always does.
    pub all_tiers: bool,
    /// The accepted differences.
    pub known: Option<&'a Known>,
    /// Whether to accept whatever fails, and give the list that does so as [`Run::updated_known`].
    pub update_known: bool,
    /// The part of the cases to run.
    pub shard: Option<Shard>,
    /// The steps that shrinking may spend on each failure.
    pub shrink_steps: u32,
    /// Whether to stop soon after the first failure. Which cases were run then depends on timing.
    pub fail_fast: bool,
    /// Threads; by default as many as rayon has.
    pub jobs: Option<usize>,
    /// Called after each batch of cases.
    pub progress: Option<&'a (dyn Fn(Progress<'_>) + Sync)>,
}

impl Options<'_> {
    /// The default for [`shrink_steps`](Self::shrink_steps).
    pub const SHRINK_STEPS: u32 = 1000;
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            references: Vec::new(),
            suites: Vec::new(),
            plan: Plan::default(),
            all_tiers: false,
            known: None,
            update_known: false,
            shard: None,
            shrink_steps: Self::SHRINK_STEPS,
            fail_fast: false,
            jobs: None,
            progress: None,
        }
    }
}

/// How far a run has come in one suite.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The suite.
    pub suite: &'a str,
    /// Its cases and files begun.
    pub done: u64,
    /// How many it has, at least.
    pub total: u64,
    /// The cases of the whole run that have failed.
    pub failed: u64,
}

/// Compares `candidate` with the references. A failure is in the result; an error means that the job could not be done.
pub fn run(candidate: &dyn Implementation, options: &Options<'_>) -> Result<Run> {
    if options.update_known && (options.shard.is_some() || options.fail_fast) {
        return Err(Error::invalid("known differences can be updated only from a whole run"));
    }
    let started = Instant::now();
    let references = References::or_default(&options.references);
    let live = references.live().flat_map(|reference| reference.hello().ops.clone()).collect();
    let plan = Plan { live, ..options.plan.clone() };
    let hello = candidate.hello();
    let quirks_fail = options.all_tiers || Own::is(hello);
    let gate = Gate { quirks_fail, known: options.known, updating: options.update_known };

    let (mut suites, mut failures, mut observed) = (Vec::new(), Failures::default(), Vec::new());
    let (mut times, mut sources_hash) = (Times::default(), SetHash::default());
    let (failed, stop) = (AtomicU64::new(0), AtomicBool::new(false));
    for suite in suites::select(&options.suites)? {
        let began = Instant::now();
        let mut tally = Tally::new(suite);
        if suite.ops().iter().any(|op| hello.has(op)) && !stop.load(Relaxed) {
            let comparison = Comparison { suite, candidate, references: &references };
            let sources = references.sources(suite, &plan).at(suite.name())?;
            let work = SuiteRun {
                shrinker: Shrinker::new(comparison, options.shrink_steps),
                total: sources.size_hint().0 as u64,
                queue: Mutex::new(Queue { sources, taken: 0, hash: SetHash::default() }),
                comparison,
                options,
                plan: &plan,
                gate,
                failed: &failed,
                stop: &stop,
            };
            let jobs = options.jobs.unwrap_or_else(rayon::current_num_threads).max(1);
            for share in workers::on_each(jobs, || work.share().inspect_err(|_| stop.store(true, Relaxed)))? {
                tally.absorb(share.at(suite.name())?);
            }
            sources_hash += work.queue().hash;
        }
        if tally.counts.cases > 0 || !options.suites.is_empty() {
            tally.counts.note = suite.note(&plan);
            times.suites.insert(suite.name().into(), began.elapsed().as_secs_f64());
            suites.push(tally.counts);
        }
        failures.extend(tally.failures.0.into_values());
        observed.extend(tally.observed);
    }

    let updated_known = options.update_known.then(|| {
        let ran = |name: &str| suites.iter().any(|suite| suite.name == name && suite.cases > 0);
        let left_out = |name: &str| !options.suites.is_empty() && !ran(name);
        let old = options.known.cloned().unwrap_or_else(|| Known::empty(Kind::Run));
        let mut updated = old.updated(observed, |id| left_out(id.split('/').next().unwrap_or_default()));
        updated.pin(hello.ops.clone());
        updated
    });
    let known = updated_known.as_ref().or(options.known);
    let mut named = options.suites.clone();
    named.sort();
    named.dedup();
    let settings = Settings {
        suites: named,
        tier: if quirks_fail { "all" } else { "required" }.into(),
        seed: plan.seed.map(|seed| seed.to_string()),
        cases: plan.cases,
        data_version: plan.data_version.map(|version| version.0),
        shrink_steps: options.shrink_steps,
        known: known.map(Known::hash),
        sources: sources_hash,
    };
    times.seconds = started.elapsed().as_secs_f64();
    let report = Report {
        chunkproof: env!("CARGO_PKG_VERSION").into(),
        shard: options.shard,
        settings,
        candidate: Hello { evidence: Default::default(), ..hello.clone() },
        references: references.0.iter().map(|reference| reference.hello().to_string()).collect(),
        dropped_ops: known.into_iter().flat_map(Known::ops).filter(|op| !hello.has(op)).cloned().collect(),
        suites,
        failures: Vec::new(),
        problems: Vec::new(),
        times,
        host: Host::this(),
    };
    Ok(Run::conclude(report, failures, updated_known))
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
    failed: &'a AtomicU64,
    stop: &'a AtomicBool,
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
        while !self.stop.load(Relaxed) {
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
            if self.stop.load(Relaxed) {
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
        for (case, compared) in batch.iter().zip(self.comparison.all(batch)) {
            tally.add(suite, case, &compared, &self.shrinker, self.gate);
            if self.options.fail_fast && tally.counts.failed > 0 {
                self.stop.store(true, Relaxed);
                break;
            }
        }
        self.failed.fetch_add(tally.counts.failed - failed_before, Relaxed);
        if let Some(progress) = self.options.progress {
            let done = self.queue().taken;
            progress(Progress {
                suite: suite.name(),
                done,
                total: self.total.max(done),
                failed: self.failed.load(Relaxed),
            });
        }
    }
}
