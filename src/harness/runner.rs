//! The run: its options, and the suites' results put into a report.

use std::collections::BTreeSet;
use std::time::Instant;

use super::comparison::Comparison;
use super::references::References;
use super::suite_run::{Signals, run_suite};
use super::tally::{Failures, Gate};
use super::{Hello, Host, Implementation, Own, Plan, Report, Run, Settings, Suite, SuiteReport, Times, suites};
use crate::verdict::{Kind, Known, Observed, SetHash, Shard};
use crate::{Context, Error, Result};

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
    /// Those on which a side crashed or timed out.
    pub faults: u64,
}

/// Compares `candidate` with the references. A failure is in the result; an error means that the job could not be done.
pub fn run(candidate: &dyn Implementation, options: &Options<'_>) -> Result<Run> {
    if options.update_known && (options.shard.is_some() || options.fail_fast) {
        return Err(Error::invalid("known differences can be updated only from a whole run"));
    }
    let (started, hello) = (Instant::now(), candidate.hello());
    let references = References::or_default(&options.references);
    let live = references.live().flat_map(|reference| reference.hello().ops.clone()).collect();
    let plan = Plan { live, ..options.plan.clone() };
    let gate =
        Gate { quirks_fail: options.all_tiers || Own::is(hello), known: options.known, updating: options.update_known };
    let selected = suites::select(&options.suites)?;

    let (mut suites, mut failures, mut observed) = (Vec::new(), Failures::default(), Vec::new());
    let (mut times, mut sources, signals) = (Times::default(), SetHash::default(), Signals::default());
    for &suite in &selected {
        let began = Instant::now();
        let comparison = Comparison { suite, candidate, references: &references };
        let (tally, its_sources) = run_suite(comparison, options, &plan, gate, &signals).at(suite.name())?;
        let was_given_files = !suite.has_own_cases() && its_sources != SetHash::default();
        if tally.counts.cases > 0 || was_given_files || !options.suites.is_empty() {
            times.suites.insert(suite.name().into(), began.elapsed().as_secs_f64());
            suites.push(SuiteReport { note: suite.note(&plan), ..tally.counts });
        }
        sources += its_sources;
        failures.extend(tally.failures.0.into_values());
        observed.extend(tally.observed);
    }
    times.seconds = started.elapsed().as_secs_f64();

    let updated_known = options.update_known.then(|| options.accepting(observed, &suites, hello));
    let known = updated_known.as_ref().or(options.known);
    let settings = Settings {
        suites: BTreeSet::from_iter(options.suites.iter().cloned()).into_iter().collect(),
        tier: if gate.quirks_fail { "all" } else { "required" }.into(),
        seed: plan.seed.map(|seed| seed.to_string()),
        cases: plan.cases,
        data_version: plan.data_version.map(|version| version.0),
        shrink_steps: options.shrink_steps,
        known: known.map(Known::hash),
        sources,
    };
    let report = Report {
        chunkproof: env!("CARGO_PKG_VERSION").into(),
        shard: options.shard,
        settings,
        candidate: Hello { evidence: Default::default(), ..hello.clone() },
        references: references.0.iter().map(|reference| reference.hello().to_string()).collect(),
        dropped_ops: known.into_iter().flat_map(Known::ops).filter(|op| !hello.has(op)).cloned().collect(),
        unused: options.unused(&selected, hello),
        suites,
        failures: Vec::new(),
        problems: Vec::new(),
        times,
        host: Host::this(),
    };
    let mut run = Run::conclude(report, failures);
    // A run that compared nothing would erase the list, and the reasons written in it.
    run.updated_known = updated_known.filter(|_| run.report.problems.is_empty());
    Ok(run)
}

impl Options<'_> {
    /// The known differences that accept `observed`. Those of suites that `--suite` left out stay as they are.
    fn accepting(&self, observed: Vec<Observed>, ran: &[SuiteReport], candidate: &Hello) -> Known {
        let left_out =
            |name: &str| !self.suites.is_empty() && !ran.iter().any(|suite| suite.name == name && suite.cases > 0);
        let old = self.known.cloned().unwrap_or_else(|| Known::empty(Kind::Run));
        let mut updated = old.updated(observed, |id| left_out(id.split('/').next().unwrap_or_default()));
        updated.pin(candidate.ops.clone());
        updated
    }

    /// The flags that a pass would seem to vouch for, although no suite could use them.
    fn unused(&self, suites: &[&dyn Suite], candidate: &Hello) -> Vec<String> {
        let ops = |suite: &&dyn Suite| suite.ops().iter().filter(|op| candidate.has(op));
        let reads_worlds = suites.iter().any(|suite| suite.reads_worlds() && ops(suite).next().is_some());
        let is_asked =
            |reference: &&dyn Implementation| suites.iter().flat_map(ops).any(|op| reference.hello().has(op));
        let flags = [
            ("--world", !self.plan.worlds.is_empty() && !reads_worlds),
            ("--reference", !self.references.is_empty() && !self.references.iter().any(is_asked)),
        ];
        flags.into_iter().filter(|(_, is_unused)| *is_unused).map(|(flag, _)| flag.into()).collect()
    }
}
