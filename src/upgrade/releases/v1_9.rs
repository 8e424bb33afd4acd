//! Fixes of 1.9.

use std::mem;

use crate::Result;
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::legacy::{items, text};
use crate::upgrade::{Kind, fix::Fix, run::Run};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(100, Kind::Entity, split_equipment),
    Fix::try_edit(100, Kind::Item, name_placing_item),
    Fix::edit(101, Kind::BlockEntity, strict_sign).only("Sign"),
    Fix::edit(101, Kind::Entity, |villager| drop(villager.insert("CanPickUpLoot", true))).only("Villager"),
    Fix::replace(102, Kind::ItemName, name_item),
    Fix::try_edit(102, Kind::Item, |item, run| item.get_mut("id").map_or(Ok(()), |id| name_item(id, run))),
    Fix::edit(102, Kind::Item, name_potion).only("potion"),
    Fix::edit(105, Kind::Item, name_egg_mob).only("spawn_egg"),
    Fix::edit(106, Kind::Spawner, spawn_whole_entities),
    Fix::edit(107, Kind::Entity, split_minecart).only("Minecart"),
    Fix::edit(108, Kind::Entity, uuid_halves),
    Fix::edit(109, Kind::Entity, float_health),
    Fix::edit(110, Kind::Entity, saddle_item).only("EntityHorse"),
    Fix::edit(111, Kind::Entity, hanging_facing).only("Painting ItemFrame"),
    Fix::edit(113, Kind::Entity, drop_zero_chances),
    Fix::edit(135, Kind::Entity, invert_riding),
    Fix::edit(147, Kind::Entity, unsilence_stand).only("ArmorStand"),
    Fix::edit(165, Kind::Item, strict_pages).only("written_book"),
];

fn split_equipment(entity: &mut Compound) {
    if let Some(mut equipment) = entity.take_list("Equipment").filter(|equipment| !equipment.is_empty()) {
        equipment.truncate(5);
        entity.insert_absent("HandItems", vec![equipment.remove(0), Compound::new().into()]);
        if !equipment.is_empty() {
            entity.insert_absent("ArmorItems", equipment);
        }
    }
    if let Some(chances) = entity.take_list("DropChances") {
        let chance = |slot: usize| chances.get(slot).and_then(Value::as_number).map_or(0.0, Number::float);
        entity.insert_absent("HandDropChances", Value::list([chance(0), 0.0]));
        entity.insert_absent("ArmorDropChances", Value::list((1..5).map(chance)));
    }
}

fn strict_sign(sign: &mut Compound) {
    for line in ["Text1", "Text2", "Text3", "Text4"] {
        sign.get_mut(line).into_iter().for_each(text::make_strict);
    }
}

fn name_item(id: &mut Value, run: &mut Run) -> Result<()> {
    if let Some(number) = id.as_number() {
        *id = items::from_id(number.int(), &mut run.unknown_ids).into();
    } else if let Some(name) = id.as_str().filter(|name| !name.is_empty() && !name.contains(':')) {
        *id = namespaced(name).into();
    }
    Ok(())
}

/// What an item places is known by the item's name, which its fixes need before other items get theirs.
fn name_placing_item(item: &mut Compound, run: &mut Run) -> Result<()> {
    let places = item.compound("tag").is_some_and(|tag| tag.contains("BlockEntityTag") || tag.contains("EntityTag"));
    item.get_mut("id").filter(|_| places).map_or(Ok(()), |id| name_item(id, run))
}

/// Reads an item's Damage, and leaves 0 in its place.
fn reset_damage(item: &mut Compound) -> i32 {
    let damage = item.number("Damage").map_or(0, Number::short);
    if damage != 0 {
        item.insert("Damage", 0i16);
    }
    damage.into()
}

fn name_potion(item: &mut Compound) {
    const SPLASH: i32 = 1 << 14;
    let damage = reset_damage(item);
    if item.child("tag").str("Potion").is_none() {
        item.child("tag").insert("Potion", items::potion(damage));
        if damage & SPLASH != 0 {
            item.insert("id", "minecraft:splash_potion");
        }
    }
}

