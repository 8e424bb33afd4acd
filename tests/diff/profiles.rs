//! `two-runs` and `--ignore`.

use chunkproof::diff::{Content, Options, Pattern, Profile};
use chunkproof::nbt::{Compound, Value};
use chunkproof::{ChunkPos, Codec};
use tempfile::tempdir;

use crate::samples::{
    at, bytes, details, digest_of, lines_with, outcome_with, positions, snbt, terrain, write_chunks, write_nbt,
    write_world,
};
use crate::support::repo;

fn two_runs() -> Options {
    Options { profile: Profile::TwoRuns, ..Options::default() }
}

fn ignoring(path: &str, a: &str, b: &str) -> Vec<String> {
    lines_with(&Options::ignoring([path]).unwrap(), Content::Nbt(&bytes(a)), Content::Nbt(&bytes(b)))
}

/// What a second run of one seed would change.
fn run_again(chunk: &mut Compound) {
    *at(chunk, "LastUpdate") = 999i64.into();
    *at(chunk, "sections.0.SkyLight") = vec![0u8; 2048].into();
    *at(chunk, "entities.0.UUID") = vec![9, 9, 9, 9].into();
    *at(chunk, "entities.0.Motion.1") = (-0.08).into();
    *at(chunk, "entities.1.Age") = 5.into();
    *at(chunk, "block_ticks.0.t") = 77.into();
    at(chunk, "block_ticks").as_list_mut().unwrap().reverse();
    chunk.list_mut("sections").unwrap().push(snbt("{Y:2b,SkyLight:[B;]}").into());
}

#[test]
fn two_runs_are_the_same_and_what_is_left_out_is_counted() {
    let (a, b) = (tempdir().unwrap(), tempdir().unwrap());
    write_world(a.path(), |_, _| ());
    write_world(b.path(), |_, chunk| run_again(chunk));
    write_nbt(b.path(), "level.dat", "{Data:{DataVersion:3955,LevelName:Sample,LastPlayed:2L}}");
    let outcome = outcome_with(a.path(), b.path(), &two_runs()).unwrap();
    assert!(outcome.is_same(), "{outcome}");
    assert_eq!(digest_of(a.path(), &two_runs()), digest_of(b.path(), &two_runs()));
    // Two of each in 41 chunks a side; level.dat's clock; and the light-only sections.
    let counts = "clocks 166, entity age 164, entity motion 164, entity uuids 164, light 204, tick delays 164";
    assert!(outcome.to_string().contains(&format!("Left out: {counts}.")), "{outcome}");
    assert!(!outcome_with(a.path(), b.path(), &Options::default()).unwrap().is_same());
}

#[test]
fn two_runs_still_finds_what_the_generator_made() {
    let before = terrain(5023, ChunkPos::new(0, 0));
    let lines = |path: &str, value: Value| {
        let mut after = before.clone();
        *at(&mut after, path) = value;
        run_again(&mut after);
        lines_with(&two_runs(), Content::Chunk(&before.to_bytes().unwrap()), Content::Chunk(&after.to_bytes().unwrap()))
    };
    assert_eq!(lines("entities.0.Health", 3f32.into()), ["(0, 20, 0): cow: Health: 10.0f -> 3.0f"]);
    assert_eq!(lines("entities.0.id", "pig".into()), ["(0, 20, 0): only in A: cow", "(0, 20, 0): only in B: pig"]);
    assert_eq!(lines("block_ticks.0.p", 1.into()), ["(0, 9, 0): sand tick: p: 0 -> 1"]);
}

#[test]
fn two_runs_leaves_out_a_riders_age_but_not_an_items() {
    let chunk = |rider: i32, item: i32| {
        bytes(&format!(
            "{{Level:{{xPos:0,Entities:[{{id:pig,Passengers:[{{Passengers:[{{Age:{rider},Item:{{Age:{item}}}}}]}}]}}]}}}}"
        ))
    };
    let lines = lines_with(&two_runs(), Content::Chunk(&chunk(1, 1)), Content::Chunk(&chunk(2, 2)));
    assert_eq!(lines, ["pig: Passengers[0].Passengers[0].Item.Age: 1 -> 2"]);
}

