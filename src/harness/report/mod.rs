//! What a run found, and the files that say so.

mod compare;
mod github;
mod html;
mod junit;
mod merge;
mod text;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tally::Failures;
use super::{Evidence, Failure, Group, Hello, Outcome, SUITES};
use crate::Result;
use crate::text::counted;
use crate::verdict::{Kind, Known, OutDir, Sealed, SetHash, Shard, Verdict, pretty_json};

/// The fields of a run's `report.json`, besides `format`, `kind`, `verdict` and `sha256`. It holds no world content.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The release that made it.
    pub chunkproof: String,
    /// The part of the cases that was run, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What was asked for.
    pub settings: Settings,
    /// The implementation under test.
    pub candidate: Hello,
    /// The name and version of each reference.
    pub references: Vec<String>,
    /// Operations that `--known` pins, and that the candidate no longer declares.
    pub dropped_ops: Vec<String>,
    /// Which of `--world` and `--reference` were given, but were of no use to any suite that ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<String>,
    /// Each suite that had cases, or was named.
    pub suites: Vec<SuiteReport>,
    /// The cases that did not agree, by cause. Those that fail the run come first.
    pub failures: Vec<Group>,
    /// Reasons for failing other than a failed case, in words.
    pub problems: Vec<String>,
    /// How long it took. Not hashed.
    #[serde(default)]
    pub times: Times,
    /// Where and how it was run. Not hashed.
    #[serde(default)]
    pub host: Host,
}

/// What decides a run's results, besides the two sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// `--suite`.
    pub suites: Vec<String>,
    /// The differences that fail the run: `required` or `all`.
    pub tier: String,
    /// `--seed`, in decimal.
    pub seed: Option<String>,
    /// `--cases`.
    pub cases: Option<u64>,
    /// `--data-version`.
    pub data_version: Option<i32>,
    /// `--shrink-steps`.
    pub shrink_steps: u32,
    /// A hash of what `--known` accepts.
    pub known: Option<SetHash>,
    /// A hash of the names of the cases and files of all shards.
    pub sources: SetHash,
}

/// The results of one suite. Each case has one of the five outcomes, from `agreed` to `timed_out`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SuiteReport {
    /// Its name.
    pub name: String,
    /// What it checks.
    pub about: String,
    /// How this run of it was limited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Its cases, by what the reference's answer rests on.
    pub evidence: BTreeMap<Evidence, u64>,
    /// The cases that were run.
    pub cases: u64,
    /// The values that they hold.
    pub values: u64,
    /// Cases where the answers agree.
    pub agreed: u64,
    /// Cases where they differ, in either tier.
    pub differed: u64,
    /// Cases answered `unsupported`.
    pub unsupported: u64,
    /// Cases on which a side crashed or broke the protocol.
    pub crashed: u64,
    /// Cases not answered in time.
    pub timed_out: u64,
    /// Of those that differed, the ones in the `quirk` tier.
    pub quirks: u64,
    /// Of those that did not agree, the ones that `--known` accepts.
    pub known: u64,
    /// Of those that did not agree, the ones that fail the run.
    pub failed: u64,
    /// Cases that `--known` lists, and that now agree. They fail the run until the file is updated.
    pub fixed: Vec<String>,
    /// Hashes of the cases and of each side's answers, in canonical form.
    pub hashes: Hashes,
}

/// Hashes that do not depend on the order of the cases.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hashes {
    /// Of the names and requests.
    pub cases: SetHash,
    /// Of the candidate's answers.
    pub candidate: SetHash,
    /// Of the references' answers.
    pub reference: SetHash,
}

impl SuiteReport {
    /// Adds the results of other cases.
    pub(super) fn absorb(&mut self, other: Self) {
        for (evidence, cases) in other.evidence {
            *self.evidence.entry(evidence).or_default() += cases;
        }
        self.cases += other.cases;
        self.values += other.values;
        self.agreed += other.agreed;
        self.differed += other.differed;
        self.unsupported += other.unsupported;
        self.crashed += other.crashed;
        self.timed_out += other.timed_out;
        self.quirks += other.quirks;
        self.known += other.known;
        self.failed += other.failed;
        self.fixed.extend(other.fixed);
        self.fixed.sort();
        self.hashes.cases += other.hashes.cases;
        self.hashes.candidate += other.hashes.candidate;
        self.hashes.reference += other.hashes.reference;
    }