fn name_egg_mob(egg: &mut Compound) {
    if let Some(mob) = items::mob(reset_damage(egg)) {
        egg.child("tag").child("EntityTag").insert_absent("id", mob);
    }
}

fn spawn_whole_entities(spawner: &mut Compound) {
    if let Some(id) = spawner.str("EntityId") {
        let id = Value::from(if id.is_empty() { "Pig" } else { id });
        spawner.remove("EntityId");
        spawner.child("SpawnData").insert("id", id);
    }
    for potential in spawner.each("SpawnPotentials") {
        if let Some(id) = potential.remove("Type") {
            potential.rename("Properties", "Entity");
            potential.child("Entity").insert("id", id);
        }
    }
}

fn split_minecart(minecart: &mut Compound) {
    let id = match minecart.take_number("Type").map(Number::int) {
        Some(1) => "MinecartChest",
        Some(2) => "MinecartFurnace",
        _ => "MinecartRideable",
    };
    minecart.insert("id", id);
}

fn uuid_halves(entity: &mut Compound) {
    if let Some(Value::IntArray(ints)) = entity.str("UUID").and_then(text::uuid) {
        entity.remove("UUID");
        for (key, &[high, low]) in ["UUIDMost", "UUIDLeast"].into_iter().zip(ints.as_chunks().0) {
            entity.insert(key, i64::from(high) << 32 | i64::from(low as u32));
        }
    }
}

fn float_health(entity: &mut Compound) {
    let health = entity.take_number("HealF").or(entity.number("Health"));
    entity.insert_some("Health", health.map(Number::float));
}

fn saddle_item(horse: &mut Compound) {
    if horse.flag("Saddle") == Some(true) && horse.compound("SaddleItem").is_none() {
        horse.remove("Saddle");
        horse.insert("SaddleItem", compound! { "id": "minecraft:saddle", "Count": 1i8, "Damage": 0i16 });
    }
}

/// `Direction` went with the position of the wall; `Facing` goes with that of the entity.
fn hanging_facing(entity: &mut Compound) {
    if entity.number("Facing").is_some() {
        return;
    }
    let Some(direction) = entity.take_number("Direction") else {
        let facing = entity.take_number("Dir").map_or(0, |direction| direction.byte() & 3);
        entity.insert("Facing", facing);
        return;
    };
    let facing = direction.byte() & 3;
    let (key, step) = [("TileZ", 1), ("TileX", -1), ("TileZ", -1), ("TileX", 1)][facing as usize];
    entity.insert(key, entity.int(key).unwrap_or(0).wrapping_add(step));
    entity.insert("Facing", facing);
    if let (Some("ItemFrame"), Some(rotation)) = (entity.name("id"), entity.number("ItemRotation")) {
        entity.insert("ItemRotation", rotation.byte().wrapping_mul(2));
    }
}

fn drop_zero_chances(entity: &mut Compound) {
    for (key, slots) in [("HandDropChances", 2), ("ArmorDropChances", 4)] {
        if entity.list(key).is_some_and(|list| list.len() == slots && list.iter().all(|n| *n == Value::Float(0.0))) {
            entity.remove(key);
        }
    }
}

fn invert_riding(entity: &mut Compound) {
    while let Some(vehicle) = entity.take_compound("Riding") {
        let rider = mem::replace(entity, vehicle);
        entity.insert("Passengers", Value::list([rider]));
    }
}

fn unsilence_stand(stand: &mut Compound) {
    if stand.flag("Silent") == Some(true) && stand.flag("Marker") != Some(true) {
        stand.remove("Silent");
    }
}

fn strict_pages(book: &mut Compound) {
    let pages = book.compound_mut("tag").and_then(|tag| tag.list_mut("pages"));
    pages.into_iter().flatten().for_each(text::make_strict);
}
