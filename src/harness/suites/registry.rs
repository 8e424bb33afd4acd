//! The `registry` suite: every block state, from its id and back.

use serde_json::{Value, json};

use crate::block::{Registry, State, StateId};
use crate::harness::ops::Operation;
use crate::harness::ops::registry::{Ids, States};
use crate::harness::{Answer, Case, Difference, Evidence, Plan, Random, Request, Rule, Source, Sources, Suite};
use crate::verdict::sha256_hex;
use crate::{DataVersion, Result};

const STATE_OF_ID: Rule = Rule::required(
    "state-of-id",
    "An id must give the game's state, with every property, sorted by name; one that does not exist gives null.",
);
const ID_OF_STATE: Rule = Rule::required(
    "id-of-state",
    "A state must give the game's id, missing properties taking the block's defaults; an unknown part gives null.",
);
const GAME_REPORT: Rule =
    Rule::required("game-report", "The states and defaults must hash as those in the game's own blocks.json do.");

/// The recorded reference and our registry come from one crate, so these tie both to the game. Each is the
/// [`listing_hash`] of the answer that the game's `blocks.json` for 26.3-snapshot-9 gives.
const HASH_OF_STATES: &str = "959e40b4a4c11d14353f23594f984f608576999b32e2439551723d254d030169";
const HASH_OF_DEFAULTS: &str = "8a5140a774ad9f4623769d6e725b692c9b638c1384dd488c1b0be86ae4d1bd0b";

/// Items in one request of a sweep.
const BATCH: usize = 1024;

pub(super) struct RegistrySuite;

impl Suite for RegistrySuite {
    fn name(&self) -> &'static str {
        "registry"
    }

    fn about(&self) -> &'static str {
        "Every block state, from its id and back"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[States::NAME, Ids::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        sweeps(Registry::embedded())
    }

    fn seeded_count(&self) -> u64 {
        100
    }

    fn seeded(&self, random: &mut Random, _: &Plan) -> Option<Request> {
        Some(Request::new(&Ids { states: (0..16).map(|_| partial_state(random)).collect() }))
    }

    fn unrecorded<'a>(&'a self, plan: &'a Plan) -> Result<Sources<'a>> {
        let by_hash = |name: &'static str, hash: &'static str, request: fn(&Registry) -> Request| {
            Source::many(name, move || {
                let case = Case::of(name, request(Registry::embedded()));
                Ok([Ok(case.expecting(Answer::Ok(json!({ "sha256": hash })), Evidence::Game))])
            })
        };
        let sources = [
            by_hash("game-report/states", HASH_OF_STATES, |registry| {
                Request::new(&States { ids: (0..registry.state_count() as i32).collect() })
            }),
            by_hash("game-report/defaults", HASH_OF_DEFAULTS, |registry| Request::new(&bare_names(registry))),
        ];
        Ok(Box::new(sources.into_iter().filter(|_| is_current(plan))))
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        is_current(plan) || plan.live.contains(request.op())
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        if let Some(hash) = expected.get("sha256") {
            return Ok(GAME_REPORT.compare_at("sha256", hash, &listing_hash(request, found).into()));
        }
        Ok(if request.is::<States>() { STATE_OF_ID } else { ID_OF_STATE }.compare(expected, found))
    }

    fn canonical(&self, request: &Request, result: &Value) -> Option<Value> {
        Some(result.get("sha256").cloned().unwrap_or_else(|| listing_hash(request, result).into()))
    }

    fn values(&self, request: &Request, _: &Value) -> u64 {
        batch_len(request)
    }
}

/// Whether the candidate is held to 26.3, whose ids the recordings have.
pub(super) fn is_current(plan: &Plan) -> bool {
    plan.data_version.is_none_or(|version| version == DataVersion::CURRENT)
}

/// The number of items in a request that is one list.
pub(super) fn batch_len(request: &Request) -> u64 {
    request.fields().values().find_map(Value::as_array).map_or(0, Vec::len) as u64
}

