//! The id table, as packs come and go.

use std::collections::BTreeMap;

use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::storage::Storage;
use chunkproof::store::{self, Handle, IdTable, Store, Tints};
use chunkproof::{BlockState, ErrorKind, World};
use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::build::{Folder, OVERWORLD, gzip};
use crate::engine::{LIMITS, cell, load, packs, save};
use crate::support::seeded;

const AIR: &str = "minecraft:air";

#[derive(Clone, Debug)]
struct Session {
    /// In the order that they register.
    packs: Vec<u8>,
    /// A cell, and which registered block to put there.
    edits: Vec<(usize, usize)>,
    through_a_world: bool,
    purge: bool,
}

fn session() -> impl Strategy<Value = Session> {
    let packs = subsequence(vec![0u8, 1, 2, 3], 0..=4).prop_shuffle();
    let edits = prop::collection::vec((0..8usize, 0..8usize), 0..5);
    (packs, edits, any::<bool>(), prop::bool::weighted(0.15))
        .prop_map(|(packs, edits, through_a_world, purge)| Session { packs, edits, through_a_world, purge })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn packs_are_added_removed_reordered_and_reinstalled(sessions in prop::collection::vec(session(), 1..7)) {
        let folder = Folder::new();
        let mut store = Store::create(folder.at("store"), &packs([AIR]), LIMITS).unwrap();
        let mut empty = load(&store);
        empty.set(cell(0), &BlockState::air(), store.registry()).unwrap();
        save(&mut store, empty);
        let (mut table, mut placed) = (vec![AIR.to_owned()], BTreeMap::<usize, BlockState>::new());
        for session in sessions {
            let ids: Vec<_> = session.packs.iter().flat_map(|pack| [format!("p{pack}:a"), format!("p{pack}:b")]).collect();
            let mut store = Store::open_with(folder.at("store"), &packs(&ids), LIMITS).unwrap();
            let new: Vec<_> = ids.iter().filter(|id| !table.contains(id)).cloned().collect();
            prop_assert_eq!(store.appended(), new.len());
            table.extend(new);
            prop_assert_eq!(store.registry().table().ids().collect::<Vec<_>>(), table.iter().collect::<Vec<_>>());
            let live = |id: &str| id == AIR || ids.iter().any(|registered| registered == id);
            for (index, id) in table.iter().enumerate() {
                prop_assert_eq!(store.registry().id(Handle(index as u16)), live(id).then_some(&**id));
            }
            prop_assert_eq!(store.warnings().len(), usize::from(!table.iter().all(|id| live(id))));

            let mut chunk = load(&store);
            for place in 0..8 {
                let expected = placed.get(&place).filter(|state| live(state.name())).cloned();
                prop_assert_eq!(chunk.state(cell(place), store.registry()).unwrap(), expected.unwrap_or(BlockState::air()));
            }
            store.save(&[]).unwrap();
            if session.purge {
                let had_orphans = placed.values().any(|state| !live(state.name()));
                prop_assert_eq!(store.purge_orphans().unwrap(), u64::from(had_orphans));
                placed.retain(|_, state| live(state.name()));
                chunk = load(&store);
            }
            let state = |&(place, block): &(usize, usize)| {
                Some((place, format!("{}[hue={place}]", ids.get(block)?).parse::<BlockState>().unwrap()))
            };
            let edits: Vec<_> = session.edits.iter().filter_map(state).collect();
            if session.through_a_world {
                let mut world = World::from_storage(Box::new(store));
                edits.iter().for_each(|(place, state)| _ = world.set_block(OVERWORLD, cell(*place), state).unwrap());
                world.save().unwrap();
            } else {
                edits.iter().for_each(|(place, state)| chunk.set(cell(*place), state, store.registry()).unwrap());
                save(&mut store, chunk);
            }
            placed.extend(edits);
        }
        // The commands register everything, as if every pack were back.
        let world = folder.open("store");
        for place in 0..8 {
            prop_assert_eq!(world.block(OVERWORLD, cell(place)).unwrap(), placed.remove(&place).unwrap_or(BlockState::air()));
        }
    }
}

