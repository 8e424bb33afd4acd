//! Fixes of 1.21.5.

mod equipment;
mod text;
mod tooltips;

use super::recurring::{dye, numbered, reset_blending, take_position};
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::Kind::{BlockState, Chunk, Components, Entity, HoverEvent, Item, Player, Raids, Text, Tickets};
use crate::upgrade::edit::Edit;
use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[
    Fix::replace(4290, Text, text::parse),
    Fix::edit(4291, HoverEvent, text::read_old_hover_value),
    Fix::edit(4291, Text, text::make_styles_boolean),
    Fix::edit(4292, HoverEvent, text::inline_hover_contents),
    Fix::edit(4292, Text, text::rename_events),
    Fix::edit(4293, Entity, equipment::name_drop_chances),
    Fix::edit(4294, BlockState, name_heart_state).only("creaking_heart"),
    Fix::try_edit(4295, Chunk, reset_blending),
    Fix::edit(4296, Entity, |cloud| _ = cloud.insert("potion_duration_scale", 0.25f32)).only("area_effect_cloud"),
    Fix::edit(4297, Tickets, ticket_forced_chunks),
    Fix::edit(4299, Item, |bucket| lift_variant(bucket, "Variant", axolotl)).only("axolotl_bucket"),
    Fix::edit(4299, Item, |bucket| lift_variant(bucket, "type", salmon)).only("salmon_bucket"),
    Fix::edit(4299, Item, |bucket| lift_variant(bucket, "BucketVariantTag", tropical_fish))
        .only("tropical_fish_bucket"),
    Fix::edit(4299, Item, lift_painting_variant).only("painting"),
    Fix::edit(4300, Entity, equipment::move_saddle)
        .only("horse skeleton_horse zombie_horse donkey mule camel llama trader_llama"),
    Fix::edit(4300, Entity, equipment::make_saddle).only("pig strider"),
    Fix::edit(4301, Entity, equipment::of_mob),
    Fix::edit(4303, Entity, widen_fall_distance),
    Fix::edit(4303, Player, widen_fall_distance),
    Fix::edit(4305, BlockState, rename_test_mode).only("test_block"),
    Fix::edit(4306, Entity, split_thrown_potions).only("potion"),
    Fix::edit(4307, Components, tooltips::gather),
    Fix::edit(4309, Raids, rename_raid_keys),
    Fix::edit(4309, Tickets, unpack_ticket_positions),
    Fix::edit(4312, Player, equipment::of_player),
    Fix::edit(4314, Entity, pack_bed),
    Fix::edit(4314, Player, pack_bed),
    Fix::edit(4314, Player, pack_player_positions),
    Fix::edit(4314, Entity, |vex| pack(vex, ["BoundX", "BoundY", "BoundZ"], "bound_pos")).only("vex"),
    Fix::rename_keys(4314, Entity, &[("LifeTicks", "life_ticks")]).only("vex"),
    Fix::edit(4314, Entity, |phantom| pack(phantom, ["AX", "AY", "AZ"], "anchor_pos")).only("phantom"),
    Fix::rename_keys(4314, Entity, &[("Size", "size")]).only("phantom"),
    Fix::edit(4314, Entity, update_turtle).only("turtle"),
    Fix::edit(4314, Entity, |hung| pack(hung, ["TileX", "TileY", "TileZ"], "block_pos"))
        .only("item_frame glow_item_frame painting leash_knot"),
];

fn name_heart_state(heart: &mut Compound) {
    let Some(properties) = heart.compound_mut("Properties") else { return };
    let state = properties.take_string("active").map(|active| if active == "true" { "awake" } else { "uprooted" });
    properties.insert_some("creaking_heart_state", state);
}

fn rename_test_mode(block: &mut Compound) {
    if let Some(properties) = block.compound_mut("Properties") {
        properties.rename("test_block_mode", "mode");
    }
}

fn ticket_forced_chunks(file: &mut Compound) {
    let Some(data) = file.compound_mut("data") else { return };
    let Some(Value::LongArray(forced)) = data.get("Forced") else { return };
    let ticket = |&chunk| compound! { "type": "minecraft:forced", "level": 31, "ticks_left": 0i64, "chunk_pos": Value::Long(chunk) };
    data.insert("tickets", Value::list(forced.iter().map(ticket)));
    data.remove("Forced");
}

fn unpack_ticket_positions(file: &mut Compound) {
    for ticket in file.compound_mut("data").into_iter().flat_map(|data| data.each("tickets")) {
        let packed = ticket.number("chunk_pos").map(Number::long);
        ticket.insert_some("chunk_pos", packed.map(|packed| vec![packed as i32, (packed >> 32) as i32]));
    }
}

