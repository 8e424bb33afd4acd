//! A world's seed and type become a description of each dimension's generator.

use std::mem;

use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::edit::{Edit, namespaced};

const KEYS: [&str; 7] = [
    "RandomSeed",
    "generatorName",
    "generatorOptions",
    "generatorVersion",
    "legacy_custom_options",
    "MapFeatures",
    "BonusChest",
];

pub(super) fn gather(level: &mut Compound) {
    let moved = level.extract(&KEYS.map(|key| (key, key)));
    level.child("WorldGenSettings").extend(moved);
}

pub(super) fn describe_dimensions(settings: &mut Compound) {
    let mut old = mem::take(settings);
    let seed = old.number("RandomSeed").map_or(0, Number::long);
    let name = old.str("generatorName").unwrap_or_default().to_lowercase();
    let generator = match name.as_str() {
        "flat" => flat(old.take_compound("generatorOptions")),
        "buffet" => buffet(seed, old.take_compound("generatorOptions").unwrap_or_default()),
        "debug_all_block_states" => compound! { "type": "minecraft:debug" },
        "default" if old.int("generatorVersion").unwrap_or(0) == 0 => layered(seed, "default_1_1"),
        other => layered(seed, other),
    };
    *settings = compound! {
        "seed": seed,
        "generate_features": old.flag("MapFeatures").unwrap_or(true),
        "bonus_chest": old.flag("BonusChest").unwrap_or(false),
        "dimensions": dimensions(seed, generator),
    };
    let customized = old.str("generatorOptions").filter(|_| name == "customized");
    settings.insert_some("legacy_custom_options", old.str("legacy_custom_options").or(customized));
}

pub(super) fn restore_dimensions(settings: &mut Compound) {
    if settings.compound("dimensions").is_none_or(Compound::is_empty) {
        let seed = settings.number("seed").map_or(0, Number::long);
        settings.insert("dimensions", dimensions(seed, layered(seed, "default")));
    }
}

fn dimensions(seed: i64, overworld: Compound) -> Compound {
    let has_roof = overworld.name("settings") == Some("caves");
    let nether = compound! { "type": "minecraft:multi_noise", "seed": seed, "preset": "minecraft:nether" };
    let end = compound! { "type": "minecraft:the_end", "seed": seed };
    let dimension = |kind: &str, generator: Compound| compound! { "type": namespaced(kind), "generator": generator };
    compound! {
        "minecraft:overworld": dimension(if has_roof { "overworld_caves" } else { "overworld" }, overworld),
        "minecraft:the_nether": dimension("the_nether", noise(seed, "nether", nether)),
        "minecraft:the_end": dimension("the_end", noise(seed, "end", end)),
    }
}

fn noise(seed: i64, settings: &str, biomes: Compound) -> Compound {
    compound! { "type": "minecraft:noise", "seed": seed, "settings": namespaced(settings), "biome_source": biomes }
}

fn layered(seed: i64, world_type: &str) -> Compound {
    let large = world_type == "largebiomes";
    let mut biomes = compound! { "type": "minecraft:vanilla_layered", "seed": seed, "large_biomes": large };
    biomes.insert_some("legacy_biome_init_layer", (world_type == "default_1_1").then_some(true));
    noise(seed, if world_type == "amplified" { "amplified" } else { "overworld" }, biomes)
}

fn buffet(seed: i64, mut options: Compound) -> Compound {
    let mut biomes = options.take_compound("biome_source").unwrap_or_else(|| compound! { "type": "minecraft:fixed" });
    if biomes.name("type") == Some("fixed") {
        let chosen = biomes.take_compound("options").and_then(|mut options| options.take_list("biomes"));
        biomes.insert("biome", chosen.and_then(|list| list.into_iter().next()).unwrap_or("minecraft:ocean".into()));
    }
    match options.compound("chunk_generator").and_then(|generator| generator.name("type")) {
        Some(terrain @ ("caves" | "floating_islands")) => noise(seed, terrain, biomes),
        _ => noise(seed, "overworld", biomes),
    }
}

fn flat(options: Option<Compound>) -> Compound {
    let structures = match &options {
        Some(options) => flat_structures(options.compound("structures").unwrap_or(&Compound::new())),
        None => compound! {
            "structures": compound! { "minecraft:village": placement("village", None) },
            "stronghold": stronghold(&Compound::new()),
        },
    };
    let mut options = options.unwrap_or_default();
    let layers = options.take_list("layers").unwrap_or_else(|| {
        let layer = |(height, block): (i32, &str)| compound! { "height": height, "block": namespaced(block) }.into();
        [(1, "bedrock"), (2, "dirt"), (1, "grass_block")].map(layer).into()
    });
    let biome = options.str("biome").unwrap_or("minecraft:plains");
    let settings = compound! { "structures": structures, "layers": layers, "biome": biome };
    compound! { "type": "minecraft:flat", "settings": settings }
}

/// The game carries a structure over only if the old options set its distance, or some option of a stronghold.
fn flat_structures(old: &Compound) -> Compound {
    const SPACED: [(&str, &str, &str, i32); 6] = [
        ("village", "distance", "village", 9),
        ("biome_1", "distance", "desert_pyramid igloo jungle_pyramid swamp_hut pillager_outpost", 9),
        ("endcity", "distance", "endcity", 1),
        ("mansion", "distance", "mansion", 1),
        ("oceanmonument", "separation", "monument", 1),
        ("oceanmonument", "spacing", "monument", 1),
    ];
    let mut placed = Compound::new();
    for (feature, option, structures, least) in SPACED {
        let Some(spacing) = old.compound(feature).and_then(|options| options.get(option)) else { continue };
        for structure in structures.split(' ') {
            placed.insert(namespaced(structure), placement(structure, parse(spacing).map(|n| n.max(least))));
        }
    }
    let mut structures = compound! { "structures": placed };
    structures.insert_some("stronghold", old.compound("stronghold").filter(|set| !set.is_empty()).map(stronghold));
    structures
}

fn parse(option: &Value) -> Option<i32> {
    option.as_str()?.parse().ok()
}

fn placement(structure: &str, spacing: Option<i32>) -> Compound {
    let (usual, separation, salt) = match structure {
        "village" => (32, 8, 10_387_312),
        "desert_pyramid" => (32, 8, 14_357_617),
        "igloo" => (32, 8, 14_357_618),
        "jungle_pyramid" => (32, 8, 14_357_619),
        "swamp_hut" => (32, 8, 14_357_620),
        "pillager_outpost" => (32, 8, 165_745_296),
        "monument" => (32, 5, 10_387_313),
        "endcity" => (20, 11, 10_387_313),
        _mansion => (80, 20, 10_387_319),
    };
    compound! { "spacing": spacing.unwrap_or(usual), "separation": separation, "salt": salt }
}

fn stronghold(options: &Compound) -> Compound {
    let option = |(key, usual)| (key, options.get(key).and_then(parse).map_or(usual, |n| n.max(1)));
    [("distance", 32), ("spread", 3), ("count", 128)].map(option).into_iter().collect()
}
