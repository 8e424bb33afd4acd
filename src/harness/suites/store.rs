//! The `store` suite: the engine store's blocks, id table and chunk names.
//!
//! The format is ours and has no other implementation, so every case counts as `self`. The fixed cases
//! bring answers that no code of the store gave: a state must come back as it went in, and the rest are
//! worked out from `docs/store.md`. That the list of states is the game's is the `registry` suite's job.

use serde_json::{Value, json};

use super::registry::any_state;
use super::registry::id_batches;
use crate::Result;
use crate::block::{Registry, State};
use crate::harness::ops::Operation;
use crate::harness::ops::store::{Bind, NameAction, NameStep, Names, Pack, Roundtrip};
use crate::harness::{Answer, Case, Difference, Evidence, Plan, Random, Request, Rule, Source, Sources, Suite};

const SAME_STATE: Rule = Rule::required(
    "same-state",
    "A state must read as it was saved, in whatever order packs register; one whose block is not registered reads as air.",
);
const TEN_BYTES: Rule =
    Rule::required("ten-bytes", "A state's ten bytes and its overflow must be as the format gives them.");
const STABLE_HANDLES: Rule = Rule::required(
    "stable-handles",
    "A known id keeps its index, a new one is appended, and an orphan keeps its slot.",
);
const CHUNK_NAME: Rule = Rule::required(
    "chunk-name",
    "A chunk is named by its path's hash and the lowest free collision number, and keeps that name until it is removed.",
);

const AIR: &str = "minecraft:air";
/// Paths with one hash, 01036871.
const COLLIDING: [&str; 3] = ["002_000_00f", "000_011_000", "000_011"];

pub(super) struct StoreSuite;

impl Suite for StoreSuite {
    fn name(&self) -> &'static str {
        "store"
    }

    fn about(&self) -> &'static str {
        "Ten-byte blocks, the id table and chunk names"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Roundtrip::NAME, Pack::NAME, Bind::NAME, Names::NAME]
    }

    fn seeded_count(&self) -> u64 {
        400
    }

    fn seeded(&self, random: &mut Random, _: &Plan) -> Option<Request> {
        let states: Vec<_> = (0..12).map(|_| any_state(random)).collect();
        let (blocks, states) = (blocks_of(&states), states.iter().map(|state| altered(*state, random)).collect());
        let table =
            |ids: Vec<String>| [AIR.to_owned()].into_iter().chain(ids.into_iter().filter(|id| id != AIR)).collect();
        Some(match random.index() % 4 {
            0 => Request::new(&Roundtrip { read_with: some_of(&blocks, random), saved_with: blocks, states }),
            1 => Request::new(&Pack { table: table(blocks), states }),
            2 => Request::new(&Bind { table: table(some_of(&blocks, random)), registered: some_of(&blocks, random) }),
            _ => Request::new(&Names { steps: (0..24).map(|_| any_step(random)).collect() }),
        })
    }

    fn unrecorded<'a>(&'a self, _: &'a Plan) -> Result<Sources<'a>> {
        let sweep = id_batches(Registry::embedded().state_count()).map(|ids| {
            let name = format!("states/{}", ids.start);
            Source::many(name.clone(), move || {
                let states: Vec<_> = Registry::embedded().states().skip(ids.start as usize).take(ids.len()).collect();
                let (saved_with, states) = (blocks_of(&states), strings(&states));
                let (read_with, expected) = (saved_with.iter().rev().cloned().collect(), json!({ "states": states }));
                Ok([Ok(case(&name, &Roundtrip { saved_with, read_with, states }, expected))])
            })
        });
        Ok(Box::new(named().into_iter().map(Source::from).chain(sweep)))
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        let rule = match request.op() {
            Roundtrip::NAME => SAME_STATE,
            Pack::NAME => TEN_BYTES,
            Bind::NAME => STABLE_HANDLES,
            _ => CHUNK_NAME,
        };
        Ok(rule.compare(expected, found))
    }

    fn values(&self, _: &Request, expected: &Value) -> u64 {
        let list = ["states", "blocks", "table", "names"].into_iter().find_map(|name| expected[name].as_array());
        list.map_or(1, |list| list.len() as u64)
    }

    fn evidence(&self, _: &Request) -> Evidence {
        Evidence::Own
    }
}

fn case(name: &str, operation: &impl Operation, expected: Value) -> Case {
    Case::new(name, operation).expecting(Answer::Ok(expected), Evidence::Own)
}

