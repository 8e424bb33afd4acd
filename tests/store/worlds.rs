//! Worlds going in and out, and the commands on a store.

use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::storage::{ChunkKey, ChunkKind, FileEntry};
use chunkproof::store::Record;
use chunkproof::{ChunkPos, Codec, Dimension, ErrorKind};

use crate::build::{Folder, OVERWORLD, cow, entities, filled, poi, region, terrain, with, zlib};
use crate::engine::{assert_same, cell, key, load, path, save};
use crate::plain::{self, Plain};

fn with_section(x: i32, version: i32, section: Compound) -> Compound {
    let sections = Value::list([with(section, "Y", 0i8)]);
    if version >= 2844 {
        return compound! { "DataVersion": version, "xPos": x, "zPos": 0, "sections": sections };
    }
    compound! { "DataVersion": version, "Level": compound! { "xPos": x, "zPos": 0, "Sections": sections } }
}

fn container(palette: impl IntoIterator<Item = Value>, words: usize) -> Compound {
    let mut container = compound! { "palette": Value::list(palette) };
    if words > 0 {
        container.insert("data", vec![0x10i64; words]);
    }
    compound! { "block_states": container }
}

fn named(name: &str, properties: Compound) -> Value {
    compound! { "Name": name, "Properties": properties }.into()
}

/// Chunks in each form that ten-byte blocks can hold.
pub fn sound_chunks() -> Vec<Compound> {
    let pipe = compound! { "id": "mod:pipe", "properties": compound! { "axis": "x", "fluid": "öl" } };
    let old = [named("minecraft:oak_log", compound! { "axis": "z" }), compound! { "Name": "stone" }.into()];
    let numeric =
        compound! { "Blocks": (0..4096).map(|cell| cell as u8).collect::<Vec<_>>(), "Data": vec![0xe1u8; 2048] };
    vec![
        with_section(0, 5023, container(["minecraft:oak_log".into(), pipe.into()], 256)),
        with_section(1, 3955, container(old.clone(), 256)),
        with_section(2, 1976, compound! { "Palette": Value::list(old), "BlockStates": vec![0x10i64; 256] }),
        with_section(3, 1343, numeric.clone()),
        with_section(4, 1343, with(numeric.clone(), "Add", vec![0x10u8; 2048])),
        with_section(5, 1343, with(numeric, "Add", vec![0u8; 2048])),
        with_section(6, 5023, compound! { "SkyLight": vec![255u8; 2048] }),
    ]
}

/// Chunks whose sections they cannot.
pub fn odd_chunks() -> Vec<Compound> {
    let stone = || compound! { "Name": "minecraft:stone" };
    let sections = [
        container([with(stone(), "Colour", 7).into()], 0),
        container([named("mod:lamp", compound! { "level": 3 })], 0),
        container([compound! { "Name": "" }.into()], 0),
        container([compound! { "Name": "mod:\u{1f4a1}" }.into()], 0),
        container(["minecraft:stone".into()], 0),
        container([stone().into()], 256),
        container([stone().into(), stone().into()], 255),
        container([], 0),
        compound! { "block_states": compound! { "palette": Value::list([stone(), stone()]), "data": vec![-1i64; 256] } },
        compound! { "block_states": compound! { "palette": Value::list([stone()]), "mod": 1 } },
        with(container([stone().into()], 0), "chunkproof:tint", vec![0i32; 4096]),
        compound! { "Blocks": vec![1u8; 4096] },
    ];
    sections.into_iter().zip(0..).map(|(section, x)| with_section(x, 3955, section)).collect()
}

pub fn slots(chunks: Vec<Compound>) -> Vec<(usize, Compound)> {
    chunks.into_iter().enumerate().collect()
}

fn round_trip(folder: &Folder) {
    folder.run("store import world store").exits(0);
    folder.run("store export store out").exits(0);
}

#[test]
fn every_form_of_section_becomes_ten_byte_blocks_and_comes_back() {
    let folder = Folder::new();
    folder.level("world", 5023).region("world/region/r.0.0.mca", &slots(sound_chunks()));
    round_trip(&folder);
    assert_eq!(folder.chunks("out/region/r.0.0.mca"), folder.chunks("world/region/r.0.0.mca"));
    let store = folder.store();
    let state = |x| match store.load(&path(x)).unwrap() {
        Some(Record::Terrain(terrain)) => terrain.state(cell(1), store.registry()).unwrap().to_string(),
        other => panic!("{other:?}"),
    };
    let expected = ["mod:pipe[axis=x,fluid=öl]", "stone", "stone", "1:14", "257:14", "1:14", "minecraft:air"];
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(state), expected);
}

