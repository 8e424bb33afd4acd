//! Stores and patches that are damaged, or made to do harm.

use chunkproof::store::{Record, Store};
use chunkproof::{Codec, ErrorKind, Limits};
use proptest::prelude::*;

use crate::build::Folder;
use crate::engine::{LIMITS, cell, path};
use crate::support::seeded;
use crate::worlds::{slots, sound_chunks};

#[test]
fn no_path_leads_outside_the_destination() {
    let folder = crate::patch::pair();
    folder.run("diff world after --patch patch").exits(1);
    folder.import();
    let (outside, originals) =
        (folder.at("outside"), [folder.read("store/chunkproof.sqlite"), folder.read("patch/chunkproof.sqlite")]);
    let paths = ["../outside", "a/../../outside", outside.to_str().unwrap(), "", "./a"]
        .map(|path| format!("CAST('{path}' AS BLOB)"));
    let edits = (paths.iter())
        .flat_map(|path| {
            [format!("files SET path = {path} WHERE name LIKE '%raids.dat'"), format!("regions SET path = {path}")]
        })
        .chain([
            "regions SET dimension = 'a:../../../outside' || dimension".into(),
            "regions SET x = 2000000000 + x".into(),
        ]);
    for edit in edits {
        for (store, original) in ["store", "patch"].into_iter().zip(&originals) {
            folder.file(&format!("{store}/chunkproof.sqlite"), original).sql(store, &format!("UPDATE {edit}"));
        }
        folder.run("store export store out").exits(2);
        folder.run("store apply patch world out").exits(2);
        assert_eq!(folder.names(""), ["after", "patch", "store", "world"], "{edit}");
    }
}

#[test]
fn a_database_that_could_act_on_its_own_is_refused() {
    let edits = [
        ("CREATE TRIGGER t AFTER UPDATE ON chunks BEGIN DELETE FROM files; END", "tables are not those of a store"),
        ("DROP TABLE notes; CREATE VIEW notes AS SELECT 1 name, 2 value", "tables are not those of a store"),
        ("PRAGMA journal_mode = WAL", "write-ahead log"),
        ("PRAGMA user_version = 2", "format version 2"),
        ("PRAGMA application_id = 0", "not the database of a store"),
    ];
    for (sql, words) in edits {
        let folder = Folder::with_world();
        folder.import();
        folder.sql("store", sql);
        folder.run("inspect store").fails_with(words);
        assert_eq!(folder.names("store"), ["chunkproof.sqlite", "level.dat"]);
    }
}

#[test]
fn a_journal_that_names_another_file_is_refused() {
    let folder = Folder::with_world();
    folder.import();
    folder.file("store/chunkproof.sqlite-journal", crate::support::hex("d9d505f920a163d7").repeat(128));
    folder.run("set-block store 0 0 0 dirt").fails_with("refers to another file");
}

#[cfg(unix)]
#[test]
fn a_link_in_a_store_is_not_written_through() {
    let folder = Folder::with_world();
    folder.import();
    folder.run("store import world other").exits(0);
    let before = folder.snapshot("other");
    let link = |name: &str, to: &str| {
        let _ = std::fs::remove_file(folder.at("store").join(name));
        std::os::unix::fs::symlink(folder.at("other").join(to), folder.at("store").join(name)).unwrap();
    };
    link("level.dat", "level.dat");
    folder.run("set-block store 0 0 0 dirt").exits(0);
    for name in ["chunkproof.sqlite-journal", "chunkproof.sqlite"] {
        link(name, "chunkproof.sqlite");
        folder.run("set-block store 0 0 0 sand").fails_with(&format!("{name} must be an ordinary file"));
    }
    assert!(folder.snapshot("other") == before);
}

