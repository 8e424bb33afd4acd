//! Fixes of 26.1 to 26.3.

use super::recurring::{SIGNS, explorer_maps, reset_blending};
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::Kind::{BlockEntity, BlockState, Chunk, Components, Entity, Item, Structure};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(4763, Entity, |villager| _ = villager.insert("VillagerDataFinalized", true))
        .only("villager zombie_villager"),
    Fix::try_edit(4882, Chunk, reset_blending),
    Fix::edit(4885, Chunk, drop_beds),
    Fix::edit(4885, Structure, |template| template.each("blocks").for_each(|block| drop_bed(block, "nbt"))),
    Fix::edit(4885, Components, |components| drop_bed(components, "minecraft:block_entity_data")),
    Fix::edit(4885, Entity, |block| drop_bed(block, "TileEntityData")).only("falling_block"),
    Fix::edit(4996, Components, |components| name_pot_sides(components, "minecraft:pot_decorations")),
    Fix::edit(4996, BlockEntity, name_sides_of_placed_pot).only("decorated_pot").step(1),
    Fix::try_edit(4997, Chunk, reset_blending),
    Fix::edit(5002, BlockEntity, |sign| _ = sign.insert("allow_op_features", true)).only(SIGNS),
    Fix::rename_keys(5006, BlockState, &[("Name", "id"), ("Properties", "properties")]),
    Fix::edit(5007, Components, split_swing_animation),
    Fix::edit(5008, Item, split_explorer_maps).only("filled_map"),
    Fix::remove_keys(5008, Components, &["minecraft:map_color"]),
    Fix::edit(5009, Chunk, narrow_blending_heights),
    Fix::edit(5009, Entity, forget_temptation),
    Fix::edit(5013, Chunk, merge_terrain_statuses),
    Fix::remove_keys(5014, Components, &["minecraft:block_transformer"]),
    Fix::edit(5016, Item, rename_blank_treasure_map).only("map"),
];

fn is_bed(block_entity: &Value) -> bool {
    block_entity.as_compound().and_then(|block| block.name("id")) == Some("bed")
}

fn drop_beds(chunk: &mut Compound) {
    if let Some(block_entities) = chunk.list_mut("block_entities") {
        block_entities.retain(|block_entity| !is_bed(block_entity));
    }
}

fn drop_bed(holder: &mut Compound, key: &str) {
    if holder.get(key).is_some_and(is_bed) {
        holder.remove(key);
    }
}

fn name_pot_sides(holder: &mut Compound, key: &str) {
    let Some(sherds) = holder.list(key) else { return };
    let side = |(index, side)| {
        let id = sherds.get(index).and_then(Value::as_str).unwrap_or("minecraft:brick");
        (!id.is_empty()).then(|| (side, compound! { "id": id }))
    };
    let sides: Option<Compound> = ["back", "left", "right", "front"].into_iter().enumerate().map(side).collect();
    holder.insert_some(key, sides);
}

fn name_sides_of_placed_pot(pot: &mut Compound) {
    pot.insert_absent("sherds", Value::List(Vec::new()));
    name_pot_sides(pot, "sherds");
}

fn split_swing_animation(components: &mut Compound) {
    if let Some(animation) = components.remove("minecraft:swing_animation") {
        components.insert("minecraft:attack_animation", animation.clone());
        components.insert("minecraft:interact_animation", animation);
    }
}

fn has_stock_name(components: &Compound, key: &str) -> bool {
    components.compound("minecraft:item_name").is_some_and(|name| name.len() == 1 && name.str("translate") == Some(key))
}

fn split_explorer_maps(map: &mut Compound) {
    let Some(goal) = map.at(&["components", "minecraft:map_decorations", "+"]) else { return };
    let Some([_, item, name]) = explorer_maps().find(|row| goal.name("type") == Some(row[0])) else { return };
    map.insert("id", namespaced(item));
    let components = map.child("components");
    if has_stock_name(components, name) {
        components.remove("minecraft:item_name");
    }
}

fn rename_blank_treasure_map(map: &mut Compound) {
    if let Some(components) = map.compound_mut("components")
        && has_stock_name(components, "filled_map.buried_treasure")
    {
        components.insert("minecraft:item_name", compound! { "translate": "item.minecraft.buried_treasure_map" });
    }
}

/// The largest number stands for an unknown height.
fn narrow_blending_heights(chunk: &mut Compound) {
    for height in
        chunk.compound_mut("blending_data").and_then(|blending| blending.list_mut("heights")).into_iter().flatten()
    {
        let known = height.as_number().filter(|height| height.double() != f64::MAX);
        *height = known.map_or(f32::MAX, |height| height.float()).into();
    }
}

fn forget_temptation(mob: &mut Compound) {
    if let Some(memories) = mob.at(&["Brain", "memories"]) {
        memories.remove("minecraft:is_tempted");
    }
}

/// Noise, surface and carving become one step. Terrain that was partway through them is made again.
fn merge_terrain_statuses(chunk: &mut Compound) {
    let status_was_partway = merge_status(chunk, "Status");
    let target_was_partway =
        chunk.compound_mut("below_zero_retrogen").map(|retrogen| merge_status(retrogen, "target_status"));
    if !status_was_partway && target_was_partway != Some(true) {
        return;
    }
    chunk.remove_all(&["Heightmaps", "blending_data"]);
    let keeps_old_terrain = target_was_partway == Some(false);
    for section in chunk.each("sections") {
        if !keeps_old_terrain || section.int("Y").is_some_and(|y| y < 0) {
            section.remove("block_states");
        }
    }
}

/// Returns whether it was partway.
fn merge_status(holder: &mut Compound, key: &str) -> bool {
    let (status, partway) = match holder.name(key).unwrap_or("empty") {
        "noise" | "surface" => ("biomes", true),
        "carvers" => ("terrain", false),
        other => (other, false),
    };
    holder.insert(key, namespaced(status));
    partway
}
