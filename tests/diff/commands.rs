//! `diff` and `digest` on the command line.
#![cfg(feature = "cli")]

use std::fs;

use chunkproof::{ChunkPos, Codec};
use tempfile::{TempDir, tempdir};

use crate::samples::{at, snbt, write_chunks, write_file, write_nbt, write_world};
use crate::support::{Ran, chunkproof, hex, repo};

/// The worlds `a`, and `b` in which the chunks with x = -5 have another clock and (4, 1) another block.
pub fn worlds() -> TempDir {
    let folder = tempdir().unwrap();
    write_world(&folder.path().join("a"), |_, _| ());
    write_b(&folder, "minecraft:dirt");
    folder
}

pub fn write_b(folder: &TempDir, block: &str) {
    write_world(&folder.path().join("b"), |pos, chunk| match (pos.x, pos.z) {
        (-5, _) => *at(chunk, "LastUpdate") = 7i64.into(),
        (4, 1) => *at(chunk, "sections.0.block_states.palette.0.Name") = block.into(),
        _ => {}
    });
}

pub fn run(folder: &TempDir, args: &str) -> Ran {
    chunkproof(folder.path(), args.split(' '))
}

fn save(folder: &TempDir, args: &str, file: &str) {
    write_file(folder.path(), file, run(folder, args).exits(0).stdout.as_bytes());
}

#[test]
fn the_exit_status_tells_same_from_different_from_failed() {
    let folder = worlds();
    run(&folder, "diff a a/").exits(0);
    run(&folder, "diff a a/level.dat").exits(0);
    assert!(run(&folder, "diff a/level.dat b/level.dat").exits(0).stderr.contains("read as one file"));
    assert!(run(&folder, "diff a b").exits(1).stdout.contains("\noverworld (64, 0, 16): stone -> dirt\n"));
    run(&folder, "diff a missing").fails_with("missing");
    run(&folder, "diff a b/data/map_0.dat").fails_with("map_0.dat: is a single file");
    run(&folder, "diff a b --profile loose").fails_with("use exact or two-runs");
    run(&folder, "diff a b --ignore a[").fails_with("not closed");
}

#[test]
fn json_has_the_counts_and_the_details() {
    let json = run(&worlds(), "diff a b --json --details 1").exits(1).json();
    assert_eq!(
        (&json["verdict"], &json["same"], &json["chunks"]["differing"]),
        (&"fail".into(), &false.into(), &5.into())
    );
    assert_eq!(json["counts"]["field"], 4);
    let block = serde_json::json!({
        "record": "overworld terrain chunk (4, 1)", "dimension": "minecraft:overworld", "chunk": {"x": 4, "z": 1}, "kind": "block",
        "pos": {"x": 64, "y": 0, "z": 16}, "what": "", "path": "sections[].block_states", "a": "stone", "b": "dirt",
    });
    assert_eq!((&json["details"][0], json["details"].as_array().unwrap().len()), (&block, 2));
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let folder = worlds();
    assert_eq!(run(&folder, "diff a b --out r -j1").exits(1).stdout, run(&folder, "diff a b --out r -j5").stdout);
    assert_eq!(run(&folder, "digest b --json -j1").exits(0).stdout, run(&folder, "digest b --json -j5").stdout);
}

#[test]
fn an_ignored_path_is_counted_and_one_that_matches_nothing_is_named() {
    let ran = run(&worlds(), "diff a b --ignore LastUpdate --ignore sections --ignore lastupdate").exits(0);
    assert!(
        ran.stdout.ends_with("--ignore LastUpdate 82, --ignore sections 82.\n--ignore lastupdate matched nothing.\n"),
        "{ran:?}"
    );
}

