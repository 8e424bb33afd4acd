//! Chunk paths, hashes and collisions.

use std::collections::BTreeMap;

use chunkproof::region::Payload;
use chunkproof::storage::{ChunkKey, ChunkKind, Storage};
use chunkproof::store::{ChunkPath, Record, Store};
use chunkproof::{ChunkPos, Codec, Dimension};
use proptest::prelude::*;

use crate::build::{Folder, OVERWORLD, terrain};
use crate::engine::{LIMITS, assert_same, packs};
use crate::support::seeded;

fn plain_hash(elements: &[u32]) -> u32 {
    let primes = (1_000_001u64..).filter(|n| (2..=1010).all(|divisor| n % divisor != 0));
    elements.iter().zip(primes).map(|(&element, prime)| u64::from(element) * prime).sum::<u64>() as u32
}

#[test]
fn hashes_are_those_of_the_format() {
    let path = ChunkPath::new([0x746, 0xa9e, 0xff9, 0x485, 0x481, 0x09d]).unwrap();
    assert_eq!((&*path.to_string(), path.hash()), ("746_a9e_ff9_485_481_09d", 0x97c7fcf8));
    let longest: Vec<u32> = (0..256).map(|n| n * 7919 + 1).collect();
    assert_eq!(ChunkPath::new(&*longest).unwrap().hash(), plain_hash(&longest));
    assert!(ChunkPath::new([]).is_err() && ChunkPath::new([0; 257]).is_err());
}

#[test]
fn a_minecraft_path_is_its_dimension_and_then_a_digit_of_each_coordinate_a_level() {
    let key = ChunkKey { dimension: Dimension::NETHER, kind: ChunkKind::Poi, pos: ChunkPos::new(0x1a7, -2) };
    assert_eq!(ChunkPath::of(&key).unwrap().to_string(), "201_00f_00f_00f_00f_00f_10f_a0f_70e");
    let modded = ChunkKey::terrain(&"a:b".parse().unwrap(), ChunkPos::new(0, 1));
    assert_eq!(ChunkPath::of(&modded).unwrap().to_string(), "0ff_061_03a_062_000_000_000_000_000_000_000_001");
    for key in [key, modded] {
        assert_eq!(ChunkPath::of(&key).unwrap().key(), Some(key));
    }
    assert_eq!("000_000_000_000_000_000_000_000_010".parse::<ChunkPath>().unwrap().key(), None);
}

/// Five paths with one hash, and one with another.
const PATHS: [&[u32]; 6] = [&[2, 0, 15], &[0, 17, 0], &[0, 17], &[2, 0, 15, 0], &[0, 17, 0, 0], &[1]];

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn colliding_chunks_are_written_and_removed_in_any_order(
        batches in prop::collection::vec(prop::collection::vec((0..6usize, prop::option::weighted(0.6, any::<u8>())), 1..5), 1..12),
    ) {
        let (folder, paths) = (Folder::new(), PATHS.map(|path| ChunkPath::new(path).unwrap()));
        let mut store = Store::create(folder.at("store"), &packs(["a:a"]), LIMITS).unwrap();
        let record = |byte| Record::Whole(Payload { codec: Codec::Zlib, timestamp: 0, data: vec![byte] });
        // Each chunk's collision number and contents.
        let mut model = BTreeMap::<usize, (u64, u8)>::new();
        for batch in batches {
            store.save(&batch.iter().map(|&(at, byte)| (paths[at].clone(), byte.map(record))).collect::<Vec<_>>()).unwrap();
            for (at, byte) in batch {
                let old = model.remove(&at).map(|(number, _)| number);
                let collides = |other: usize| plain_hash(PATHS[other]) == plain_hash(PATHS[at]);
                let free = (1..).find(|free| !model.iter().any(|(&other, (number, _))| collides(other) && number == free));
                model.extend(byte.map(|byte| (at, (old.or(free).unwrap(), byte))));
            }
            let reopened = folder.store();
            for (at, path) in paths.iter().enumerate() {
                let found = reopened.load(path).unwrap().map(|record| record.into_payload(store.registry(), LIMITS).unwrap().data[0]);
                prop_assert_eq!(found, model.get(&at).map(|&(_, byte)| byte));
                let (hash, number) = (plain_hash(PATHS[at]), model.get(&at).map(|&(number, _)| number));
                let name = reopened.name_of(path).unwrap().map(|name| (name.to_string(), name.key()));
                prop_assert_eq!(name, number.map(|number| (format!("{hash:08x}_{number}"), (number - 1) << 32 | u64::from(hash))));
            }
        }
    }
}

#[test]
fn real_chunks_collide_and_removing_the_first_does_not_hide_the_second() {
    let keys = (0..4096).map(|z| ChunkKey::terrain(OVERWORLD, ChunkPos::new(0, z)));
    let mut by_hash = BTreeMap::new();
    let pair = |key: ChunkKey| Some([by_hash.insert(ChunkPath::of(&key).unwrap().hash(), key.clone())?, key]);
    let [first, second] = keys.filter_map(pair).next().unwrap();

    let folder = Folder::new();
    folder.level("world", 5023);
    for pos in [first.pos, second.pos] {
        folder.region(&format!("world/region/r.0.{}.mca", pos.z / 32), &[(pos.slot(), terrain(pos.x, pos.z))]);
    }
    folder.import();
    assert_same(&folder.at("world"), &folder.at("store"));
    let mut world = folder.open("store");
    world.set_chunk_nbt(&first, None).unwrap();
    world.save().unwrap();
    assert_eq!(folder.store().name_of(&ChunkPath::of(&second).unwrap()).unwrap().unwrap().number(), 2);
    assert_eq!(
        (world.chunk_nbt(&first).unwrap(), world.chunk_nbt(&second).unwrap()),
        (None, Some(terrain(0, second.pos.z)))
    );
}

#[test]
fn a_chunk_that_no_world_could_show_is_not_passed_over() {
    let folder = Folder::with_world();
    let mut store = folder.import();
    let record = Record::Whole(Payload::encode(&[10, 0, 0, 0], Codec::Zlib, 0));
    store.save(&[(ChunkPath::new([2, 0, 15]).unwrap(), Some(record))]).unwrap();
    assert!(store.regions().is_err());
    folder.run("store export store out").fails_with("1 chunk whose path is no Minecraft chunk's");
    folder.run("diff world store").exits(2);
}
