//! Fixes of 1.16.

mod uuids;
mod world_settings;

use std::{collections::BTreeMap, mem};

use crate::Result;
use crate::nbt::{Compound, Number, Value, compound};
use crate::palette::Format;
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::legacy::section;
use crate::upgrade::{Kind, fix::Fix, run::Run};

const WALLS: &str = "andesite_wall brick_wall cobblestone_wall diorite_wall end_stone_brick_wall granite_wall \
    mossy_cobblestone_wall mossy_stone_brick_wall nether_brick_wall prismarine_wall red_nether_brick_wall \
    red_sandstone_wall sandstone_wall stone_brick_wall";

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(2501, Kind::BlockEntity, recipes_used).only("furnace smoker blast_furnace"),
    Fix::edit(2503, Kind::BlockState, wall_heights).only(WALLS),
    Fix::edit(2505, Kind::Entity, wrap_memories).only("villager"),
    Fix::edit(2511, Kind::Entity, uuids::thrower).only("egg ender_pearl experience_bottle snowball potion"),
    Fix::edit(2511, Kind::Entity, uuids::spitter).only("llama_spit"),
    Fix::edit(2511, Kind::Entity, uuids::shooter).only("arrow spectral_arrow trident"),
    Fix::edit(2511, Kind::Entity, potion_item).only("potion"),
    Fix::edit(2514, Kind::Entity, uuids::entity),
    Fix::edit(2514, Kind::Player, uuids::player),
    Fix::edit(2514, Kind::BlockEntity, uuids::conduit).only("conduit"),
    Fix::edit(2514, Kind::BlockEntity, uuids::skull).only("skull"),
    Fix::edit(2514, Kind::Item, uuids::item),
    Fix::edit(2514, Kind::Level, uuids::level),
    Fix::edit(2514, Kind::Raids, uuids::raids),
    Fix::edit(2516, Kind::Entity, uuids::gossips).only("villager zombie_villager"),
    Fix::edit(2518, Kind::BlockEntity, jigsaw_names).only("jigsaw"),
    Fix::edit(2518, Kind::BlockState, jigsaw_orientation).only("jigsaw"),
    Fix::replace(2523, Kind::Attribute, rename_attribute),
    Fix::try_edit(2527, Kind::Chunk, pad_words),
    Fix::edit(2529, Kind::Entity, restore_gravity).only("strider"),
    Fix::edit(2531, Kind::BlockState, extend_wire).only("redstone_wire"),
    Fix::edit(2533, Kind::Entity, widen_follow_range).only("villager"),
    Fix::edit(2535, Kind::Entity, turn_shulker).only("shulker"),
    Fix::edit(2537, Kind::Player, |player| name_dimension(player, "Dimension")),
    Fix::edit(2537, Kind::Map, |map| map.at(&["data"]).into_iter().for_each(|data| name_dimension(data, "dimension"))),
    Fix::edit(2538, Kind::Level, world_settings::gather),
    Fix::edit(2550, Kind::WorldGenSettings, world_settings::describe_dimensions),
    Fix::replace(2553, Kind::Biome, add_namespace),
    Fix::edit(2558, Kind::WorldGenSettings, world_settings::restore_dimensions),
];

fn recipes_used(furnace: &mut Compound) {
    let count = furnace.take_number("RecipesUsedSize").map_or(0, Number::int);
    if count <= 0 {
        return;
    }
    // The stated count is not trusted to bound the work; the keys that are there do.
    let mut slots = BTreeMap::<i32, [Option<Value>; 2]>::new();
    furnace.retain(|key, value| {
        let slot = ["RecipeLocation", "RecipeAmount"].iter().enumerate().find_map(|(field, prefix)| {
            let slot = key.as_str()?.strip_prefix(prefix)?.parse().ok()?;
            (0..count).contains(&slot).then_some((slot, field))
        });
        slot.map(|(slot, field)| slots.entry(slot).or_default()[field] = Some(value.clone())).is_none()
    });
    let used = slots.into_values().filter_map(|slot| match slot {
        [Some(Value::String(recipe)), amount] => Some((recipe, amount?.as_number()?.int())),
        _ => None,
    });
    furnace.insert("RecipesUsed", Compound::from_iter(used));
}

fn wall_heights(wall: &mut Compound) {
    let Some(properties) = wall.compound_mut("Properties") else { return };
    for side in ["north", "east", "south", "west"] {
        properties.insert_some(side, properties.str(side).map(|joined| if joined == "true" { "low" } else { "none" }));
    }
}

fn wrap_memories(villager: &mut Compound) {
    for (_, memory) in villager.at(&["Brain", "memories"]).into_iter().flat_map(Compound::iter_mut) {
        *memory = compound! { "value": mem::replace(memory, Value::Byte(0)) }.into();
    }
}

fn potion_item(potion: &mut Compound) {
    potion.rename("Potion", "Item");
    potion.child("Item");
}

