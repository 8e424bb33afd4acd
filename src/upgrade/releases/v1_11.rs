//! Fixes of 1.11.

use super::recurring::{POTIONS, dye};
use crate::nbt::{Compound, Number, Value};
use crate::upgrade::{Kind, edit::Edit, fix::Fix};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(700, Kind::Entity, split_guardian).only("Guardian"),
    Fix::edit(701, Kind::Entity, split_skeleton).only("Skeleton"),
    Fix::edit(702, Kind::Entity, split_zombie).only("Zombie"),
    Fix::edit(703, Kind::Entity, split_horse).only("EntityHorse"),
    Fix::edit(804, Kind::Item, banner_damage).only("banner"),
    Fix::edit(806, Kind::Item, |item| item.child("tag").insert_absent("Potion", "minecraft:water")).only(POTIONS),
    Fix::edit(808, Kind::Entity, |shulker| shulker.insert_absent("Color", 10i8)).only("shulker").step(1),
    // The item reads the colour before its block entity, which is nested in it, loses it.
    Fix::edit(813, Kind::Item, colour_shulker_box).only("shulker_box"),
    Fix::remove_keys(813, Kind::BlockEntity, &["Color"]).only("shulker_box"),
];

fn take_type(entity: &mut Compound, key: &str) -> i32 {
    entity.take_number(key).map_or(0, Number::int)
}

fn split_guardian(guardian: &mut Compound) {
    if guardian.take_number("Elder").is_some_and(Number::boolean) {
        guardian.insert("id", "ElderGuardian");
    }
}

fn split_skeleton(skeleton: &mut Compound) {
    let id = match take_type(skeleton, "SkeletonType") {
        1 => "WitherSkeleton",
        2 => "Stray",
        _ => return,
    };
    skeleton.insert("id", id);
}

fn split_zombie(zombie: &mut Compound) {
    match take_type(zombie, "ZombieType") {
        villager @ 1..=5 => {
            zombie.insert("id", "ZombieVillager");
            zombie.insert("Profession", villager - 1);
        }
        6 => drop(zombie.insert("id", "Husk")),
        _ => {}
    }
}

fn split_horse(horse: &mut Compound) {
    let id = match take_type(horse, "Type") {
        1 => "Donkey",
        2 => "Mule",
        3 => "ZombieHorse",
        4 => "SkeletonHorse",
        _ => "Horse",
    };
    horse.insert("id", id);
}

fn banner_damage(item: &mut Compound) {
    let Some(base) = item.at(&["tag", "BlockEntityTag"]).and_then(|banner| banner.number("Base")) else { return };
    item.insert("Damage", base.short() & 15);
    let tag = item.child("tag");
    // This lore marks a block picked with its data, which is left whole.
    if tag.compound("display").and_then(|display| display.list("Lore")) == Some(&[Value::from("(+NBT)")]) {
        return;
    }
    let banner = tag.child("BlockEntityTag");
    banner.remove("Base");
    if banner.is_empty() {
        tag.remove("BlockEntityTag");
    }
    if tag.is_empty() {
        item.remove("tag");
    }
}

fn colour_shulker_box(item: &mut Compound) {
    let Some(placed) = item.at(&["tag", "BlockEntityTag"]) else { return };
    let colour = dye(take_type(placed, "Color") & 15).replace("light_gray", "silver");
    item.insert("id", format!("minecraft:{colour}_shulker_box"));
}
