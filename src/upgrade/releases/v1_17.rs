//! Fixes of 1.17.

use crate::nbt::{Compound, Number, Value};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::{Kind, fix::Fix};

/// Some snapshots of 1.17 had the taller world of 1.18. This flag tells 1.18 whether a world has it already.
pub(super) const IS_TALL: &str = "has_increased_height_already";

pub(super) const FIXES: &[Fix] = &[
    Fix::edit(2679, Kind::BlockState, split_cauldron).only("cauldron"),
    Fix::edit(2693, Kind::WorldGenSettings, |settings| settings.insert_absent(IS_TALL, false)),
    Fix::edit(2701, Kind::StructureStart, name_features),
    Fix::edit(2702, Kind::Entity, arrow_pickup).only("arrow spectral_arrow trident"),
    Fix::edit(2707, Kind::WorldGenSettings, |settings| settings.insert_absent(IS_TALL, true)),
];

fn split_cauldron(cauldron: &mut Compound) {
    match cauldron.compound("Properties").and_then(|properties| properties.str("level")) {
        None | Some("0") => cauldron.remove("Properties"),
        Some(_) => cauldron.insert("Name", "minecraft:water_cauldron"),
    };
}

fn name_features(start: &mut Compound) {
    let is_jigsaw = |piece: &&mut Compound| {
        matches!(piece.name("id"), Some("jigsaw" | "nvi" | "pcp" | "bastionremnant" | "runtime"))
    };
    for element in start.each("Children").filter(is_jigsaw).filter_map(|piece| piece.compound_mut("pool_element")) {
        if element.name("element_type") == Some("feature_pool_element") {
            element.insert_some("feature", element.compound("feature").and_then(feature_name).map(namespaced));
        }
    }
}

/// The feature, among those that villages place, that a description is of.
fn feature_name(feature: &Compound) -> Option<&'static str> {
    // A list on the path stands for its first element.
    let setting = |path: &str| {
        let found = path.split('.').try_fold(feature.get("config")?, |value, key| match value {
            Value::List(list) => list.first()?.as_compound()?.get(key),
            _ => value.as_compound()?.get(key),
        });
        found?.as_str().map(bare)
    };
    let provider = setting("state_provider.type").unwrap_or_default();
    let block = match provider {
        "weighted_state_provider" => setting("state_provider.entries.data.Name"),
        _ => setting("state_provider.state.Name"),
    };
    let kind = feature.name("type").or(feature.name("name"))?;
    Some(match (kind, provider.split('_').next()?, block.unwrap_or_default()) {
        ("flower", ..) => "flower_plain",
        ("random_patch", "simple", "sweet_berry_bush") => "patch_berry_bush",
        ("random_patch", "simple", "cactus") => "patch_cactus",
        ("random_patch", "weighted", "grass" | "fern") => "patch_taiga_grass",
        ("block_pile", "weighted", "packed_ice" | "blue_ice") => "pile_ice",
        ("block_pile", "weighted", "pumpkin" | "jack_o_lantern") => "pile_pumpkin",
        ("block_pile", "simple" | "rotated", "hay_block") => "pile_hay",
        ("block_pile", "simple" | "rotated", "melon") => "pile_melon",
        ("block_pile", "simple" | "rotated", "snow") => "pile_snow",
        ("tree" | "normal_tree", ..) => match setting("foliage_placer.type")? {
            "acacia_foliage_placer" => "acacia",
            "pine_foliage_placer" => "pine",
            "spruce_foliage_placer" => "spruce",
            "blob_foliage_placer" if setting("leaves_provider.state.Name")? == "oak_leaves" => "oak",
            _ => return None,
        },
        _ => return None,
    })
}

fn arrow_pickup(arrow: &mut Compound) {
    if !arrow.contains("pickup") {
        let from_player = arrow.take_number("player").is_none_or(Number::boolean);
        arrow.insert("pickup", from_player);
    }
}
