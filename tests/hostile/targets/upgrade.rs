//! The upgrader on well-formed nonsense: one walk equals a walk for each fix, two steps equal one, the result can be
//! saved, and a second upgrade changes nothing.
//!
//! An input is NBT: `{kind, from, via, dimension, generator, data}`. Its `after` field only supplies spare parts.

use std::path::Path;

use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::upgrade::{Kind, Origin, Upgrader};
use chunkproof::{DataVersion, ErrorKind};

use super::{LIMITS, Shape, Target, chunk, hash};

pub const TARGET: Target = Target { name: "upgrade", check, seeds, shape: Shape::Nbt };

/// The cases of `tests/upgrade`, some chunks, and JSON.
fn seeds(repository: &Path) -> Vec<Vec<u8>> {
    let seed = |kind: &str, from: i32, data: Value, after: Value| {
        let mut seed = compound! { "kind": kind, "from": from, "via": from + 1, "data": data, "after": after };
        seed.extend([("dimension", "minecraft:overworld"), ("generator", "minecraft:noise")]);
        seed.to_bytes().unwrap()
    };
    let mut seeds = Vec::new();
    for file in walkdir::WalkDir::new(repository.join("tests/upgrade/cases")).sort_by_file_name() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
        for case in format!("\n{}", lines.join("\n")).split("\ncase ").skip(1) {
            let (head, body) = case.split_once('\n').unwrap();
            let (data, after) = body.split_once("\n=>").unwrap();
            let words: Vec<_> = head.split([' ', '-']).collect();
            let kind = head.split(' ').nth(1).unwrap();
            let from = words.iter().find_map(|word| word.strip_prefix("from=")?.parse().ok());
            let from = from.unwrap_or(words[0].parse::<i32>().unwrap() - 1);
            seeds.push(seed(kind, from, data.parse().unwrap(), after.parse().unwrap_or(0.into())));
        }
    }
    for chunk in chunk::seeds().iter().map(|bytes| Compound::from_bytes(bytes, LIMITS).unwrap()) {
        seeds.push(seed("chunk", chunk.int("DataVersion").unwrap(), chunk.into(), 0.into()));
    }
    seeds.push(seed("stats", 0, r#"{"stat.jump": 3, "stat.mineBlock.minecraft.stone": 1e2}"#.into(), 0.into()));
    let recipe = r#"{"minecraft:recipes/misc/bone_meal": {"criteria": {"a": "\u00e9"}, "done": true, "x": [null]}}"#;
    seeds.push(seed("advancements", 0, recipe.into(), 0.into()));
    seeds
}

fn check(input: &[u8]) -> bool {
    let Ok(case) = Compound::from_bytes(input, LIMITS) else { return false };
    let kind = case.str("kind").and_then(|kind| kind.parse().ok());
    let (Some(kind), Some(from), Some(data)) = (kind, case.int("from").map(DataVersion), case.get("data")) else {
        return false;
    };
    let origin = Origin { dimension: case.str("dimension"), generator: case.str("generator") };
    let upgrader = Upgrader::default().drop_unknown_ids(true);
    if let (Kind::Stats | Kind::Advancements, Some(text)) = (kind, data.as_str()) {
        let Ok(once) = upgrader.upgrade_json(kind, text) else { return false };
        assert_eq!(upgrader.upgrade_json(kind, &once.data).unwrap().data, once.data);
        return true;
    }
    let run = |upgrader: Upgrader, data: &Value, from| {
        upgrader.upgrade_value(kind, data.clone(), from, origin).ok().map(|upgraded| upgraded.data)
    };
    let upgraded = run(upgrader, data, from);
    let via = case.int("via").map(DataVersion).filter(|&via| via >= from);
    match (hash(input) % 4, via.and_then(|via| Upgrader::to(via).ok()), data) {
        (0, ..) => assert_eq!(run(upgrader.one_walk_per_fix(), data, from), upgraded),
        (1, Some(first), _) => {
            let halfway = run(first.drop_unknown_ids(true), data, from);
            assert_eq!(halfway.and_then(|halfway| run(upgrader, &halfway, first.target())), upgraded);
        }
        (2, _, Value::Compound(record)) => {
            let mut record = record.clone();
            record.insert("DataVersion", from.0);
            let record = if kind == Kind::Level {
                compound! { "Data": record }
            } else {
                record
            };
            if let Ok(once) = upgrader.upgrade(kind, record, origin) {
                assert_eq!(upgrader.upgrade(kind, once.data.clone(), origin).unwrap().data, once.data);
            }
        }
        _ => {}
    }
    let Some(upgraded) = upgraded else { return false };
    let saved = compound! { "data": upgraded };
    match saved.to_bytes() {
        Ok(bytes) => assert_eq!(Compound::from_bytes(&bytes, &chunkproof::Limits::DEFAULT).unwrap(), saved),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
    }
    true
}
