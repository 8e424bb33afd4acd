//! Stores written by earlier releases, which every later one must open whole.
//!
//! A new format version gets a new folder under `stored/`. Those that are there are never written again.

use std::path::PathBuf;

use chunkproof::block::Registry;
use chunkproof::store::{ChunkPath, Store};
use chunkproof::{BlockState, ChunkPos};

use crate::build::{Folder, cow, entities, filled};
use crate::engine::{LIMITS, assert_same, cell, load, packs, path, save};
use crate::support::{copy_folder, repo};
use crate::worlds::{odd_chunks, slots, sound_chunks};

fn stored(name: &str) -> PathBuf {
    repo("tests/store/stored/1").join(name)
}

fn world() -> Folder {
    let folder = Folder::new();
    folder.level("world", 5023).file("world/notes.txt", "a line\n".repeat(100));
    folder
        .region("world/region/r.0.0.mca", &slots(sound_chunks()))
        .region("world/DIM1/region/r.0.0.mca", &slots(odd_chunks()));
    folder.region("world/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1), cow(1)]))]);
    folder.region("world/dimensions/mod/caves/region/r.-1.-1.mca", &[(1023, filled(-1, -1, "mod:rock"))]);
    folder
}

/// A block with each pair that any block of 26.3 has, so that every code of the format is in use.
fn every_pair() -> Vec<BlockState> {
    let properties = Registry::embedded().blocks().flat_map(|block| block.properties());
    let pairs = properties.flat_map(|property| property.values().map(|value| (property.name(), value)));
    let pairs: std::collections::BTreeSet<_> = pairs.collect();
    pairs.into_iter().map(|pair| BlockState::new("a:a", [pair])).collect()
}

/// Writes the fixtures if `CHUNKPROOF_WRITE_STORES` is set. It fails if they exist.
fn write_if_asked() {
    if std::env::var_os("CHUNKPROOF_WRITE_STORES").is_none() {
        return;
    }
    let (folder, pair) = (world(), crate::patch::pair());
    folder.import();
    pair.run("diff world after --patch patch").exits(1);
    let mut engine = Store::create(stored("engine"), &packs(["gone:gone", "a:a"]), LIMITS).unwrap();
    let mut chunk = load(&engine);
    every_pair()
        .iter()
        .enumerate()
        .for_each(|(index, state)| chunk.set(cell(index), state, engine.registry()).unwrap());
    std::fs::write(stored("engine.txt"), every_pair().iter().map(|state| format!("{state}\n")).collect::<String>())
        .unwrap();
    chunk.set(cell(5000), &"gone:gone[hue=teal]".parse().unwrap(), engine.registry()).unwrap();
    chunk.set_tint(cell(0), 0xabc).unwrap();
    save(&mut engine, chunk);
    let other = engine.load(&path(0)).unwrap();
    let [first, second] = [[2, 0, 15], [0, 17, 0]].map(|path| ChunkPath::new(path).unwrap());
    engine.save(&[(first.clone(), other.clone()), (second, other), (first, None)]).unwrap();
    copy_folder(&folder.at("store"), &stored("world"));
    copy_folder(&pair.at("patch"), &stored("patch"));
}

#[test]
fn the_stores_of_format_1_open_whole() {
    write_if_asked();
    let folder = world();
    assert_same(&stored("world"), &folder.at("world"));
    copy_folder(&stored("world"), &folder.at("store"));
    folder.run("set-block store 0 0 0 dirt").exits(0);

    let pair = crate::patch::pair();
    copy_folder(&stored("patch"), &pair.at("patch"));
    pair.run("store apply patch world out").exits(0);
    assert_same(&pair.at("after"), &pair.at("out"));

    let engine = Store::open(stored("engine"), LIMITS).unwrap();
    let (chunk, listed) = (load(&engine), std::fs::read_to_string(stored("engine.txt")).unwrap());
    let state = |pos| chunk.state(pos, engine.registry()).unwrap().to_string();
    assert_eq!((0..435).map(|index| state(cell(index))).collect::<Vec<_>>(), listed.lines().collect::<Vec<_>>());
    assert_eq!(state(ChunkPos::new(0, 0).block(1, 904)), "gone:gone[hue=teal]");
    assert_eq!(chunk.block(cell(0)).unwrap().tint, 0xabc);
    assert_eq!(engine.name_of(&ChunkPath::new([0, 17, 0]).unwrap()).unwrap().unwrap().to_string(), "01036871_2");
}
