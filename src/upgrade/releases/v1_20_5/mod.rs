//! Fixes of 1.20.5, which replaced an item's `tag` with components.

mod by_item;
mod particles;
mod placed;
mod profile;
mod stack;

use super::recurring::{DEFAULT_DROP_CHANCE, OMINOUS_BANNER, dye, explorer_maps, pack_position, translation_key};
use crate::nbt::Compound;
use crate::upgrade::Kind::{BlockEntity, Entity, Item, Map, Particle, Trade};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::{fix::Fix, table};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(3807, Map, |map| markers(map, "banners").for_each(|banner| pack_position(banner, "Pos", "Pos"))).step(1),
    Fix::edit(3808, Entity, move_horse_armour).only("horse"),
    Fix::edit(3808, Entity, |llama| _ = wear_on_body(llama, "DecorItem")).only("llama").step(1),
    Fix::edit(3808, Entity, |llama| _ = wear_on_body(llama, "DecorItem")).only("trader_llama").step(2),
    Fix::edit(3809, Entity, renumber_chest_slots).only("llama trader_llama mule donkey"),
    Fix::edit(3812, Entity, toughen_wolf).only("wolf"),
    Fix::edit(3813, Entity, |mob| pack_position(mob, "Leash", "leash")),
    Fix::edit(3813, Entity, |bee| pack_position(bee, "HivePos", "hive_pos")).only("bee"),
    Fix::edit(3813, Entity, |bee| pack_position(bee, "FlowerPos", "flower_pos")).only("bee"),
    Fix::edit(3813, Entity, |crystal| pack_position(crystal, "BeamTarget", "beam_target")).only("end_crystal"),
    Fix::edit(3813, Entity, |trader| pack_position(trader, "WanderTarget", "wander_target")).only("wandering_trader"),
    Fix::edit(3813, Entity, |raider| pack_position(raider, "PatrolTarget", "patrol_target"))
        .only("witch ravager pillager illusioner evoker vindicator"),
    Fix::edit(3813, BlockEntity, |hive| pack_position(hive, "FlowerPos", "flower_pos")).only("beehive"),
    Fix::edit(3813, BlockEntity, |gateway| pack_position(gateway, "ExitPortal", "exit_portal")).only("end_gateway"),
    Fix::edit(3813, Item, pack_lodestone_position).only("compass"),
    Fix::edit(3813, Map, rename_marker_keys),
    Fix::edit(3818, BlockEntity, rename_hive_keys).only("beehive"),
    Fix::edit(3818, BlockEntity, name_banner_patterns).only("banner").step(1),
    Fix::edit(3818, Entity, move_arrow_potion).only("arrow").step(2),
    Fix::replace(3818, Particle, particles::parse).step(4),
    Fix::edit(3818, Item, stack::to_components).step(5),
    Fix::edit(3818, Entity, gather_cloud_potion).only("area_effect_cloud").step(6),
    Fix::edit(3820, BlockEntity, profile::of_skull).only("skull"),
    Fix::edit(3820, Item, rename_lodestone_target),
    Fix::edit(3825, Item, |banner| adopt_stock_name(banner, |key| key == OMINOUS_BANNER)).only("white_banner"),
    Fix::edit(3825, Item, |map| adopt_stock_name(map, |key| explorer_maps().any(|row| row[2] == key)))
        .only("filled_map"),
    Fix::edit(3825, BlockEntity, adopt_ominous_name).only("banner"),
    Fix::edit(3825, BlockEntity, gather_trial_config).only("trial_spawner"),
    Fix::edit(3828, Trade, |trade| drop_empty_stack(trade, "buyB")),
    Fix::edit(3833, BlockEntity, |block| drop_empty_stack(block, "item")).only("brushable_block"),
];

fn markers<'a>(map: &'a mut Compound, key: &'a str) -> impl Iterator<Item = &'a mut Compound> {
    map.compound_mut("data").into_iter().flat_map(move |data| data.each(key))
}

fn rename_marker_keys(map: &mut Compound) {
    for frame in markers(map, "frames") {
        pack_position(frame, "Pos", "pos");
        frame.rename_all(&[("Rotation", "rotation"), ("EntityId", "entity_id")]);
    }
    for banner in markers(map, "banners") {
        banner.rename_all(&[("Pos", "pos"), ("Color", "color"), ("Name", "name")]);
    }
}

/// Returns whether the animal wore anything.
fn wear_on_body(animal: &mut Compound, key: &str) -> bool {
    let worn = animal.rename(key, "body_armor_item");
    animal.insert_some("body_armor_drop_chance", worn.then_some(2f32));
    worn
}