/// Moves a key of a bucketed mob into the components that `convert` makes of it.
fn lift_variant(bucket: &mut Compound, key: &str, convert: fn(&Value) -> Option<Compound>) {
    let Some(mob) = bucket.at(&["components", "minecraft:bucket_entity_data"]) else { return };
    let Some(components) = mob.get(key).and_then(convert) else { return };
    mob.remove(key);
    bucket.child("components").extend(components);
}

fn axolotl(variant: &Value) -> Option<Compound> {
    Some(compound! { "minecraft:axolotl/variant": numbered("lucy wild gold cyan blue", variant.as_number()?.int()) })
}

fn salmon(size: &Value) -> Option<Compound> {
    Some(compound! { "minecraft:salmon/size": size.clone() })
}

fn tropical_fish(variant: &Value) -> Option<Compound> {
    let [body, pattern, base_colour, pattern_colour] = variant.as_number()?.int().to_le_bytes().map(i32::from);
    let pattern = match (body, pattern) {
        (0, _) => numbered("kob sunstreak snooper dasher brinely spotty", pattern),
        (1, 0..6) => numbered("flopper stripey glitter blockfish betty clayfish", pattern),
        _ => "kob",
    };
    Some(compound! {
        "minecraft:tropical_fish/pattern": pattern,
        "minecraft:tropical_fish/base_color": dye(base_colour),
        "minecraft:tropical_fish/pattern_color": dye(pattern_colour),
    })
}

fn lift_painting_variant(item: &mut Compound) {
    let Some(components) = item.compound_mut("components") else { return };
    let entity = components.compound_mut("minecraft:entity_data");
    let Some(entity) = entity.filter(|entity| entity.name("id") == Some("painting")) else { return };
    let variant = entity.remove("variant");
    if entity.len() == 1 {
        components.remove("minecraft:entity_data");
    }
    components.insert_some("minecraft:painting/variant", variant);
}

fn widen_fall_distance(entity: &mut Compound) {
    let distance = entity.take_number("FallDistance").map(|distance| f64::from(distance.float()));
    entity.insert_some("fall_distance", distance);
}

fn split_thrown_potions(potion: &mut Compound) {
    let lingers = potion.compound("Item").and_then(|item| item.name("id")) == Some("lingering_potion");
    potion.insert("id", if lingers { "minecraft:lingering_potion" } else { "minecraft:splash_potion" });
}

fn rename_raid_keys(file: &mut Compound) {
    let Some(data) = file.compound_mut("data") else { return };
    data.rename_all(&[("Raids", "raids"), ("Tick", "tick"), ("NextAvailableID", "next_id")]);
    for raid in data.each("raids") {
        pack(raid, ["CX", "CY", "CZ"], "center");
        raid.rename_all(&[
            ("Id", "id"),
            ("Started", "started"),
            ("Active", "active"),
            ("TicksActive", "ticks_active"),
            ("BadOmenLevel", "raid_omen_level"),
            ("GroupsSpawned", "groups_spawned"),
            ("PreRaidTicks", "cooldown_ticks"),
            ("PostRaidTicks", "post_raid_ticks"),
            ("TotalHealth", "total_health"),
            ("NumGroups", "group_count"),
            ("Status", "status"),
            ("HeroesOfTheVillage", "heroes_of_the_village"),
        ]);
    }
}

fn pack(holder: &mut Compound, coordinates: [&str; 3], key: &str) {
    let position = take_position(holder, coordinates);
    holder.insert_some(key, position);
}

fn pack_bed(sleeper: &mut Compound) {
    pack(sleeper, ["SleepingX", "SleepingY", "SleepingZ"], "sleeping_pos");
}

fn pack_player_positions(player: &mut Compound) {
    if let Some(position) = take_position(player, ["SpawnX", "SpawnY", "SpawnZ"]) {
        let mut respawn =
            player.extract(&[("SpawnAngle", "angle"), ("SpawnDimension", "dimension"), ("SpawnForced", "forced")]);
        respawn.insert("pos", position);
        player.insert("respawn", respawn);
    }
    if let Some(entered) = player.take_compound("enteredNetherPosition") {
        player
            .insert("entered_nether_pos", Value::list(["x", "y", "z"].map(|axis| entered.double(axis).unwrap_or(0.0))));
    }
}

fn update_turtle(turtle: &mut Compound) {
    pack(turtle, ["HomePosX", "HomePosY", "HomePosZ"], "home_pos");
    turtle.remove_all(&["TravelPosX", "TravelPosY", "TravelPosZ"]);
    turtle.rename("HasEgg", "has_egg");
}
