//! Where world-transmuter departs from the game. Each function allows for one thing, and no more.

use std::collections::HashMap;

use chunkproof::nbt::{Compound, Value};
use chunkproof::palette::Format;
use chunkproof::upgrade::Kind;

use crate::legacy::{at, compounds, upgrade_chunk};

/// At 1466 the game makes a chunk that is unpopulated or unlit `empty`; the port chooses a later status.
pub fn upgrade_with_its_status(chunk: Compound) -> Compound {
    let is_set = |key| at(&chunk, key).map(|flag| flag.as_number().unwrap().boolean());
    let status = match (is_set("Level.TerrainPopulated"), is_set("Level.LightPopulated")) {
        (Some(false), _) => "carved",
        (Some(true), Some(false)) => "decorated",
        _ => return upgrade_chunk(chunk, 3955).unwrap(),
    };
    let mut chunk = upgrade_chunk(chunk, 1466).unwrap();
    assert_eq!(chunk.compound_mut("Level").unwrap().insert("Status", status), Some("empty".into()));
    upgrade_chunk(chunk, 3955).unwrap()
}

/// Each way is allowed for only in chunks that took the fix in question.
pub fn allow_for_its_ways(old: &Compound, ours: &mut Compound, theirs: &mut Compound) {
    let took = |fix| Kind::Chunk.version_of(old).0 < fix;
    if took(1125) {
        bed_positions(theirs);
    }
    if took(1451) {
        collars(theirs);
    }
    if took(1496) {
        leaf_distances(ours);
        sides(old, ours, theirs);
    }
    if took(2523) {
        attribute_namespaces(theirs);
    }
    if took(2832) {
        section_lists(old, ours, theirs);
        bedrock_holes(theirs);
        top_sections(old, ours);
        start_biomes(ours, theirs);
    }
    if took(2841) {
        fluid_ticks(ours, theirs);
    }
}

fn each<'a>(parent: &'a mut Compound, key: &str) -> impl Iterator<Item = &'a mut Compound> + use<'a> {
    parent.list_mut(key).into_iter().flatten().filter_map(Value::as_compound_mut)
}

/// It swaps y and z within the section, so its block entities are not where the beds are.
fn bed_positions(theirs: &mut Compound) {
    for bed in each(theirs, "block_entities").filter(|bed| bed.str("id") == Some("minecraft:bed")) {
        let (y, z) = (bed.int("y").unwrap(), bed.int("z").unwrap());
        bed.extend([("y", y & !15 | z & 15), ("z", z & !15 | y & 15)]);
    }
}

/// It leaves out the reversal of collar colours, which it holds to be the game's mistake.
fn collars(theirs: &mut Compound) {
    for wolf in each(theirs, "entities").filter(|wolf| wolf.str("id") == Some("minecraft:wolf")) {
        wolf.insert("CollarColor", 15 - wolf.int("CollarColor").unwrap() as i8);
    }
}

/// It leaves every leaf at distance 7, even beside a log. Ours are held to the rule, then made 7 too.
fn leaf_distances(ours: &mut Compound) {
    let mut distances = HashMap::new();
    for section in compounds(ours, "sections") {
        let Some(Value::LongArray(words)) = at(section, "block_states.data") else { continue };
        let distance = |state: &Compound| match state.str("Name").unwrap().rsplit_once('_') {
            Some((_, "log" | "wood")) => Some(0),
            _ => at(state, "Properties.distance")?.as_str()?.parse::<i32>().ok(),
        };
        let palette: Vec<_> = compounds(section.compound("block_states").unwrap(), "palette").map(distance).collect();
        for (cell, index) in (0..).zip(Format::Blocks.unpack(palette.len(), words).unwrap()) {
            let pos = (cell & 15, section.int("Y").unwrap() * 16 + (cell >> 8), cell >> 4 & 15);
            distances.extend(palette[usize::from(index)].map(|distance| (pos, distance)));
        }
    }
    for (&(x, y, z), &distance) in distances.iter().filter(|(_, distance)| **distance > 0) {
        let around = [(x - 1, y, z), (x + 1, y, z), (x, y - 1, z), (x, y + 1, z), (x, y, z - 1), (x, y, z + 1)];
        assert_eq!(distance, around.iter().filter_map(|pos| distances.get(pos)).fold(7, |least, n| least.min(n + 1)));
    }
    let states =
        each(ours, "sections").flat_map(|section| each(section.compound_mut("block_states").unwrap(), "palette"));
    for properties in states.filter_map(|state| state.compound_mut("Properties")) {
        properties.get_mut("distance").into_iter().for_each(|distance| *distance = "7".into());
    }
}

