//! Putting cases to both sides, cross-reading what they write, and judging the answers.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::difference::excerpt;
use super::hashing::digest;
use super::implementation::ask_all;
use super::references::References;
use super::{Answer, Case, Difference, Evidence, Implementation, Request, Rule, Suite, Tier};

const SHAPE: Rule =
    Rule::required("result-shape", "A result must have the fields and types that the protocol gives it.");
const NO_CRASH: Rule = Rule::required(
    "crash",
    "Each request must get one answer, in order; bad input is rejected, and is no reason to stop.",
);
const NO_HANG: Rule = Rule::required("timeout", "Each request must be answered in time, and the answer flushed.");
const SUPPORTED: Rule =
    Rule::required("unsupported", "A declared operation must be supported, unless --known lists the case.");

/// How a case failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Both sides answered, and the answers disagree.
    Differed,
    /// One side answered `unsupported`.
    Unsupported,
    /// One side panicked, exited or broke the protocol.
    Crashed,
    /// One side did not answer in time.
    TimedOut,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::TimedOut { f.write_str("timed out") } else { self.serialize(f) }
    }
}

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The implementation under test.
    Candidate,
    /// The one that it is held to.
    Reference,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What is wrong with a case.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub outcome: Outcome,
    pub side: Side,
    pub difference: Difference,
    /// How it crashed, or which cross-reading showed the difference.
    pub detail: String,
    /// Whether the candidate rejected what the reference accepted.
    pub is_refusal: bool,
}

impl Finding {
    fn differed(difference: Difference) -> Self {
        Self { outcome: Outcome::Differed, side: Side::Candidate, difference, detail: String::new(), is_refusal: false }
    }

    /// Whether a smaller request that fails so has the same fault as one that fails as `other` does.
    ///
    /// Refusing odd input is a quirk; but if the refusal outlasts the oddity, it had another cause.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.outcome, self.side, self.difference.rule) == (other.outcome, other.side, other.difference.rule)
            || self.is_refusal && other.is_refusal && other.is_quirk()
    }

    fn is_quirk(&self) -> bool {
        self.difference.rule.tier == Tier::Quirk
    }
}

/// One case, compared.
#[derive(Clone, Debug)]
pub(super) struct Compared {
    pub expected: Answer,
    pub evidence: Evidence,
    pub values: u64,
    pub reference_digest: blake3::Hash,
    pub candidate_digest: blake3::Hash,
    pub finding: Option<Finding>,
}

impl Compared {
    fn has_required_finding(&self) -> bool {
        self.finding.as_ref().is_some_and(|finding| !finding.is_quirk())
    }

    /// Keeps the first finding, unless it is a quirk and this one is not.
    fn add(&mut self, finding: Option<Finding>, detail: &str) {
        if let Some(finding) =
            finding.filter(|new| self.finding.as_ref().is_none_or(|old| old.is_quirk() && !new.is_quirk()))
        {
            let detail = format!("{detail}\n{}", finding.detail).trim().to_owned();
            self.finding = Some(Finding { detail, ..finding });
        }
    }
}

/// A suite and the two sides.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub suite: &'a dyn Suite,
    pub candidate: &'a dyn Implementation,
    pub references: &'a References<'a>,
}

/// The requests that read back what each side wrote for one case.
struct ReadBack {
    case: usize,
    of_reference: Request,
    of_candidate: Request,
}

