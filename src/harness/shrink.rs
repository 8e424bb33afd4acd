//! Finding the smallest request that fails in the same way.

use std::collections::HashMap;
use std::iter;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_128;

use super::comparison::{Compared, Comparison, Finding};
use super::hashing::spelling;
use super::references::References;
use super::{Answer, Case, Difference, Implementation, Outcome, Own, Request, Side};

/// Trials of requests up to this size are remembered, since failures with one cause shrink through the same ones.
const REMEMBERED_SIZE: usize = 512;
const REMEMBERED_TRIALS: usize = 8192;

/// A request that times out is left at this size, about 32 bytes of NBT, since each step down takes a whole timeout.
const SMALL_ENOUGH: usize = 72;

/// The smallest failing request that was found.
pub(super) struct Shrunk {
    pub request: Request,
    pub expected: Answer,
    pub finding: Finding,
    pub steps: u32,
    /// Whether it is smaller than the case, and our own library gave `expected` in the reference's place.
    pub stood_in: bool,
}

/// Shrinks the failures of one suite. The result depends on the case alone, not on the thread, shard or clock.
pub(super) struct Shrinker<'a> {
    comparison: Comparison<'a>,
    budget: u32,
    trials: Mutex<HashMap<u128, Arc<Compared>>>,
}

impl<'a> Shrinker<'a> {
    pub fn new(comparison: Comparison<'a>, budget: u32) -> Self {
        Self { comparison, budget, trials: Mutex::default() }
    }

    pub fn shrink(&self, case: &Case, expected: &Answer, finding: &Finding) -> Shrunk {
        let (request, expected, finding) = (case.request.clone(), expected.clone(), finding.clone());
        let mut best = Shrunk { request, expected, finding, steps: 0, stood_in: false };
        if self.budget == 0 || best.finding.side == Side::Reference {
            return best;
        }
        let live = self.comparison.references.live().find(|reference| reference.hello().has(case.request.op()));
        let oracle = live.unwrap_or(&Own);
        if (live.is_none() || case.expected.is_some()) && !self.agrees(oracle, case) {
            return best;
        }
        let references = References(vec![oracle]);
        let comparison = Comparison { references: &references, ..self.comparison };
        let mut guess = is_fault(&best.finding).then(|| self.guess(&best.request, &best.finding.difference)).flatten();
        while let Some((request, trial)) = self.next_smaller(comparison, guess.take(), &mut best) {
            let finding = trial.finding.clone().expect("it failed in the same way");
            best = Shrunk { request, expected: trial.expected.clone(), finding, stood_in: live.is_none(), ..best };
        }
        best
    }

    /// Whether `oracle` gives the reference's answer to the whole case, and so may be trusted with its parts.
    fn agrees(&self, oracle: &dyn Implementation, case: &Case) -> bool {
        let comparison = Comparison { candidate: oracle, ..self.comparison };
        oracle.hello().has(case.request.op()) && comparison.one(case).finding.is_none()
    }

    /// The smallest request with the same cause, found without asking anyone.
    ///
    /// Each step down from a crash takes a restart. Many cases have the same guess, so if it crashes too, they share one.
    fn guess(&self, request: &Request, difference: &Difference) -> Option<Request> {
        let suite = self.comparison.suite;
        let (cause, mut steps) = (suite.cause(request), 0);
        let smaller = |request: &Request| {
            let mut affordable = suite.shrink(request, difference).take_while(|smaller| {
                steps = size_cost(smaller).saturating_add(steps);
                steps < self.budget
            });
            affordable.find(|smaller| suite.cause(smaller) == cause)
        };
        iter::successors(Some(request.clone()), smaller).skip(1).last()
    }

    fn next_smaller(
        &self,
        comparison: Comparison<'_>,
        guess: Option<Request>,
        best: &mut Shrunk,
    ) -> Option<(Request, Arc<Compared>)> {
        for request in guess.into_iter().chain(comparison.suite.shrink(&best.request, &best.finding.difference)) {
            let is_worth_a_wait = best.finding.outcome != Outcome::TimedOut || best.request.size() > SMALL_ENOUGH;
            if best.steps >= self.budget || !is_worth_a_wait {
                break;
            }
            let case = Case::of("", request);
            let trial = self.trial(comparison, &case);
            best.steps = best.steps.saturating_add(cost(&case.request, &trial));
            if trial.finding.as_ref().is_some_and(|finding| finding.is_like(&best.finding)) {
                return Some((case.request, trial));
            }
        }
        None
    }

    fn trial(&self, comparison: Comparison<'_>, case: &Case) -> Arc<Compared> {
        if case.request.size() > REMEMBERED_SIZE {
            return Arc::new(comparison.one(case));
        }
        let key = xxh3_128(&spelling(&case.request));
        let trials = || self.trials.lock().expect("no thread panics while holding it");
        if let Some(trial) = trials().get(&key) {
            return trial.clone();
        }
        let trial = Arc::new(comparison.one(case));
        let mut trials = trials();
        if trials.len() >= REMEMBERED_TRIALS {
            // Those that took a restart are the dearest to repeat, so they stay while there is room.
            trials.retain(|_, trial| trial.finding.as_ref().is_some_and(is_fault));
            if trials.len() >= REMEMBERED_TRIALS / 2 {
                trials.clear();
            }
        }
        trials.insert(key, trial.clone());
        trial
    }
}

/// The steps that a trial counts as: more if it is large, or needs a restart or a whole timeout.
fn cost(request: &Request, trial: &Compared) -> u32 {
    match trial.finding.as_ref().map(|finding| finding.outcome) {
        Some(Outcome::TimedOut) => 250,
        Some(Outcome::Crashed) => 25,
        _ => size_cost(request),
    }
}

fn size_cost(request: &Request) -> u32 {
    (1 + request.size() / 4096).min(8) as u32
}

fn is_fault(finding: &Finding) -> bool {
    matches!(finding.outcome, Outcome::Crashed | Outcome::TimedOut)
}
