//! The trait for a family of cases and the judge of their answers.

use std::iter;

use serde_json::Value;

use super::{Difference, Evidence, Plan, Random, Request, Rule, Sources, smaller};
use crate::Result;

/// Smaller requests to try, the boldest first.
pub type Smaller<'a> = Box<dyn Iterator<Item = Request> + 'a>;

/// Makes cases, and says when two answers agree. Only the first three methods must be written.
///
/// The runner deals with crashes, timeouts and `unsupported`. Two rejections agree; one alone breaks the rule that
/// [`refusal`](Self::refusal) gives; two results go to [`judge`](Self::judge).
pub trait Suite: Sync {
    /// Its name in `--suite` and in reports.
    fn name(&self) -> &'static str;

    /// What it checks, in a few words.
    fn about(&self) -> &'static str;

    /// The operations that its cases ask for. A case is left out if the candidate lacks its operation.
    fn ops(&self) -> &'static [&'static str];

    /// Named edge cases and exhaustive sweeps. They are recorded, and the default run takes them from the recording.
    fn fixed(&self) -> Sources<'_> {
        Box::new(iter::empty())
    }

    /// How many seeded cases it makes without `--cases`. A suite that says 0 never makes any.
    fn seeded_count(&self) -> u64 {
        0
    }

    /// One seeded case. They are recorded like the fixed ones, and made afresh under `--seed` or `--cases`.
    fn seeded(&self, _random: &mut Random, _plan: &Plan) -> Option<Request> {
        None
    }

    /// Cases that are made at every run and never recorded: those of `--world`, and those that bring their own answer.
    fn unrecorded<'a>(&'a self, _plan: &'a Plan) -> Result<Sources<'a>> {
        Ok(Box::new(iter::empty()))
    }

    /// Whether it makes cases from `--world`. A run fails if it is given a world that no suite reads.
    fn reads_worlds(&self) -> bool {
        false
    }

    /// Whether it has cases without `--world` or a reference that brings them. A run fails if a suite that has none is given files,
    /// and makes no case of them.
    fn has_own_cases(&self) -> bool {
        true
    }

    /// Whether a case, recorded or not, belongs in this run. This is where `--data-version` leaves out other forms.
    fn applies(&self, _request: &Request, _plan: &Plan) -> bool {
        true
    }

    /// What the report should say about how this run of the suite is limited.
    fn note(&self, _plan: &Plan) -> Option<String> {
        None
    }

    /// Compares two results. Where there are several differences it gives a `required` one, so no quirk hides it.
    ///
    /// An error means that a result is not in the operation's shape, and counts as a required difference.
    fn judge(&self, _request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        Ok(Rule::SAME_RESULT.compare(expected, found))
    }

    /// The rule broken when only one side rejects the input, or `None` if either is right.
    fn refusal(&self, _request: &Request, candidate_rejected: bool) -> Option<Rule> {
        Some(if candidate_rejected { Rule::ACCEPT_VALID } else { Rule::REJECT_INVALID })
    }

    /// Where [`refusal`](Self::refusal) lets a candidate accept what the reference rejects, the result that it must then give.
    fn lenient_result(&self, _request: &Request) -> Option<Value> {
        None
    }

    /// For an operation that writes, the request that reads `written` back. Giving one turns on cross-reading.
    ///
    /// Once `judge` finds no required difference in the two writes, the reference reads what the candidate wrote, and the
    /// candidate, if it has the operation, what the reference wrote. Each reading is judged, under the reading request,
    /// against the reference's reading of its own. Readings are hashed in place of the written bytes.
    fn read_back(&self, _request: &Request, _written: &Value) -> Result<Option<Request>> {
        Ok(None)
    }

    /// The form of a result that is hashed, if the result itself holds what is free to vary, such as key order.
    fn canonical(&self, _request: &Request, _result: &Value) -> Option<Value> {
        None
    }

    /// How many values a case compares, given the reference's result. A rejected case counts as one.
    fn values(&self, _request: &Request, _expected: &Value) -> u64 {
        1
    }

    /// The strongest evidence that a case can count as, whatever the reference claims for its operation.
    fn evidence(&self, _request: &Request) -> Evidence {
        Evidence::Game
    }

    /// Strictly smaller requests that may break the same rule. The first that does is shrunk in its turn.
    ///
    /// The default drops items from each list among the request's fields.
    fn shrink<'a>(&'a self, request: &'a Request, _difference: &'a Difference) -> Smaller<'a> {
        smaller::lists(request)
    }

    /// What sets a shrunk request apart from others that break the same rule, such as "a lone surrogate".
    ///
    /// Failures are grouped by it and reports hold it, so it takes few values and holds nothing from a world.
    fn cause(&self, _request: &Request) -> Option<String> {
        None
    }

    /// A request as people should see it in a failure, if there is a better way than its JSON.
    fn show(&self, _request: &Request) -> Option<String> {
        None
    }
}
