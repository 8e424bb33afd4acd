//! What a mob or player wears and holds moves into one compound, by slot.

use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::edit::Edit;
use crate::upgrade::releases::recurring::DEFAULT_DROP_CHANCE;

const ARMOUR: [&str; 4] = ["feet", "legs", "chest", "head"];
const HANDS: [&str; 2] = ["mainhand", "offhand"];

/// Removes the lists for armour and for hands, and the value for the body, and names their slots.
fn take_slots(
    mob: &mut Compound,
    [armour, hands, body]: [&str; 3],
) -> impl Iterator<Item = (&'static str, Value)> + use<> {
    let armour = ARMOUR.into_iter().zip(mob.take_list(armour).unwrap_or_default());
    let hands = HANDS.into_iter().zip(mob.take_list(hands).unwrap_or_default());
    armour.chain(hands).chain(mob.remove(body).map(|value| ("body", value)))
}

pub(super) fn name_drop_chances(mob: &mut Compound) {
    let chances = take_slots(mob, ["ArmorDropChances", "HandDropChances", "body_armor_drop_chance"]);
    let chances = chances.filter_map(|(slot, chance)| Some((slot, chance.as_number()?.float())));
    mob.insert_filled("drop_chances", chances.filter(|&(_, chance)| chance != DEFAULT_DROP_CHANCE).collect());
}

/// A chance above 1 means that it always drops, undamaged.
fn always_drop_saddle(mount: &mut Compound) {
    mount.child("drop_chances").insert("saddle", 2f32);
}

pub(super) fn move_saddle(mount: &mut Compound) {
    if mount.rename("SaddleItem", "saddle") {
        always_drop_saddle(mount);
    }
}

pub(super) fn make_saddle(mount: &mut Compound) {
    if mount.take_number("Saddle").is_some_and(Number::boolean) {
        mount.insert("saddle", compound! { "id": "minecraft:saddle", "count": 1 });
        always_drop_saddle(mount);
    }
}

pub(super) fn of_mob(mob: &mut Compound) {
    let slots = take_slots(mob, ["ArmorItems", "HandItems", "body_armor_item"]);
    let slots = slots.chain(mob.take_compound("saddle").map(|saddle| ("saddle", saddle.into())));
    let filled = slots.filter(|(_, item)| item.as_compound().is_some_and(|item| item.contains("id")));
    mob.insert_filled("equipment", filled.collect());
}

pub(super) fn of_player(player: &mut Compound) {
    let Some(inventory) = player.list_mut("Inventory") else { return };
    let mut equipment = Compound::new();
    inventory.retain_mut(|item| {
        let Some(item) = item.as_compound_mut() else { return true };
        let slot = match item.int("Slot") {
            Some(number @ 100..=103) => ARMOUR[number as usize - 100],
            Some(-106) => "offhand",
            _ => return true,
        };
        item.remove("Slot");
        equipment.insert(slot, std::mem::take(item));
        false
    });
    player.insert("equipment", equipment);
}