#[test]
fn two_runs_keeps_an_advancement_but_not_its_time() {
    let json = |criterion: &str, time: &str| {
        format!(r#"{{"minecraft:story/root":{{"criteria":{{"{criterion}":"{time}"}},"done":true}}}}"#)
    };
    let lines =
        |a: String, b: String| lines_with(&two_runs(), Content::Json(a.as_bytes()), Content::Json(b.as_bytes())).len();
    assert_eq!(lines(json("a", "2026-01-01"), json("a", "2027-02-02")), 0);
    assert_eq!(lines(json("a", "2026-01-01"), json("b", "2026-01-01")), 2);
}

#[test]
fn a_chunk_is_left_out_only_if_it_is_unfinished_on_both_sides() {
    let (a, b) = (tempdir().unwrap(), tempdir().unwrap());
    let chunk =
        |x, fields: &str| (ChunkPos::new(x, 0), snbt(&format!("{{DataVersion:3955,xPos:{x},zPos:0,{fields}}}")));
    let retrogen = |x, n: i32| chunk(x, &format!("Status:empty,below_zero_retrogen:{{}},n:{n}"));
    write_chunks(
        a.path(),
        Codec::Zlib,
        [
            chunk(0, "Status:noise"),
            chunk(1, "Status:noise"),
            chunk(2, "Status:full"),
            retrogen(3, 1),
            chunk(4, "Status:mod,n:1"),
        ],
    );
    write_chunks(
        b.path(),
        Codec::Zlib,
        [chunk(0, "Status:'minecraft:biomes'"), chunk(2, "Status:noise"), retrogen(3, 2), chunk(4, "Status:mod,n:2")],
    );
    let outcome = outcome_with(a.path(), b.path(), &two_runs()).unwrap();
    let told = [r#"(2, 0): Status: "full" -> "noise""#, "(3, 0): n: 1 -> 2", "(4, 0): n: 1 -> 2"];
    assert_eq!(details(&outcome), told.map(|line| format!("overworld terrain chunk {line}")));
    assert_eq!(outcome.summary().left_out["unfinished chunks"], 2);
}

#[test]
fn leaving_out_every_chunk_is_an_error_even_for_identical_worlds() {
    let world = tempdir().unwrap();
    write_chunks(
        &world.path().join("region"),
        Codec::Zlib,
        positions().map(|pos| (pos, snbt("{DataVersion:3955,Status:noise}"))),
    );
    write_nbt(world.path(), "level.dat", "{Data:{}}");
    let error = outcome_with(world.path(), world.path(), &two_runs()).unwrap_err();
    assert!(error.to_string().contains("leaves out every chunk"), "{error}");
    assert!(chunkproof::diff::digest(chunkproof::World::open(world.path()).unwrap().storage(), &two_runs()).is_err());
}

#[test]
fn a_chunk_in_a_file_of_its_own_is_compared_even_if_unfinished() {
    let folder = tempdir().unwrap();
    write_nbt(folder.path(), "a/chunk.nbt", "{DataVersion:3955,xPos:0,Status:noise,LastUpdate:1L,n:1}");
    write_nbt(folder.path(), "b/chunk.nbt", "{DataVersion:3955,xPos:0,Status:noise,LastUpdate:2L,n:2}");
    let [a, b] = ["a", "b"].map(|side| folder.path().join(side));
    assert_eq!(details(&outcome_with(&a, &b, &two_runs()).unwrap()), ["chunk.nbt: n: 1 -> 2"]);
    assert_ne!(digest_of(&a, &two_runs()), digest_of(&b, &two_runs()));
}

#[test]
fn a_path_leaves_out_what_it_names_and_no_more() {
    let record = |n: i32| format!("{{a:{{b:{n},bc:{n}}},l:[{{b:{n}}},{{b:{n}}}],'x.y':{n},v:[0,{n},0,0,0]}}");
    let all = ["a.b", "a.bc", "l[0].b", "l[1].b", "v[1]", r#""x.y""#];
    let cases: [(&str, &[&str]); 10] = [
        ("a", &["a.b", "a.bc"]),
        ("a.b", &["a.b"]),
        ("b", &[]),
        ("a.b*", &["a.b", "a.bc"]),
        ("l[].b", &["l[0].b", "l[1].b"]),
        ("l.b", &["l[0].b", "l[1].b"]),
        ("l[1].b", &["l[1].b"]),
        ("v[1]", &["v[1]"]),
        ("**.b", &["a.b", "l[0].b", "l[1].b"]),
        (r#""x.y""#, &[r#""x.y""#]),
    ];
    for (path, gone) in cases {
        let left: Vec<_> =
            all.iter().filter(|place| !gone.contains(place)).map(|place| format!("{place}: 1 -> 2")).collect();
        assert_eq!(ignoring(path, &record(1), &record(2)), left, "{path}");
    }
    assert!(ignoring("a", "{a:1}", "{}").is_empty());
}

#[test]
fn a_path_in_a_chunk_also_applies_under_level_and_inside_palettes() {
    assert!(ignoring("LastUpdate", "{Level:{xPos:0,LastUpdate:1L}}", "{Level:{xPos:0,LastUpdate:2L}}").is_empty());
    let leaves = |distance| {
        format!(
            "{{DataVersion:3955,xPos:0,sections:[{{block_states:{{palette:[{{Name:leaves,Properties:{{distance:'{distance}'}}}}]}}}}]}}"
        )
    };
    assert!(ignoring("**.Properties.distance", &leaves(1), &leaves(7)).is_empty());
    let stone = |entry| format!("{{DataVersion:5023,xPos:0,sections:[{{block_states:{{palette:[{entry}]}}}}]}}");
    assert!(ignoring("DataVersion", &stone("stone"), &stone("{id:stone}")).is_empty());
}

#[test]
fn a_malformed_path_or_one_that_matches_everything_is_refused() {
    for path in ["", "a.", "a..b", "a[", "a[x]", "a[0]b", "\"a", "*", "**", "*.*[]", "a,b"] {
        assert!(path.parse::<Pattern>().is_err(), "{path}");
    }
}

#[test]
fn the_specification_lists_every_path_of_the_profile() {
    let [rows, page] =
        ["src/diff/form/two-runs.txt", "docs/digest.md"].map(|file| std::fs::read_to_string(repo(file)).unwrap());
    for path in rows.lines().filter(|row| !row.starts_with('#')).filter_map(|row| row.split_whitespace().last()) {
        assert!(page.contains(&format!("`{path}`")), "{path}");
    }
}
