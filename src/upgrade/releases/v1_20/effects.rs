//! Status effects are named, not numbered.

use crate::nbt::{Compound, Value};
use crate::upgrade::edit::{Edit, namespaced};

/// From 1.
const EFFECTS: &str = "speed slowness haste mining_fatigue strength instant_health instant_damage jump_boost nausea \
    regeneration resistance fire_resistance water_breathing invisibility blindness night_vision hunger weakness poison \
    wither health_boost absorption saturation glowing levitation luck unluck slow_falling conduit_power dolphins_grace \
    bad_omen hero_of_the_village darkness";

const KEYS: &[(&str, &str)] = &[
    ("Ambient", "ambient"),
    ("Amplifier", "amplifier"),
    ("Duration", "duration"),
    ("ShowParticles", "show_particles"),
    ("ShowIcon", "show_icon"),
    ("FactorCalculationData", "factor_calculation_data"),
    ("HiddenEffect", "hidden_effect"),
];

/// A number that is no effect's is dropped.
fn name_effect(holder: &mut Compound, from: &str, to: &str) {
    let index = holder.take_number(from).and_then(|number| usize::try_from(number.int()).ok()?.checked_sub(1));
    holder.insert_some(to, index.and_then(|index| EFFECTS.split(' ').nth(index)).map(namespaced));
}

fn update_effect(effect: &mut Compound) {
    name_effect(effect, "Id", "id");
    effect.rename_all(KEYS);
    effect.compound_mut("hidden_effect").into_iter().for_each(update_effect);
}

fn update_list(holder: &mut Compound, from: &str, to: &str, update: fn(&mut Compound)) {
    if holder.rename(from, to) {
        holder.each(to).for_each(update);
    }
}

fn update_stew_effect(effect: &mut Compound) {
    name_effect(effect, "EffectId", "id");
    effect.rename("EffectDuration", "duration");
}

pub(super) fn of_living(entity: &mut Compound) {
    update_list(entity, "ActiveEffects", "active_effects", update_effect);
}

pub(super) fn of_potion(potion: &mut Compound) {
    update_list(potion, "CustomPotionEffects", "custom_potion_effects", update_effect);
}

pub(super) fn of_cloud(cloud: &mut Compound) {
    update_list(cloud, "Effects", "effects", update_effect);
}

pub(super) fn of_stew(stew: &mut Compound) {
    if let Some(tag) = stew.compound_mut("tag") {
        update_list(tag, "Effects", "effects", update_stew_effect);
    }
}

pub(super) fn of_mooshroom(mooshroom: &mut Compound) {
    let mut effect = mooshroom.extract_same("EffectId EffectDuration");
    update_stew_effect(&mut effect);
    if !effect.is_empty() {
        mooshroom.insert("stew_effects", Value::list([effect]));
    }
}

pub(super) fn of_beacon(beacon: &mut Compound) {
    name_effect(beacon, "Primary", "primary_effect");
    name_effect(beacon, "Secondary", "secondary_effect");
}
