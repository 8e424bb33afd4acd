//! Ten-byte blocks, their overflow and their tints.

use std::collections::{BTreeMap, BTreeSet};

use chunkproof::block::Registry;
use chunkproof::store::{Block, IdTable, Overflow, Record, Store, Terrain};
use chunkproof::{BlockState, ChunkPos};
use proptest::prelude::*;

use crate::build::{Folder, OVERWORLD};
use crate::engine::{LIMITS, assert_same, cell, load, packs, save};
use crate::support::seeded;

#[test]
fn every_state_goes_through_a_saved_chunk_and_few_overflow() {
    let (folder, registry) = (Folder::new(), Registry::embedded());
    let mut store =
        Store::create(folder.at("store"), &packs(registry.blocks().map(|block| block.name())), LIMITS).unwrap();
    let (mut chunk, mut overflowing) = (load(&store), BTreeSet::new());
    for (index, state) in registry.states().enumerate() {
        chunk.set(cell(index), &state.to_block_state(), store.registry()).unwrap();
        overflowing.extend(chunk.block(cell(index)).unwrap().overflow_index().map(|_| state.name()));
    }
    assert_eq!(overflowing, ["minecraft:chiseled_bookshelf", "minecraft:mangrove_propagule"].into());
    save(&mut store, chunk);

    folder.run("store export store world").exits(0);
    let world = folder.open("world");
    let mut counts = chunkproof::chunk::BlockCounts::default();
    let nbt = world.chunk_nbt(&crate::engine::key(0)).unwrap().unwrap().to_bytes().unwrap();
    let document = chunkproof::nbt::Document::named(nbt, LIMITS).unwrap();
    let view = chunkproof::chunk::ChunkRef::new(document.compound().unwrap()).unwrap();
    counts.add(&view).unwrap();
    assert_eq!(counts.into_map().len(), 35_723);
    let sections: Vec<_> = view.sections().map(|section| section.unwrap().load(registry).unwrap()).collect();
    for (index, state) in registry.states().enumerate() {
        assert_eq!(sections[index / 4096].get(index % 4096), state.id(), "{state}");
    }
}

#[test]
fn bytes_do_not_depend_on_the_order_of_registration_or_on_other_properties() {
    let state: BlockState = "b:b[facing=west,lit=true]".parse().unwrap();
    let mut table = IdTable::new();
    let [first, later] =
        [packs(["a:a", "b:b"]), packs(["c:c", "b:b"])].map(|packs| table.bind(&packs).unwrap().registry);
    let mut overflow = Overflow::default();
    let saved = Block::pack(&state, &first, &mut overflow).unwrap();
    // The pack gains a property, which sorts before the others.
    let gained = Block::pack(&"b:b[age=3,facing=west,lit=true]".parse().unwrap(), &later, &mut overflow).unwrap();
    assert_eq!(Block::pack(&state, &later, &mut overflow).unwrap(), saved);
    assert_eq!((saved.state(&later, &overflow).unwrap(), saved == gained), (state, false));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_overflow_area_holds_just_what_the_blocks_need(edits in prop::collection::vec((0..12usize, 0..10u32), 0..80)) {
        let ids = IdTable::new().bind(&packs(["a:a"])).unwrap().registry;
        let (mut chunk, mut model) = (Terrain::empty(ChunkPos::new(0, 0)), BTreeMap::new());
        for (step, (place, hue)) in edits.into_iter().enumerate() {
            let state: BlockState = if hue < 3 { "a:a[lit=true]".into() } else { format!("a:a[hue={hue}]") }.parse().unwrap();
            chunk.set(cell(place * 700), &state, &ids).unwrap();
            model.insert(place * 700, state);
            if step % 7 == 0 {
                let saved = Record::Terrain(chunk).encode(LIMITS).unwrap();
                let Ok(Record::Terrain(loaded)) = Record::decode(&saved, LIMITS) else { panic!() };
                chunk = loaded;
            }
            let hues: BTreeSet<_> = model.values().filter_map(|state| state.get("hue")).collect();
            prop_assert_eq!(chunk.overflow().len(), hues.len());
            for (&place, state) in &model {
                prop_assert_eq!(&chunk.state(cell(place), &ids).unwrap(), state);
            }
        }
    }
}

/// `world` as `store`, with tints on its first two blocks.
fn tinted() -> Folder {
    let folder = Folder::with_world();
    let mut store = folder.import();
    let mut chunk = load(&store);
    assert!(chunk.set_tint(cell(0), 0x1000).is_err());
    chunk.set_tint(cell(0), 0xf80).unwrap();
    chunk.set_tint(cell(1), 0x001).unwrap();
    save(&mut store, chunk);
    folder
}

#[test]
fn a_tint_stops_every_export_unless_it_is_dropped() {
    let folder = tinted();
    folder.run("store export store out").fails_with("overworld terrain chunk (0, 0): has a tinted block");
    folder.run("copy-region store out").fails_with("--drop-tints");
    folder.run("upgrade store out").fails_with("--drop-tints");
    assert_eq!(folder.names(""), ["store", "world"]);
    folder.run("store export store out --drop-tints").exits(0);
    assert_same(&folder.at("world"), &folder.at("out"));
}

#[test]
fn a_tint_is_a_difference_and_is_copied_to_another_store() {
    let folder = tinted();
    assert!(folder.run("diff world store").exits(1).stdout.contains("chunkproof:tint"));
    folder.run("store import store copy").exits(0);
    assert_eq!(load(&Store::open(folder.at("copy"), LIMITS).unwrap()).block(cell(0)).unwrap().tint, 0xf80);
}

#[test]
fn editing_through_a_world_keeps_the_tints_of_other_blocks() {
    let folder = tinted();
    let mut world = folder.open("store");
    world.set_block(OVERWORLD, cell(1), &"dirt".parse().unwrap()).unwrap();
    world.save().unwrap();
    let chunk = load(&folder.store());
    assert_eq!([0, 1, 2].map(|index| chunk.block(cell(index)).unwrap().tint), [0xf80, 0, 0]);
}
