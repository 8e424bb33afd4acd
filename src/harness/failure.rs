//! Failures: one for each cause, with its smallest request.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::difference::excerpt;
use super::hashing::spelling;
use super::protocol::to_json;
use super::references::{References, SEEDED};
use super::shrink::Shrunk;
use super::{Answer, Case, Evidence, Implementation, Outcome, Request, Side, Suite, Tier, suites, workers};
use crate::verdict::{FORMAT, Standing, read_json};
use crate::{Error, Result};

/// The cases that fail for one cause, as `report.json` lists them. It holds nothing from a world but a case's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    /// Its file is `failures/<id>.json`.
    pub id: String,
    /// The suite.
    pub suite: String,
    /// The operation.
    pub op: String,
    /// How the cases failed.
    pub outcome: Outcome,
    /// Whose failure it is.
    pub side: Side,
    /// How much it matters.
    pub tier: Tier,
    /// The short name of the rule that is broken.
    pub rule: String,
    /// What sets these cases apart from others that break the rule.
    pub cause: Option<String>,
    /// How they stand against `--known`.
    pub standing: Standing,
    /// Whether they fail the run.
    pub fails: bool,
    /// How many cases there are.
    pub count: u64,
    /// The one that shrank furthest.
    pub case: String,
    /// A hash of its shrunk request.
    pub request_hash: String,
}

impl Group {
    /// What tells this cause from every other, in any run.
    pub fn title(&self) -> String {
        format!("{}: {}: {}", self.suite, self.op, self.headline())
    }

    /// The rule and the cause.
    pub(super) fn headline(&self) -> String {
        let whose = if self.side == Side::Reference { " in the reference" } else { "" };
        let cause = self.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        format!("{}{whose}{cause}", self.rule)
    }

    /// Its file, within a report's folder.
    pub(super) fn file(&self) -> String {
        format!("failures/{}.json", self.id)
    }
}

/// The file `failures/<id>.json`: a group, and all that it takes to see and replay its smallest case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The version of this file's layout.
    pub format: u32,
    /// The cases that it stands for.
    #[serde(flatten)]
    pub group: Group,
    /// The rule, in a sentence.
    pub rule_text: String,
    /// The public report that the case comes from.
    pub seen_in: Option<String>,
    /// The reason that `--known` gives.
    pub reason: Option<String>,
    /// The shrunk request, as people read it.
    pub input: String,
    /// Where the answers to `request` differ.
    pub path: String,
    /// The reference's value there.
    pub expected: String,
    /// The candidate's.
    pub found: String,
    /// How it crashed, with the tail of its standard error; or which cross-reading showed the difference.
    pub detail: String,
    /// The shrunk request.
    pub request: Request,
    /// The reference's answer to it.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub answer: Answer,
    /// What that answer rests on.
    pub evidence: Evidence,
    /// Whether our own library answered for the smaller requests, having agreed with the reference on the whole case.
    pub shrunk_against_self: bool,
    /// About how many bytes the case's request took before shrinking.
    pub original_size: usize,
    /// The steps spent on shrinking it.
    pub shrink_steps: u32,
}

impl Failure {
    /// The failure of one case, as if there were no `--known`.
    pub(super) fn new(suite: &dyn Suite, case: &Case, evidence: Evidence, shrunk: Shrunk) -> Self {
        let Shrunk { request, expected: answer, finding, steps, stood_in } = shrunk;
        let difference = finding.difference;
        let group = Group {
            id: String::new(),
            suite: suite.name().into(),
            op: request.op().into(),
            outcome: finding.outcome,
            side: finding.side,
            tier: difference.rule.tier,
            rule: difference.rule.id.into(),
            cause: suite.cause(&request),
            standing: Standing::New,
            fails: true,
            count: 1,
            case: case.name.clone(),
            request_hash: request_hash(&request),
        };
        Self {
            format: FORMAT,
            group,
            rule_text: difference.rule.text.into(),
            seen_in: case.seen_in.clone(),
            reason: None,
            input: excerpt(&suite.show(&request).unwrap_or_else(|| to_json(&request).to_string()), 0),
            path: difference.path,
            expected: difference.expected,
            found: difference.found,
            detail: finding.detail,
            request,
            answer,
            evidence: if stood_in { Evidence::Own } else { evidence },
            shrunk_against_self: stood_in,
            original_size: case.request.size(),
            shrink_steps: steps,
        }
    }

    /// Sets how it stands, and names it for that and its cause.
    pub(super) fn settle(&mut self, standing: Standing, fails: bool) {
        let group = &mut self.group;
        (group.standing, group.fails) = (standing, fails);
        let prefix = match (standing, group.tier) {
            (Standing::Known, _) => "known-",
            (Standing::Changed, _) => "changed-",
            (Standing::New, Tier::Quirk) => "quirk-",
            (Standing::New, Tier::Required) => "",
        };
        let hash = blake3::hash(format!("{} {}", group.title(), group.tier).as_bytes());
        group.id = format!("{prefix}{}-{}-{}", group.suite, group.rule, &hash.to_hex()[..8]);
    }

    /// Joins another with the same id. The smallest request stands for both; of equals, a named case.
    pub(super) fn absorb(&mut self, other: Self) {
        fn rank(failure: &Failure) -> (usize, bool, bool, &str) {
            let case = &failure.group.case;
            (failure.request.size(), failure.seen_in.is_none(), case.starts_with(SEEDED), case)
        }
        let count = self.group.count + other.group.count;
        if rank(&other) < rank(self) {
            *self = other;
        }
        self.group.count = count;
    }

    /// Reads a file from `failures/`.
    pub fn read(file: &Path) -> Result<Self> {
        read_json(file, "a failure")
    }

    /// Whether its request is the one that its group was hashed with.
    pub(super) fn is_intact(&self) -> bool {
        request_hash(&self.request) == self.group.request_hash
    }

    /// Puts its request to `candidate` again, and gives what is wrong now, if anything.
    ///
    /// Unless one of `references` can answer the request, the answer is held to the one in the file.
    pub fn replay(&self, candidate: &dyn Implementation, references: &[&dyn Implementation]) -> Result<Option<Self>> {
        let (suite, op) = (suites::suite(&self.group.suite)?, self.request.op());
        let given = References(references.to_vec());
        let stored = given.route(&self.request).is_none().then(|| (self.answer.clone(), self.evidence));
        let references = References::or_default(references);
        if !candidate.hello().has(op) {
            return Err(Error::invalid(format!("{} has no operation {op:?}", candidate.hello())));
        } else if !given.0.is_empty() && !given.have(op) {
            return Err(Error::invalid(format!("no reference has the operation {op:?}")));
        }
        let case = Case {
            seen_in: self.seen_in.clone(),
            expected: stored,
            ..Case::of(&self.group.case, self.request.clone())
        };
        let compared = workers::on_deep_stack(|| Comparison { suite, candidate, references: &references }.one(&case))?;
        Ok(compared.finding.map(|finding| {
            let shrunk = Shrunk {
                request: case.request.clone(),
                expected: compared.expected,
                finding,
                steps: 0,
                stood_in: false,
            };
            let mut failure = Self::new(suite, &case, compared.evidence, shrunk);
            failure.shrunk_against_self = self.shrunk_against_self && case.expected.is_some();
            failure.settle(Standing::New, true);
            failure
        }))
    }
}

fn request_hash(request: &Request) -> String {
    blake3::hash(&spelling(request)).to_string()
}
