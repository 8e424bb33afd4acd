//! The `nbt` suite: binary NBT, its numbers, and the four codecs.

mod cases;
mod codecs;
mod input;
pub(super) mod judge;
mod literal;
mod seeded;
mod shrink;

use std::iter;

use input::{Flaw, Input};
pub(crate) use judge::{canonical, compare};
use literal::Literal;
use serde_json::Value;

use crate::harness::ops::Operation;
use crate::harness::ops::compression::{Compress, Decompress};
use crate::harness::ops::nbt::{Coerce, Decode, Encode, Root, Roundtrip};
use crate::harness::wire::Bytes;
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Source, Sources, Suite, smaller};
use crate::nbt::ValueRef;
use crate::text::hex;
use crate::{DataVersion, Result};

/// 1.20.2 dropped the root's name from the network form, and 1.21.5 brought mixed lists.
const NAMELESS_ROOTS: DataVersion = DataVersion(3578);

const ACCEPT_ODD: Rule = Rule::quirk("accept-odd", "The game accepts this, though no world holds it.");
const TOO_LONG: Rule = Rule::required(
    "reject-long-string",
    "A string of more than 65,535 encoded bytes must be rejected, not cut or emptied.",
);
const COERCION: Rule = Rule::required(
    "coercion",
    "Integers narrow to their low bits; floats saturate, and round down by accessor but toward zero by codec.",
);

pub(crate) struct NbtSuite;

/// The NBT that a request is about: its bytes, or its tree as it would be stored.
fn input_of(request: &Request) -> Option<Result<Input, Flaw>> {
    if request.is::<Encode>() {
        let Encode { root, tree } = request.parse().ok()?;
        let value = tree.to_value().ok()?.map(|value| Literal::from_value(&value).stored());
        return Some(Ok(Input { root, name: Vec::new(), value, trailing: Vec::new() }));
    }
    let Roundtrip { root, bytes } = request.parse().ok()?;
    Some(Input::parse(root, &bytes.0))
}

fn is_codec(request: &Request) -> bool {
    request.is::<Compress>() || request.is::<Decompress>()
}

fn root_of(request: &Request) -> Root {
    if request.fields().get("root").is_some_and(|root| root == "nameless") { Root::Nameless } else { Root::Named }
}

fn count_nodes(value: ValueRef<'_>) -> u64 {
    1 + match value {
        ValueRef::List(list) => list.iter().map(count_nodes).sum(),
        ValueRef::Compound(compound) => compound.iter().map(|(_, value)| count_nodes(value)).sum(),
        _ => 0,
    }
}

