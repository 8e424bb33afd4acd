//! `inspect`, `get-block` and `edit-block-data`.

use chunkproof::nbt::{Value, compound};
use serde_json::json;

use crate::build::*;
use crate::commands::run;
use crate::plain;

/// A 1.8 chunk whose lowest section is granite (1:1) but for one cell of red wool (35:14) at (2, 0, 0).
fn numeric() -> chunkproof::nbt::Compound {
    let (mut blocks, mut data) = (vec![1u8; 4096], vec![0x11u8; 2048]);
    (blocks[2], data[1]) = (35, 0x1e);
    let section = compound! { "Y": 0i8, "Blocks": blocks, "Data": data };
    compound! { "Level": compound! { "xPos": 0, "zPos": 0, "Sections": Value::list([section]) } }
}

#[test]
fn inspect_counts_the_cells_of_each_dimension() {
    let folder = Folder::with_world();
    folder.region("world/DIM-1/region/r.-1.0.mca", &[(31, filled(-1, 0, "minecraft:oak_log"))]);
    let all = run(&folder, "inspect world --blocks --json").exits(0).json();
    assert_eq!(all["blocks"], json!({ "minecraft:stone": 8192, "minecraft:oak_log[axis=y]": 4096 }));
    assert_eq!((&all["regions"], &all["data_versions"]), (&json!(2), &json!({ "5023": 3 })));

    let nether = run(&folder, "inspect world/level.dat --blocks --dimension nether --json").exits(0).json();
    assert_eq!(nether["blocks"], json!({ "minecraft:oak_log[axis=y]": 4096 }));
    run(&folder, "inspect world --dimension end").fails_with("has no regions in the_end");
    assert_eq!(run(&folder, "inspect world/level.dat --json").exits(0).json()["data_version"], 5023);
}

#[test]
fn inspect_names_a_damaged_chunk_and_counts_the_others() {
    let folder = Folder::new();
    let whole = zlib(&terrain(1, 0));
    folder.file("r.0.0.mca", region(&[(0, terrain(0, 0))]).chunk(1, 2, &whole[..whole.len() / 2]).0);
    let ran = run(&folder, "inspect r.0.0.mca --blocks --json").exits(1);
    assert!(ran.stderr.contains("r.0.0.mca: chunk (1, 0): "), "{}", ran.stderr);
    assert_eq!((&ran.json()["damaged"], &ran.json()["blocks"]), (&json!(1), &json!({ "minecraft:stone": 4096 })));
}

#[test]
fn get_block_floors_negative_positions_and_tells_air_from_no_chunk() {
    let folder = Folder::with_world();
    folder.region("world/region/r.-1.-1.mca", &[(1023, filled(-1, -1, "minecraft:oak_log"))]);
    assert_eq!(run(&folder, "get-block world -1 0 -16").exits(0).stdout, "minecraft:oak_log[axis=y]\n");
    assert_eq!(run(&folder, "get-block world 0 15 0").exits(0).stdout, "minecraft:stone\n");
    assert_eq!(run(&folder, "get-block world 0 16 0").exits(0).stdout, "minecraft:air\n");
    run(&folder, "get-block world -1 0 -17").fails_with("(-1, -2)");
}

#[test]
fn a_chunk_from_before_the_flattening_shows_its_stored_numbers() {
    let folder = Folder::new();
    folder.region("r.0.0.mca", &[(0, numeric())]);
    assert_eq!(run(&folder, "get-block r.0.0.mca 2 0 0").exits(0).stdout, "35:14\n");
    let counted = run(&folder, "inspect r.0.0.mca --blocks --json").exits(0).json();
    assert_eq!(counted["blocks"], json!({ "1:1": 4095, "35:14": 1 }));
}

#[test]
fn edit_block_data_changes_one_cell_of_a_copy() {
    let folder = Folder::new();
    let chunk = with(with(terrain(0, 0), "isLightOn", true), "mod:unknown", 7);
    folder.region("r.0.0.mca", &[(0, chunk.clone()), (1, terrain(1, 0))]);
    let source = folder.read("r.0.0.mca");
    run(&folder, "edit-block-data r.0.0.mca out/ 1 0 0 oak_log axis=x").exits(0);

    assert!(folder.read("r.0.0.mca") == source);
    assert_eq!(plain::read(folder.at("out/r.0.0.mca"))[&1], plain::read(folder.at("r.0.0.mca"))[&1]);
    let log = compound! { "id": "minecraft:oak_log", "properties": compound! { "axis": "x" } };
    let mut words = vec![0i64; 256];
    words[0] = 0x10;
    let blocks = compound! { "palette": Value::List(vec!["minecraft:stone".into(), log.into()]), "data": words };
    let section = with(section(0, "minecraft:stone"), "block_states", blocks);
    assert_eq!(folder.chunks("out/r.0.0.mca")[&0], with(chunk, "sections", Value::list([section])));
}

#[test]
fn edit_block_data_refuses_what_the_game_would_lose_and_leaves_nothing() {
    let folder = Folder::new();
    folder.region("r.0.0.mca", &[(0, terrain(0, 0))]);
    run(&folder, "edit-block-data r.0.0.mca out/ 0 0 0 oak_lgo").fails_with("oak_log");
    run(&folder, "edit-block-data r.0.0.mca out/ -1 0 0 dirt").fails_with("r.-1.0.mca");
    run(&folder, "edit-block-data r.0.0.mca r.0.0.mca 0 0 0 dirt").fails_with("already exists");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    run(&folder, "edit-block-data r.0.0.mca out/ 0 0 0 oak_lgo --unchecked").exits(0);
    assert_eq!(run(&folder, "get-block out 0 0 0").exits(0).stdout, "minecraft:oak_lgo\n");
}

#[test]
fn a_block_that_the_game_would_make_air_is_refused_at_every_version() {
    let folder = Folder::with_world();
    let blocks = compound! { "palette": Value::list([compound! { "Name": "minecraft:stone" }]) };
    let sections = Value::list([with(section(0, ""), "block_states", blocks)]);
    folder.region("r.0.0.mca", &[(0, with(with(terrain(0, 0), "DataVersion", 3465), "sections", sections))]);
    for command in ["set-block world", "set-block r.0.0.mca", "edit-block-data r.0.0.mca out/"] {
        run(&folder, &format!("{command} 0 0 0 35:14")).fails_with("a block has a name");
        run(&folder, &format!("{command} 0 0 0 stoen")).fails_with("minecraft:stone");
    }
    // It was renamed to short_grass in 1.20.3.
    run(&folder, "set-block r.0.0.mca 0 0 0 grass").exits(0);
    run(&folder, "set-block world 0 0 0 grass").fails_with("grass");
}
