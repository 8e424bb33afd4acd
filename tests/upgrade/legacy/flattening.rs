//! The cells of a 1.12 chunk: those that depend on their neighbours, and those that mods left.

use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::palette::Format;
use chunkproof::upgrade::{Kind, Upgrader};
use chunkproof::{DataVersion, ErrorKind};

use super::{OVERWORLD, at, snbt, upgrade_chunk};

type Pos = (usize, usize, usize);

fn cell((x, y, z): Pos) -> usize {
    y % 16 * 256 + z * 16 + x
}

/// The chunk at 0, 0 with two sections, and these ids and data values in them.
fn chunk(blocks: &[(Pos, u16, u8)], block_entities: &str) -> Compound {
    let section = |y: usize| {
        let (mut ids, mut data, mut add) = (vec![0u8; 4096], vec![0u8; 2048], vec![0u8; 2048]);
        for &(pos, id, value) in blocks.iter().filter(|(pos, ..)| pos.1 / 16 == y) {
            let cell = cell(pos);
            ids[cell] = id as u8;
            data[cell / 2] |= value << (cell % 2 * 4);
            add[cell / 2] |= ((id >> 8) as u8) << (cell % 2 * 4);
        }
        compound! { "Y": y as i8, "Blocks": ids, "Data": data, "Add": add }
    };
    let block_entities: Value = block_entities.parse().unwrap();
    let level = compound! { "Sections": Value::list([section(0), section(1)]), "TileEntities": block_entities };
    compound! { "DataVersion": 1343, "Level": level }
}

/// The state at a position of a chunk from 1.13, as `name[a=1,b=2]`.
fn block(chunk: &Compound, pos: Pos) -> String {
    let section = at(chunk, "Level.Sections").unwrap().as_list().unwrap()[pos.1 / 16].as_compound().unwrap();
    let (palette, Some(Value::LongArray(words))) = (section.list("Palette").unwrap(), section.get("BlockStates"))
    else {
        panic!("no BlockStates");
    };
    let index = Format::SpanningBlocks.unpack(palette.len(), words).unwrap()[cell(pos)];
    let state = palette[usize::from(index)].as_compound().unwrap();
    let properties = state.compound("Properties").into_iter().flatten();
    let mut properties: Vec<_> = properties.map(|(key, value)| format!("{key}={}", value.as_str().unwrap())).collect();
    properties.sort();
    let name = state.str("Name").unwrap().strip_prefix("minecraft:").unwrap();
    if properties.is_empty() { name.into() } else { format!("{name}[{}]", properties.join(",")) }
}

/// Flattens two blocks, one on the other and in different sections.
#[track_caller]
fn check_stack(lower: (u16, u8), upper: (u16, u8), expected: [&str; 2]) {
    let positions = [(3, 15, 4), (3, 16, 4)];
    let blocks = [(positions[0], lower.0, lower.1), (positions[1], upper.0, upper.1)];
    let chunk = upgrade_chunk(chunk(&blocks, "[]"), 1451).unwrap();
    assert_eq!(positions.map(|pos| block(&chunk, pos)), expected);
}

/// Flattens a block with its block entity. `kept` is what stays of that besides its position, if it stays.
#[track_caller]
fn check_with_entity(stored: (u16, u8), fields: &str, expected: &str, kept: Option<&str>) {
    let list = |fields: &str| format!("[{{x: 3, y: 17, z: 4, {fields}}}]");
    let chunk = upgrade_chunk(chunk(&[((3, 17, 4), stored.0, stored.1)], &list(fields)), 1451).unwrap();
    assert_eq!(block(&chunk, (3, 17, 4)), expected);
    assert_eq!(at(&chunk, "Level.TileEntities"), Some(&kept.map_or("[]".into(), list).parse().unwrap()));
}

#[test]
fn ground_under_snow_is_snowy() {
    check_stack((2, 0), (78, 0), ["grass_block[snowy=true]", "snow[layers=1]"]);
    check_stack((3, 2), (78, 1), ["podzol[snowy=true]", "snow[layers=2]"]);
    check_stack((110, 0), (78, 0), ["mycelium[snowy=true]", "snow[layers=1]"]);
    check_stack((3, 0), (78, 0), ["dirt", "snow[layers=1]"]);
    check_stack((2, 0), (0, 0), ["grass_block[snowy=false]", "air"]);
}

#[test]
fn the_halves_of_a_door_share_what_each_stored() {
    let half = |half| format!("birch_door[facing=south,half={half},hinge=right,open=true,powered=true]");
    check_stack((194, 5), (194, 11), [&half("lower"), &half("upper")]);
}

#[test]
fn a_door_from_alpha_hangs_on_the_left() {
    let mut old = chunk(&[((1, 1, 1), 64, 0), ((1, 2, 1), 64, 11)], "[]");
    old.compound_mut("Level").unwrap().insert("convertedFromAlphaFormat", true);
    let upper = block(&upgrade_chunk(old, 1451).unwrap(), (1, 2, 1));
    assert_eq!(upper, "oak_door[facing=east,half=upper,hinge=left,open=false,powered=false]");
}

#[test]
fn the_top_of_a_tall_plant_takes_its_kind_from_below() {
    check_stack((175, 1), (175, 10), ["lilac[half=lower]", "lilac[half=upper]"]);
    check_stack((1, 0), (175, 8), ["stone", "peony[half=upper]"]);
}