impl Suite for NbtSuite {
    fn name(&self) -> &'static str {
        "nbt"
    }

    fn about(&self) -> &'static str {
        "Binary NBT and its four codecs"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Roundtrip::NAME, Decode::NAME, Encode::NAME, Coerce::NAME, Compress::NAME, Decompress::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(cases::fixed().into_iter().chain(codecs::fixed()).map(Source::from))
    }

    fn seeded_count(&self) -> u64 {
        6000
    }

    fn seeded(&self, random: &mut Random, _plan: &Plan) -> Option<Request> {
        seeded::request(random)
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        let has_wrapper = || input_of(request).is_some_and(|input| input.is_ok_and(|input| input.has_wrapper()));
        plan.data_version.is_none_or(|version| {
            (version >= NAMELESS_ROOTS || root_of(request) == Root::Named)
                && (version >= DataVersion::MIXED_LISTS || !has_wrapper())
        })
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        match request.op() {
            Compress::NAME | Decompress::NAME => codecs::judge(request, expected, found),
            _ if expected == found => Ok(None),
            Coerce::NAME => Ok(COERCION.compare(expected, found)),
            Decode::NAME => {
                let (expected, found) =
                    (Decode::output(expected)?.tree.to_value()?, Decode::output(found)?.tree.to_value()?);
                let excuse =
                    |difference| judge::excuse_overlong(difference, input_of(request).and_then(Result::ok).as_ref());
                Ok(judge::compare_loaded(expected.as_ref(), found.as_ref()).map(excuse))
            }
            _ => {
                let input = request.parse::<Roundtrip>().map(|input| input.bytes.0).unwrap_or_default();
                let (expected, found) = (Roundtrip::output(expected)?.bytes, Roundtrip::output(found)?.bytes);
                Ok(compare(root_of(request), &input, &expected.0, &found.0))
            }
        }
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        Some(match (input_of(request), candidate_rejected) {
            _ if is_codec(request) => codecs::refusal(candidate_rejected),
            (Some(Ok(input)), true) if input.oddity().is_some() => ACCEPT_ODD,
            (_, true) => Rule::ACCEPT_VALID,
            (Some(Err(flaw)), false) => flaw.rule,
            (Some(Ok(input)), false) if request.is::<Encode>() => input.oddity().map_or(TOO_LONG, |_| Flaw::ROOT.rule),
            (_, false) => Rule::REJECT_INVALID,
        })
    }

    fn read_back(&self, request: &Request, written: &Value) -> Result<Option<Request>> {
        request.is::<Compress>().then(|| codecs::read_back(request, written)).transpose()
    }

    fn canonical(&self, request: &Request, result: &Value) -> Option<Value> {
        match request.op() {
            Roundtrip::NAME | Encode::NAME => canonical(root_of(request), &Roundtrip::output(result).ok()?.bytes.0),
            Decode::NAME => Some(judge::canonical_loaded(&Decode::output(result).ok()?.tree.to_value().ok()??)),
            _ => None,
        }
    }

    fn values(&self, request: &Request, expected: &Value) -> u64 {
        let written = || {
            let bytes = Roundtrip::output(expected).ok().filter(|_| !is_codec(request))?.bytes;
            root_of(request).view(&bytes.0).ok()?.root().map(count_nodes)
        };
        let listed = expected["tree"].as_array().or(expected["results"].as_array());
        listed.map(|items| items.len() as u64).or_else(written).unwrap_or(1)
    }

    fn shrink<'a>(&'a self, request: &'a Request, _difference: &'a Difference) -> Smaller<'a> {
        let smaller: Option<Smaller<'a>> = match request.op() {
            Compress::NAME | Decompress::NAME => codecs::shrink(request),
            Coerce::NAME => Some(smaller::lists(request)),
            Encode::NAME => input_of(request).and_then(Result::ok).map(|input| {
                // A string too long to store has no bytes to go through, and stays as it is.
                let storable =
                    |input: &Input| input.value.iter().flat_map(Literal::texts).all(|text| text.len() <= 65_535);
                let inputs = shrink::smaller_inputs(input).take(4096).filter(storable);
                let encodings = inputs
                    .filter_map(|it| cases::encoding_of(&Roundtrip { root: it.root, bytes: Bytes(it.to_bytes()) }));
                Box::new(encodings.map(|encode| Request::new(&encode)).filter(move |smaller| smaller != request)) as _
            }),
            _ => request.parse().ok().map(|Roundtrip { root, bytes }| {
                let op = request.op();
                let asked = move |(root, bytes)| Request::new(&Roundtrip { root, bytes: Bytes(bytes) }).with("op", op);
                Box::new(shrink::smaller(root, bytes.0).map(asked)) as _
            }),
        };
        smaller.unwrap_or_else(|| Box::new(iter::empty()))
    }

    fn cause(&self, request: &Request) -> Option<String> {
        if is_codec(request) {
            return request.parse().ok().map(|Compress { codec, .. }| codec.to_string());
        }
        Some(input_of(request)?.map_or_else(|flaw| flaw.cause.into(), |input| input.feature()))
    }

    fn show(&self, request: &Request) -> Option<String> {
        const SHOWN: usize = 96;
        let dump = |bytes: &[u8]| {
            let more = if bytes.len() > SHOWN { "…" } else { "" };
            format!("{}{more} ({} bytes)", hex(&bytes[..bytes.len().min(SHOWN)]), bytes.len())
        };
        if is_codec(request) {
            return request.parse().ok().map(|Compress { codec, bytes }| format!("{codec} {}", dump(&bytes.0)));
        }
        let root = if root_of(request) == Root::Named { "named" } else { "nameless" };
        let value = input_of(request)?.ok().and_then(|input| input.value);
        Some(match (request.parse::<Roundtrip>(), value) {
            (Ok(input), Some(value)) => format!("{root} {} = {value}", dump(&input.bytes.0)),
            (Ok(input), None) => format!("{root} {}", dump(&input.bytes.0)),
            (Err(_), _) => return None,
        })
    }
}
