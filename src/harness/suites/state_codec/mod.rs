//! The `state-codec` suite.

mod cases;
mod seeded;

use serde::Deserialize;
use serde_json::Value as Json;

use super::nbt;
use crate::block::codec::Form;
use crate::harness::ops::Operation;
use crate::harness::ops::nbt::Root;
use crate::harness::ops::state_codec::{Decode, Encode, StateCodec, StateFormat, StateKind};
use crate::harness::wire::Bytes;
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Sources, Suite, smaller};
use crate::{Error, Result};

const READ: Rule =
    Rule::required("state-read", "A state must be read as the game reads it; what is not given takes its default.");
const REFUSED: Rule = Rule::required("state-refused", "A missing, malformed or unknown id must be refused.");
const FALLBACK: Rule =
    Rule::quirk("state-fallback", "The game reads this, giving a bad or missing property its default.");
const FULL_ONLY: Rule = Rule::quirk("full-form-only", "The full codec refuses an id alone.");
const WRITTEN: Rule = Rule::required("state-written", "What is written must be read by the game as the same state.");
const SPELLING: Rule = Rule::quirk(
    "state-spelling",
    "The game writes every property as a string, and in the compact form a default state as its id alone.",
);

pub(super) struct StateCodecSuite;

/// The list in a request or a result, which has `values` or `ids` and never both.
fn items<'a>(values: Option<&'a Json>, ids: Option<&'a Json>) -> &'a [Json] {
    values.or(ids).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

fn inputs(request: &Request) -> &[Json] {
    items(request.fields().get("values"), request.fields().get("ids"))
}

fn outputs(result: &Json) -> &[Json] {
    items(result.get("values"), result.get("ids"))
}

fn codec_of(request: &Request) -> Result<StateCodec> {
    Ok(StateCodec::deserialize(request.fields())?)
}

/// A value in a form that leaves out key order.
fn sorted(codec: StateCodec, value: &Json) -> Json {
    let bytes = Bytes::deserialize(value).ok().filter(|_| codec.format == StateFormat::Nbt);
    bytes.and_then(|bytes| nbt::canonical(Root::Nameless, &bytes.0)).unwrap_or_else(|| value.clone())
}

/// A value as JSON, or as SNBT.
fn shown(codec: StateCodec, value: &Json) -> String {
    let bytes = Bytes::deserialize(value).ok().filter(|_| codec.format == StateFormat::Nbt);
    let nbt = bytes.and_then(|bytes| bytes.to_nbt());
    nbt.map_or_else(|| value.to_string(), |nbt| nbt.to_string())
}

fn id_of(id: &Json) -> Option<u32> {
    id.as_u64()?.try_into().ok()
}

fn shown_id(codec: StateCodec, id: &Json) -> String {
    let spelled = StateCodec { format: StateFormat::Json, form: Form::Full, ..codec };
    id_of(id).map_or_else(|| id.to_string(), |id| format!("{id} = {}", spelled.encode(id)))
}

fn misread(codec: StateCodec, input: &Json, expected: &Json, found: &Json) -> Difference {
    let is_written = |id| {
        let written = |form| sorted(codec, &StateCodec { form, ..codec }.encode(id));
        [Form::Compact, Form::Full].map(written).contains(&sorted(codec, input))
    };
    let rule = match (id_of(expected), id_of(found)) {
        (None, Some(id)) if (StateCodec { form: Form::Compact, ..codec }).decode(input) == Some(id) => FULL_ONLY,
        (None, _) => REFUSED,
        (Some(id), None) if !is_written(id) => FALLBACK,
        _ => READ,
    };
    rule.broken(shown(codec, input), shown_id(codec, expected), shown_id(codec, found))
}

fn miswritten(codec: StateCodec, id: &Json, expected: &Json, found: &Json) -> Option<Difference> {
    let rule = if !expected.is_null() && codec.decode(found) == id_of(id) { SPELLING } else { WRITTEN };
    (sorted(codec, expected) != sorted(codec, found))
        .then(|| rule.broken(format_args!("state {id}"), shown(codec, expected), shown(codec, found)))
}

impl Suite for StateCodecSuite {
    fn name(&self) -> &'static str {
        "state-codec"
    }

    fn about(&self) -> &'static str {
        "Block and fluid states in JSON and NBT"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Decode::NAME, Encode::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        cases::recorded()
    }

    fn seeded_count(&self) -> u64 {
        5000
    }

    fn seeded(&self, random: &mut Random, _plan: &Plan) -> Option<Request> {
        Some(seeded::request(random))
    }

    fn unrecorded<'a>(&'a self, plan: &'a Plan) -> Result<Sources<'a>> {
        Ok(cases::live(plan))
    }

    fn applies(&self, _request: &Request, plan: &Plan) -> bool {
        super::registry::is_current(plan)
    }

    fn judge(&self, request: &Request, expected: &Json, found: &Json) -> Result<Option<Difference>> {
        let (codec, expected, found) = (codec_of(request)?, outputs(expected), outputs(found));
        if expected.len() != found.len() {
            return Err(Error::malformed(format!("{} items, expected {}", found.len(), expected.len())));
        }
        let unequal = inputs(request).iter().zip(expected.iter().zip(found)).filter(|(_, (a, b))| a != b);
        let differences = unequal.filter_map(|(input, (expected, found))| {
            if request.is::<Decode>() {
                Some(misread(codec, input, expected, found))
            } else {
                miswritten(codec, input, expected, found)
            }
        });
        Ok(differences.min_by_key(|difference| difference.rule.tier))
    }

    fn canonical(&self, request: &Request, result: &Json) -> Option<Json> {
        let codec =
            codec_of(request).ok().filter(|codec| request.is::<Encode>() && codec.format == StateFormat::Nbt)?;
        Some(outputs(result).iter().map(|value| sorted(codec, value)).collect())
    }

    fn values(&self, request: &Request, _expected: &Json) -> u64 {
        inputs(request).len() as u64
    }

    fn shrink<'a>(&'a self, request: &'a Request, _difference: &'a Difference) -> Smaller<'a> {
        match (codec_of(request), inputs(request)) {
            (Ok(codec), [value]) if request.is::<Decode>() => Box::new(
                seeded::with_fewer_keys(codec.format, value).into_iter().map(|value| request.with("values", [value])),
            ),
            _ => smaller::lists(request),
        }
    }

    fn cause(&self, request: &Request) -> Option<String> {
        let StateCodec { kind, format, .. } = codec_of(request).ok()?;
        let kind = if kind == StateKind::Block { "block" } else { "fluid" };
        Some(format!("a {kind} state in {}", if format == StateFormat::Json { "JSON" } else { "NBT" }))
    }

    fn show(&self, request: &Request) -> Option<String> {
        let (codec, [input]) = (codec_of(request).ok()?, inputs(request)) else { return None };
        let input = if request.is::<Decode>() { shown(codec, input) } else { shown_id(codec, input) };
        Some(format!("{} {input}", cases::label(codec)))
    }
}
