//! Fixes of 1.14.

use std::mem;

use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::legacy::text;
use crate::upgrade::{Kind, edit::Edit, fix::Fix};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(1803, Kind::Item, lore_as_text),
    Fix::edit(1904, Kind::Entity, split_ocelot).only("ocelot"),
    Fix::edit(1905, Kind::Chunk, merge_last_statuses),
    Fix::edit(1911, Kind::Chunk, rename_status),
    Fix::edit(1914, Kind::BlockEntity, rename_smith_loot).only("chest"),
    Fix::edit(1917, Kind::Entity, move_black_cat).only("cat"),
    Fix::edit(1918, Kind::Entity, villager_data).only("villager zombie_villager"),
    Fix::edit(1920, Kind::Chunk, replace_villages),
    Fix::edit(1920, Kind::StructureStart, |start| drop(start.insert("id", "minecraft:village")))
        .only("new_village New_Village"),
    Fix::edit(1925, Kind::Map, wrap_map),
    Fix::edit(1946, Kind::PoiChunk, group_poi_sections),
    Fix::edit(1948, Kind::Item, rename_banner_item).only("white_banner"),
    Fix::edit(1953, Kind::BlockEntity, |banner| rename_banner(banner, "CustomName")).only("banner"),
    Fix::edit(1955, Kind::Entity, level_from_trades).only("villager"),
    Fix::edit(1955, Kind::Entity, experience_from_level).only("villager zombie_villager"),
    Fix::edit(1961, Kind::Chunk, |chunk| drop(chunk.compound_mut("Level").map(|level| level.remove("isLightOn")))),
    Fix::edit(1963, Kind::Entity, drop_golem_gossip).only("villager"),
];

fn lore_as_text(item: &mut Compound) {
    let lore = item.at(&["tag", "display"]).and_then(|display| display.list_mut("Lore"));
    lore.into_iter().flatten().for_each(text::wrap);
}

fn split_ocelot(ocelot: &mut Compound) {
    let owned = ["Owner", "OwnerUUID"].iter().any(|key| ocelot.str(key).is_some_and(|owner| !owner.is_empty()));
    match ocelot.int("CatType").unwrap_or(0) {
        0 if owned => drop(ocelot.insert("Trusting", true)),
        1..=3 => {
            ocelot.insert("id", "minecraft:cat");
            ocelot.insert_absent("OwnerUUID", "");
        }
        _ => {}
    }
}

fn merge_last_statuses(chunk: &mut Compound) {
    if let Some(level) = chunk.compound_mut("Level").filter(|level| level.str("Status") == Some("postprocessed")) {
        level.insert("Status", "fullchunk");
    }
}

fn rename_status(chunk: &mut Compound) {
    let Some(level) = chunk.compound_mut("Level") else { return };
    let status = match level.str("Status").unwrap_or_default() {
        "base" => "surface",
        "carved" => "carvers",
        "liquid_carved" => "liquid_carvers",
        "decorated" => "features",
        "lighted" => "light",
        "mobs_spawned" => "spawn",
        "finalized" => "heightmaps",
        "fullchunk" => "full",
        _ => "empty",
    };
    level.insert("Status", status);
}

fn rename_smith_loot(chest: &mut Compound) {
    if chest.name("LootTable") == Some("chests/village_blacksmith") {
        chest.insert("LootTable", "minecraft:chests/village/village_weaponsmith");
    }
}

fn move_black_cat(cat: &mut Compound) {
    if cat.int("CatType") == Some(9) {
        cat.insert("CatType", 10);
    }
}

fn villager_data(villager: &mut Compound) {
    let mut take = |key, otherwise| villager.take_number(key).map_or(otherwise, Number::int);
    let profession = match (take("Profession", 0), take("Career", 0)) {
        (0, 2) => "fisherman",
        (0, 3) => "shepherd",
        (0, 4) => "fletcher",
        (0, _) => "farmer",
        (1, 2) => "cartographer",
        (1, _) => "librarian",
        (2, _) => "cleric",
        (3, 2) => "weaponsmith",
        (3, 3) => "toolsmith",
        (3, _) => "armorer",
        (4, 2) => "leatherworker",
        (4, _) => "butcher",
        (5, _) => "nitwit",
        _ => "none",
    };
    let (profession, level) = (format!("minecraft:{profession}"), take("CareerLevel", 1));
    villager.insert("VillagerData", compound! { "type": "minecraft:plains", "profession": profession, "level": level });
}

/// The pieces of the old villages no longer exist.
fn replace_villages(chunk: &mut Compound) {
    for key in ["Starts", "References"] {
        if let Some(by_type) = chunk.at(&["Level", "Structures", key]) {
            by_type.remove("Village");
            by_type.rename("New_Village", "Village");
        }
    }
}

fn wrap_map(map: &mut Compound) {
    if map.compound("data").is_none() {
        *map = compound! { "data": mem::take(map) };
    }
}

fn group_poi_sections(chunk: &mut Compound) {
    let keys = (0..16).map(|y| y.to_string());
    let sections = keys.filter_map(|y| chunk.remove(&y).map(|records| (y, compound! { "Records": records })));
    let sections: Vec<_> = sections.collect();
    chunk.child("Sections").extend(sections);
}

fn rename_banner_item(item: &mut Compound) {
    if let Some(display) = item.at(&["tag", "display"]) {
        rename_banner(display, "Name");
    }
}

fn rename_banner(named: &mut Compound, key: &str) {
    const OLD: &str = r#""translate":"block.minecraft.illager_banner""#;
    const NEW: &str = r#""translate":"block.minecraft.ominous_banner""#;
    named.insert_some(key, named.str(key).map(|name| name.replace(OLD, NEW)));
}

fn level_of(villager: &Compound) -> i32 {
    villager.compound("VillagerData").and_then(|data| data.int("level")).unwrap_or(0)
}

fn level_from_trades(villager: &mut Compound) {
    let trades = villager.compound("Offers").and_then(|offers| offers.list("Recipes")).map_or(0, <[Value]>::len);
    if matches!(level_of(villager), 0 | 1) && trades >= 4 {
        villager.child("VillagerData").insert("level", (trades / 2).min(5) as i32);
    }
}

fn experience_from_level(villager: &mut Compound) {
    villager.insert_absent("Xp", [0, 10, 50, 100, 150][level_of(villager).clamp(1, 5) as usize - 1]);
}

fn drop_golem_gossip(villager: &mut Compound) {
    if let Some(gossips) = villager.list_mut("Gossips") {
        gossips.retain(|gossip| gossip.as_compound().and_then(|gossip| gossip.str("Type")) != Some("golem"));
    }
}