#[test]
fn known_differences_are_a_ratchet() {
    let folder = worlds();
    run(&folder, "diff a b --known known.json").fails_with("known.json");
    run(&folder, "diff a b --known known.json --update-known").exits(0);
    let ran = run(&folder, "diff a b --known known.json").exits(0);
    assert!(ran.stdout.contains("5 as listed, 0 new, 0 changed, 0 gone") && !ran.stdout.contains("->"), "{ran:?}");

    write_b(&folder, "minecraft:sand");
    assert!(run(&folder, "diff a b --known known.json").exits(1).stdout.contains("4 as listed, 0 new, 1 changed"));
    write_b(&folder, "minecraft:stone");
    let gone = "no longer different: overworld terrain chunk (4, 1)";
    assert!(run(&folder, "diff a b --known known.json").exits(1).stdout.contains(gone));
    let shards = [1, 2, 3].map(|shard| run(&folder, &format!("diff a b --known known.json --shard {shard}/3")).code);
    assert_eq!(shards.iter().sum::<i32>(), 1);
    write_b(&folder, "minecraft:dirt");
    write_nbt(folder.path(), "b/level.dat", "{Data:{}}");
    assert!(run(&folder, "diff a b --known known.json").exits(1).stdout.contains("5 as listed, 1 new"));
}

#[test]
fn accepting_damage_accepts_no_other_damage() {
    let folder = worlds();
    let sound = fs::read(folder.path().join("a/DIM-1/region/r.0.0.mca")).unwrap();
    let with_codec = |codec: u8| [&sound[..8196], &[codec], &sound[8197..]].concat();
    for [accepted, other] in [[sound[..100].to_vec(), sound[..101].to_vec()], [with_codec(9), with_codec(10)]] {
        write_file(folder.path(), "b/DIM-1/region/r.0.0.mca", &accepted);
        run(&folder, "diff a b --known known.json --update-known").exits(0);
        run(&folder, "diff a b --known known.json").exits(0);
        write_file(folder.path(), "b/DIM-1/region/r.0.0.mca", &other);
        assert!(run(&folder, "diff a b --known known.json").exits(1).stdout.contains("1 changed"));
    }
}

#[test]
fn two_data_versions_differ_until_upgraded_and_the_result_says_that_they_were() {
    let folder = tempdir().unwrap();
    for (world, version) in [("a", 3953), ("b", 3955)] {
        let pos = ChunkPos::new(0, 0);
        let chunk = snbt(&format!("{{DataVersion:{version},xPos:0,zPos:0,Status:'minecraft:full',sections:[]}}"));
        write_chunks(&folder.path().join(world), Codec::Zlib, [(pos, chunk)]);
    }
    assert!(run(&folder, "diff a b").exits(1).stdout.contains("add --upgrade"));
    let upgrade = "--upgrade --dimension overworld --generator noise";
    assert!(run(&folder, &format!("diff a b {upgrade}")).exits(0).stdout.contains("upgraded to 5023"));

    run(&folder, &format!("diff a a --shard 1/2 --out 1 {upgrade}")).exits(0);
    run(&folder, "diff a a --shard 2/2 --out 2").exits(0);
    run(&folder, "report merge 1 2 --out merged").fails_with("--upgrade --to 5023");
    save(&folder, &format!("digest a --shard 1/2 {upgrade}"), "1.json");
    save(&folder, "digest a --shard 2/2", "2.json");
    run(&folder, "digest --merge 1.json 2.json").fails_with("--upgrade --to 5023");

    save(&folder, &format!("digest a --json {upgrade}"), "a.json");
    run(&folder, "upgrade b upgraded --dimension overworld --generator noise").exits(0);
    run(&folder, "digest upgraded --check a.json").exits(0);
}

#[test]
fn the_digest_of_the_specification_is_ours() {
    let folder = tempdir().unwrap();
    write_file(folder.path(), "v.nbt", &hex("0a 0000 01 0001 62 01 08 0001 61 0001 78 00"));
    let digest = "e5677de64f1fac9ea855f856ff78374c8ff709231ca42ecbcb426961bbad845d";
    assert_eq!(run(&folder, "digest v.nbt").exits(0).stdout, format!("{digest}  v.nbt\n"));
    assert!(fs::read_to_string(repo("docs/digest.md")).unwrap().contains(digest));
}

