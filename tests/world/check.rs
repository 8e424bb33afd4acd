use chunkproof::check::{self, Report};
use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::{Limits, World};

use crate::build::*;
use crate::crash::half_saved;
use crate::plain::Plain;

pub fn report(folder: &Folder, path: &str) -> Report {
    check::check(folder.open(path).storage(), &|| {}).unwrap()
}

/// Each finding as its kind and the x of its chunk.
fn found(folder: &Folder) -> Vec<(&'static str, Option<i32>)> {
    report(folder, "world")
        .findings
        .iter()
        .map(|finding| (finding.damage.name(), finding.place.chunk.map(|pos| pos.x)))
        .collect()
}

pub fn two() -> Plain {
    region(&[(0, terrain(0, 0)), (1, terrain(1, 0))])
}

/// A chunk whose section 0 has this block container, under a section of dirt.
pub fn with_blocks(x: i32, container: Compound) -> Compound {
    with(
        terrain(x, 0),
        "sections",
        Value::list([with(section(0, ""), "block_states", container), section(1, "minecraft:dirt")]),
    )
}

pub fn two_blocks(data: Vec<i64>) -> Compound {
    compound! { "palette": Value::list(["minecraft:air", "minecraft:stone"]), "data": Value::LongArray(data) }
}

#[test]
fn each_kind_of_damage_to_a_region_is_found_and_placed() {
    let second = |chunk| region(&[(0, terrain(0, 0)), (1, chunk)]);
    let record = |codec, data: &[u8]| region(&[(0, terrain(0, 0))]).chunk(1, codec, data);
    let (mut flipped, mut no_status) = (zlib(&terrain(1, 0)), terrain(1, 0));
    *flipped.last_mut().unwrap() ^= 1;
    no_status.remove("Status");
    let old_keys = compound! { "palette": Value::list([compound! { "Name": "minecraft:stone" }]) };
    let one = |kind| vec![(kind, Some(1))];
    for (file, expected) in [
        (two(), vec![]),
        (Plain(Vec::new()), vec![]),
        (two().stale(2, &zlib(&terrain(7, 7))), vec![]),
        (Plain(vec![0; 100]), vec![("bad-header", None)]),
        (two().zeroed_header(), vec![("lost-header", None)]),
        (two().entry(1, 9, 1), one("bad-header")),
        (two().entry(0, 2, 2), vec![("overlap", Some(0)), ("overlap", Some(1))]),
        (record(9, b"x"), one("bad-record")),
        (record(130, b""), one("missing-mcc")),
        (record(2, &flipped), one("bad-data")),
        (record(3, b"\x0a\0\0\x63"), one("bad-chunk")),
        (second(no_status), one("bad-chunk")),
        (second(entities(1, 0, [])), one("bad-chunk")),
        (second(terrain(40, 2)), one("wrong-slot")),
        (second(with_blocks(1, two_blocks(vec![0; 255]))), one("bad-palette")),
        (second(with_blocks(1, two_blocks(vec![2; 256]))), one("bad-palette")),
        (second(with_blocks(1, old_keys)), one("bad-palette")),
        (second(filled(1, 0, "minecraft:stoen")), one("bad-palette")),
        (second(filled(1, 0, "mod:stoen")), vec![]),
    ] {
        let folder = Folder::with_world();
        assert_eq!(found(folder.file("world/region/r.0.0.mca", file.0)), expected);
    }
}

#[test]
fn a_wrong_slot_is_reported_with_both_positions() {
    let folder = Folder::with_world();
    let report = report(folder.region("world/region/r.0.0.mca", &[(1, terrain(40, 2))]), "world");
    assert!(report.findings[0].to_string().ends_with("chunk (1, 0): says that it is chunk (40, 2)"), "{report:?}");
}

#[test]
fn an_entity_region_that_the_game_emptied_is_sound() {
    let folder = Folder::with_world();
    let file = || region(&[(0, entities(0, 0, [cow(1)]))]);
    assert_eq!(found(folder.file("world/entities/r.0.0.mca", file().entry(0, 0, 0).0)), []);
    assert_eq!(found(folder.file("world/entities/r.0.0.mca", file().zeroed_header().0)), [("lost-header", None)]);
}

#[test]
fn a_region_that_a_crash_left_as_zeros_has_lost_its_header() {
    let folder = Folder::with_world();
    assert_eq!(found(folder.file("world/region/r.1.0.mca", [0; 8192])), []);
    assert_eq!(found(folder.file("world/region/r.1.0.mca", [0; 20_480])), [("lost-header", None)]);
}

#[test]
fn a_uuid_is_a_duplicate_within_its_dimension_in_either_form_and_in_passengers() {
    let folder = Folder::with_world();
    let old_form = compound! { "UUIDMost": 0i64, "UUIDLeast": 1i64 };
    let rider = with(cow(2), "Passengers", Value::list([old_form]));
    folder.region("world/DIM1/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1)]))]);
    assert_eq!(found(folder.region("world/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1), cow(2)]))])), []);
    folder.region("world/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1)])), (3, entities(3, 0, [rider]))]);
    assert_eq!(found(&folder), [("duplicate-uuid", Some(3))]);
    assert!(report(&folder, "world").findings[0].message.contains("00000000-0000-0000-0000-000000000001"));
}

#[test]
fn the_games_files_must_be_readable_and_others_need_not() {
    for (path, bytes, expected) in [
        ("level.dat", &b""[..], Some("bad-file")),
        ("level.dat", &gzip(&compound! { "a": 1 }), Some("bad-file")),
        ("playerdata/p.dat", &gzip(&cow(1))[..20], Some("bad-file")),
        ("stats/p.json", b"{\"stats\":", Some("bad-file")),
        ("stats/p.json", "\u{feff}{}\r\n".as_bytes(), None),
        ("region/c.0.0.mcc", b"x", Some("stray-mcc")),
        ("uid.dat", &[7; 16], None),
        ("level.dat_old", b"", None),
        ("data/._raids.dat", b"x", None),
    ] {
        let folder = Folder::with_world();
        assert_eq!(
            found(folder.file(&format!("world/{path}"), bytes)),
            Vec::from_iter(expected.map(|kind| (kind, None))),
            "{path}"
        );
    }
}

#[test]
fn an_unfinished_save_is_reported() {
    assert!(found(&half_saved()).contains(&("unfinished-save", None)));
}

#[test]
fn what_is_past_the_limits_is_not_called_sound_or_damaged() {
    let folder = Folder::with_world();
    let world = World::open_with(folder.at("world/region"), &Limits { nodes: 3, ..Limits::DEFAULT }).unwrap();
    let kinds: Vec<_> =
        check::check(world.storage(), &|| {}).unwrap().findings.iter().map(|finding| finding.damage.name()).collect();
    assert_eq!(kinds, ["past-limit"; 2]);
}
