//! `upgrade`, and `--upgrade` on the commands that read.

use std::fs;

use chunkproof::nbt::{Value, compound};
use chunkproof::{DataVersion, migrate};
use serde_json::json;
use tempfile::TempDir;

use super::{read, snapshot, write};
use crate::support::{Ran, chunkproof};

/// A chunk of 1.8, whose lowest section is all one block.
fn numeric(x: i32, id: u8) -> Value {
    let section =
        compound! { "Y": 0i8, "Blocks": Value::ByteArray(vec![id; 4096]), "Data": Value::ByteArray(vec![0x11; 2048]) };
    let level = compound! {
        "xPos": x, "zPos": 0, "TerrainPopulated": true, "LightPopulated": true,
        "Biomes": Value::ByteArray(vec![1; 256]), "Sections": Value::list([section]),
    };
    compound! { "Level": level }.into()
}

struct Folder(TempDir);

impl Folder {
    /// `world`, from 1.8, with a chunk for each block id.
    fn with(ids: &[u8]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let chunks = Value::list(ids.iter().zip(0..).map(|(&id, x)| numeric(x, id)));
        write(
            folder.0.path(),
            &compound! { "world/region/r.0.0.mca": chunks.clone(), "lone/r.0.0.mca": chunks }.into(),
        );
        folder.and(
            r#"{"world/level.dat": {Data: {LevelName: "Old", RandomSeed: 7L, generatorName: "default", DayTime: 5L}}}"#,
        )
    }

    fn and(self, files: &str) -> Self {
        write(self.0.path(), &files.parse().unwrap());
        self
    }

    fn run(&self, line: &str) -> Ran {
        chunkproof(self.0.path(), line.split(' '))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|it| it.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }
}

#[test]
fn nothing_upgrades_unasked_and_the_flag_shows_what_upgrade_writes() {
    let folder = Folder::with(&[1]);
    let before = snapshot(folder.0.path());
    assert_eq!(folder.run("get-block world 0 0 0").exits(0).stdout, "1:1\n");
    assert_eq!(folder.run("get-block world 0 0 0 --upgrade").exits(0).stdout, "minecraft:granite\n");
    assert_eq!(
        folder.run("inspect world --blocks --upgrade --json").exits(0).json()["blocks"]["minecraft:granite"],
        4096
    );
    assert!(folder.run("dump world/level.dat --upgrade").exits(0).stdout.contains("difficulty_settings"));
    assert!(snapshot(folder.0.path()) == before);

    let report = folder.run("upgrade world/level.dat new --json").exits(0).json();
    assert_eq!((&report["chunks"], &report["data_version"]), (&json!(1), &json!(5023)));
    assert!(folder.run("diff world new").exits(1).stdout.contains("--upgrade"));
    folder.run("diff world new --upgrade").exits(0);
    folder.run("check new").exits(0);
    let digest = |line| folder.run(line).exits(0).stdout[..64].to_owned();
    assert_eq!(digest("digest world --upgrade"), digest("digest new"));
    folder.run("upgrade world new").fails_with("already exists");
    folder.run("upgrade world world/new").fails_with("inside the source");
    folder.run("get-block world 0 0 0 --to 3955").fails_with("--upgrade");
}

#[test]
fn the_library_opens_a_world_upgraded_and_will_not_save_it() {
    let folder = Folder::with(&[1]);
    let mut world = migrate::open(folder.0.path().join("world"), &migrate::Options::default()).unwrap();
    let (overworld, pos) = (chunkproof::Dimension::OVERWORLD, chunkproof::BlockPos::new(0, 0, 0));
    assert_eq!(world.block(&overworld, pos).unwrap().name(), "minecraft:granite");
    assert!(world.save().is_err());
}

#[test]
fn the_dimension_and_generator_come_from_the_world_or_the_user() {
    let folder = Folder::with(&[1]);
    folder.run("upgrade lone a").fails_with("depends on the dimension");
    folder.run("upgrade lone a --dimension overworld").fails_with("--generator");
    folder.run("upgrade lone a --dimension overworld --generator nosie").fails_with("not a generator");
    folder.run("upgrade lone a --dimension overwrld --generator noise").fails_with("not a dimension");
    folder.run("upgrade world/region a --dimension nether").fails_with("is part of overworld");
    assert_eq!(folder.names(), ["lone", "world"]);
    folder.run("upgrade lone a --dimension overworld --generator noise").exits(0);
    folder.run("upgrade world/region/r.0.0.mca b").exits(0);
    folder.run("upgrade lone c --dimension nether").exits(0);
    folder.run("diff a b").exits(0);
    folder.run("diff a c").exits(1);

    fs::create_dir(folder.0.path().join("DIM-1")).unwrap();
    fs::rename(folder.0.path().join("lone"), folder.0.path().join("DIM-1/region")).unwrap();
    folder.run("upgrade DIM-1 d").fails_with("depends on the dimension");
}