#[test]
fn what_ten_bytes_cannot_hold_is_carried() {
    let folder = Folder::new();
    folder.level("world", 5023).region("world/region/r.0.0.mca", &slots(odd_chunks()));
    round_trip(&folder);
    assert_eq!(folder.chunks("out/region/r.0.0.mca"), folder.chunks("world/region/r.0.0.mca"));
    assert_eq!(load(&folder.store()).block(cell(0)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn chunks_that_cannot_be_read_keep_their_bytes_codecs_and_timestamps() {
    let folder = Folder::new();
    let nbt = terrain(3, 0).to_bytes().unwrap();
    let file = (Plain::new().chunk(0, 2, b"not zlib").chunk(1, 2, &Codec::Zlib.compress(b"not NBT")))
        .chunk(2, 2, &zlib(&compound! { "sections": 1 }))
        .chunk(3, 4, &Codec::Lz4.compress(&nbt));
    folder.level("world", 5023).file("world/region/r.0.0.mca", file.word(4096 + 12, 77).0);
    round_trip(&folder);
    assert_eq!(folder.read("out/region/r.0.0.mca")[..8192], folder.read("world/region/r.0.0.mca")[..8192]);
    let [before, after] = ["world", "out"].map(|world| plain::read(folder.at(world).join("region/r.0.0.mca")));
    assert!((0..3).all(|slot| before[&slot].data == after[&slot].data));
    assert_eq!((after[&3].codec, after[&3].timestamp), (4, 77));
    assert_same(&folder.at("world"), &folder.at("store"));
    assert_same(&folder.at("world"), &folder.at("out"));
}

#[test]
fn a_damaged_region_is_carried_byte_for_byte() {
    let folder = Folder::with_world();
    let chunks: Vec<_> = (0..100).map(|slot| (slot, terrain(32 + slot as i32 % 32, slot as i32 / 32))).collect();
    folder.file("world/region/r.1.0.mca", region(&chunks).chunk(101, 130, &[]).entry(100, 9999, 1).0);
    folder.file("world/region/c.37.3.mcc", zlib(&terrain(37, 3))).file("world/region/r.2.0.mca", b"cut short");
    folder.file("world/region/r.3.0.mca", region(&[(0, terrain(96, 0))]).zeroed_header().0);
    let imported = folder.run("store import world store --json").exits(0);
    assert_eq!(
        (imported.json()["chunks"].as_u64(), imported.stderr.matches("kept byte for byte").count()),
        (Some(2), 3)
    );
    assert_eq!(folder.run("get-block store 592 0 48").stdout, "minecraft:stone\n");
    folder.run("set-block store 512 0 0 dirt").fails_with("damaged when it was imported");
    folder.run("store export store out").exits(0);
    for name in ["r.1.0.mca", "r.2.0.mca", "r.3.0.mca", "c.37.3.mcc"] {
        assert!(folder.read(&format!("out/region/{name}")) == folder.read(&format!("world/region/{name}")));
    }
    assert_same(&folder.at("world"), &folder.at("out"));
}

#[test]
fn files_dimensions_and_duplicate_uuids_come_back_where_they_were() {
    let folder = Folder::with_world();
    let noise: Vec<u8> = (0..700_000u64)
        .flat_map(|n| (n.wrapping_mul(n).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).to_le_bytes())
        .collect();
    folder.file("world/a b/é.bin", noise).file("world/empty", b"").file("world/level.dat_old", b"old");
    folder.file("world/region/r.5.5.mca", b"").region("world/poi/r.0.0.mca", &[(0, poi(0, 0))]);
    folder.region("world/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1), cow(1)])), (1, entities(1, 0, [cow(1)]))]);
    folder.region("world/dimensions/mod/deep/caves/region/r.-1.-1.mca", &[(1023, filled(-1, -1, "mod:rock"))]);
    folder.region("world/DIM7/region/r.0.0.mca", &[(0, terrain(0, 0))]);
    round_trip(&folder);
    let (before, after) = (folder.snapshot("world"), folder.snapshot("out"));
    assert!(before.keys().eq(after.keys()));
    assert!(
        before.iter().all(|(path, bytes)| path.extension().is_some_and(|end| end == "mca") || after[path] == *bytes)
    );
    assert_same(&folder.at("world"), &folder.at("out"));
    assert_eq!(folder.names("store"), ["chunkproof.sqlite", "level.dat"]);
}

#[test]
fn a_store_does_not_depend_on_the_number_of_threads() {
    let folder = Folder::new();
    let chunks: Vec<_> =
        (0..200).map(|slot| (slot, filled(slot as i32 % 32, slot as i32 / 32, &format!("a:{}", 999 - slot)))).collect();
    folder.level("world", 5023).region("world/region/r.0.0.mca", &chunks);
    folder.run("store import world store --jobs 4").exits(0);
    folder.run("store import world single --jobs 1").exits(0);
    assert!(folder.snapshot("store") == folder.snapshot("single"));
    assert_eq!(
        folder.store().registry().table().ids().take(3).collect::<Vec<_>>(),
        ["minecraft:air", "a:999", "a:998"]
    );
}

#[test]
fn the_reading_commands_give_a_worlds_answers_and_write_nothing() {
    let folder = Folder::with_world();
    folder.import();
    let before = (folder.snapshot("store"), folder.at("store").metadata().unwrap().modified().unwrap());
    for line in ["digest PATH/ --json", "get-block PATH/level.dat 17 3 3"] {
        let [of_world, of_store] =
            ["world", "store"].map(|path| folder.run(&line.replace("PATH", path)).exits(0).stdout);
        assert_eq!(of_world, of_store);
    }
    assert!(folder.run("dump store --chunk 1 0").exits(0).stdout.contains("minecraft:desert"));
    assert_eq!(folder.run("inspect store --blocks --json").json()["blocks"]["minecraft:stone"], 8192);
    folder.run("check store").exits(0);
    folder.run("diff store world").exits(0);
    folder.run("store export store out").exits(0);
    assert!(before == (folder.snapshot("store"), folder.at("store").metadata().unwrap().modified().unwrap()));
}

#[test]
fn edits_to_a_store_are_those_to_its_world() {
    let folder = Folder::with_world();
    folder.import();
    for name in ["world", "store"] {
        folder.run(&format!("set-block {name} 1 2 3 oak_log axis=x")).exits(0);
        let mut world = folder.open(name);
        world.set_chunk_nbt(&key(1), None).unwrap();
        world.set_chunk_nbt(&key(40), Some(&terrain(40, 0))).unwrap();
        world.set_chunk_nbt(&ChunkKey { kind: ChunkKind::Poi, ..key(0) }, Some(&poi(0, 0))).unwrap();
        world.set_chunk_nbt(&ChunkKey::terrain(&Dimension::END, ChunkPos::new(0, 0)), Some(&terrain(0, 0))).unwrap();
        let map = FileEntry { name: "data/minecraft/maps/1.dat".into(), path: "data/map_1.dat".into() };
        world.set_file_nbt(&map, &compound! { "data": 1 }).unwrap();
        world
            .set_file_nbt(&world.file("level.dat").unwrap(), &compound! { "Data": compound! { "Time": 5i64 } })
            .unwrap();
        world.save().unwrap();
    }
    assert_same(&folder.at("world"), &folder.at("store"));
    folder.run("store export store out").exits(0);
    assert!(folder.snapshot("world").keys().eq(folder.snapshot("out").keys()));
    assert!(plain::read(folder.at("out/region/r.0.0.mca")).values().all(|stored| stored.codec == 2));
}

#[test]
fn an_edit_of_a_chunk_that_has_changed_since_is_refused_whole() {
    let folder = Folder::with_world();
    let mut store = folder.import();
    let mut world = folder.open("store");
    for x in [0, 16] {
        world.set_block(OVERWORLD, (x, 0, 0), &"dirt".parse().unwrap()).unwrap();
    }
    let mut chunk = load(&store);
    chunk.set(cell(5), &"air".parse().unwrap(), store.registry()).unwrap();
    save(&mut store, chunk);
    assert_eq!(world.save().unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(folder.run("get-block store 16 0 0").stdout, "minecraft:stone\n");
}

#[test]
fn a_region_alone_goes_in_and_out() {
    let folder = Folder::with_world();
    folder.file("backup.mca", folder.read("world/region/r.0.0.mca"));
    folder.run("store import backup.mca store").exits(0);
    folder.run("store export store out").exits(0);
    assert_same(&folder.at("world/region"), &folder.at("out"));
}

#[test]
fn mistakes_are_refused_and_leave_nothing() {
    let folder = Folder::with_world();
    folder.import();
    folder.file("note.dat", folder.read("world/level.dat"));
    let refusals = [
        ("store import world store", "already exists"),
        ("store import world world/store", "inside the source"),
        ("store import note.dat out", "not one file"),
        ("store export store world", "already exists"),
        ("store export store store/out", "inside the source"),
        ("store export world out", "not a store"),
        ("store export missing out", "missing"),
        ("store apply store world out", "not a patch"),
        ("repair store out", "an engine store"),
        ("upgrade store --in-place", "an engine store"),
        ("diff world store --upgrade --patch out", "cannot be used with"),
    ];
    for (line, words) in refusals {
        folder.run(line).fails_with(words);
    }
    assert_eq!(folder.names(""), ["note.dat", "store", "world"]);
}