fn jigsaw_names(jigsaw: &mut Compound) {
    let mut take = |key| jigsaw.remove(key).unwrap_or_else(|| "minecraft:empty".into());
    // The old key is misspelled in the game.
    let (name, pool) = (take("attachement_type"), take("target_pool"));
    jigsaw.extend([("name", name.clone()), ("target", name), ("pool", pool)]);
}

fn jigsaw_orientation(jigsaw: &mut Compound) {
    let Some(properties) = jigsaw.compound_mut("Properties") else { return };
    let orientation = match properties.remove("facing").as_ref().and_then(Value::as_str) {
        Some("down") => "down_south".into(),
        Some("up") => "up_north".into(),
        side => format!("{}_up", side.unwrap_or("north")),
    };
    properties.insert("orientation", orientation);
}

/// These names have no namespace, before or after.
fn rename_attribute(attribute: &mut Value, _: &mut Run) -> Result<()> {
    let name = match attribute.as_str().unwrap_or_default() {
        "generic.maxHealth" | "Max Health" => "generic.max_health",
        "zombie.spawnReinforcements" | "Spawn Reinforcements Chance" => "zombie.spawn_reinforcements",
        "horse.jumpStrength" | "Jump Strength" => "horse.jump_strength",
        "generic.followRange" | "Follow Range" => "generic.follow_range",
        "generic.knockbackResistance" | "Knockback Resistance" => "generic.knockback_resistance",
        "generic.movementSpeed" | "Movement Speed" => "generic.movement_speed",
        "generic.flyingSpeed" | "Flying Speed" => "generic.flying_speed",
        "generic.attackDamage" => "generic.attack_damage",
        "generic.attackKnockback" => "generic.attack_knockback",
        "generic.attackSpeed" => "generic.attack_speed",
        "generic.armorToughness" => "generic.armor_toughness",
        _ => return Ok(()),
    };
    *attribute = name.into();
    Ok(())
}

/// Packed values stop spanning two words.
fn pad_words(chunk: &mut Compound, _: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level") else { return Ok(()) };
    for stored in level.each("Sections") {
        let Some((palette, words)) = section::packed(stored).filter(|(palette, _)| palette.len() > 1) else { continue };
        let fills_words = Format::PaddedBlocks.bits(palette.len()).is_power_of_two();
        if !fills_words || words.len() != Format::PaddedBlocks.words(palette.len()) {
            let words = Format::PaddedBlocks.pack(palette.len(), &section::spanning_cells(stored)?)?;
            stored.insert("BlockStates", words);
        }
    }
    for (_, heightmap) in level.compound_mut("Heightmaps").into_iter().flat_map(Compound::iter_mut) {
        // The game makes a heightmap of any other length anew.
        if let Value::LongArray(words) = heightmap
            && words.len() == 36
        {
            *words = pad_heights(words);
        }
    }
    Ok(())
}

/// Spreads 256 values of 9 bits over words that hold 7 each, so 63 bits.
fn pad_heights(words: &[i64]) -> Vec<i64> {
    let word = |index: usize| u128::from(words.get(index).map_or(0, |&word| word as u64));
    let bits_from = |bit: usize| ((word(bit / 64 + 1) << 64 | word(bit / 64)) >> (bit % 64)) as i64 & i64::MAX;
    (0..37).map(|index| bits_from(index * 63)).collect()
}

fn restore_gravity(strider: &mut Compound) {
    if strider.flag("NoGravity") == Some(true) {
        strider.insert("NoGravity", false);
    }
}

/// Wire that joined nothing across an axis was drawn along the whole of it, which its state now says.
fn extend_wire(wire: &mut Compound) {
    let Some(properties) = wire.compound_mut("Properties") else { return };
    let axes = [["east", "west"], ["north", "south"]];
    let loose = axes.map(|sides| sides.iter().all(|side| properties.str(side).is_none_or(|joint| joint == "none")));
    for (sides, other_is_loose) in axes.into_iter().zip([loose[1], loose[0]]) {
        for side in sides {
            if other_is_loose && properties.str(side) == Some("none") {
                properties.insert(side, "side");
            }
        }
    }
}

fn widen_follow_range(villager: &mut Compound) {
    for attribute in villager.each("Attributes") {
        let base = attribute.number("Base").map(Number::double);
        if attribute.str("Name") == Some("generic.follow_range") && base == Some(16.0) {
            attribute.insert("Base", 48.0);
        }
    }
}

fn turn_shulker(shulker: &mut Compound) {
    if let Some(Value::Float(yaw)) = shulker.list_mut("Rotation").and_then(|rotation| rotation.first_mut()) {
        *yaw -= 180.0;
    }
}

fn name_dimension(holder: &mut Compound, key: &str) {
    let name = holder.int(key).map(|number| match number {
        -1 => "minecraft:the_nether",
        1 => "minecraft:the_end",
        _ => "minecraft:overworld",
    });
    holder.insert_some(key, name);
}

/// The criteria of advancements named biomes without one.
fn add_namespace(biome: &mut Value, _: &mut Run) -> Result<()> {
    if let Some(name) = biome.as_str() {
        *biome = namespaced(name).into();
    }
    Ok(())
}
