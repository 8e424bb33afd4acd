//! Records with a great many of one thing are handled in 1 GB, and with the right count.

use chunkproof::nbt::{Compound, Value, compound};

use crate::build::{Folder, cow, entities, terrain, with};
use crate::scene::capped;

/// Enough that work in its square would stand out in the time that the tests take.
const MANY: i32 = if cfg!(debug_assertions) { 5000 } else { 50_000 };

/// Checks a world with one chunk, and counts its differences from one that is made with another number.
fn differences(kind: &str, chunk: impl Fn(i32) -> Compound) -> (i32, String) {
    let folder = Folder::new();
    for (world, number) in [("a", 0), ("b", 1)] {
        folder.level(world, 5023).region(&format!("{world}/{kind}/r.0.0.mca"), &[(0, chunk(number))]);
    }
    let summary = capped(&folder, "diff a b").exits(1).stdout;
    let status = capped(&folder, "check a").code;
    capped(&folder, "repair a mended").exits(0);
    capped(&folder, "check mended").exits(0);
    (status, summary.split(' ').next().unwrap().to_owned())
}

fn all() -> String {
    chunkproof::text::thousands(MANY as u64)
}

#[test]
fn many_keys() {
    let keys = |number| (0..MANY).map(|key| (format!("k{key}"), number)).collect::<Compound>();
    assert_eq!(differences("region", |number| with(terrain(0, 0), "keys", keys(number))), (0, all()));
}

#[test]
fn many_block_entities() {
    let chest = |at: i32, number: i32| compound! { "id": "chest", "x": at % 16, "y": at / 16, "z": 0, "n": number };
    let chests = |number: i32| Value::list((0..MANY).map(|at| chest(at, number)));
    assert_eq!(differences("region", |number| with(terrain(0, 0), "block_entities", chests(number))), (0, all()));
}

#[test]
fn many_entities_with_one_uuid() {
    let herd = |number| entities(0, 0, (0..MANY).map(|at| with(cow(1), "Age", if at == 0 { number } else { -at })));
    assert_eq!(differences("entities", herd), (1, "1".into()));
}
