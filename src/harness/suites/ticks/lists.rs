//! Saved lists of ticks.

use crate::harness::ops::nbt::Root;
use crate::harness::ops::ticks::Load;
use crate::harness::wire::Bytes;
use crate::harness::{Case, Random, Request};
use crate::nbt::{Compound, Value, compound};

const KNOWN: [&str; 3] = ["minecraft:water", "minecraft:sand", "mod:gear"];
const FIELDS: [&str; 6] = ["i", "x", "y", "z", "t", "p"];

/// The entries of a request's list, if it has one.
pub(super) fn entries(request: &Request) -> Option<Vec<Value>> {
    let bytes = request.parse::<Load>().ok()?.bytes?;
    let document = Root::Nameless.view(&bytes.0).ok()?;
    Some(document.root()?.as_list()?.loaded().map(|entry| entry.to_value()).collect())
}

/// Whether the game could have written this entry.
pub(super) fn is_as_written(entry: &Value) -> bool {
    entry.as_compound().is_some_and(|entry| {
        entry.str("i").is_some_and(|id| id.find(':') > Some(0))
            && FIELDS[1..].iter().all(|key| matches!(entry.get(key), Some(Value::Int(_))))
            && entry.int("p").is_some_and(|priority| (-3..=3).contains(&priority))
    })
}

fn request(chunk: [i32; 2], list: &Value, checked: bool) -> Load {
    Load { chunk, bytes: Bytes::of_nbt(list), types: checked.then(|| KNOWN.map(String::from).into()) }
}

pub(super) fn named() -> Vec<Case> {
    // Each entry is given as its changes to a plain one.
    let lists = [
        ("empty", [0, 0], "[]"),
        ("plain", [0, 0], "[{}]"),
        ("duplicates-stay", [0, 0], "[{t:2},{t:1},{t:2}]"),
        ("edges-of-the-chunk", [0, 0], "[{x:-1},{x:0},{x:15},{x:16},{z:-1},{z:15},{z:16}]"),
        ("edges-of-a-negative-chunk", [-1, -1], "[{x:-1,z:-16},{x:0,z:-1},{x:-17,z:-1},{x:-16,z:0}]"),
        ("any-height", [0, 0], "[{y:-2147483648},{y:5000}]"),
        ("overdue", [0, 0], "[{t:-5},{t:-2147483648}]"),
        ("priorities", [0, 0], "[{p:-3},{p:-2},{p:-1},{p:1},{p:2},{p:3}]"),
        ("priority-clamps", [0, 0], "[{p:4},{p:-4},{p:256},{p:-2147483648}]"),
        ("long-narrows", [0, 0], "[{x:4294967297L,t:2147483648L,p:4294967295L}]"),
        ("float-rounds-toward-zero", [0, 0], "[{x:-0.9d,y:-2.9f,t:2.9d,p:-1.5f}]"),
        ("float-saturates", [0, 0], "[{y:1.0e30f,t:-1.0e30d},{y:float(NaN),t:double(Infinity)}]"),
        ("default-namespace", [0, 0], "[{i:water},{i:':sand'}]"),
        ("other-keys", [0, 0], "[{extra:1}]"),
        ("unknown-type", [0, 0], "[{},{i:'minecraft:cheese'}]"),
        ("state-is-no-type", [0, 0], "[{i:'minecraft:water[level=0]'}]"),
        ("numeric-type", [0, 0], "[{i:8}]"),
        ("number-in-a-string", [0, 0], "[{t:'1'}]"),
    ];
    let whole = |changes: &Value| {
        let mut entry = compound! { "i": KNOWN[0], "x": 1, "y": 64, "z": 2, "t": 5, "p": 0 };
        entry.extend(changes.as_compound().cloned().unwrap_or_default());
        entry
    };
    let case = |(name, chunk, text): (&str, _, &str)| {
        let changes: Value = text.parse().expect("the table is valid SNBT");
        let list = Value::list(changes.as_list().unwrap_or_default().iter().map(whole));
        Case::new(format!("load/{name}"), &request(chunk, &list, true))
    };
    let others = [
        Case::new("load/missing-list", &Load { chunk: [0, 0], bytes: None, types: None }),
        Case::new("load/not-a-list", &request([0, 0], &Compound::new().into(), false)),
    ];
    lists.into_iter().map(case).chain(others).collect()
}

pub(super) fn seeded(random: &mut Random) -> Load {
    let chunk =
        *random.pick(&[[0, 0], [0, 0], [-1, -1], [2, -3], [1_874_999, -1_875_000], [-134_217_728, 134_217_727]]);
    let (odd, broken) = (random.one_in(4), random.one_in(12));
    let mut entries: Vec<Value> = Vec::new();
    for _ in 0..*random.pick(&[1, 1, 1, 2, 2, 3]) {
        let repeated = entries.last().filter(|_| random.one_in(6)).cloned();
        entries.push(repeated.unwrap_or_else(|| entry(random, chunk, odd, broken)));
    }
    request(chunk, &Value::List(entries), random.one_in(3))
}

fn entry(random: &mut Random, chunk: [i32; 2], odd: bool, broken: bool) -> Value {
    let [x, z] = chunk.map(|at| (at * 16).wrapping_add(*random.pick(&[0, 0, 0, 0, 7, 7, 15, 15, 15, 15, -1, 16])));
    let (y, delay) = (*random.pick(&[64, 64, -64]), *random.pick(&[0, 1, 5, 5, -3, 1200]));
    let priority = *random.pick(&[0, 0, 0, 0, -3, -1, 2]);
    let mut entry = compound! { "i": *random.pick(&KNOWN), "x": x, "y": y, "z": z, "t": delay, "p": priority };
    let key = *random.pick(&FIELDS);
    if broken {
        match random.draw(0..4) {
            0 => return 7.into(),
            1 => entry.remove(key),
            2 => entry.insert(key, Compound::new()),
            _ => entry.insert("i", "minecraft:cheese"),
        };
    } else if odd {
        let respelled = entry.int(key).map(|n| other_number(random, n));
        entry.insert(key, respelled.unwrap_or_else(|| (*random.pick(&["water", ":sand"])).into()));
    }
    entry.into()
}

fn other_number(random: &mut Random, n: i32) -> Value {
    let near = f64::from(n) + random.pick(&[-0.75, -0.5, 0.5, 0.75]);
    match random.draw(0..8) {
        0 => (n as i8).into(),
        1 => (n as i16).into(),
        2 => (i64::from(n) + (random.draw(-2..3i64) << 32)).into(),
        3 => (near as f32).into(),
        4 | 5 => near.into(),
        6 => (*random.pick(&[f64::NAN, f64::INFINITY, -1e10, 4_294_967_297.0])).into(),
        _ => (*random.pick(&[4, -4, 255, i32::MIN])).into(),
    }
}
