//! Fixes of 1.21 to 1.21.4.

mod attributes;
mod trial_spawners;

use super::recurring::{OMINOUS_BANNER, reset_blending, retire_feature, translation_key};
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::Kind::{Attribute, BlockEntity, Chunk, Components, Entity, Item, Level, Player};
use crate::upgrade::edit::Edit;
use crate::upgrade::{fix::Fix, json};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(3939, Level, |level| retire_feature(level, "update_1_21")),
    Fix::edit(3945, Entity, attributes::of_entity),
    Fix::edit(3945, Player, attributes::of_entity),
    Fix::edit(3945, Item, attributes::of_item),
    Fix::edit(3945, BlockEntity, time_song).only("jukebox"),
    Fix::edit(4054, Item, make_ominous_banner_uncommon).only("white_banner"),
    Fix::edit(4054, BlockEntity, make_ominous_banner_uncommon).only("banner"),
    Fix::replace(4055, Attribute, attributes::drop_prefix),
    Fix::edit(4057, Chunk, keep_one_carving_mask),
    Fix::edit(4059, Components, split_food),
    Fix::edit(4061, BlockEntity, trial_spawners::name_stock_configs).only("trial_spawner"),
    Fix::edit(4064, Item, generalise_fire_resistance),
    Fix::edit(4067, Entity, split_boats).only("boat chest_boat"),
    Fix::edit(4067, Level, |level| retire_feature(level, "bundle")),
    Fix::edit(4068, Item, lock_item_by_predicate),
    Fix::edit(4068, BlockEntity, |block| lock_by_predicate(block, "Lock", "lock")),
    Fix::edit(4081, Entity, resize_salmon).only("salmon"),
    Fix::rename_keys(4173, Entity, &[("TNTFuse", "fuse")]),
    Fix::edit(4175, Components, update_models),
    Fix::edit(4176, BlockEntity, |block| drop_blank_lock(block, "lock")),
    Fix::edit(4176, Components, |components| drop_blank_lock(components, "minecraft:lock")),
    Fix::edit(4180, Level, |level| retire_feature(level, "winter_drop")),
    Fix::edit(4181, BlockEntity, rename_furnace_timers).only("furnace smoker blast_furnace"),
    Fix::try_edit(4185, Chunk, reset_blending),
    Fix::edit(4187, Entity, |mob| attributes::move_follow_range(mob, 48.0, 16.0)).only("villager bee allay llama"),
    Fix::edit(4187, Entity, |mob| attributes::move_follow_range(mob, 16.0, 12.0)).only("piglin_brute"),
    Fix::edit(4187, Entity, |mob| attributes::move_follow_range(mob, 16.0, 24.0)).only("warden"),
];

fn time_song(jukebox: &mut Compound) {
    let mut take = |key| jukebox.take_number(key).map_or(0, Number::long);
    let played = take("TickCount").wrapping_sub(take("RecordStartTick"));
    jukebox.remove("IsPlaying");
    jukebox.insert_some("ticks_since_song_started", (played > 0).then_some(played));
}

fn make_ominous_banner_uncommon(banner: &mut Compound) {
    let Some(components) = banner.compound_mut("components") else { return };
    if translation_key(components, "minecraft:item_name").is_some_and(|key| key == OMINOUS_BANNER) {
        components.insert("minecraft:item_name", json::translated_text(OMINOUS_BANNER));
        components.insert("minecraft:rarity", "uncommon");
    }
}

fn keep_one_carving_mask(chunk: &mut Compound) {
    let mask = chunk.take_compound("CarvingMasks").and_then(|mut masks| masks.remove("AIR"));
    chunk.insert_some("carving_mask", mask);
}

fn split_food(components: &mut Compound) {
    let Some(food) = components.compound_mut("minecraft:food") else { return };
    let effects = Value::list(food.each("effects").map(|old| {
        compound! {
            "type": "minecraft:apply_effects",
            "effects": Value::list(old.remove("effect")),
            "probability": old.float("probability").unwrap_or(1.0),
        }
    }));
    food.remove("effects");
    let seconds = food.take_number("eat_seconds").map_or(1.6, Number::float);
    let remainder = food.remove("using_converts_to");
    components.insert_some("minecraft:use_remainder", remainder);
    components.insert("minecraft:consumable", compound! { "consume_seconds": seconds, "on_consume_effects": effects });
}

fn generalise_fire_resistance(item: &mut Compound) {
    if let Some(components) = item.compound_mut("components")
        && components.remove("minecraft:fire_resistant").is_some()
    {
        components.insert("minecraft:damage_resistant", compound! { "types": "#minecraft:is_fire" });
    }
}

fn split_boats(boat: &mut Compound) {
    let chest = if boat.name("id") == Some("chest_boat") { "chest_" } else { "" };
    let (wood, craft) = match boat.str("Type") {
        Some("bamboo") => ("bamboo", "raft"),
        Some(wood @ ("spruce" | "birch" | "jungle" | "acacia" | "cherry" | "dark_oak" | "mangrove")) => (wood, "boat"),
        _ => ("oak", "boat"),
    };
    boat.insert("id", format!("minecraft:{wood}_{chest}{craft}"));
    boat.remove("Type");
}

fn lock_item_by_predicate(item: &mut Compound) {
    if let Some(components) = item.compound_mut("components") {
        lock_by_predicate(components, "minecraft:lock", "minecraft:lock");
    }
}

fn lock_by_predicate(holder: &mut Compound, from: &str, to: &str) {
    if let Some(key) = holder.take_string(from).filter(|key| !key.is_empty()) {
        holder.insert(to, lock(json::Json::String(key).to_string()));
    }
}

/// What only an item with this name, in JSON, opens.
fn lock(name: String) -> Compound {
    compound! { "components": compound! { "minecraft:custom_name": name } }
}

fn drop_blank_lock(holder: &mut Compound, key: &str) {
    if holder.compound(key).is_some_and(|held| *held == lock(r#""""#.into())) {
        holder.remove(key);
    }
}

fn resize_salmon(salmon: &mut Compound) {
    if salmon.str("type") != Some("large") {
        salmon.insert("type", "medium");
    }
}

fn update_models(components: &mut Compound) {
    if let Some(equippable) = components.compound_mut("minecraft:equippable") {
        equippable.rename("model", "asset_id");
    }
    let model = components.float("minecraft:custom_model_data");
    components
        .insert_some("minecraft:custom_model_data", model.map(|model| compound! { "floats": Value::list([model]) }));
}

fn rename_furnace_timers(furnace: &mut Compound) {
    furnace.rename_all(&[
        ("CookTime", "cooking_time_spent"),
        ("CookTimeTotal", "cooking_total_time"),
        ("BurnTime", "lit_time_remaining"),
    ]);
    furnace.insert_some("lit_total_time", furnace.get("lit_time_remaining").cloned());
}