#[test]
fn check_names_the_regions_and_files_that_moved() {
    let folder = worlds();
    save(&folder, "digest a --json", "a.json");
    run(&folder, "digest a --check a.json").exits(0);
    fs::remove_file(folder.path().join("b/icon.png")).unwrap();
    let moved =
        "r.-1.-1: changed\noverworld terrain r.-1.0: changed\noverworld terrain r.0.0: changed\nicon.png: gone\n";
    assert!(run(&folder, "digest b --check a.json").exits(1).stdout.ends_with(moved));
    assert_eq!(run(&folder, "digest b --check a.json --json").exits(1).json()["moved"][3]["how"], "gone");

    save(&folder, "digest a", "a.txt");
    run(&folder, "digest a --check a.txt").exits(0);
    run(&folder, "digest b --check a.txt").exits(1);
}

#[test]
fn check_uses_the_saved_options_and_refuses_others() {
    let folder = worlds();
    save(&folder, "digest a --json --profile two-runs --ignore sections", "a.json");
    run(&folder, "digest b --check a.json").exits(0);
    run(&folder, "digest b --check a.json --profile exact").fails_with("mismatched");
}

#[test]
fn a_digest_that_was_edited_or_is_of_another_version_is_refused() {
    let folder = worlds();
    let saved = run(&folder, "digest a --json").stdout;
    for (from, to, why) in [
        ("icon.png", "icon.jpg", "do not add up"),
        ("digest-1", "digest-2", "this release knows"),
        ("\"format\": 1", "\"format\": 2", "format 2"),
    ] {
        write_file(folder.path(), "a.json", saved.replace(from, to).as_bytes());
        run(&folder, "digest a --check a.json").fails_with(why);
    }
}

#[test]
fn the_shards_of_a_digest_merge_into_the_whole() {
    let folder = worlds();
    (1..=3).for_each(|shard| {
        save(&folder, &format!("digest a --profile two-runs --shard {shard}/3"), &format!("{shard}.json"))
    });
    save(&folder, "digest a --profile two-runs --json", "whole.json");
    let merged = run(&folder, "digest --json --merge 3.json 1.json 2.json").exits(0).stdout;
    assert_eq!(merged, fs::read_to_string(folder.path().join("whole.json")).unwrap());
    run(&folder, "digest --merge 1.json 2.json").fails_with("3/3 is missing");
    run(&folder, "digest a --shard 2/3 --check whole.json").exits(0);
    run(&folder, "digest a --check 1.json").fails_with("one shard");
    save(&folder, "digest a --shard 3/3", "3.json");
    run(&folder, "digest --merge 1.json 2.json 3.json").fails_with("mismatched");
}

/// Nothing in that folder may be made again: it is what users of this format have.
#[test]
fn files_saved_in_format_1_still_hold() {
    let folder = tempdir().unwrap();
    crate::support::copy_folder(&repo("tests/diff/format-1"), folder.path());
    run(&folder, "digest a --check exact.json").exits(0);
    run(&folder, "digest b --check exact.json").exits(1);
    run(&folder, "digest b --check two-runs.json").exits(0);
    run(&folder, "diff a b --known known.json").exits(0);
    run(&folder, "diff a b --out new").exits(1);
    let [old, new] = ["report", "new"].map(|out| run(&folder, &format!("report verify {out} --json")).exits(0).json());
    assert_eq!(old["sha256"], new["sha256"]);
    run(&folder, "report compare report new").exits(0);
    let saved = chunkproof::diff::Outcome::read(&folder.path().join("report")).unwrap().to_string();
    assert!(saved.contains("overworld (1, 0, 0): chest: Items slot 3: count: 1 -> 2"), "{saved}");
}

#[test]
fn accepting_a_file_past_the_limit_accepts_no_later_change_to_it() {
    let folder = tempdir().unwrap();
    let diff = |byte: u8, more: &str| {
        write_file(folder.path(), "a.dat", &[0; 2000]);
        write_file(folder.path(), "b.dat", &[byte; 2000]);
        run(&folder, &format!("diff a.dat b.dat --max-bytes 1000 --known known.json{more}"))
    };
    diff(1, " --update-known").exits(0);
    diff(1, "").exits(0);
    diff(2, "").exits(1);
}