    /// The cases that both sides answered.
    pub fn compared(&self) -> u64 {
        self.agreed + self.differed
    }
}

/// Seconds by the clock. Those of merged shards are added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Times {
    /// For the whole run.
    pub seconds: f64,
    /// For each suite.
    pub suites: BTreeMap<String, f64>,
}

/// What may differ between two machines that get the same results.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Host {
    /// The operating system.
    pub os: String,
    /// The processor's architecture.
    pub arch: String,
    /// `--candidate`, for the commands that replay failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
}

impl Host {
    pub(super) fn this() -> Self {
        Self { os: std::env::consts::OS.into(), arch: std::env::consts::ARCH.into(), candidate: None }
    }
}

impl Report {
    /// What it concludes.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(!self.problems.is_empty() || self.failures.iter().any(|group| group.fails), self.shard)
    }

    /// The whole of `report.json`, with its hash.
    pub fn seal(&self) -> Sealed {
        Sealed::new(Kind::Run, self.verdict(), self)
    }

    /// The results of all suites together.
    pub fn total(&self) -> SuiteReport {
        let mut total = SuiteReport { name: "total".into(), ..SuiteReport::default() };
        self.suites.iter().for_each(|suite| total.absorb(suite.clone()));
        total
    }

    fn find_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        // A shard may well have no case; whether the run has any shows when the shards are merged.
        if self.shard.is_none() {
            for suite in self.suites.iter().filter(|suite| suite.compared() == 0) {
                if self.settings.suites.contains(&suite.name) {
                    problems.push(format!("The suite {} was asked for, but compared nothing.", suite.name));
                } else if suite.cases == 0 {
                    problems.push(format!(
                        "The suite {} was given files, but found nothing in them to compare.",
                        suite.name
                    ));
                }
            }
            if self.total().compared() == 0 {
                problems
                    .push("Nothing was compared: no case was answered by both the candidate and a reference.".into());
            }
        }
        for flag in &self.unused {
            problems.push(format!("{flag} was given, but no suite that was run could use it with this candidate."));
        }
        for op in &self.dropped_ops {
            problems.push(format!("The candidate no longer declares {op}, which the known-difference file pins."));
        }
        for suite in self.suites.iter().filter(|suite| !suite.fixed.is_empty()) {
            problems.push(format!(
                "{} in {} now {}, starting with {}. Run with --update-known to keep the gain.",
                counted(suite.fixed.len() as u64, "known difference"),
                suite.name,
                if suite.fixed.len() == 1 { "passes" } else { "pass" },
                suite.fixed[0],
            ));
        }
        problems
    }
}

/// A finished run.
#[derive(Clone, Debug)]
pub struct Run {
    /// Its figures.
    pub report: Report,
    /// The smallest case of each of the report's `failures`, in the same order.
    pub failures: Vec<Failure>,
    /// The known differences that accept this run, if [`Options::update_known`](super::Options::update_known) was set
    /// and the report has no `problems`.
    pub updated_known: Option<Known>,
}

impl Run {
    /// Puts the suites and failures in order, and works out the problems.
    pub(super) fn conclude(mut report: Report, failures: Failures) -> Self {
        let place = |name: &str| SUITES.iter().position(|suite| suite.name() == name);
        let mut failures: Vec<_> = failures.0.into_values().collect();
        failures.sort_by_key(|Failure { group, .. }| {
            let is_lack = group.outcome == Outcome::Unsupported;
            (!group.fails, group.standing, group.tier, is_lack, place(&group.suite), std::cmp::Reverse(group.count))
        });
        report.suites.sort_by_key(|suite| place(&suite.name));
        report.failures = failures.iter().map(|failure| failure.group.clone()).collect();
        report.problems = report.find_problems();
        Self { report, failures, updated_known: None }
    }

    /// Writes `failures/*.json`, `junit.xml`, `report.html` and, last, `report.json`.
    pub fn publish(&self, out: OutDir) -> Result<Sealed> {
        let sealed = self.report.seal();
        for failure in &self.failures {
            out.write(&failure.group.file(), &pretty_json(failure))?;
        }
        out.write("junit.xml", &self.to_junit(out.path())?)?;
        out.write("report.html", &self.to_html(&sealed, out.path())?)?;
        out.publish(&sealed)?;
        Ok(sealed)
    }

    /// For a test: panics, showing each failure, if the verdict is `fail`.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.report.verdict() != Verdict::Fail, "\n{}", self.to_text(None, false));
    }
}
