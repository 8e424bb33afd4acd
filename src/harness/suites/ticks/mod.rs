//! The `ticks` suite.

mod judge;
mod lists;
mod schedules;

use serde_json::Value as Json;

use super::nbt;
use crate::Result;
use crate::harness::ops::Operation;
use crate::harness::ops::nbt::Root;
use crate::harness::ops::ticks::{Load, Run};
use crate::harness::protocol::to_json;
use crate::harness::smaller::{self, without_runs};
use crate::harness::wire::Bytes;
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Source, Sources, Suite};
use crate::nbt::Value;

const COERCED: Rule =
    Rule::quirk("tick-coerced", "The game reads a number of any type, clamps the priority and adds the namespace.");

pub(super) struct TicksSuite;

impl Suite for TicksSuite {
    fn name(&self) -> &'static str {
        "ticks"
    }

    fn about(&self) -> &'static str {
        "Saved ticks, and the order in which they run"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Load::NAME, Run::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(lists::named().into_iter().chain(schedules::named()).map(Source::from))
    }

    fn seeded_count(&self) -> u64 {
        3000
    }

    fn seeded(&self, random: &mut Random, _plan: &Plan) -> Option<Request> {
        // Two lists to each schedule, in runs, which keep the recording small.
        let is_schedule = random.index() / 20 % 3 > 1;
        Some(if is_schedule { Request::new(&schedules::seeded(random)) } else { Request::new(&lists::seeded(random)) })
    }

    fn unrecorded<'a>(&'a self, plan: &'a Plan) -> Result<Sources<'a>> {
        let source = || Source::lazy("run/past-the-game's-cap", || Request::new(&schedules::past_the_cap()));
        Ok(Box::new(plan.live.contains(Run::NAME).then(source).into_iter()))
    }

    fn judge(&self, request: &Request, expected: &Json, found: &Json) -> Result<Option<Difference>> {
        if expected == found {
            Ok(None)
        } else if request.is::<Load>() {
            Ok(judge::lists(&Load::output(expected)?, &Load::output(found)?))
        } else {
            judge::runs(&request.parse()?, &Run::output(expected)?, &Run::output(found)?)
        }
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        match (lists::entries(request), candidate_rejected) {
            // The game skips a bad entry, where the reference rejects the list.
            (Some(_), false) => None,
            (None, false) => Some(Rule::quirk("ticks-not-a-list", "Saved ticks are a list.")),
            (Some(entries), true) if !entries.iter().all(lists::is_as_written) => Some(COERCED),
            (_, true) => Some(Rule::ACCEPT_VALID),
        }
    }

    fn lenient_result(&self, request: &Request) -> Option<Json> {
        let load =
            |entries| Load { bytes: Bytes::of_nbt(&Value::List(entries)), ..request.parse().ok()? }.answer().ok();
        let sound = lists::entries(request)?.into_iter().filter(|entry| load(vec![entry.clone()]).is_some());
        Some(to_json(&load(sound.collect())?))
    }

    fn canonical(&self, request: &Request, result: &Json) -> Option<Json> {
        if request.is::<Run>() {
            return Some(Run::output(result).ok()?.results.iter().map(judge::without_open).collect());
        }
        let written = nbt::canonical(Root::Nameless, &Load::output(result).ok()?.bytes.0)?;
        Some(Json::Array(vec![result["ticks"].clone(), written]))
    }

    fn values(&self, _request: &Request, expected: &Json) -> u64 {
        expected["ticks"].as_array().or(expected["results"].as_array()).map_or(0, Vec::len).max(1) as u64
    }

    fn shrink<'a>(&'a self, request: &'a Request, _difference: &'a Difference) -> Smaller<'a> {
        if let Some(entries) = lists::entries(request) {
            return Box::new(
                without_runs(entries).map(|fewer| request.with("bytes", Bytes::of_nbt(&Value::List(fewer)))),
            );
        }
        let steps = request.fields().get("steps").into_iter().flat_map(with_shorter_list);
        Box::new(smaller::lists(request).chain(steps.map(|steps| request.with("steps", steps))))
    }

    fn show(&self, request: &Request) -> Option<String> {
        Some(format!("chunk {}: {}", request.fields().get("chunk")?, Value::List(lists::entries(request)?)))
    }
}

/// Steps, or callbacks, in which one has fewer ticks, callbacks or steps of its own.
fn with_shorter_list(items: &Json) -> Box<dyn Iterator<Item = Json> + '_> {
    let places =
        (0..items.as_array().map_or(0, Vec::len)).flat_map(|at| ["ticks", "callbacks", "steps"].map(|key| (at, key)));
    Box::new(places.flat_map(move |(at, key)| {
        let list = &items[at][key];
        let fewer = list.as_array().into_iter().flat_map(without_runs::<Json>).map(Json::Array);
        fewer.chain(with_shorter_list(list)).map(move |list| {
            let mut items = items.clone();
            items[at][key] = list;
            items
        })
    }))
}