impl Comparison<'_> {
    pub fn one(&self, case: &Case) -> Compared {
        self.all(std::slice::from_ref(case)).remove(0)
    }

    /// Compares `cases`, sending each side all of its requests at once.
    pub fn all(&self, cases: &[Case]) -> Vec<Compared> {
        let open: Vec<_> = cases.iter().filter(|case| case.expected.is_none()).map(|case| &case.request).collect();
        let mut asked = self.references.ask(&open).into_iter();
        let found = ask_all(self.candidate, &cases.iter().map(|case| &case.request).collect::<Vec<_>>());
        let (mut compared, mut reads) = (Vec::with_capacity(cases.len()), Vec::new());
        for (Case { request, expected, .. }, found) in cases.iter().zip(&found) {
            let (expected, evidence) = expected.clone().or_else(|| asked.next()).expect("one for each open case");
            let reference_digest = digest(self.suite, request, &expected);
            let mut this = Compared {
                evidence: evidence.min(self.suite.evidence(request)),
                values: expected.ok().map_or(1, |result| self.suite.values(request, result)),
                candidate_digest: if *found == expected {
                    reference_digest
                } else {
                    digest(self.suite, request, found)
                },
                reference_digest,
                finding: judge(self.suite, request, &expected, found),
                expected,
            };
            if let (Some(ours), Some(theirs), false) = (this.expected.ok(), found.ok(), this.has_required_finding()) {
                match (self.suite.read_back(request, ours), self.suite.read_back(request, theirs)) {
                    (Ok(Some(of_reference)), Ok(Some(of_candidate))) => {
                        reads.push(ReadBack { case: compared.len(), of_reference, of_candidate });
                    }
                    (Ok(None), Ok(None)) => {}
                    (Err(error), _) | (_, Err(error)) => this.add(Some(misshapen(ours, theirs, &error)), ""),
                    _ => this.add(Some(misshapen(ours, theirs, &"only one side wrote anything")), ""),
                }
            }
            compared.push(this);
        }
        self.cross_read(&reads, &mut compared);
        compared
    }

    fn cross_read(&self, reads: &[ReadBack], compared: &mut [Compared]) {
        let differ = |read: &&ReadBack| read.of_candidate != read.of_reference;
        let can_read = |read: &&ReadBack| self.candidate.hello().has(read.of_reference.op());
        let own = self.references.ask(&reads.iter().map(|read| &read.of_reference).collect::<Vec<_>>());
        let requests: Vec<_> = reads.iter().filter(differ).map(|read| &read.of_candidate).collect();
        let mut by_reference = self.references.ask(&requests).into_iter();
        let requests: Vec<_> = reads.iter().filter(can_read).map(|read| &read.of_reference).collect();
        let mut by_candidate = ask_all(self.candidate, &requests).into_iter();

        for (read, (expected, evidence)) in reads.iter().zip(own) {
            let (this, request) = (&mut compared[read.case], &read.of_reference);
            this.evidence = this.evidence.min(evidence);
            this.reference_digest = digest(self.suite, request, &expected);
            this.candidate_digest = this.reference_digest;
            if let Some((found, evidence)) = differ(&read).then(|| by_reference.next()).flatten() {
                this.evidence = this.evidence.min(evidence);
                this.candidate_digest = digest(self.suite, &read.of_candidate, &found);
                let mut finding = judge(self.suite, request, &expected, &found);
                finding
                    .iter_mut()
                    .filter(|it| it.outcome != Outcome::Differed)
                    .for_each(|it| it.side = Side::Reference);
                this.add(finding, "This is the reference's reading of what the candidate wrote.");
            }
            if let Some(found) = can_read(&read).then(|| by_candidate.next()).flatten() {
                let finding = judge(self.suite, request, &expected, &found);
                if finding.is_some() {
                    let both =
                        [this.candidate_digest, digest(self.suite, request, &found)].map(|hash| *hash.as_bytes());
                    this.candidate_digest = blake3::hash(both.as_flattened());
                }
                this.add(finding, "This is the candidate's reading of what the reference wrote.");
            }
        }
    }
}

/// What is wrong with `found`, if anything. Two crashes never agree.
fn judge(suite: &dyn Suite, request: &Request, expected: &Answer, found: &Answer) -> Option<Finding> {
    let no_answer = |side, answer: &Answer| {
        let (outcome, rule, detail) = match answer {
            Answer::Ok(_) | Answer::Rejected(_) => return None,
            Answer::Unsupported(_) => (Outcome::Unsupported, SUPPORTED, String::new()),
            Answer::Crashed(how) => (Outcome::Crashed, NO_CRASH, format!("The {side} {how}")),
            Answer::TimedOut(how) => (Outcome::TimedOut, NO_HANG, format!("The {side} {how}")),
        };
        Some(Finding {
            outcome,
            side,
            difference: rule.broken("", describe(expected), describe(found)),
            detail,
            is_refusal: false,
        })
    };
    match (expected, found) {
        (Answer::Ok(ours), Answer::Ok(theirs)) => match suite.judge(request, ours, theirs) {
            Ok(difference) => difference.map(Finding::differed),
            Err(error) => Some(misshapen(ours, theirs, &error)),
        },
        (Answer::Rejected(_), Answer::Rejected(_)) => None,
        _ => no_answer(Side::Candidate, found).or_else(|| no_answer(Side::Reference, expected)).or_else(|| {
            let Some(rule) = suite.refusal(request, found.ok().is_none()) else {
                found.ok()?;
                return judge(suite, request, &Answer::Ok(suite.lenient_result(request)?), found);
            };
            let difference = rule.broken("", describe(expected), describe(found));
            Some(Finding { is_refusal: found.ok().is_none(), ..Finding::differed(difference) })
        }),
    }
}

fn misshapen(expected: &Value, found: &Value, why: &dyn fmt::Display) -> Finding {
    Finding { detail: excerpt(&why.to_string(), 0), ..Finding::differed(SHAPE.broken("", expected, found)) }
}

fn describe(answer: &Answer) -> String {
    match answer {
        Answer::Ok(_) => "accepted".into(),
        Answer::Rejected(why) => format!("rejected: {why}"),
        Answer::Unsupported(why) => format!("unsupported: {why}"),
        Answer::Crashed(_) => "crashed".into(),
        Answer::TimedOut(_) => "timed out".into(),
    }
}
