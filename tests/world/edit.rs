use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::storage::{self, ChunkKey};
use chunkproof::{ChunkPos, Dimension, Error, ErrorKind, World};

use crate::build::*;
use crate::plain;

fn set(world: &mut World, pos: (i32, i32, i32), state: &str) -> String {
    world.set_block(OVERWORLD, pos, &state.parse().unwrap()).unwrap().to_string()
}

fn block_entity(x: i32) -> Compound {
    compound! { "id": "minecraft:chest", "x": x, "y": 0, "z": 0 }
}

/// A lit chunk of chests, two of which hold something.
fn chests() -> Compound {
    let section =
        with(with(section(0, "minecraft:chest"), "SkyLight", vec![0xffu8; 2048]), "BlockLight", vec![0u8; 2048]);
    let mut root = with(terrain(0, 0), "sections", Value::list([section]));
    root.insert("block_entities", Value::list([block_entity(0), block_entity(1)]));
    root.insert("Heightmaps", compound! { "WORLD_SURFACE": Value::LongArray(vec![0; 37]) });
    with(with(root, "isLightOn", 1i8), "mod:data", "kept")
}

#[test]
fn an_edit_is_seen_at_once_and_on_disk_only_after_saving() {
    let folder = Folder::with_world();
    let (before, mut world) = (folder.snapshot("world"), folder.open("world"));
    assert_eq!(world.block(OVERWORLD, (17, 2, 3)).unwrap().name(), "minecraft:stone");
    assert_eq!(set(&mut world, (17, 2, 3), "oak_log[axis=x]"), "minecraft:stone");
    assert_eq!(world.set_biome(OVERWORLD, (17, 2, 3), "swamp").unwrap(), "minecraft:desert");
    assert!(folder.snapshot("world") == before);
    world.save().unwrap();
    for world in [world, folder.open("world")] {
        assert_eq!(world.block(OVERWORLD, (17, 2, 3)).unwrap().to_string(), "minecraft:oak_log[axis=x]");
        assert_eq!(
            [(16, 0, 0), (20, 0, 0)].map(|pos| world.biome(OVERWORLD, pos).unwrap()),
            ["minecraft:swamp", "minecraft:desert"]
        );
    }
}

#[test]
fn a_new_block_leaves_a_chunk_that_the_game_will_bring_up_to_date() {
    let folder = Folder::with_world();
    folder.region("world/region/r.0.0.mca", &[(0, chests())]).region("world/poi/r.0.0.mca", &[(0, poi(0, 0))]);
    let mut world = folder.open("world");
    set(&mut world, (0, 0, 0), "stone");
    set(&mut world, (1, 0, 0), "chest[facing=east]");
    world.save().unwrap();

    let root = &folder.chunks("world/region/r.0.0.mca")[&0];
    assert_eq!(root.get("block_entities"), Some(&Value::list([block_entity(1)])), "a turned chest keeps its contents");
    assert_eq!(
        (root.get("isLightOn"), root.compound("Heightmaps"), root.str("mod:data")),
        (None, Some(&Compound::new()), Some("kept"))
    );
    let section = root.list("sections").unwrap()[0].as_compound().unwrap();
    assert!(!section.contains("SkyLight") && !section.contains("BlockLight"));
    let poi = &folder.chunks("world/poi/r.0.0.mca")[&0];
    let section = poi.compound("Sections").unwrap().compound("0").unwrap();
    assert_eq!((section.int("Valid"), section.list("Records").unwrap().len()), (Some(0), 1));
}

#[test]
fn a_block_entity_added_after_its_block_stays() {
    let folder = Folder::with_world();
    let mut world = folder.open("world");
    set(&mut world, (0, 0, 0), "chest");
    let chunk = world.chunk_mut(OVERWORLD, ChunkPos::new(0, 0)).unwrap();
    chunk.edit_nbt(|root| root.insert("block_entities", Value::list([block_entity(0)]))).unwrap();
    world.save().unwrap();
    assert_eq!(folder.chunks("world/region/r.0.0.mca")[&0].list("block_entities").unwrap().len(), 1);
}

#[test]
fn a_chunk_from_before_1_13_keeps_the_light_that_the_game_needs() {
    let section =
        compound! { "Y": 0i8, "Blocks": vec![54u8; 4096], "Data": vec![0u8; 2048], "SkyLight": vec![0u8; 2048] };
    let level = compound! {
        "xPos": 0, "zPos": 0, "LightPopulated": 1i8, "Sections": Value::list([section]),
        "TileEntities": Value::list([block_entity(0), block_entity(1)]),
    };
    let folder = Folder::with_world();
    let mut world = folder.region("world/region/r.0.0.mca", &[(0, compound! { "Level": level })]).open("world");
    assert_eq!([set(&mut world, (0, 0, 0), "35:14"), set(&mut world, (1, 0, 0), "54:3")], ["54:0", "54:0"]);
    world.save().unwrap();
    let level = folder.chunks("world/region/r.0.0.mca")[&0].compound("Level").unwrap().clone();
    assert_eq!(
        (level.int("LightPopulated"), level.list("TileEntities")),
        (Some(0), Some(&[block_entity(1).into()][..]))
    );
    assert!(level.list("Sections").unwrap()[0].as_compound().unwrap().contains("SkyLight"));
}