/// The edges that it finds for leaves replace those that the flattening found, where the game joins them.
fn sides(old: &Compound, ours: &Compound, theirs: &mut Compound) {
    let sides = |chunk, path| at(chunk, path).unwrap().as_number().unwrap().byte();
    let flattened = upgrade_chunk(old.clone(), 1451).unwrap();
    let joined = sides(&flattened, "Level.UpgradeData.Sides") | sides(theirs, "UpgradeData.Sides");
    assert_eq!(sides(ours, "UpgradeData.Sides"), joined);
    theirs.compound_mut("UpgradeData").unwrap().insert("Sides", joined);
}

/// Its new names for attributes have a namespace, which means the same.
fn attribute_namespaces(theirs: &mut Compound) {
    for attribute in each(theirs, "entities").flat_map(|entity| each(entity, "attributes")) {
        attribute.insert("id", attribute.str("id").unwrap().trim_start_matches("minecraft:").to_owned());
    }
}

/// It pads `Lights`, which the game does not, and makes no padded list where there was none, which the game does.
fn section_lists(old: &Compound, ours: &mut Compound, theirs: &mut Compound) {
    if let Some(lights) = at(old, "Level.Lights") {
        assert_eq!(&theirs.list("Lights").unwrap()[4..20], lights.as_list().unwrap());
        theirs.insert("Lights", lights.clone());
    }
    for key in ["LiquidsToBeTicked", "PostProcessing", "ToBeTicked"] {
        if !theirs.contains(key) && ours.list(key) == Some(&vec![Value::List(Vec::new()); 8]) {
            ours.remove(key);
        }
    }
}

/// It always writes four words. Java's bit sets leave off those at the end that are 0.
fn bedrock_holes(theirs: &mut Compound) {
    let holes = theirs.compound_mut("below_zero_retrogen").and_then(|retrogen| retrogen.get_mut("missing_bedrock"));
    if let Some(Value::LongArray(words)) = holes {
        while words.pop_if(|word| *word == 0).is_some() {}
    }
}

/// It gives a chunk with no biomes only 16 of the overworld's 24 sections.
fn top_sections(old: &Compound, ours: &mut Compound) {
    if at(old, "Level.Biomes").is_none_or(|biomes| *biomes == Value::IntArray(Vec::new())) {
        ours.list_mut("sections").unwrap().retain(|section| section.as_compound().unwrap().int("Y") < Some(12));
    }
}

/// It does not rename the biome of a structure's start, which nothing has read since 1.15.
fn start_biomes(ours: &mut Compound, theirs: &mut Compound) {
    for chunk in [ours, theirs] {
        let starts = chunk.compound_mut("structures").and_then(|structures| structures.compound_mut("starts"));
        for (_, start) in starts.into_iter().flat_map(Compound::iter_mut) {
            start.as_compound_mut().unwrap().remove("biome");
        }
    }
}

/// It looks for `LiquidTicks` as a compound, so the list keeps its old name and no later fix sees it.
fn fluid_ticks(ours: &mut Compound, theirs: &mut Compound) {
    if !theirs.rename("LiquidTicks", "fluid_ticks") {
        return;
    }
    let upgrade_data = ours.compound_mut("UpgradeData");
    if upgrade_data.is_some_and(|data| data.remove("neighbor_fluid_ticks").is_some() && data.is_empty()) {
        ours.remove("UpgradeData");
    }
}
