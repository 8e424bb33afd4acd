//! Fixes of 1.13: the flattening, and what followed it.

mod chunks;
mod flat_world;
mod flatten_chunk;
mod flatten_ids;
mod leaves;
mod neighbours;
mod statistics;
mod structures;

use crate::Result;
use crate::nbt::{Compound, Number, Value};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::legacy::text;
use crate::upgrade::{Kind, fix::Fix, run::Run, table};

const MINECARTS: &str =
    "minecart chest_minecart furnace_minecart tnt_minecart hopper_minecart spawner_minecart commandblock_minecart";
const THROWN: &str = "egg ender_pearl fireball potion small_fireball snowball wither_skull xp_bottle";

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(1450, Kind::BlockState, flatten_ids::state),
    Fix::try_edit(1451, Kind::Chunk, flatten_chunk::flatten).step(1),
    Fix::try_edit(1451, Kind::BlockEntity, flatten_ids::moved_block).only("piston").step(2),
    Fix::try_edit(1451, Kind::Entity, flatten_ids::falling_block).only("falling_block").step(3),
    Fix::try_edit(1451, Kind::Entity, flatten_ids::carried_block).only("enderman").step(3),
    Fix::try_edit(1451, Kind::Entity, flatten_ids::hit_block).only("arrow spectral_arrow").step(3),
    Fix::try_edit(1451, Kind::Entity, flatten_ids::displayed_block).only(MINECARTS).step(3),
    Fix::remove_keys(1451, Kind::Entity, &["inTile"]).only(THROWN).step(3),
    Fix::edit(1451, Kind::Item, flatten_ids::map_number).only("filled_map").step(3),
    Fix::replace(1451, Kind::BlockName, flatten_ids::block_name).step(4),
    Fix::edit(1451, Kind::Item, flatten_ids::item).step(4),
    Fix::edit(1451, Kind::Item, flatten_ids::spawn_egg).only("spawn_egg").step(5),
    Fix::edit(1451, Kind::Entity, reverse_collar).only("wolf").step(5),
    Fix::edit(1451, Kind::BlockEntity, reverse_banner_colours).only("banner").step(5),
    Fix::try_edit(1451, Kind::Level, flat_world::name_layers).step(5),
    Fix::edit(1451, Kind::Stats, statistics::group).step(6),
    Fix::edit(1451, Kind::Objective, statistics::rename_criterion).step(6),
    Fix::try_edit(1451, Kind::BlockEntity, flatten_ids::record).only("jukebox").step(6),
    Fix::try_edit(1451, Kind::StructureStart, structures::flatten_crops).step(7),
    Fix::edit(1451, Kind::Entity, trade_whole_pumpkins).only("villager").step(7),
    Fix::edit(1456, Kind::Entity, six_way_facing).only("item_frame"),
    Fix::edit(1458, Kind::Entity, |entity| name_unless(entity, "commandblock_minecart")),
    Fix::edit(1458, Kind::BlockEntity, |block_entity| name_unless(block_entity, "command_block")),
    Fix::edit(1458, Kind::Item, item_name),
    Fix::edit(1460, Kind::Entity, painting_motive).only("painting"),
    Fix::edit(1466, Kind::Chunk, chunks::give_status),
    Fix::edit(1474, Kind::Entity, undyed_shulker).only("shulker"),
    Fix::edit(1484, Kind::Chunk, chunks::rename_heightmaps),
    Fix::edit(1488, Kind::BlockEntity, text::wrap_custom_name).only("command_block"),
    Fix::edit(1488, Kind::Entity, text::wrap_custom_name).only("commandblock_minecart"),
    Fix::edit(1488, Kind::StructureStart, structures::drop_igloo_pieces),
    Fix::edit(1492, Kind::StructureStart, structures::rename_templates),
    Fix::try_edit(1494, Kind::Item, name_enchantments),
    Fix::try_edit(1496, Kind::Chunk, leaves::measure_distances),
    Fix::edit(1500, Kind::BlockEntity, |dummy| drop(dummy.insert("keepPacked", true))).only("DUMMY"),
    Fix::try_edit(1506, Kind::Level, flat_world::parse_options),
    Fix::replace(1510, Kind::EntityName, plain_entity_name),
    Fix::edit(1514, Kind::Objective, objective_display),
    Fix::edit(1514, Kind::Team, display_name),
    Fix::try_edit(1624, Kind::Chunk, chunks::mark_trapped_chests),
];

