//! Fixes of 1.20 to 1.20.4.

mod effects;
mod signs;

use super::recurring::{POTIONS, SIGNS, forget_light, pack_position, reset_blending, retire_feature};
use crate::nbt::{Compound, compound};
use crate::upgrade::Kind::{
    BlockEntity, Chunk, Entity, Item, Level, Player, RandomSequences, Scoreboard, WorldGenSettings,
};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[
    Fix::rename_keys(3438, BlockEntity, &[("loot_table", "LootTable"), ("loot_table_seed", "LootTableSeed")])
        .only("brushable_block"),
    Fix::edit(3439, BlockEntity, signs::give_two_sides).only(SIGNS),
    Fix::edit(3440, WorldGenSettings, adopt_experimental_biomes),
    Fix::edit(3440, Level, |level| retire_feature(level, "update_1_20")),
    Fix::try_edit(3441, Chunk, reset_blending),
    Fix::rename_keys(3448, BlockEntity, &[("shards", "sherds")]).only("decorated_pot"),
    Fix::edit(3450, Chunk, merge_statuses),
    Fix::edit(3451, Chunk, forget_light),
    Fix::edit(3459, Level, lift_dragon_fight),
    Fix::edit(3564, BlockEntity, signs::drop_old_text).only(SIGNS),
    Fix::edit(3565, RandomSequences, wrap_sequences),
    Fix::edit(3566, Scoreboard, name_display_slots),
    Fix::edit(3568, Entity, effects::of_living),
    Fix::edit(3568, Player, effects::of_living),
    Fix::edit(3568, Entity, effects::of_potion).only("arrow"),
    Fix::edit(3568, Entity, effects::of_cloud).only("area_effect_cloud"),
    Fix::edit(3568, Entity, effects::of_mooshroom).only("mooshroom"),
    Fix::edit(3568, BlockEntity, effects::of_beacon).only("beacon"),
    Fix::edit(3568, Item, |item| item.compound_mut("tag").into_iter().for_each(effects::of_potion)).only(POTIONS),
    Fix::edit(3568, Item, effects::of_stew).only("suspicious_stew"),
    Fix::edit(3683, Entity, give_tnt_a_block).only("tnt"),
    Fix::rename_keys(3685, Entity, &[("Trident", "item")]).only("trident"),
    Fix::edit(3685, Entity, give_arrow_an_item).only("arrow spectral_arrow"),
];

fn adopt_experimental_biomes(settings: &mut Compound) {
    for source in settings.each_value("dimensions").filter_map(|dimension| dimension.at(&["generator", "biome_source"]))
    {
        if source.name("preset") == Some("overworld_update_1_20") {
            source.insert("preset", "minecraft:overworld");
        }
    }
}

fn merge_statuses(chunk: &mut Compound) {
    let merge = |holder: &mut Compound, key| {
        let merged = holder.name(key).map(|status| match status {
            "liquid_carvers" => "carvers",
            "heightmaps" => "spawn",
            other => other,
        });
        holder.insert_some(key, merged.map(namespaced));
    };
    merge(chunk, "Status");
    if let Some(retrogen) = chunk.compound_mut("below_zero_retrogen") {
        merge(retrogen, "target_status");
    }
}

fn lift_dragon_fight(level: &mut Compound) {
    if let Some(mut fight) = level.at(&["DimensionData", "1", "DragonFight"]).cloned() {
        pack_position(&mut fight, "ExitPortalLocation", "ExitPortalLocation");
        level.insert_absent("DragonFight", fight);
    }
}

fn wrap_sequences(file: &mut Compound) {
    let wrapped = file.take_compound("data").map(|sequences| compound! { "sequences": sequences });
    file.insert_some("data", wrapped);
}

fn name_display_slots(file: &mut Compound) {
    let Some(slots) = file.at(&["data", "DisplaySlots"]) else { return };
    let teams = super::recurring::TEAM_COLOURS.split(' ').map(|colour| format!("sidebar.team.{colour}"));
    for (number, name) in ["list", "sidebar", "below_name"].map(String::from).into_iter().chain(teams).enumerate() {
        slots.rename(&format!("slot_{number}"), &name);
    }
}

fn give_tnt_a_block(tnt: &mut Compound) {
    tnt.rename("Fuse", "fuse");
    tnt.insert("block_state", compound! { "Name": "minecraft:tnt" });
}

fn give_arrow_an_item(arrow: &mut Compound) {
    let id = match (arrow.name("id"), arrow.name("Potion")) {
        (Some("spectral_arrow"), _) => "minecraft:spectral_arrow",
        (_, None | Some("empty")) => "minecraft:arrow",
        _ => "minecraft:tipped_arrow",
    };
    arrow.insert("item", compound! { "id": id, "Count": 1 });
}
