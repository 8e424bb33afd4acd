//! The options of a world's generator, which were a string: `3;minecraft:bedrock,2*minecraft:dirt;1;village`.

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::json::Json;
use crate::upgrade::legacy::{biomes, blocks};
use crate::upgrade::{UnknownIds, run::Run};
use crate::{Error, Result};

const CLASSIC: &str = "minecraft:bedrock,2*minecraft:dirt,minecraft:grass_block;1;village";

fn is_generator(level: &Compound, name: &str) -> bool {
    level.str("generatorName").is_some_and(|generator| generator.eq_ignore_ascii_case(name))
}

/// The leading format number goes, and the layers get flattened names.
pub(super) fn name_layers(level: &mut Compound, run: &mut Run) -> Result<()> {
    let Some(options) = level.str("generatorOptions").filter(|_| is_generator(level, "flat")) else { return Ok(()) };
    let (format, rest) = options.split_once(';').map_or((0, options), |(n, rest)| (n.parse().unwrap_or(0), rest));
    let named = if options.is_empty() || !(0..=3).contains(&format) {
        CLASSIC.into()
    } else {
        let (layers, features) = rest.split_at(rest.find(';').unwrap_or(rest.len()));
        let layers: Vec<_> = layers.split(',').map(|layer| name_layer(layer, format, &mut run.unknown_ids)).collect();
        layers.join(",") + features
    };
    level.insert("generatorOptions", named);
    Ok(())
}

fn name_layer(layer: &str, format: i32, unknown_ids: &mut UnknownIds) -> String {
    let number = |text: &str| text.parse::<i32>().unwrap_or(0);
    let counted = layer.split_once(if format == 3 { '*' } else { 'x' });
    let (height, block) = counted.map_or((1, layer), |(height, block)| (number(height), block));
    let with_data = block.rsplit_once(':').and_then(|(block, data)| Some((block, data.parse().ok()?)));
    let (block, data) = with_data.unwrap_or((block, 0));
    // Format 3 has names, but 1.8 reads numbers there too.
    let block = if format == 3 && block.parse::<i32>().is_err() { Value::from(block) } else { number(block).into() };
    let state = blocks::from_id_or_name(Some(&block), data, unknown_ids);
    let name = state.str("Name").unwrap_or_default();
    if height == 1 { name.into() } else { format!("{height}*{name}") }
}

/// The string becomes a compound.
pub(super) fn parse_options(level: &mut Compound, _: &mut Run) -> Result<()> {
    let text = level.str("generatorOptions");
    if is_generator(level, "flat") && level.compound("generatorOptions").is_none() {
        level.insert("generatorOptions", flat_options(text.filter(|text| !text.is_empty()).unwrap_or(CLASSIC)));
    } else if let Some(text) = text.filter(|text| is_generator(level, "buffet") && !text.is_empty()) {
        let json = Json::parse_lenient(text).ok_or_else(|| Error::malformed("generatorOptions is not JSON"))?;
        level.insert("generatorOptions", json.into_reversible_nbt());
    }
    Ok(())
}

fn flat_options(text: &str) -> Compound {
    let mut parts = text.split(';');
    let layers: Option<Vec<_>> = parts.next().unwrap_or_default().split(',').map(layer).collect();
    // One bad layer spoils the whole string.
    let (biome, structures) = if layers.is_some() { (parts.next(), parts.next()) } else { (None, Some("")) };
    let biome = match biome.and_then(|number| number.parse().ok()) {
        Some(8) => "minecraft:nether",
        Some(number @ ..=167) => biomes::name(number),
        _ => "minecraft:plains",
    };
    let structures = structures.unwrap_or("village").to_lowercase();
    let structures: Compound = structures.split(',').filter_map(structure).collect();
    compound! { "layers": layers.unwrap_or_default(), "biome": biome, "structures": structures }
}

fn layer(text: &str) -> Option<Value> {
    let (height, block) = text.split_once('*').unwrap_or(("1", text));
    Some(compound! { "height": height.parse::<i32>().ok()?, "block": block }.into())
}

/// Reads `village` or `village(size=1 distance=9)`.
fn structure(text: &str) -> Option<(&str, Compound)> {
    let (name, settings) = text.split_once('(').unwrap_or((text, ""));
    let settings = settings.strip_suffix(')').unwrap_or_default().split(' ').filter_map(|pair| pair.split_once('='));
    (!name.is_empty()).then(|| (name, settings.collect()))
}
