//! Changes that the game made in more than one release.

use crate::Result;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::{Edit, bare};
use crate::upgrade::{json::Json, run::Run, table};

/// The items that hold a potion.
pub(super) const POTIONS: &str = "potion splash_potion lingering_potion tipped_arrow";

pub(super) const SIGNS: &str = "sign hanging_sign";

/// In the order of their numbers.
pub(super) const TEAM_COLOURS: &str = "black dark_blue dark_green dark_aqua dark_red dark_purple gold gray dark_gray blue green \
    aqua red light_purple yellow white";

pub(super) const OMINOUS_BANNER: &str = "block.minecraft.ominous_banner";

/// The chance that a mob drops a piece of its equipment.
pub(super) const DEFAULT_DROP_CHANCE: f32 = 0.085;

pub(super) const MODIFIER_OPERATIONS: &str = "add_value add_multiplied_base add_multiplied_total";

const DYES: &str =
    "white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black";

/// The name that a number stood for, in names separated by spaces. Out of range, the first.
pub(super) fn numbered(names: &'static str, number: i32) -> &'static str {
    let nth = |index| names.split_whitespace().nth(index);
    usize::try_from(number).ok().and_then(nth).or_else(|| nth(0)).unwrap_or_default()
}

/// A dye's name from its number.
pub(super) fn dye(number: i32) -> &'static str {
    numbered(DYES, number)
}

/// Marks generated overworld terrain as old, so that the game blends new terrain into it.
pub(super) fn reset_blending(chunk: &mut Compound, run: &mut Run) -> Result<()> {
    let has_terrain = |status| !matches!(status, "empty" | "structure_starts" | "structure_references" | "biomes");
    let before_deepening = || chunk.compound("below_zero_retrogen")?.name("target_status");
    let sections = match chunk.name("Status") {
        Some(status) if has_terrain(status) => Some((-4, 20)),
        Some(_) if before_deepening().is_some_and(has_terrain) => Some((0, 16)),
        _ => None,
    };
    chunk.remove("blending_data");
    if let Some((min, max)) = sections
        && run.in_overworld()?
    {
        chunk.insert("blending_data", compound! { "min_section": min, "max_section": max });
    }
    Ok(())
}

/// Has the game work out a chunk's light afresh.
pub(super) fn forget_light(chunk: &mut Compound) {
    chunk.remove("isLightOn");
    remove_light_arrays(chunk);
}

pub(super) fn remove_light_arrays(chunk: &mut Compound) {
    chunk.each("sections").for_each(|section| section.remove_all(&["BlockLight", "SkyLight"]));
}

/// Records that an experiment which a world had switched on is now part of the game.
pub(super) fn retire_feature(level: &mut Compound, flag: &str) {
    let Some(enabled) = level.list_mut("enabled_features") else { return };
    let retired: Vec<_> = enabled.extract_if(.., |feature| feature.as_str().map(bare) == Some(flag)).collect();
    if !retired.is_empty() {
        let mut removed = level.take_list("removed_features").unwrap_or_default();
        removed.extend(retired);
        level.insert("removed_features", removed);
    }
}

/// Removes three numbers, if all are there, and gives them as an int array.
pub(super) fn take_position(holder: &mut Compound, keys: [&str; 3]) -> Option<Value> {
    let position = keys.iter().map(|key| holder.int(key)).collect::<Option<Vec<i32>>>()?;
    holder.remove_all(&keys);
    Some(position.into())
}

/// Turns the `{X, Y, Z}` at a key into an int array, under a new key.
pub(super) fn pack_position(holder: &mut Compound, from: &str, to: &str) {
    let packed = holder.compound_mut(from).and_then(|position| take_position(position, ["X", "Y", "Z"]));
    holder.insert_some(from, packed);
    holder.rename(from, to);
}

/// The key of the JSON text at `key`, if that text is a translation.
pub(super) fn translation_key(holder: &Compound, key: &str) -> Option<String> {
    Json::parse_lenient(holder.str(key)?)?.get("translate")?.as_str().map(String::from)
}

/// For each map that leads to a structure: its marker, its item at data version 5008, and its name's translation key.
pub(super) fn explorer_maps() -> impl Iterator<Item = [&'static str; 3]> {
    table::rows(include_str!("../tables/explorer_maps.tsv"))
}