#[test]
fn lost_or_damaged_rows_are_errors_that_say_where() {
    let edits = [
        ("UPDATE chunks SET record = substr(record, 1, 30)", "terrain chunk (0, 0): zlib data"),
        ("UPDATE chunks SET path = path || '_001'", "terrain chunk (0, 0): its region lists it"),
        ("DELETE FROM chunks", "terrain chunk (0, 0): its region lists it"),
        ("DELETE FROM regions", "holds 2 chunks"),
        ("UPDATE parts SET bytes = x'00'", "level.dat: its bytes are not those that were stored"),
        ("UPDATE files SET last = 9223372036854775807", "level.dat: a part of it is missing"),
        ("UPDATE notes SET value = 99999999999 WHERE name = 'handles'", "`handles` is missing or damaged"),
    ];
    for (sql, words) in edits {
        let folder = Folder::with_world();
        folder.import();
        folder.sql("store", sql);
        folder.run("store export store out").fails_with(words);
        assert_eq!(folder.names(""), ["store", "world"]);
    }
}

#[test]
fn a_database_that_is_cut_short_or_is_not_one_is_refused() {
    let folder = Folder::with_world();
    folder.import();
    let whole = folder.read("store/chunkproof.sqlite");
    for bytes in [&whole[..whole.len() / 2], &whole[..100], b"", b"not a database at all, but some text"] {
        folder.file("store/chunkproof.sqlite", bytes).run("diff world store").fails_with("store");
    }
}

#[test]
fn a_small_record_cannot_grow_past_the_limit() {
    let folder = Folder::new();
    let mut store = Store::create(folder.at("store"), &crate::engine::packs(["a:a"]), LIMITS).unwrap();
    let (mut chunk, long) = (crate::engine::load(&store), "x".repeat(60_000));
    for index in 0..16 {
        chunk
            .set(cell(index), &format!("a:a[rotation={index},text={long}]").parse().unwrap(), store.registry())
            .unwrap();
    }
    crate::engine::save(&mut store, chunk);
    let small = Limits { bytes: 100_000, ..Limits::DEFAULT };
    let record = Store::open(folder.at("store"), &small).unwrap().load(&path(0)).unwrap().unwrap();
    assert_eq!(record.into_payload(store.registry(), &small).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_record_with_any_bytes_changed_is_an_error_or_is_usable() {
    let folder = Folder::new();
    folder.level("world", 5023).region("world/region/r.0.0.mca", &slots(sound_chunks()));
    let store = folder.import();
    let records = [0, 2, 4].map(|x| store.load(&path(x)).unwrap().unwrap().encode(LIMITS).unwrap());
    let bodies = records.each_ref().map(|record| Codec::Zlib.decompress(&record[6..], LIMITS).unwrap().into_vec());
    // Most of a body is packed indexes; what has structure lies at its two ends.
    let edits =
        prop::collection::vec((0..200usize, any::<bool>(), prop_oneof![Just(0u8), Just(255u8), any::<u8>()]), 1..4);
    proptest!(seeded(600), |(at in 0..3usize, edits in edits)| {
        let mut body = bodies[at].clone();
        for (offset, from_end, byte) in edits {
            let offset = if from_end { body.len() - 1 - offset / 4 } else { offset };
            body[offset] = byte;
        }
        if let Ok(record) = Record::decode(&[&records[at][..6], &Codec::Zlib.compress(&body)].concat(), LIMITS) {
            prop_assert!(Record::decode(&record.encode(LIMITS).unwrap(), LIMITS).is_ok());
            if let Record::Terrain(mut terrain) = record {
                let _ = terrain.to_nbt(store.registry(), LIMITS);
                let _ = terrain.state(cell(1), store.registry());
                let _ = terrain.set(cell(1), &"air".parse().unwrap(), store.registry());
                terrain.purge_orphans(store.registry()).unwrap();
            }
        }
    });
}

#[test]
fn a_damaged_file_is_a_finding_and_does_not_end_the_job() {
    let folder = Folder::with_world();
    folder.import();
    folder.sql("store", "UPDATE parts SET bytes = x'00'");
    assert!(folder.run("diff world store").exits(1).stdout.contains("cannot be read in B"));
}