/// A horse also kept a copy of its armour in its chest slot.
fn move_horse_armour(horse: &mut Compound) {
    if !wear_on_body(horse, "ArmorItem") {
        return;
    }
    for (key, nothing) in [("ArmorItems", Compound::new().into()), ("ArmorDropChances", DEFAULT_DROP_CHANCE.into())] {
        if let Some(chest) = horse.list_mut(key).and_then(|slots| slots.get_mut(2)) {
            *chest = nothing;
        }
    }
}

fn renumber_chest_slots(animal: &mut Compound) {
    for item in animal.each("Items") {
        item.insert("Slot", item.int("Slot").map_or(0, |slot| slot.wrapping_sub(2) as i8));
    }
}

fn toughen_wolf(wolf: &mut Compound) {
    let mut doubled = false;
    for health in wolf.each("Attributes").filter(|attribute| attribute.name("Name") == Some("generic.max_health")) {
        if health.double("Base") == Some(20.0) {
            health.insert("Base", 40.0);
            doubled = true;
        }
    }
    wolf.insert_some("Health", doubled.then(|| wolf.float("Health").unwrap_or(0.0) * 2.0));
}

fn pack_lodestone_position(compass: &mut Compound) {
    if let Some(tag) = compass.compound_mut("tag") {
        pack_position(tag, "LodestonePos", "LodestonePos");
    }
}

fn rename_hive_keys(hive: &mut Compound) {
    const KEYS: &[(&str, &str)] =
        &[("EntityData", "entity_data"), ("TicksInHive", "ticks_in_hive"), ("MinOccupationTicks", "min_ticks_in_hive")];
    hive.rename("Bees", "bees");
    hive.each("bees").for_each(|bee| bee.rename_all(KEYS));
}

fn name_banner_patterns(banner: &mut Compound) {
    for layer in banner.each("Patterns") {
        let name = layer
            .str("Pattern")
            .and_then(|code| table::look_up(include_str!("../../tables/banner_patterns.tsv"), code));
        layer.insert_some("Pattern", name.map(namespaced));
        layer.insert("Color", dye(layer.int("Color").unwrap_or(0)));
        layer.rename_all(&[("Pattern", "pattern"), ("Color", "color")]);
    }
    banner.rename("Patterns", "patterns");
}

fn move_arrow_potion(arrow: &mut Compound) {
    let keys =
        [("Potion", "Potion"), ("custom_potion_effects", "custom_potion_effects"), ("Color", "CustomPotionColor")];
    let potion = arrow.extract(&keys);
    if let Some(item) = arrow.compound_mut("item").filter(|_| !potion.is_empty()) {
        item.child("tag").extend(potion);
    }
}

fn gather_cloud_potion(cloud: &mut Compound) {
    let potion = cloud.extract(&[("Color", "custom_color"), ("effects", "custom_effects"), ("Potion", "potion")]);
    cloud.insert_filled("potion_contents", potion);
}

fn rename_lodestone_target(item: &mut Compound) {
    let Some(components) = item.compound_mut("components") else { return };
    let Some(mut tracker) = components.take_compound("minecraft:lodestone_target") else { return };
    if tracker.contains("pos") && tracker.contains("dimension") {
        let target = tracker.extract_same("pos dimension");
        tracker.insert("target", target);
    }
    components.insert("minecraft:lodestone_tracker", tracker);
}

/// A name that the game gave is no longer one that an anvil can take away.
fn adopt_stock_name(item: &mut Compound, is_stock: fn(&str) -> bool) {
    let Some(components) = item.compound_mut("components") else { return };
    if translation_key(components, "minecraft:custom_name").is_some_and(|key| is_stock(&key)) {
        components.rename("minecraft:custom_name", "minecraft:item_name");
    }
}

fn adopt_ominous_name(banner: &mut Compound) {
    if translation_key(banner, "CustomName").is_some_and(|key| key == OMINOUS_BANNER) {
        let name = banner.remove("CustomName");
        let components = banner.child("components");
        components.insert_some("minecraft:item_name", name);
        components.insert("minecraft:hide_additional_tooltip", Compound::new());
    }
}

fn gather_trial_config(spawner: &mut Compound) {
    const KEYS: &str = "spawn_range total_mobs simultaneous_mobs total_mobs_added_per_player \
        simultaneous_mobs_added_per_player ticks_between_spawn spawn_potentials loot_tables_to_eject \
        items_to_drop_when_ominous";
    let config = spawner.extract_same(KEYS);
    spawner.insert_filled("normal_config", config);
}

fn drop_empty_stack(holder: &mut Compound, key: &str) {
    let is_empty =
        |stack: &Compound| stack.name("id").is_none_or(|id| id == "air") || stack.int("count").unwrap_or(0) == 0;
    if holder.compound(key).is_some_and(is_empty) {
        holder.remove(key);
    }
}