/// Dyes were counted from black, and now are from white.
fn reversed(colour: Number) -> i32 {
    15i32.wrapping_sub(colour.int())
}

fn reverse_collar(wolf: &mut Compound) {
    wolf.insert_some("CollarColor", wolf.number("CollarColor").map(|colour| reversed(colour) as i8));
}

fn reverse_banner_colours(banner: &mut Compound) {
    banner.insert_some("Base", banner.number("Base").map(reversed));
    for pattern in banner.each("Patterns") {
        pattern.insert_some("Color", pattern.number("Color").map(reversed));
    }
}

fn trade_whole_pumpkins(villager: &mut Compound) {
    for trade in villager.compound_mut("Offers").into_iter().flat_map(|offers| offers.each("Recipes")) {
        for key in ["buy", "buyB", "sell"] {
            if let Some(item) = trade.compound_mut(key).filter(|item| item.name("id") == Some("carved_pumpkin")) {
                item.insert("id", "minecraft:pumpkin");
            }
        }
    }
}

fn six_way_facing(frame: &mut Compound) {
    let facing: i8 = match frame.number("Facing").map_or(0, Number::byte) {
        0 => 3,
        1 => 4,
        3 => 5,
        _ => 2,
    };
    frame.insert("Facing", facing);
}

fn name_unless(named: &mut Compound, later: &str) {
    if named.name("id") != Some(later) {
        text::wrap_custom_name(named);
    }
}

fn item_name(item: &mut Compound) {
    item.at(&["tag", "display"]).and_then(|display| display.get_mut("Name")).into_iter().for_each(text::wrap);
}

fn painting_motive(painting: &mut Compound) {
    let Some(motive) = painting.str("Motive").map(str::to_lowercase) else { return };
    let motive = match motive.as_str() {
        "donkeykong" => "donkey_kong",
        "burningskull" => "burning_skull",
        "skullandroses" => "skull_and_roses",
        other => other,
    };
    painting.insert("Motive", namespaced(motive));
}

fn undyed_shulker(shulker: &mut Compound) {
    if shulker.int("Color") == Some(10) {
        shulker.insert("Color", 16i8);
    }
}

fn name_enchantments(item: &mut Compound, run: &mut Run) -> Result<()> {
    let Some(tag) = item.compound_mut("tag") else { return Ok(()) };
    for list in ["ench", "StoredEnchantments"] {
        for enchantment in tag.each(list) {
            let Some(id) = enchantment.int("id") else { continue };
            let name = table::look_up(include_str!("../../tables/enchantment_numbers.tsv"), &id.to_string());
            if name.is_none() {
                run.unknown_ids.add("enchantment", id, 1);
            }
            enchantment.insert("id", name.map_or_else(|| "null".into(), namespaced));
        }
    }
    tag.rename("ench", "Enchantments");
    Ok(())
}

/// The criteria of advancements had no namespace, and those for breeding had a prefix.
fn plain_entity_name(value: &mut Value, _: &mut Run) -> Result<()> {
    if let Some(name) = value.as_str().map(bare) {
        *value = namespaced(name.strip_prefix("bred_").unwrap_or(name)).into();
    }
    Ok(())
}

fn display_name(named: &mut Compound) {
    named.get_mut("DisplayName").into_iter().for_each(text::wrap);
}

fn objective_display(objective: &mut Compound) {
    display_name(objective);
    let is_health = objective.str("CriteriaName") == Some("health");
    objective.insert_absent("RenderType", if is_health { "hearts" } else { "integer" });
}