/// The ids below `count`, in batches.
pub(super) fn id_batches(count: usize) -> impl Iterator<Item = std::ops::Range<i32>> + Clone {
    (0..count).step_by(BATCH).map(move |start| start as i32..count.min(start + BATCH) as i32)
}

/// Ids that no registry of `count` states has, among them those that a narrower integer would take for stone.
pub(super) fn missing_ids(count: usize) -> Vec<i32> {
    vec![count as i32, 65_536, 65_537, i32::MAX, -1, -65_535, i32::MIN]
}

/// The SHA-256 of a line for each item: what was asked, a space, and what was answered, both in JSON.
fn listing_hash(request: &Request, result: &Value) -> String {
    let (asked, answered) = if request.is::<States>() { ("ids", "states") } else { ("states", "ids") };
    let asked = request.fields().get(asked).unwrap_or(&Value::Null);
    let answered = result[answered].as_array().into_iter().flatten().enumerate();
    sha256_hex(answered.map(|(index, item)| format!("{} {item}\n", asked[index])).collect::<String>().as_bytes())
}

/// The cases that cover all of `registry`. It says what to ask, and has no part in the answers.
pub(in crate::harness) fn sweeps(registry: &Registry) -> Sources<'_> {
    let both_ways = id_batches(registry.state_count()).flat_map(move |ids| {
        let (start, len) = (ids.start as usize, ids.len());
        let states = move || registry.states().skip(start).take(len).map(|state| state.to_string()).collect();
        [
            Source::lazy(format!("states/{start}"), move || Request::new(&States { ids: ids.collect() })),
            Source::lazy(format!("ids/{start}"), move || Request::new(&Ids { states: states() })),
        ]
    });
    let ids = |name, states: &[&str]| Case::new(name, &Ids { states: states.iter().map(|&it| it.into()).collect() });
    let named = [
        Case::new("missing-ids", &States { ids: missing_ids(registry.state_count()) }),
        Case::new("bare-name-is-the-default", &bare_names(registry)).seen_in("dynmap 4262"),
        ids("properties-in-any-order", &["minecraft:oak_slab[waterlogged=true,type=top]"]),
        ids("missing-property", &["minecraft:oak_stairs[facing=east]", "minecraft:oak_leaves[persistent=true]"]),
        ids("unknown-block", &["minecraft:oak_lgo", "mod:stone", "minecraft:water_"]),
        ids("unknown-property", &["minecraft:stone[axis=y]", "minecraft:oak_log[axis=y,colour=red]"]),
        ids("unknown-value", &["minecraft:oak_log[axis=w]", "minecraft:oak_log[axis=Y]", "minecraft:water[level=16]"]),
        ids("value-of-another-block", &["minecraft:furnace[facing=up]", "minecraft:nether_portal[axis=y]"]),
    ];
    Box::new(named.into_iter().map(Source::from).chain(both_ways))
}

fn bare_names(registry: &Registry) -> Ids {
    let mut states: Vec<String> = registry.blocks().map(|block| block.name().into()).collect();
    states.sort_unstable();
    Ids { states }
}

pub(super) fn any_state(random: &mut Random) -> State<'static> {
    let registry = Registry::embedded();
    registry.state(StateId(random.draw(0..registry.state_count() as u16))).expect("the id is below the count")
}

/// Some properties of a state, in a random order, now and then under another block or with another value.
fn partial_state(random: &mut Random) -> String {
    let (state, other) = (any_state(random), any_state(random));
    let name = if random.one_in(10) { other.name() } else { state.name() };
    let mut pairs = Vec::new();
    for (key, value) in state.properties() {
        let value = other.properties().next().filter(|_| random.one_in(20)).map_or(value, |(_, value)| value);
        if !random.one_in(3) {
            pairs.insert(random.draw(0..=pairs.len() as u32) as usize, format!("{key}={value}"));
        }
    }
    if pairs.is_empty() { name.into() } else { format!("{name}[{}]", pairs.join(",")) }
}
