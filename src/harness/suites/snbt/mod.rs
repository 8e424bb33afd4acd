//! The `snbt` suite.

mod cases;
mod grammar;
mod seeded;
mod shrink;

use serde_json::Value as Json;

use grammar::Grammar;

use super::nbt;
use crate::harness::ops::Operation;
use crate::harness::ops::nbt::Root;
use crate::harness::ops::snbt::{Parse, Print};
use crate::harness::wire::Bytes;
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Source, Sources, Suite};
use crate::nbt::snbt::Format;
use crate::{DataVersion, Result, text};

const CUT_SHORT: Rule =
    Rule::required("reject-cut-text", "Text that ends inside a string, list or compound must be rejected.");
const LENIENT: Rule = Rule::quirk("reject-invalid-text", "The game refuses this text.");
const SPELLING: Rule = Rule::quirk(
    "game-spelling",
    "The game prints no spaces, sorts keys, quotes every string, and writes floats as Java does.",
);

pub(super) struct SnbtSuite;

/// The NBT as the game would write it again, since the sign of zero is free here. What does not load is left as it is.
fn reloaded(result: &Json) -> Result<Vec<u8>> {
    let bytes = Parse::output(result)?.bytes;
    Ok(bytes.to_nbt().as_ref().and_then(Bytes::of_nbt).unwrap_or(bytes).0)
}

/// The text that a request reads, or that it should print.
fn text_of(request: &Request) -> Option<String> {
    if request.is::<Parse>() {
        return Some(request.parse::<Parse>().ok()?.text.0.to_string());
    }
    Some(Format::GAME.text(&request.parse::<Print>().ok()?.bytes.to_nbt()?))
}

/// The request to print the value of `text`, if it has one.
fn printing(text: &str) -> Option<Request> {
    Some(Request::new(&Print { bytes: Bytes::of_nbt(&text.parse().ok()?)? }))
}

fn grammar_of(request: &Request) -> Grammar {
    text_of(request).map_or(Grammar::Shared, |text| grammar::classify(&text).0)
}

impl Suite for SnbtSuite {
    fn name(&self) -> &'static str {
        "snbt"
    }

    fn about(&self) -> &'static str {
        "NBT as text, parsed and printed"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Parse::NAME, Print::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(cases::fixed().into_iter().map(Source::from))
    }

    fn seeded_count(&self) -> u64 {
        4500
    }

    fn seeded(&self, random: &mut Random, _plan: &Plan) -> Option<Request> {
        seeded::request(random)
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        plan.data_version
            .is_none_or(|version| version >= DataVersion::MIXED_LISTS || grammar_of(request) == Grammar::Shared)
    }

    fn note(&self, plan: &Plan) -> Option<String> {
        let older = plan.data_version.is_some_and(|version| version < DataVersion::MIXED_LISTS);
        older.then(|| "only text that means the same before and after 1.21.5".into())
    }

    fn judge(&self, request: &Request, expected: &Json, found: &Json) -> Result<Option<Difference>> {
        if expected == found {
            return Ok(None);
        } else if request.is::<Print>() {
            // Whether other text holds the same value is for cross-reading to say.
            let (expected, found) = (Print::output(expected)?.text.0, Print::output(found)?.text.0);
            return Ok((expected != found).then(|| SPELLING.broken("text", expected, found)));
        }
        let difference = nbt::compare(Root::Nameless, b"", &reloaded(expected)?, &reloaded(found)?);
        Ok(difference.map(|it| Difference { rule: grammar_of(request).rule().unwrap_or(it.rule), ..it }))
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        Some(match text_of(request) {
            _ if candidate_rejected => grammar_of(request).rule().unwrap_or(Rule::ACCEPT_VALID),
            Some(text) if grammar::is_cut_short(&text) => CUT_SHORT,
            _ => LENIENT,
        })
    }

    fn read_back(&self, request: &Request, written: &Json) -> Result<Option<Request>> {
        request.is::<Print>().then(|| Ok(Request::new(&Parse { text: Print::output(written)?.text }))).transpose()
    }

    fn canonical(&self, request: &Request, result: &Json) -> Option<Json> {
        request.is::<Parse>().then(|| nbt::canonical(Root::Nameless, &reloaded(result).ok()?))?
    }

    fn shrink<'a>(&'a self, request: &'a Request, _difference: &'a Difference) -> Smaller<'a> {
        let texts = text_of(request).into_iter().flat_map(shrink::shorter);
        if request.is::<Parse>() {
            return Box::new(texts.map(|text| Request::new(&Parse::of(&text))));
        }
        let length = |request: &Request| text_of(request).map_or(0, |text| text.len());
        let limit = length(request);
        Box::new(texts.filter_map(|text| printing(&text)).filter(move |smaller| length(smaller) < limit))
    }

    fn cause(&self, request: &Request) -> Option<String> {
        Some(grammar::classify(&text_of(request)?).1.into())
    }

    fn show(&self, request: &Request) -> Option<String> {
        let text = text_of(request)?;
        let shown = &text[..text.floor_char_boundary(300)];
        Some(format!("{}{}", text::printable(shown), if shown.len() < text.len() { "…" } else { "" }))
    }
}