#[test]
fn only_a_pumpkin_on_soil_loses_its_face() {
    check_stack((2, 0), (86, 1), ["grass_block[snowy=false]", "pumpkin"]);
    check_stack((1, 0), (86, 1), ["stone", "carved_pumpkin[facing=west]"]);
}

#[test]
fn note_blocks_and_pots_use_up_their_block_entities() {
    check_with_entity((25, 0), "note: 40b, powered: 1b", "note_block[note=24,powered=true]", None);
    check_with_entity((140, 0), "Item: 'minecraft:red_flower', Data: 3", "potted_azure_bluet", None);
    check_with_entity((140, 0), "Item: 31, Data: 2", "potted_fern", None);
    check_with_entity((140, 9), "Item: 'minecraft:air'", "flower_pot", None);
}

#[test]
fn beds_banners_and_skulls_take_their_kind_from_their_block_entities() {
    let bed = "blue_bed[facing=west,occupied=false,part=head]";
    check_with_entity((26, 9), "color: 11", bed, Some("color: 11"));
    check_with_entity((176, 5), "Base: 1", "red_banner[rotation=5]", Some("Base: 1"));
    check_with_entity((177, 4), "Base: 0", "black_wall_banner[facing=west]", Some("Base: 0"));
    check_with_entity((144, 1), "SkullType: 3b, Rot: 7b, a: 1", "player_head[rotation=7]", Some("a: 1"));
    check_with_entity((144, 13), "SkullType: 1b", "wither_skeleton_wall_skull[facing=east]", Some(""));
}

#[test]
fn of_blocks_that_lack_their_block_entity_only_a_skull_goes() {
    check_stack((25, 0), (144, 1), ["note_block", "air"]);
    check_stack((140, 9), (176, 2), ["potted_cactus", "white_banner[rotation=2]"]);
}

#[test]
fn shapes_that_need_other_chunks_are_left_to_the_running_game() {
    let blocks = [((5, 18, 6), 54, 2), ((15, 0, 15), 85, 0), ((0, 0, 7), 53, 0), ((7, 0, 0), 1, 0)];
    let chunk = upgrade_chunk(chunk(&blocks, "[]"), 1451).unwrap();
    let expected = snbt("{Sides: 72b, Indices: {'0': [I;], '1': [I; 613]}}");
    assert_eq!(at(&chunk, "Level.UpgradeData"), Some(&expected.into()));
}

#[test]
fn leaves_count_their_way_to_a_log_across_sections_and_widen_the_palette() {
    let wool = (0..12).map(|colour| ((usize::from(colour), 16, 9), 35, colour));
    let leaves = (14..24).map(|y| ((3, y, 4), 18, 2));
    let blocks: Vec<_> = wool.chain(leaves).chain([((3, 13, 4), 17, 0)]).collect();
    let chunk = upgrade_chunk(chunk(&blocks, "[]"), 1496).unwrap();
    for (y, distance) in (14..24).zip([1, 2, 3, 4, 5, 6, 7, 7, 7, 7]) {
        assert_eq!(block(&chunk, (3, y, 4)), format!("birch_leaves[distance={distance},persistent=false]"));
    }
    assert_eq!(block(&chunk, (11, 16, 9)), "blue_wool");
}

#[test]
fn unknown_ids_stop_an_upgrade_unless_it_is_told_to_drop_them() {
    let modded = chunk(&[((0, 0, 0), 253, 0), ((1, 0, 0), 26 + 256, 3), ((1, 20, 0), 26 + 256, 0)], "[]");
    let error = upgrade_chunk(modded.clone(), 5023).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("282"), "{error}");

    let dropping = Upgrader::to(DataVersion(1451)).unwrap().drop_unknown_ids(true);
    let upgraded = dropping.upgrade(Kind::Chunk, modded, OVERWORLD).unwrap();
    assert_eq!(upgraded.unknown_ids.iter().collect::<Vec<_>>(), [("block", 253, 1), ("block", 282, 2)]);
    assert_eq!(block(&upgraded.data, (1, 0, 0)), "air");
}

#[test]
fn ids_that_a_mod_stored_in_its_own_form_are_refused_not_misread() {
    let mut extended = chunk(&[], "[]");
    let sections = extended.compound_mut("Level").unwrap().list_mut("Sections").unwrap();
    sections[1].as_compound_mut().unwrap().insert("Palette", vec![0, 70_000]);
    let error = upgrade_chunk(extended, 5023).unwrap_err();
    assert!(error.to_string().contains("section 1: Palette beside Blocks"), "{error}");
}

#[test]
fn more_sections_than_a_chunk_can_have_are_refused() {
    let tall = compound! { "Level": compound! { "Sections": Value::list(vec![Compound::new(); 257]) } };
    assert!(upgrade_chunk(tall, 1451).unwrap_err().to_string().contains("257 sections"));
}

#[test]
fn every_id_and_data_value_becomes_a_state_of_the_current_game() {
    let ids = (0..=252).chain([255]);
    let blocks = ids.flat_map(|id| {
        (0..16).map(move |data| ((data.into(), usize::from(id) / 16 * 2, usize::from(id) % 16), id, data))
    });
    let chunk = upgrade_chunk(chunk(&blocks.collect::<Vec<_>>(), "[]"), 5023).unwrap();
    assert!(super::check_states(&chunk) > 1400);
}
