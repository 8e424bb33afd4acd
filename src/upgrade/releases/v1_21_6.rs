//! Fixes of 1.21.6 to 1.21.11.

use super::recurring::{forget_light, numbered, retire_feature};
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::Kind::{Chunk, Components, Entity, Level, Player, WorldBorder};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::{fix::Fix, table};

pub(super) const FIXES: &[Fix] = &[
    Fix::rename_keys(4420, Entity, &[("Particle", "custom_particle")]).only("area_effect_cloud"),
    Fix::edit(4424, Level, |level| retire_feature(level, "locator_bar")),
    Fix::edit(4424, Entity, style_locator_icon),
    Fix::edit(4424, Player, style_locator_icon),
    Fix::edit(4535, Entity, name_weathering).only("copper_golem"),
    Fix::edit(4537, Chunk, forget_light),
    Fix::edit(4544, Level, gather_world_border),
    Fix::edit(4548, Level, gather_world_spawn),
    Fix::edit(4548, Player, aim_respawn),
    Fix::edit(4649, Components, rename_spear_animation),
    Fix::edit(4657, WorldBorder, count_warning_in_ticks),
    Fix::edit(4658, Level, type_game_rules),
];

const DEFAULT_WARNING_SECONDS: i32 = 15;

fn style_locator_icon(entity: &mut Compound) {
    if let Some(icon) = entity.compound_mut("locator_bar_icon") {
        icon.insert("style", "minecraft:default");
    }
}

fn name_weathering(golem: &mut Compound) {
    let stage = golem.int("weather_state").unwrap_or(0);
    golem.insert("weather_state", numbered("unaffected exposed weathered oxidized", stage));
}

fn gather_world_border(level: &mut Compound) {
    let mut take = |key| level.take_number(key);
    let border = compound! {
        "center_x": take("BorderCenterX").map_or(0.0, Number::double),
        "center_z": take("BorderCenterZ").map_or(0.0, Number::double),
        "size": take("BorderSize").map_or(59_999_968.0, Number::double),
        "lerp_time": take("BorderSizeLerpTime").map_or(0, Number::long),
        "lerp_target": take("BorderSizeLerpTarget").map_or(0.0, Number::double),
        "safe_zone": take("BorderSafeZone").map_or(5.0, Number::double),
        "damage_per_block": take("BorderDamagePerBlock").map_or(0.2, Number::double),
        "warning_blocks": take("BorderWarningBlocks").map_or(5, Number::int),
        "warning_time": take("BorderWarningTime").map_or(DEFAULT_WARNING_SECONDS, Number::int),
    };
    level.insert("world_border", border);
}

fn gather_world_spawn(level: &mut Compound) {
    let position = ["SpawnX", "SpawnY", "SpawnZ"].map(|key| level.take_number(key).map_or(0, Number::int));
    let yaw = level.take_number("SpawnAngle").map_or(0.0, Number::float);
    level.insert(
        "spawn",
        compound! { "dimension": "minecraft:overworld", "pos": position.to_vec(), "yaw": yaw, "pitch": 0f32 },
    );
}

fn aim_respawn(player: &mut Compound) {
    let Some(respawn) = player.compound_mut("respawn") else { return };
    let yaw = respawn.take_number("angle").map_or(0.0, Number::float);
    respawn.extend([("yaw", yaw), ("pitch", 0.0)]);
    respawn.insert_absent("dimension", "minecraft:overworld");
}

fn rename_spear_animation(components: &mut Compound) {
    if let Some(consumable) = components.compound_mut("minecraft:consumable")
        && consumable.str("animation") == Some("spear")
    {
        consumable.insert("animation", "trident");
    }
}

fn count_warning_in_ticks(file: &mut Compound) {
    if let Some(border) = file.compound_mut("data") {
        border.insert("warning_time", border.int("warning_time").unwrap_or(DEFAULT_WARNING_SECONDS).wrapping_mul(20));
    }
}

fn type_game_rules(level: &mut Compound) {
    level.rename("GameRules", "game_rules");
    let Some(rules) = level.compound_mut("game_rules") else { return };
    let is_true = |value: &Value| value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"));
    let burns = rules.remove("doFireTick").is_none_or(|value| is_true(&value));
    let burns_anywhere = rules.remove("allowFireTicksAwayFromPlayer").is_some_and(|value| is_true(&value));
    let radius = if burns { burns_anywhere.then_some(-1) } else { Some(0) };
    rules.insert_some("minecraft:fire_spread_radius_around_player", radius);
    for [old, new, form, min, max] in table::rows(include_str!("../tables/game_rules.tsv")) {
        let Some(value) = rules.remove(old) else { continue };
        let typed = match form {
            "boolean" => is_true(&value).into(),
            "inverted" => (!is_true(&value)).into(),
            "int" => {
                let clamp =
                    |number: i32| number.clamp(min.parse().unwrap_or(i32::MIN), max.parse().unwrap_or(i32::MAX));
                value.as_str().and_then(|text| text.parse().ok()).map_or(value, |number| clamp(number).into())
            }
            _ => continue,
        };
        rules.insert(namespaced(new), typed);
    }
}
