//! How differences are told.

use chunkproof::ChunkPos;
use chunkproof::diff::{self, Kind};
use chunkproof::nbt::{Compound, Value};

use crate::samples::{at, bytes, chunk_lines, snbt, terrain};

fn after(change: impl FnOnce(&mut Compound)) -> Vec<String> {
    let before = terrain(5023, ChunkPos::new(0, 0));
    let mut after = before.clone();
    change(&mut after);
    chunk_lines(&before, &after)
}

fn list<'a>(chunk: &'a mut Compound, path: &str) -> &'a mut Vec<Value> {
    at(chunk, path).as_list_mut().unwrap()
}

fn files(a: &str, b: &str) -> String {
    diff::files(&bytes(a), &bytes(b)).unwrap().to_string()
}

#[test]
fn things_on_one_side_are_named() {
    assert_eq!(after(|chunk| drop(list(chunk, "block_entities").pop())), ["(0, 4, 0): only in A: bed"]);
    assert_eq!(after(|chunk| drop(list(chunk, "block_ticks").remove(0))), ["(0, 9, 0): only in A: sand tick"]);
    assert_eq!(
        after(|chunk| drop(list(chunk, "entities").pop())),
        ["(0, 21, 0): only in A: cow 00000000-0000-0000-0000-000000000002"]
    );
    let told = "(0, 3, 0): chest: Items slot 0: only in A: 1 stick";
    assert_eq!(after(|chunk| drop(list(chunk, "block_entities.0.Items").remove(0))), [told]);
}

#[test]
fn another_item_is_one_difference() {
    let told = "(0, 3, 0): chest: Items slot 3: 5 diamond -> 5 dirt";
    assert_eq!(after(|chunk| *at(chunk, "block_entities.0.Items.1.id") = "minecraft:dirt".into()), [told]);
}

#[test]
fn an_order_that_matters_is_a_difference() {
    assert_eq!(after(|chunk| list(chunk, "block_ticks").reverse()), ["block_ticks: in another order or form"]);
    assert_eq!(
        after(|chunk| list(chunk, "block_entities.0.Items").reverse()),
        ["(0, 3, 0): chest: Items: in another order or form"]
    );
}

#[test]
fn another_difference_does_not_hide_an_order() {
    let reversed_with = |path: &str, extra: &str| {
        after(|chunk| {
            list(chunk, path).reverse();
            list(chunk, path).push(snbt(extra).into());
        })
    };
    assert_eq!(
        reversed_with("block_ticks", "{i:ice}"),
        ["(0, 0, 0): only in B: ice tick", "block_ticks: in another order or form"]
    );
    assert_eq!(
        reversed_with("block_entities.0.Items", "{Slot:9b,id:egg}"),
        ["(0, 3, 0): chest: Items slot 9: only in B: 1 egg", "(0, 3, 0): chest: Items: in another order or form"]
    );
}

#[test]
fn a_changed_block_does_not_hide_a_key_that_once_held_blocks() {
    let lines = after(|chunk| {
        *at(chunk, "sections.0.block_states.palette.0.id") = "dirt".into();
        at(chunk, "sections.0").as_compound_mut().unwrap().insert("Data", 1);
    });
    assert_eq!(lines.last().unwrap(), "section 0: Data: only in B: 1");
}

#[test]
fn a_point_of_interest_is_placed() {
    let poi = |records: &str| snbt(&format!("{{DataVersion:5023,Sections:{{{records}}}}}"));
    let home =
        |tickets| poi(&format!("'4':{{Records:[{{pos:[I;1,70,2],type:'minecraft:home',free_tickets:{tickets}}}]}}"));
    assert_eq!(chunk_lines(&home(1), &home(0)), ["(1, 70, 2): home: free_tickets: 1 -> 0"]);
    assert_eq!(chunk_lines(&poi(""), &home(0)), ["(1, 70, 2): only in B: home"]);
}

#[test]
fn chunks_of_two_layouts_are_compared_by_their_cells() {
    let (old, mut new) = (terrain(2586, ChunkPos::new(0, 0)), terrain(5023, ChunkPos::new(0, 0)));
    *at(&mut new, "entities.0.Health") = 1f32.into();
    let told = [
        "DataVersion: 2586 -> 5023",
        "(0, 20, 0): cow 00000000-0000-0000-0000-000000000001: Health: 10.0f -> 1.0f",
        r#"section 0: biomes: only in B: {data:[L;65280L],palette:["minecraft:plains","minecraft:river"]}"#,
    ];
    assert_eq!(chunk_lines(&old, &new)[..3], told);
}

#[test]
fn every_cell_is_counted_though_few_are_listed() {
    let chunk =
        |state: &str| bytes(&format!("{{DataVersion:5023,sections:[{{Y:0b,block_states:{{palette:[{state}]}}}}]}}"));
    let differences = diff::chunks(&chunk("stone"), &chunk("dirt")).unwrap();
    assert_eq!((differences.counts[&Kind::Block], differences.details.len()), (4096, 100));
}

#[test]
fn an_insertion_into_a_list_is_one_difference() {
    assert_eq!(files("{a:[p,q,r,s]}", "{a:[p,x,q,r,s]}"), "a[1]: only in B: \"x\"\n");
}

#[test]
fn long_values_show_where_they_part() {
    assert_eq!(files("{a:[I;1,2,3,4,5,6]}", "{a:[I;1,2,-3,4,0,6]}"), "a: 3 at [2] -> -3 (and 1 more)\n");
    let told = files(&format!("{{a:'{}cat'}}", "x".repeat(5000)), &format!("{{a:'{}dog'}}", "x".repeat(5000)));
    assert!(told.len() < 100 && told.contains("xcat\" -> …x") && told.ends_with("dog\"\n"), "{told}");
}

#[test]
fn escapes_in_a_world_stay_text() {
    let chunk = |name: &str| {
        snbt(&format!(
            "{{DataVersion:5023,Entities:[{{id:'{name}',UUID:[I;0,0,0,0],'{name}':1}}],sections:[{{block_states:{{palette:['{name}']}}}}]}}"
        ))
    };
    let lines = chunk_lines(&chunk(r"\x1b[2J"), &chunk(r"\u202eb"));
    assert!(lines.len() > 3 && lines.iter().all(|line| line.is_ascii() && !line.contains('\x1b')), "{lines:?}");
}