fn strings(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

fn named() -> Vec<Case> {
    let roundtrip = |name: &str, read_with: &[&str], states: &[&str], expected: &[&str]| {
        let (saved_with, read_with) = (strings(&["a:lamp", "b:pipe"]), strings(read_with));
        case(name, &Roundtrip { saved_with, read_with, states: strings(states) }, json!({ "states": expected }))
    };
    let unchanged = |name: &str, states: &[&str]| roundtrip(name, &["c:new", "b:pipe", "a:lamp"], states, states);
    let pack = |name: &str, states: &[&str], blocks: &[&str], overflow: Value| {
        let operation = Pack { table: strings(&[AIR, "a:x"]), states: strings(states) };
        case(name, &operation, json!({ "blocks": blocks, "overflow": overflow }))
    };
    let bind = |name: &str, table: &[&str], registered: &[&str], expected: Value| {
        let rejected = expected.is_null().then(|| Answer::Rejected("the table is not sound".into()));
        let operation = Bind { table: strings(table), registered: strings(registered) };
        Case::new(name, &operation).expecting(rejected.unwrap_or(Answer::Ok(expected)), Evidence::Own)
    };
    let names = |name: &str, steps: &[(NameAction, &str)], expected: Value| {
        let steps = steps.iter().map(|&(action, path)| NameStep { action, path: path.into() }).collect();
        case(name, &Names { steps }, json!({ "names": expected }))
    };
    let ([first, second, third], (write, find, remove)) =
        (COLLIDING, (NameAction::Write, NameAction::Find, NameAction::Remove));
    vec![
        unchanged("unknown-properties", &["a:lamp[hue=teal]", "a:lamp[facing=inward,lit=true]", "b:pipe[age=26]"]),
        unchanged("gained-property", &["a:lamp", "a:lamp[lit=false]", "a:lamp[lit=false,waterlogged=false]"]),
        unchanged(
            "oriented-and-connected",
            &["b:pipe[axis=x,down=true,east=low,facing=up,north=true,rotation=0,up=false]"],
        ),
        unchanged("two-variants", &["b:pipe[hinge=left,part=head,type=left]"]),
        roundtrip("orphan-is-air", &["b:pipe"], &["a:lamp[lit=true]", "b:pipe[axis=z]"], &[AIR, "b:pipe[axis=z]"]),
        pack("air-is-zero", &[AIR, "a:x"], &["00000000000000000000", "00010000000000000000"], json!([])),
        pack("oriented", &["a:x[axis=z,facing=east,half=lower,rotation=15]"], &["00010000109e00000000"], json!([])),
        pack("connected", &["a:x[east=low,north=true,up=true,west=up]"], &["00010000ae2200000000"], json!([])),
        pack("variant-and-codes", &["a:x[age=0,attached=true,part=foot]"], &["00010000000000036012"], json!([])),
        pack(
            "overflow",
            &["a:x[hue=red,part=head]", "a:x[hue=teal,lit=true]", "a:x[facing=up,hue=red]"],
            &["00010000000080000001", "00010000000080000010", "00010000000280000000"],
            json!([{ "hue": "red" }, { "hue": "teal", "lit": "true" }]),
        ),
        bind(
            "new-world",
            &[AIR],
            &["b:b", "a:a", "b:b"],
            json!({ "table": [AIR, "b:b", "a:a"], "appended": 2, "live": [true, true, true] }),
        ),
        bind(
            "orphan-keeps-its-slot",
            &[AIR, "a:a", "b:b"],
            &["c:c", "b:b"],
            json!({ "table": [AIR, "a:a", "b:b", "c:c"], "appended": 1, "live": [true, false, true, true] }),
        ),
        bind("air-is-not-first", &["a:a", AIR], &["a:a"], Value::Null),
        bind("empty-table", &[], &[], Value::Null),
        bind("repeated-id", &[AIR, "a:a", "a:a"], &[], Value::Null),
        names("hash-wraps", &[(write, "746_a9e_ff9_485_481_09d")], json!(["97c7fcf8_1"])),
        names(
            "removing-the-first-does-not-hide-the-second",
            &[
                (write, first),
                (find, second),
                (write, second),
                (remove, first),
                (find, second),
                (write, second),
                (write, third),
            ],
            json!(["01036871_1", null, "01036871_2", "01036871_1", "01036871_2", "01036871_2", "01036871_1"]),
        ),
    ]
}

/// The distinct blocks of these states, sorted.
fn blocks_of(states: &[State<'_>]) -> Vec<String> {
    let mut blocks: Vec<_> = states.iter().map(|state| state.name()).collect();
    blocks.sort_unstable();
    blocks.dedup();
    strings(&blocks)
}

/// A state as a mod might have it: now and then with another block's properties, or with one that no block has.
fn altered(state: State<'_>, random: &mut Random) -> String {
    let mut altered = state.to_block_state();
    if random.one_in(3) {
        any_state(random).properties().for_each(|(key, value)| altered.set(key, value));
    }
    if random.one_in(4) {
        altered.set(random.pick::<&str>(&["hue", "facing", "age"]), random.pick::<&str>(&["teal", "99"]));
    }
    altered.to_string()
}

/// Most of the items, in any order.
fn some_of(items: &[String], random: &mut Random) -> Vec<String> {
    let mut chosen = Vec::new();
    for item in items {
        if !random.one_in(4) {
            chosen.insert(random.draw(0..=chosen.len() as u32) as usize, item.clone());
        }
    }
    chosen
}

fn any_step(random: &mut Random) -> NameStep {
    let action = *random.pick(&[NameAction::Write, NameAction::Write, NameAction::Find, NameAction::Remove]);
    let path = if random.one_in(4) {
        (0..random.draw(1..20u32)).map(|_| format!("{:03x}", random.draw(0..4096u32))).collect::<Vec<_>>().join("_")
    } else {
        format!("{}{}", random.pick(&COLLIDING), random.pick(&["", "_000_000"]))
    };
    NameStep { action, path }
}
