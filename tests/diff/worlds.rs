//! Whole worlds, through the library.

use std::fs;
use std::path::Path;

use chunkproof::diff::{self, Kind, Options, Record};
use chunkproof::region::Payload;
use chunkproof::storage::{ChunkKey, Dimension};
use chunkproof::{ChunkPos, Codec, World};
use tempfile::{TempDir, tempdir};

use crate::disguise::Shuffler;
use crate::samples::{
    at, details, outcome, outcome_with, terrain, write_chunks, write_file, write_nbt, write_payloads, write_world,
};

const ORIGIN: ChunkPos = ChunkPos::new(0, 0);

fn world() -> TempDir {
    let world = tempdir().unwrap();
    write_world(world.path(), |_, _| ());
    world
}

fn rename(world: &Path, from: &str, to: &str) {
    fs::create_dir_all(world.join(to).parent().unwrap()).unwrap();
    fs::rename(world.join(from), world.join(to)).unwrap();
}

#[test]
fn a_disguised_copy_is_the_same() {
    let (a, b) = (world(), tempdir().unwrap());
    Shuffler(7).world(a.path(), b.path());
    assert_eq!(outcome(a.path(), b.path()).to_string(), "The same: 41 chunks and 4 files compared (profile exact).\n");
}

#[test]
fn layout_locks_backups_and_empty_regions_do_not_count() {
    let (a, b) = (world(), world());
    rename(b.path(), "region", "dimensions/minecraft/overworld/region");
    rename(b.path(), "DIM-1", "dimensions/minecraft/the_nether");
    rename(b.path(), "data/map_0.dat", "data/minecraft/maps/0.dat");
    rename(b.path(), "stats", "players/stats");
    for name in ["session.lock", "level.dat_old", "dimensions/minecraft/the_end/poi/r.0.0.mca"] {
        write_file(b.path(), name, b"");
    }
    let outcome = outcome(a.path(), b.path());
    assert!(outcome.is_same() && outcome.to_string().ends_with("Left out: backups 1.\n"), "{outcome}");
}

