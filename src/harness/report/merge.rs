//! Joining the reports of shards.

use std::path::Path;

use super::{Report, Run};
use crate::harness::Failure;
use crate::harness::tally::Failures;
use crate::verdict::{Kind, Sealed, Shard};
use crate::{Context, Error, Result};

impl Run {
    /// Reads what [`publish`](Self::publish) wrote in `folder`, refusing a report or a failing request that was changed since.
    pub fn read(folder: &Path) -> Result<Self> {
        let report: Report = Sealed::read(folder)?.body(Kind::Run).in_file(folder)?;
        let folder = if folder.is_dir() { folder } else { crate::durable::parent(folder) };
        let failures = report.failures.iter().map(|group| {
            let file = folder.join(group.file());
            let failure = Failure::read(&file)?;
            let is_its_own = failure.group == *group && failure.is_intact();
            is_its_own
                .then_some(failure)
                .ok_or_else(|| Error::invalid("not the failure that the report lists").at(file.display()))
        });
        Ok(Self { failures: failures.collect::<Result<_>>()?, report, updated_known: None })
    }

    /// The run that `shards` are the parts of, with the hash that it would have had unsharded.
    ///
    /// Missing, repeated and mismatched shards are refused.
    pub fn merge(shards: Vec<Self>) -> Result<Self> {
        Shard::check_complete(shards.iter().map(|shard| shard.report.shard))?;
        let mut merged = Report { suites: Vec::new(), times: Default::default(), ..shards[0].report.clone() };
        let mut failures = Failures::default();
        for Self { report, failures: its_failures, .. } in shards {
            if let (Some(what), Some(first), Some(this)) =
                (merged.mismatches(&report).first(), merged.shard, report.shard)
            {
                return Err(Error::invalid(format!("mismatched shards: {first} and {this} differ in {what}")));
            }
            for suite in report.suites {
                match merged.suites.iter_mut().find(|sum| sum.name == suite.name) {
                    Some(sum) => sum.absorb(suite),
                    None => merged.suites.push(suite),
                }
            }
            merged.times.seconds += report.times.seconds;
            for (suite, seconds) in report.times.suites {
                *merged.times.suites.entry(suite).or_default() += seconds;
            }
            failures.extend(its_failures);
        }
        Ok(Self::conclude(Report { shard: None, ..merged }, failures))
    }
}

impl Report {
    /// What was asked differently of two runs.
    pub(super) fn mismatches(&self, other: &Self) -> Vec<&'static str> {
        let (ours, theirs) = (&self.settings, &other.settings);
        let checks = [
            (self.chunkproof == other.chunkproof, "the release of chunkproof"),
            (self.candidate == other.candidate, "the candidate"),
            (self.references == other.references, "the references"),
            (ours.suites == theirs.suites, "--suite"),
            (ours.tier == theirs.tier, "--tier"),
            (ours.seed == theirs.seed, "--seed"),
            (ours.cases == theirs.cases, "--cases"),
            (ours.data_version == theirs.data_version, "--data-version"),
            (ours.shrink_steps == theirs.shrink_steps, "--shrink-steps"),
            (ours.known == theirs.known, "--known"),
            (ours.sources == theirs.sources, "the cases or the files of --world"),
        ];
        checks.into_iter().filter_map(|(is_same, what)| (!is_same).then_some(what)).collect()
    }
}
