//! Fixes of 1.19 to 1.19.4.

use std::mem;

use super::recurring::{POTIONS, numbered, remove_light_arrays, reset_blending};
use crate::Result;
use crate::nbt::{Compound, NbtString, Value};
use crate::upgrade::Kind::{Advancements, BlockEntity, Chunk, Entity, Item, Player, PoiChunk};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::legacy::items;
use crate::upgrade::{fix::Fix, run::Run};

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(3077, Chunk, drop_stale_light),
    Fix::edit(3086, Entity, |cat| name_variant(cat, "CatType", CATS)).only("cat"),
    Fix::edit(3086, Advancements, |progress| rename_cat_criteria(progress, cat_of_texture)),
    Fix::edit(3087, Entity, |frog| name_variant(frog, "Variant", "temperate warm cold")).only("frog"),
    Fix::try_edit(3088, Chunk, reset_blending),
    Fix::rename_keys(3090, Entity, &[("Motive", "variant"), ("Facing", "facing")]).only("painting"),
    Fix::edit(3093, Entity, |goat| goat.extend([("HasLeftHorn", true), ("HasRightHorn", true)])).only("goat"),
    Fix::edit(3094, Item, name_horn_sound).only("goat_horn"),
    Fix::edit(3097, Item, drop_filtered_pages).only("writable_book written_book"),
    Fix::remove_keys(3097, BlockEntity, &["FilteredText1", "FilteredText2", "FilteredText3", "FilteredText4"])
        .only("sign"),
    Fix::edit(3097, Entity, |cat| cat.insert_some("variant", cat.str("variant").and_then(shorthair))).only("cat"),
    Fix::edit(3097, Advancements, |progress| rename_cat_criteria(progress, shorthair)),
    Fix::edit(3097, PoiChunk, drop_jobless_sites),
    Fix::try_edit(3108, Chunk, blend_only_overworld),
    Fix::edit(3209, Item, choose_spawn_egg).only("pig_spawn_egg"),
    Fix::edit(3322, Entity, time_effects),
    Fix::edit(3322, Player, time_effects),
    Fix::edit(3322, Item, |potion| potion.compound_mut("tag").into_iter().for_each(time_effects)).only(POTIONS),
];

const CATS: &str = "tabby black red siamese british calico persian ragdoll white jellie all_black";

fn drop_stale_light(chunk: &mut Compound) {
    if chunk.flag("isLightOn") != Some(true) {
        remove_light_arrays(chunk);
    }
}

/// The number stays behind.
fn name_variant(animal: &mut Compound, key: &str, names: &'static str) {
    animal.insert_some("variant", animal.int(key).map(|number| namespaced(numbered(names, number))));
}

fn cat_of_texture(texture: &str) -> Option<String> {
    let file = texture.strip_prefix("textures/entity/cat/")?.strip_suffix(".png")?;
    let cat = if file == "british_shorthair" { "british" } else { file };
    CATS.split(' ').any(|known| known == cat).then(|| namespaced(cat))
}

fn shorthair(cat: &str) -> Option<String> {
    (bare(cat) == "british").then(|| namespaced("british_shorthair"))
}

fn rename_cat_criteria(progress: &mut Compound, rename: fn(&str) -> Option<String>) {
    let Some(criteria) = progress.at(&["minecraft:husbandry/complete_catalogue", "criteria"]) else { return };
    let renamed = |name: NbtString| name.as_str().and_then(rename).map_or(name, NbtString::from);
    *criteria = mem::take(criteria).into_iter().map(|(name, time)| (renamed(name), time)).collect();
}

fn name_horn_sound(horn: &mut Compound) {
    let Some(tag) = horn.compound_mut("tag") else { return };
    let number = tag.take_number("SoundVariant").map_or(0, |number| number.int());
    let sound = numbered("ponder sing seek feel admire call yearn dream", number);
    tag.insert("instrument", format!("minecraft:{sound}_goat_horn"));
}

fn drop_filtered_pages(book: &mut Compound) {
    if let Some(tag) = book.compound_mut("tag") {
        tag.remove_all(&["filtered_title", "filtered_pages"]);
    }
}

fn drop_jobless_sites(chunk: &mut Compound) {
    let jobless = |record: &Value| {
        matches!(record.as_compound().and_then(|site| site.name("type")), Some("unemployed" | "nitwit"))
    };
    for records in chunk.each_value("Sections").filter_map(|section| section.list_mut("Records")) {
        records.retain(|record| !jobless(record));
    }
}

fn blend_only_overworld(chunk: &mut Compound, run: &mut Run) -> Result<()> {
    if chunk.contains("blending_data") && !run.in_overworld()? {
        chunk.remove("blending_data");
    }
    Ok(())
}

/// Mobs without an egg of their own had been left with the pig's.
fn choose_spawn_egg(egg: &mut Compound) {
    let own = egg.at(&["tag", "EntityTag"]).and_then(|mob| mob.name("id")).and_then(items::own_spawn_egg);
    egg.insert_some("id", own);
}

fn time_effects(holder: &mut Compound) {
    for key in ["Effects", "ActiveEffects", "CustomPotionEffects"] {
        for effect in holder.each(key) {
            let duration = effect.int("Duration").unwrap_or(-1);
            let Some(factor) = effect.compound_mut("FactorCalculationData") else { continue };
            let changed = factor.take_number("effect_changed_timestamp").map_or(-1, |number| number.int());
            factor.insert("ticks_active", changed.wrapping_sub(duration));
        }
    }
}
