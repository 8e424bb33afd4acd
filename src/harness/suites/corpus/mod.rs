//! The `corpus` suite: every chunk and every binary NBT file under the folders given with `--world`.

mod cases;
pub(super) mod files;

use std::iter;

use serde::Deserialize;
use serde_json::Value;

use super::nbt::NbtSuite;
use super::region::RegionSuite;
use crate::harness::ops::Operation;
use crate::harness::ops::compression::{Compress, Decompress};
use crate::harness::ops::nbt::Roundtrip;
use crate::harness::ops::region::Read;
use crate::harness::{Difference, Plan, Request, Rule, Smaller, Source, Sources, Suite, Tier};
use crate::{Codec, Result};

const SOUND: Rule = Rule::required("damaged-input", "The world is damaged here, so no round trip can be made.");
const ROUND_TRIP: Rule = Rule::required("codec-round-trip", "What is compressed must inflate to the same bytes.");

/// A field of a request, which adapters ignore: why our library cannot read the input, where no reference is to be asked.
const UNREADABLE: &str = "unreadable";
/// Another such field: the answer is held to the request's own bytes, and not to a reference's rewriting of them.
const ROUND_TRIP_ONLY: &str = "round_trip";

pub(super) struct CorpusSuite;

/// The suite whose rules cover a request.
fn home(request: &Request) -> &'static dyn Suite {
    if request.is::<Read>() { &RegionSuite } else { &NbtSuite }
}

fn is_round_trip(request: &Request) -> bool {
    request.fields().contains_key(ROUND_TRIP_ONLY)
}

/// What the answer to a request to compress inflates to.
fn inflated(request: &Request, result: &Value) -> Result<Vec<u8>> {
    let codec = Codec::deserialize(request.fields().get("codec").unwrap_or(&Value::Null))?;
    Ok(Decompress { codec, bytes: Compress::output(result)?.bytes }.answer()?.bytes.0)
}

impl Suite for CorpusSuite {
    fn name(&self) -> &'static str {
        "corpus"
    }

    fn about(&self) -> &'static str {
        "The real files given with --world"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Read::NAME, Roundtrip::NAME, Compress::NAME, Decompress::NAME]
    }

    fn reads_worlds(&self) -> bool {
        true
    }

    fn has_own_cases(&self) -> bool {
        false
    }

    fn unrecorded<'a>(&'a self, plan: &'a Plan) -> Result<Sources<'a>> {
        let files = files::find(&plan.worlds)?.into_iter();
        Ok(Box::new(files.map(move |file| Source::many(file.name.clone(), move || cases::of(file, plan)))))
    }

    fn note(&self, plan: &Plan) -> Option<String> {
        let lacking: Vec<_> = self.ops().iter().copied().filter(|&op| !plan.live.contains(op)).collect();
        let scope = match lacking.len() {
            0 => return None,
            all if all == self.ops().len() => "No live reference".into(),
            _ => format!("No live reference for {}", lacking.join(", ")),
        };
        Some(format!("{scope}: only the round trip through NBT and each codec was checked, which is not parity."))
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        if let Some(why) = request.fields().get(UNREADABLE) {
            return Ok(Some(SOUND.broken("", "readable data", why.as_str().unwrap_or_default())));
        } else if !is_round_trip(request) {
            return home(request).judge(request, expected, found);
        } else if !request.is::<Compress>() {
            // A world may hold -0.0 or a typed empty list, which the game too would spell otherwise on saving.
            let difference = NbtSuite.judge(request, expected, found)?;
            return Ok(difference.filter(|difference| difference.rule.tier == Tier::Required));
        }
        let Compress { codec, bytes } = request.parse()?;
        let outcome = match inflated(request, found) {
            Ok(inflated) if inflated == bytes.0 => return Ok(None),
            Ok(inflated) => format!("{} other bytes", inflated.len()),
            Err(error) => error.to_string(),
        };
        Ok(Some(ROUND_TRIP.broken(codec, format_args!("{} bytes", bytes.0.len()), outcome)))
    }

    fn refusal(&self, request: &Request, candidate_rejected: bool) -> Option<Rule> {
        if request.fields().contains_key(UNREADABLE) {
            Some(SOUND)
        } else {
            home(request).refusal(request, candidate_rejected)
        }
    }

    fn read_back(&self, request: &Request, written: &Value) -> Result<Option<Request>> {
        if is_round_trip(request) { Ok(None) } else { home(request).read_back(request, written) }
    }

    fn canonical(&self, request: &Request, result: &Value) -> Option<Value> {
        if is_round_trip(request) && request.is::<Compress>() {
            // Compressed bytes are free to vary, so they are hashed as what they hold.
            return Some(blake3::hash(&inflated(request, result).ok()?).to_hex().as_str().into());
        }
        home(request).canonical(request, result)
    }

    fn values(&self, request: &Request, expected: &Value) -> u64 {
        home(request).values(request, expected)
    }

    fn shrink<'a>(&'a self, request: &'a Request, difference: &'a Difference) -> Smaller<'a> {
        if difference.rule == SOUND { Box::new(iter::empty()) } else { home(request).shrink(request, difference) }
    }

    fn cause(&self, request: &Request) -> Option<String> {
        home(request).cause(request).filter(|_| !request.fields().contains_key(UNREADABLE))
    }

    fn show(&self, request: &Request) -> Option<String> {
        home(request).show(request)
    }
}
