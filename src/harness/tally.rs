//! Adding results up. Threads and shards add in the same way, in any order, to the same sum.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::comparison::Compared;
use super::hashing::spelling;
use super::shrink::Shrinker;
use super::{Case, Failure, Outcome, Suite, SuiteReport, Tier};
use crate::verdict::{Known, Observed, Standing};

/// Which differences fail a run.
#[derive(Clone, Copy)]
pub(super) struct Gate<'a> {
    pub quirks_fail: bool,
    pub known: Option<&'a Known>,
    /// Whether the known differences are being rewritten, to accept whatever would have failed.
    pub updating: bool,
}

/// Failures by their ids.
#[derive(Default)]
pub(super) struct Failures(pub BTreeMap<String, Failure>);

impl Extend<Failure> for Failures {
    fn extend<I: IntoIterator<Item = Failure>>(&mut self, failures: I) {
        for failure in failures {
            match self.0.entry(failure.group.id.clone()) {
                Entry::Occupied(mut group) => group.get_mut().absorb(failure),
                Entry::Vacant(group) => _ = group.insert(failure),
            }
        }
    }
}

/// The results of some cases of one suite. Unless the gate is updating, it does not grow with their number.
pub(super) struct Tally {
    pub counts: SuiteReport,
    pub failures: Failures,
    pub observed: Vec<Observed>,
}

impl Tally {
    pub fn new(suite: &dyn Suite) -> Self {
        let counts = SuiteReport { name: suite.name().into(), about: suite.about().into(), ..SuiteReport::default() };
        Self { counts, failures: Failures::default(), observed: Vec::new() }
    }

    pub fn add(
        &mut self,
        suite: &dyn Suite,
        case: &Case,
        compared: &Compared,
        shrinker: &Shrinker<'_>,
        gate: Gate<'_>,
    ) {
        let counts = &mut self.counts;
        counts.cases += 1;
        counts.values += compared.values;
        *counts.evidence.entry(compared.evidence).or_default() += 1;
        counts.hashes.cases.add(&case.name, &spelling(&case.request));
        counts.hashes.reference.add(&case.name, compared.reference_digest.as_bytes());
        counts.hashes.candidate.add(&case.name, compared.candidate_digest.as_bytes());

        let id = || format!("{}/{}", suite.name(), case.name);
        let reason = gate.known.and_then(|known| known.reason(&id()));
        let Some(finding) = &compared.finding else {
            counts.agreed += 1;
            counts.fixed.extend((reason.is_some() && !gate.updating).then(|| case.name.clone()));
            return;
        };
        *match finding.outcome {
            Outcome::Differed => &mut counts.differed,
            Outcome::Unsupported => &mut counts.unsupported,
            Outcome::Crashed => &mut counts.crashed,
            Outcome::TimedOut => &mut counts.timed_out,
        } += 1;

        let mut failure =
            Failure::new(suite, case, compared.evidence, shrinker.shrink(case, &compared.expected, finding));
        counts.quirks += u64::from(failure.group.tier == Tier::Quirk);
        let how = format!(
            "{} {}: {} #{}",
            finding.side,
            finding.outcome,
            finding.difference.rule.id,
            &compared.candidate_digest.to_hex()[..12]
        );
        let matters = gate.quirks_fail || failure.group.tier == Tier::Required || reason.is_some();
        let mut standing = gate.known.map_or(Standing::New, |known| known.standing(&id(), &how));
        if gate.updating && matters {
            self.observed.push(Observed { id: id(), how, cause: failure.group.title() });
            standing = Standing::Known;
        }
        failure.settle(standing, matters && standing != Standing::Known);
        failure.reason = reason.map(Into::into);
        counts.known += u64::from(standing == Standing::Known);
        counts.failed += u64::from(failure.group.fails);
        self.failures.extend([failure]);
    }

    pub fn absorb(&mut self, other: Self) {
        self.counts.absorb(other.counts);
        self.failures.extend(other.failures.0.into_values());
        self.observed.extend(other.observed);
    }
}