#[test]
fn a_refused_or_idle_edit_changes_no_byte() {
    let folder = Folder::with_world();
    let mut world = folder.region("world/region/r.0.0.mca", &[(0, chests())]).open("world");
    let before = folder.snapshot("world");
    for (dimension, pos, state, words) in [
        (OVERWORLD, (0, 0, 0), "stoen", "stone"),
        (OVERWORLD, (0, 400, 0), "stone", "outside the chunk's height"),
        (OVERWORLD, (0, 400, 0), "minecraft:air", "outside the chunk's height"),
        (OVERWORLD, (99, 0, 0), "stone", "chunk (6, 0) of overworld has not been generated"),
        (&Dimension::END, (0, 0, 0), "stone", "has no chunks in the_end, only in overworld"),
    ] {
        let error = world.set_block(dimension, pos, &state.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    set(&mut world, (0, 0, 0), "chest");
    world.save().unwrap();
    assert!(folder.snapshot("world") == before);
}

#[test]
fn a_chunk_in_the_wrong_slot_is_not_passed_off_as_the_right_one() {
    let folder = Folder::with_world();
    let error =
        folder.region("world/region/r.0.0.mca", &[(0, terrain(5, 5))]).open("world").block(OVERWORLD, (0, 0, 0));
    assert!(error.unwrap_err().to_string().contains("(5, 5)"));
}

#[test]
fn a_chunk_that_outgrows_its_sectors_moves_and_its_neighbours_stay() {
    let folder = Folder::with_world();
    let path = "world/region/r.0.0.mca";
    let file = plain::Plain::new().chunk(0, 3, &terrain(0, 0).to_bytes().unwrap()).chunk(1, 2, &zlib(&terrain(1, 0)));
    let (mut world, before) = (folder.file(path, file.0).open("world"), plain::read(folder.at(path)));
    let key = ChunkKey::terrain(OVERWORLD, ChunkPos::new(0, 0));
    for (size, codec) in [(9000, 3), (2 << 20, 131), (10, 3)] {
        let root = with(terrain(0, 0), "padding", vec![1u8; size]);
        world.set_chunk_nbt(&key, Some(&root)).unwrap();
        world.save().unwrap();
        let after = plain::read(folder.at(path));
        assert!(folder.chunks(path)[&0] == root && after[&0].codec == codec && after[&1] == before[&1]);
        assert_eq!(folder.at("world/region/c.0.0.mcc").exists(), codec > 128);
    }
}

#[test]
fn a_save_leaves_a_damaged_neighbour_as_it_is() {
    let folder = Folder::with_world();
    let file = region(&[(0, terrain(0, 0)), (1, terrain(1, 0))]).word(3 * 4096, 0).entry(2, 4, 2);
    let mut world = folder.file("world/region/r.0.0.mca", &file.0).open("world");
    world.set_chunk_nbt(&ChunkKey::terrain(OVERWORLD, ChunkPos::new(3, 0)), Some(&terrain(3, 0))).unwrap();
    world.save().unwrap();
    let after = folder.read("world/region/r.0.0.mca");
    assert!(after[..12] == file.0[..12] && after[8192..4 * 4096] == file.0[8192..]);
    assert_eq!(after[12..16], [0, 0, 6, 1], "past the sectors that a damaged entry claims");
}

#[test]
fn a_scan_meets_every_chunk_once_and_ends_with_the_first_error() {
    let folder = Folder::with_world();
    let chunks: Vec<_> = (0..300).map(|slot| (slot, terrain(slot as i32 % 32, slot as i32 / 32))).collect();
    let world =
        folder.region("world/region/r.0.0.mca", &chunks).region("world/poi/r.0.0.mca", &[(0, poi(0, 0))]).open("world");
    let note = |slots: &mut Vec<_>, key: &ChunkKey, _: chunkproof::chunk::ChunkRef<'_>| {
        slots.push(key.pos.slot());
        Ok(())
    };
    let mut slots = world.fold_chunks(Vec::new, note).unwrap().concat();
    slots.sort();
    assert_eq!(slots, (0..300).collect::<Vec<_>>());
    assert_eq!(storage::count_chunks(world.storage(), &world.storage().regions().unwrap()), 301);

    let error = world
        .fold_chunks(|| (), |(), key, _| if key.pos.z < 3 { Ok(()) } else { Err(Error::invalid("no")) })
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Invalid && error.to_string().ends_with("r.0.0.mca: chunk (0, 3): no"),
        "{error}"
    );
}
