//! What item numbers, and the kinds that `Damage` told apart, became.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::number;
use crate::upgrade::edit::{bare, namespaced};
use crate::upgrade::{UnknownIds, table::rows};

static NAMES: LazyLock<HashMap<i32, String>> = LazyLock::new(|| {
    rows(include_str!("tables/item_numbers.tsv")).map(|[id, name]| (number(id), namespaced(name))).collect()
});

static KINDS: LazyLock<HashMap<&str, Vec<(i32, String)>>> = LazyLock::new(|| {
    let mut kinds: HashMap<_, Vec<_>> = HashMap::default();
    for [old, damage, new] in rows(include_str!("tables/items.tsv")) {
        kinds.entry(old).or_default().push((number(damage), namespaced(new)));
    }
    kinds
});

static WEARING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| rows(include_str!("tables/wearing_items.tsv")).map(|[name]| name).collect());

static MOBS: LazyLock<HashMap<i32, &str>> =
    LazyLock::new(|| rows(include_str!("tables/mob_numbers.tsv")).map(|[id, name]| (number(id), name)).collect());

/// The name of an item number. An unknown number is counted, and gives air.
pub fn from_id(id: i32, unknown: &mut UnknownIds) -> &'static str {
    NAMES.get(&id).map(String::as_str).unwrap_or_else(|| {
        unknown.add("item", id, 1);
        "minecraft:air"
    })
}

/// The flattened name of an item, if the flattening renamed or split it. An unknown Damage reads as 0.
pub fn new_name(old_name: &str, damage: i32) -> Option<&'static str> {
    let kinds = KINDS.get(bare(old_name))?;
    let kind = |wanted| kinds.iter().find(|(damage, _)| *damage == wanted);
    kind(damage).or_else(|| kind(0)).map(|(_, name)| name.as_str())
}

/// Whether an item's Damage is wear, not its kind.
pub fn wears(old_name: &str) -> bool {
    WEARING.contains(bare(old_name))
}

/// The 1.8 id of the mob in a spawn egg of this Damage.
pub fn mob(damage: i32) -> Option<&'static str> {
    MOBS.get(&damage).copied()
}

/// The flattened spawn egg of a mob. The game falls back on the pig's.
pub fn spawn_egg(mob: &str) -> String {
    own_spawn_egg(bare(mob)).unwrap_or_else(|| "minecraft:pig_spawn_egg".into())
}

/// The spawn egg of a mob that the game's fixes know to have one. Its id has no `minecraft:`.
pub fn own_spawn_egg(mob: &str) -> Option<String> {
    const WITH_EGGS: &str = "bat blaze cave_spider chicken cow creeper donkey elder_guardian ender_dragon enderman \
        endermite evocation_illager ghast guardian horse husk iron_golem llama magma_cube mooshroom mule ocelot parrot \
        polar_bear pufferfish rabbit sheep shulker silverfish skeleton skeleton_horse slime snow_golem spider squid \
        stray turtle vex villager vindication_illager witch wither wither_skeleton wolf zombie zombie_horse \
        zombie_pigman zombie_villager";
    WITH_EGGS.split(' ').any(|known| known == mob).then(|| format!("minecraft:{mob}_spawn_egg"))
}

/// The potion of a 1.8 Damage: its low four bits are the effect, 32 makes it stronger and 64 longer.
pub fn potion(damage: i32) -> String {
    let (effect, can_be_strong, can_be_long) = match (damage & 15, damage & 0x70) {
        (0, 16 | 80) => ("awkward", false, false),
        (0, 32 | 96) => ("thick", false, false),
        (0, 64) => ("mundane", false, false),
        (1, _) => ("regeneration", true, true),
        (2, _) => ("swiftness", true, true),
        (3, _) => ("fire_resistance", false, true),
        (4, _) => ("poison", true, true),
        (5, _) => ("healing", true, false),
        (6, _) => ("night_vision", false, true),
        (8, _) => ("weakness", false, true),
        (9, _) => ("strength", true, true),
        (10, _) => ("slowness", false, true),
        (11, _) => ("leaping", true, true),
        (12, _) => ("harming", true, false),
        (13, _) => ("water_breathing", false, true),
        (14, _) => ("invisibility", false, true),
        _ => ("water", false, false),
    };
    // No potion since 1.9 is both, so one that was becomes neither.
    let prefix = match (can_be_strong && damage & 32 != 0, can_be_long && damage & 64 != 0) {
        (true, false) => "strong_",
        (false, true) => "long_",
        _ => "",
    };
    format!("minecraft:{prefix}{effect}")
}
