//! Faults that the `upgrade` suite must catch, with a pair of folders as its reference.

use std::fs;
use std::path::Path;
use std::time::Duration;

use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::upgrade::{Layout, Level, Record};
use chunkproof::harness::{self, Implementation, Options, Own, Run};
use chunkproof::nbt::Value;
use chunkproof::region::{self, Payload};
use chunkproof::{ChunkPos, Codec};

use super::Fault;
use crate::support::chunkproof;

/// A world, and what the facts say that later versions make of its records.
const PAIR: [(&str, &str); 7] = [
    ("before/level.dat", "{Data: {DataVersion: 4671, Difficulty: 1b, rainTime: 5}}"),
    ("before/playerdata/a.dat", r#"{DataVersion: 3465, Inventory: [{id: "minecraft:grass", Count: 2b, Slot: 0b}]}"#),
    (
        "before/region/r.0.0.mca",
        r#"{DataVersion: 4671, xPos: 0, zPos: 0, Status: "minecraft:full", block_entities: [{id: "minecraft:bed", x: 0, y: 0, z: 0}]}"#,
    ),
    (
        "after/level.dat",
        r#"{Data: {DataVersion: 5023, Version: {Id: 5023, Name: "26.3", Series: "main", Snapshot: 0b},
            difficulty_settings: {difficulty: "easy", hardcore: 0b, locked: 0b}}}"#,
    ),
    ("after/data/minecraft/weather.dat", "{DataVersion: 5023, data: {rain_time: 5}}"),
    (
        "after/players/data/a.dat",
        r#"{DataVersion: 3700, Inventory: [{id: "minecraft:short_grass", Count: 2b, Slot: 0b}]}"#,
    ),
    (
        "after/dimensions/minecraft/overworld/region/r.0.0.mca",
        r#"{DataVersion: 4885, xPos: 0, zPos: 0, Status: "minecraft:full", block_entities: [], blending_data: {min_section: -4, max_section: 20}}"#,
    ),
];

fn write_pair(folder: &Path) {
    for (path, root) in PAIR {
        let (path, nbt) =
            (folder.join(path), root.parse::<Value>().unwrap().as_compound().unwrap().to_bytes().unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if path.ends_with("r.0.0.mca") {
            let pos = ChunkPos::new(0, 0);
            region::export(&path, pos.region(), [Ok((pos, Payload::encode(&nbt, Codec::Zlib, 1)))]).unwrap();
        } else {
            fs::write(path, Codec::Gzip.compress(&nbt)).unwrap();
        }
    }
}

fn against_the_pair(candidate: &dyn Implementation) -> Run {
    let folder = tempfile::tempdir().unwrap();
    write_pair(folder.path());
    let pair = harness::open(folder.path().to_str().unwrap(), None, Duration::ZERO).unwrap();
    harness::run(candidate, &Options { references: vec![&*pair], suites: vec!["upgrade".into()], ..Options::default() })
        .unwrap()
}

#[test]
fn each_upgraded_record_the_layout_and_each_file_of_the_level_is_a_case() {
    let run = against_the_pair(&Own);
    run.assert_passed();
    assert_eq!(run.report.suites[0].agreed, 5);
}

#[test]
fn planted_faults_are_caught() {
    let faults = [
        Fault::new::<Record>("nothing upgraded", |op| Ok(op.bytes.0.into())),
        Fault::new::<Record>("every chunk taken for the nether's", |op| {
            Record { dimension: Some("the_nether".into()), ..op }.answer()
        }),
        Fault::new::<Record>("players only stamped", |op| {
            Record { kind: op.kind.replace("player", "other_saved_data"), ..op }.answer()
        }),
        Fault::new::<Level>("level.dat not split", |op| Level { to: 4671, ..op }.answer()),
        Fault::new::<Layout>("nothing moved", |op| Layout { to: 4671, ..op }.answer()),
        Fault::new::<Layout>("a file left behind", |mut op| {
            op.paths.push("stray".into());
            op.answer()
        }),
    ];
    for fault in faults {
        assert!(against_the_pair(&fault).report.suites[0].differed > 0, "`{}` was not caught", fault.hello().name);
    }
}

#[test]
fn a_folder_of_pairs_is_a_reference_and_half_a_pair_is_not() {
    let folder = tempfile::tempdir().unwrap();
    write_pair(&folder.path().join("pairs/mine"));
    let run = || chunkproof(folder.path(), ["run", "--suite", "upgrade", "--reference", "pairs"]);
    run().exits(0);
    fs::create_dir_all(folder.path().join("pairs/half/after")).unwrap();
    run().fails_with("before");
}

#[test]
fn a_path_in_a_request_cannot_lead_outside() {
    let layout = Layout { to: 5023, levels: Default::default(), paths: vec!["../outside".into()] };
    assert!(layout.answer().unwrap_err().to_string().contains("outside the destination"));
}

#[test]
fn a_replay_against_the_pair_is_held_to_the_games_answer() {
    let folder = tempfile::tempdir().unwrap();
    write_pair(folder.path());
    let pair = chunkproof::harness::open(folder.path().to_str().unwrap(), None, std::time::Duration::MAX).unwrap();
    let mut failure =
        against_the_pair(&Fault::new::<Record>("nothing upgraded", |op| Ok(op.bytes.0.into()))).failures.remove(0);
    assert_eq!(failure.replay(&Own, &[&*pair]).unwrap(), None);
    // As if the game had left the record as it was.
    let stored = failure.request.parse::<Record>().unwrap().bytes.0;
    failure.answer =
        chunkproof::harness::Answer::of(Ok::<_, chunkproof::Error>(chunkproof::harness::ops::Written::from(stored)));
    assert!(failure.replay(&Own, &[&*pair]).unwrap().is_some());
}