fn level(format: i32, ids: &[&str]) -> Compound {
    compound! { "StoreFormat": format, "BlockIds": Value::list(ids.iter().copied()) }
}

#[test]
fn an_unsound_table_fails_the_open_and_says_why() {
    let folder = Folder::with_world();
    folder.import();
    let numbered: Vec<_> = (0..65_536).map(|number| format!("a:{number}")).collect();
    let too_many: Vec<_> = [AIR].into_iter().chain(numbered.iter().map(String::as_str)).collect();
    let tables = [
        (level(1, &["minecraft:stone", AIR]), ErrorKind::Malformed, "minecraft:air must be at index 0"),
        (level(1, &[]), ErrorKind::Malformed, "minecraft:air must be at index 0"),
        (level(1, &[AIR, "a:a", "a:a"]), ErrorKind::Malformed, "twice"),
        (level(1, &too_many), ErrorKind::Limit, "past the last 16-bit handle"),
        (level(2, &[AIR]), ErrorKind::Version, "format version 2"),
        (compound! { "Data": 1 }, ErrorKind::Malformed, "not the level.dat of a store"),
    ];
    for (root, kind, words) in tables {
        folder.file("store/level.dat", gzip(&root));
        let error = Store::open(folder.at("store"), LIMITS).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }

    let mut full = IdTable::from_ids(&too_many[..65_535]).unwrap();
    assert_eq!(full.bind(&packs(["b:a", "b:b"])).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(full.bind(&packs(["b:b"])).unwrap().registry.handle("b:b"), Some(Handle(u16::MAX)));
}

#[test]
fn a_handle_past_the_end_reads_as_air_and_is_never_given_out_again() {
    let folder = Folder::with_world();
    folder.import();
    folder.file("store/level.dat", gzip(&level(1, &[AIR])));
    let read = folder.run("get-block store 0 0 0").exits(0);
    assert_eq!((&*read.stdout, read.stderr.matches("read as air").count()), ("minecraft:air\n", 1));
    folder.run("store export store out").fails_with("would become air");
    folder.run("store import store out").fails_with("would become air");

    folder.run("set-block store 1 0 0 dirt").exits(0);
    assert_eq!(folder.run("get-block store 0 0 0").stdout, "minecraft:air\n");
    folder.file("store/level.dat", gzip(&level(1, &[AIR, "minecraft:stone", "minecraft:dirt"])));
    assert_eq!(
        [0, 1].map(|x| folder.run(&format!("get-block store {x} 0 0")).stdout),
        ["minecraft:stone\n", "minecraft:dirt\n"]
    );
}

#[test]
fn an_orphan_stops_an_export_and_an_unregistered_block_a_save() {
    let folder = Folder::with_world();
    folder.import();
    let store = Store::open_with(folder.at("store"), &packs([AIR]), LIMITS).unwrap();
    assert!(store::export(&store, &folder.at("out"), Tints::Refuse, &|| {}).is_err());
    let mut world = World::from_storage(Box::new(store));
    world.set_block(OVERWORLD, cell(0), &"dirt".parse().unwrap()).unwrap();
    assert!(world.save().unwrap_err().to_string().contains("minecraft:dirt is not registered"));
}

#[test]
fn two_writers_never_give_one_handle_to_two_blocks() {
    let folder = Folder::with_world();
    let stale_reader = folder.import();
    let [mut first, mut second] =
        ["a:a", "b:b"].map(|id| Store::open_with(folder.at("store"), &packs([id]), LIMITS).unwrap());
    let mut world = folder.open("store");
    world.set_block(OVERWORLD, (16, 0, 0), &"c:c".parse().unwrap()).unwrap();

    let mut chunk = load(&first);
    chunk.set(cell(0), &"a:a".parse().unwrap(), first.registry()).unwrap();
    save(&mut first, chunk);
    assert_eq!(second.save(&[]).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(stale_reader.read_chunk(&crate::engine::key(0)).unwrap_err().kind(), ErrorKind::Conflict);
    // This one had been given no new handle yet, so it can follow.
    world.save().unwrap();
    assert_eq!(folder.store().registry().table().ids().collect::<Vec<_>>(), [AIR, "minecraft:stone", "a:a", "c:c"]);
}