#[test]
fn unknown_numeric_ids_stop_it_with_their_counts_in_the_whole_world() {
    let folder = Folder::with(&[253, 1, 254, 253]);
    folder.run("upgrade world new").fails_with("block 253 (x8192), block 254 (x4096)").fails_with("--drop-unknown-ids");
    folder.run("get-block world 0 0 0 --upgrade").fails_with("--drop-unknown-ids");
    assert_eq!(folder.names(), ["lone", "world"]);
    let ids = json!([{ "kind": "block", "id": 253, "count": 8192 }, { "kind": "block", "id": 254, "count": 4096 }]);
    assert_eq!(folder.run("upgrade world --dry-run --json").exits(1).json()["unknown_ids"], ids);
    assert_eq!(folder.run("upgrade world new --drop-unknown-ids --json").exits(0).json()["unknown_ids"], ids);
    assert_eq!(folder.run("get-block new 0 0 0").exits(0).stdout, "minecraft:air\n");
}

#[test]
fn each_record_that_cannot_be_upgraded_is_named_and_nothing_is_published() {
    let folder = Folder::with(&[1])
        .and(r#"{"world/playerdata/a.dat": "", "world/stats/a.json": "[", "world/data/mod.dat": ""}"#);
    folder.run("upgrade world new").fails_with("2 records cannot be upgraded").fails_with("a.dat");
    assert_eq!(folder.names(), ["lone", "world"]);
    let listed = folder.run("upgrade world --dry-run").exits(1).stdout;
    assert!(listed.contains("a.dat") && listed.contains("a.json") && !listed.contains("mod.dat"), "{listed}");
}

#[test]
fn a_region_that_has_lost_its_header_does_not_pass_for_an_empty_one() {
    let folder = Folder::with(&[1]);
    let path = folder.0.path().join("world/region/r.0.0.mca");
    let mut region = fs::read(&path).unwrap();
    region[..8192].fill(0);
    fs::write(&path, &region).unwrap();
    folder.run("upgrade world --in-place").fails_with("the header lists no chunks");
    assert!(fs::read(path).unwrap() == region);
}

#[test]
fn a_store_is_upgraded_as_its_world_would_be() {
    let folder = Folder::with(&[1]);
    for line in ["upgrade world half --to 3955", "store import half store", "upgrade store a", "upgrade half b"] {
        folder.run(line).exits(0);
    }
    folder.run("diff a b").exits(0);
    let region = crate::plain::read(folder.0.path().join("a/dimensions/minecraft/overworld/region/r.0.0.mca"));
    assert_eq!(region[&0].codec, 2);
}

#[test]
fn data_newer_than_the_target_is_refused() {
    let folder = Folder::with(&[1])
        .and(r#"{"world/region/r.1.0.mca": [{DataVersion: 5024}], "next/level.dat": {Data: {DataVersion: 5024}}}"#);
    folder.run("upgrade world new").fails_with("chunk (32, 0): data version 5024 is newer");
    folder.run("upgrade next new").fails_with("level.dat: data version 5024 is newer");
    folder.run("upgrade lone new --to 5024").fails_with("newer than 5023");
    assert_eq!(folder.names(), ["lone", "next", "world"]);
}

#[test]
fn a_single_file_is_known_by_its_contents() {
    let folder = Folder::with(&[]).and(
        r#"{"in/me.dat": {DataVersion: 3465, Inventory: [{id: "minecraft:grass", Count: 2b, Slot: 0b}]}, "in/other.dat": {a: 1},
            "stats.json": '{"stats": {"minecraft:mined": {"minecraft:grass": 2}}, "DataVersion": 3465}',
            "level.nbt": {Data: {LevelName: "Old", DataVersion: 4671, DayTime: 5L}}}"#,
    );
    folder.run("upgrade in/me.dat me.dat").exits(0);
    assert!(folder.run("dump me.dat").exits(0).stdout.contains("minecraft:short_grass"));
    folder.run("upgrade in/other.dat other.dat").fails_with("not a record that the game upgrades");
    folder.run("upgrade in out").exits(0);
    folder.run("diff out/me.dat me.dat").exits(0);
    folder.run("diff out/other.dat in/other.dat").exits(0);
    folder.run("upgrade stats.json --in-place").exits(0);
    assert!(fs::read_to_string(folder.0.path().join("stats.json")).unwrap().contains("minecraft:short_grass"));

    folder.run("upgrade level.nbt --in-place").fails_with("several files");
    assert!(folder.run("upgrade level.nbt level.dat").exits(0).stderr.contains("level.dat.split"));
    let clocks =
        r#"{"data/minecraft/world_clocks.dat": {data: {"minecraft:overworld": {total_ticks: 5L, paused: 0b}}}}"#;
    assert_eq!(read(&folder.0.path().join("level.dat.split"), DataVersion::CURRENT), clocks.parse().unwrap());
}

#[cfg(unix)]
#[test]
fn a_link_is_read_through_and_never_written_through() {
    let folder = Folder::with(&[1]);
    let at = |path| folder.0.path().join(path);
    fs::rename(at("world/region"), at("elsewhere")).unwrap();
    std::os::unix::fs::symlink(at("elsewhere"), at("world/region")).unwrap();
    let before = snapshot(folder.0.path());
    folder.run("upgrade world --in-place").fails_with("symbolic link");
    assert!(snapshot(folder.0.path()) == before);
    folder.run("upgrade world new").exits(0);
    assert_eq!(folder.run("get-block new 0 0 0").exits(0).stdout, "minecraft:granite\n");
}