#[test]
fn every_kind_of_record_is_compared() {
    let (a, b) = (world(), tempdir().unwrap());
    write_world(b.path(), |pos, chunk| {
        if pos == ChunkPos::new(-1, 1) {
            *at(chunk, "block_entities.0.Items.1.count") = 4.into();
        }
    });
    write_chunks(&b.path().join("DIM-1/region"), Codec::Zlib, [(ChunkPos::new(1, 0), terrain(3955, ORIGIN))]);
    write_nbt(b.path(), "level.dat", "{Data:{DataVersion:4189,LevelName:Sample,LastPlayed:1L}}");
    write_nbt(b.path(), "data/map_0.dat", "{DataVersion:3955,data:{scale:1b}}");
    write_file(b.path(), "stats/0.json", br#"{"stats":{"minecraft:mined":{"minecraft:stone":4}},"DataVersion":3955}"#);
    write_file(b.path(), "icon.png", b"another");
    write_file(b.path(), "region/r.0.0.mca.bak", b"");
    let outcome = outcome(a.path(), b.path());
    let told = "\
8 differences in 3 of 42 chunks and 5 of 5 files (profile exact).
  1  data versions
  2  chunks on one side
  2  files
  1  items
  2  other fields

level.dat: Data.DataVersion: 3955 -> 4189

the_nether terrain chunk (0, 0): only in A
the_nether terrain chunk (1, 0): only in B

region/r.0.0.mca.bak: only in B
icon.png: 10 bytes -> 7 bytes

overworld (-16, 3, 16): chest: Items slot 3: count: 5 -> 4

data/map_0.dat: data.scale: 0b -> 1b
stats/0.json: stats.minecraft:mined.minecraft:stone: 3L -> 4L

The data version differs in 1 record. To compare both sides as 26.3 would read them, add --upgrade.
";
    assert_eq!(outcome.to_string(), told);
    let records: Vec<_> = outcome.differing().collect();
    assert_eq!(records[0], Record::Chunk(ChunkKey::terrain(&Dimension::OVERWORLD, ChunkPos::new(-1, 1))));
    assert_eq!((records.len(), &records[7]), (8, &Record::File("players/stats/0.json".into())));
}

#[test]
fn details_are_capped_and_counts_are_not() {
    let (a, b) = (world(), tempdir().unwrap());
    write_world(b.path(), |_, chunk| *at(chunk, "sections.0.block_states.palette.0.Name") = "minecraft:dirt".into());
    let outcome = outcome(a.path(), b.path());
    let stone = (0..4096).filter(|&cell| crate::samples::block_index(cell) == 0).count() as u64 * 40;
    assert_eq!((outcome.summary().counts[&Kind::Block], outcome.details().len()), (stone, 20));
    assert_eq!((&*outcome.commonest()[0].change, outcome.commonest()[0].count), ("stone -> dirt", stone));
    assert_eq!(details(&outcome)[0], "overworld (-80, 0, -32): stone -> dirt");
}

#[test]
fn a_chunk_that_moves_to_another_slot_kind_or_dimension_moves_the_digest() {
    let places = [("region", 0), ("region", 1), ("entities", 0), ("DIM1/region", 0)];
    let digests = places.map(|(folder, x)| {
        let world = tempdir().unwrap();
        write_nbt(world.path(), "level.dat", "{}");
        write_chunks(&world.path().join(folder), Codec::Zlib, [(ChunkPos::new(x, 0), terrain(3955, ORIGIN))]);
        crate::samples::digest_of(world.path(), &Options::default())
    });
    assert_eq!(std::collections::BTreeSet::from(digests).len(), 4);
}

fn damaged(data: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    write_payloads(
        &folder.path().join("region"),
        vec![(ORIGIN, Payload { codec: Codec::Zlib, timestamp: 0, data: data.into() })],
    );
    folder
}

fn unreadable(a: &TempDir, b: &TempDir) -> u64 {
    let outcome = outcome_with(a.path(), b.path(), &Options::default()).unwrap();
    assert_eq!(
        outcome.is_same(),
        outcome_with(a.path(), b.path(), &Options::ignoring(["x"]).unwrap()).unwrap().is_same()
    );
    outcome.summary().counts.get(&Kind::Unreadable).copied().unwrap_or(0)
}

#[test]
fn damage_is_the_same_only_if_its_bytes_are() {
    assert_eq!(unreadable(&damaged(b"junk"), &damaged(b"junk")), 0);
    assert_eq!(unreadable(&damaged(b"junk"), &damaged(b"junq")), 1);
    let not_nbt = |last| damaged(&Codec::Zlib.compress(&[10, 0, 0, 99, last]));
    assert_eq!(unreadable(&not_nbt(0), &not_nbt(1)), 1);
    let error = diff::digest(World::open(not_nbt(0).path()).unwrap().storage(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("r.0.0.mca: chunk (0, 0): "), "{error}");
}

#[test]
fn a_damaged_header_is_the_same_only_if_its_file_is() {
    let edited = |data: &[u8], edit: fn(&mut Vec<u8>)| {
        let folder = damaged(data);
        let mut bytes = fs::read(folder.path().join("region/r.0.0.mca")).unwrap();
        edit(&mut bytes);
        write_file(folder.path(), "region/r.0.0.mca", &bytes);
        folder
    };
    let unknown_codec = |data| edited(data, |bytes| bytes[8196] = 9);
    assert_eq!(unreadable(&unknown_codec(b"a"), &unknown_codec(b"a")), 0);
    assert_eq!(unreadable(&unknown_codec(b"a"), &unknown_codec(b"b")), 1);
    let short = || edited(b"a", |bytes| bytes.truncate(100));
    assert_eq!(unreadable(&short(), &short()), 0);
    assert_eq!(unreadable(&short(), &damaged(b"a")), 1);
}

#[test]
fn regions_opened_alone_are_told_by_their_real_dimension() {
    let (a, b) = (world(), world());
    write_chunks(&b.path().join("DIM-1/region"), Codec::Zlib, [(ORIGIN, terrain(3953, ORIGIN))]);
    let [a, b] = [&a, &b].map(|world| world.path().join("DIM-1/region/r.0.0.mca"));
    assert_eq!(details(&outcome(&a, &b)), ["the_nether terrain chunk (0, 0): DataVersion: 3955 -> 3953"]);
}
