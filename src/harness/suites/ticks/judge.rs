//! When two lists, or two runs of a scheduler, agree.

use serde_json::{Value as Json, json};

use crate::harness::ops::nbt::Root;
use crate::harness::ops::ticks::{LoadedTicks, RanTick, Run, Step, StepResult, StepResults};
use crate::harness::protocol::to_json;
use crate::harness::suites::nbt;
use crate::harness::{Difference, Rule};
use crate::{Error, Result};

const KEPT: Rule = Rule::required("ticks-kept", "Every tick inside the chunk is loaded, duplicates too, and no other.");
const READ: Rule = Rule::required(
    "tick-read",
    "Ticks keep their order; numbers narrow, or round toward zero, and the priority is clamped.",
);
const SAVED: Rule = Rule::required(
    "ticks-saved",
    "A chunk saves its packed ticks, then its live ones by sub-tick order, with delays from the time of saving.",
);
const RAN: Rule = Rule::required("ticks-ran", "Exactly the due ticks of the chunks that may tick run, up to the cap.");
const ORDER: Rule = Rule::required(
    "tick-order",
    "A chunk's ticks run by trigger, priority and order; chunks take turns by priority and order alone.",
);
const QUERY: Rule = Rule::required(
    "tick-query",
    "`has` is true while a tick is queued, and `will` from when it is collected until it starts.",
);
const STALE: Rule =
    Rule::quirk("stale-will", "The game can still answer `will` with true for a tick that was cleared.");

pub(super) fn lists(expected: &LoadedTicks, found: &LoadedTicks) -> Option<Difference> {
    let rule = if expected.ticks.len() == found.ticks.len() { READ } else { KEPT };
    rule.compare_at("ticks", &to_json(&expected.ticks), &to_json(&found.ticks))
        .or_else(|| nbt::compare(Root::Nameless, b"", &expected.bytes.0, &found.bytes.0))
}

/// A step's result without the mark that only a reference gives.
pub(super) fn without_open(result: &Option<StepResult>) -> Json {
    match result {
        Some(StepResult::Saved { ticks, .. }) => json!({ "ticks": ticks }),
        Some(StepResult::Ran { ran, .. }) => json!({ "ran": ran }),
        other => to_json(other),
    }
}

pub(super) fn runs(run: &Run, expected: &StepResults, found: &StepResults) -> Result<Option<Difference>> {
    if expected.results.len() != found.results.len() {
        return Err(Error::malformed("there must be one result for each step"));
    }
    let mut quirk = None;
    for (index, (step, (expected, found))) in
        run.steps.iter().zip(expected.results.iter().zip(&found.results)).enumerate()
    {
        let (ours, theirs) = (without_open(expected), without_open(found));
        if ours == theirs {
            continue;
        }
        let rule = match (expected, found) {
            (Some(StepResult::Saved { ticks: a, open }), Some(StepResult::Saved { ticks: b, .. })) => {
                // Past a choice that is free, the two schedulers may hold different things.
                if open.is_some_and(|open| same_start(a, b, open) && same_ticks(a, b)) {
                    break;
                }
                SAVED
            }
            (Some(StepResult::Ran { ran: a, open }), Some(StepResult::Ran { ran: b, .. })) => {
                let Some(rule) = game_tick(step, a, b, *open) else { break };
                rule
            }
            _ => match step {
                Step::Save { .. } => SAVED,
                Step::Tick { .. } => RAN,
                _ => QUERY,
            },
        };
        let difference = rule.compare_at(&format!("results[{index}]"), &ours, &theirs);
        if rule != STALE {
            return Ok(difference);
        }
        quirk = quirk.or(difference);
    }
    Ok(quirk)
}

/// The rule broken by a game tick whose results differ, or `None` if only a free choice sets them apart.
fn game_tick(step: &Step, expected: &[RanTick], found: &[RanTick], open: Option<usize>) -> Option<Rule> {
    let [ours, theirs] = [expected, found].map(|ran| ran.iter().map(|tick| &tick.key).collect::<Vec<_>>());
    let steps_of = |tick: &RanTick| {
        step.callbacks().iter().find(|callback| callback.key == tick.key).map_or(&[][..], |callback| &callback.steps)
    };
    let clears = |tick: &RanTick| steps_of(tick).iter().any(|step| matches!(step, Step::Clear { .. }));
    let first_clear = expected.iter().position(clears);
    let cleared = first_clear.is_some() || found.iter().any(clears);
    let capped = matches!(step, Step::Tick { cap, .. } if expected.len() >= *cap as usize);
    if let Some(open) = open
        && (ours != theirs || cleared)
    {
        // `open` counts ticks as collected, and a callback may have cleared some of those.
        let settled = first_clear.map_or(open, |clear| open.min(clear + 1));
        let rest_allowed = cleared || capped && ours.len() == theirs.len() || same_ticks(&ours, &theirs);
        if same_start(&ours, &theirs, settled) && rest_allowed {
            return None;
        }
    }
    if ours != theirs {
        return Some(if same_ticks(&ours, &theirs) { ORDER } else { RAN });
    }
    let only_fresher = |(a, b): (&RanTick, &RanTick)| {
        let (ours, theirs) = (to_json(&a.results), to_json(&b.results));
        let fresher = |(at, step): (usize, &Step)| {
            ours[at] == theirs[at] || matches!(step, Step::Will(_)) && ours[at] == true && theirs[at] == false
        };
        steps_of(a).iter().enumerate().all(fresher)
    };
    let before_clear = |ran: &[RanTick]| to_json(&&ran[..first_clear.unwrap_or(0)]);
    let stale =
        cleared && before_clear(expected) == before_clear(found) && expected.iter().zip(found).all(only_fresher);
    Some(if stale { STALE } else { QUERY })
}

fn same_start<T: PartialEq>(a: &[T], b: &[T], count: usize) -> bool {
    a.iter().take(count).eq(b.iter().take(count))
}

/// Whether they are the same in some order.
fn same_ticks<T: Ord>(a: &[T], b: &[T]) -> bool {
    let [a, b] = [a, b].map(|ticks| {
        let mut ticks: Vec<_> = ticks.iter().collect();
        ticks.sort();
        ticks
    });
    a == b
}
