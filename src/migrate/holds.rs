//! Which kind of record a file holds: in a world by its place, elsewhere by its contents.

use std::path::Path;

use serde_json::{Map, Value as Json};

use crate::anvil::modern_name;
use crate::nbt::{Compound, Value};
use crate::storage::{ChunkKind, FileKind};
use crate::upgrade::Kind;

/// The game's saved data, by its path in a `data` folder of 26.1.
const SAVED_DATA: [(&str, Kind); 15] = [
    ("minecraft/chunk_tickets.dat", Kind::Tickets),
    ("minecraft/custom_boss_events.dat", Kind::BossEvents),
    ("minecraft/ender_dragon_fight.dat", Kind::OtherSavedData),
    ("minecraft/game_rules.dat", Kind::OtherSavedData),
    // Before 1.13 the counter of maps had no `data` compound, and it gets one as a map does.
    ("minecraft/maps/last_id.dat", Kind::Map),
    ("minecraft/raids.dat", Kind::Raids),
    ("minecraft/random_sequences.dat", Kind::RandomSequences),
    ("minecraft/scheduled_events.dat", Kind::OtherSavedData),
    ("minecraft/scoreboard.dat", Kind::Scoreboard),
    ("minecraft/stopwatches.dat", Kind::OtherSavedData),
    ("minecraft/wandering_trader.dat", Kind::OtherSavedData),
    ("minecraft/weather.dat", Kind::OtherSavedData),
    ("minecraft/world_border.dat", Kind::WorldBorder),
    ("minecraft/world_clocks.dat", Kind::OtherSavedData),
    ("minecraft/world_gen_settings.dat", Kind::WorldGenFile),
];

/// Keys that give away saved data whose file has been renamed.
const TELLING_KEYS: [(Kind, &[&str]); 7] = [
    (Kind::Map, &["colors"]),
    (Kind::Scoreboard, &["Objectives", "PlayerScores", "Teams"]),
    (Kind::Raids, &["NextAvailableID", "next_id"]),
    (Kind::Tickets, &["Forced", "tickets"]),
    (Kind::WorldBorder, &["damage_per_block"]),
    (Kind::RandomSequences, &["sequences"]),
    (Kind::WorldGenFile, &["generate_structures"]),
];

pub(crate) fn chunk(kind: ChunkKind) -> Kind {
    match kind {
        ChunkKind::Terrain => Kind::Chunk,
        ChunkKind::Entities => Kind::EntityChunk,
        ChunkKind::Poi => Kind::PoiChunk,
    }
}

/// What a world keeps under a layout-independent name. `None` for what the game does not upgrade:
/// backups, data packs, and the files of mods.
pub(crate) fn by_name(name: &str) -> Option<Kind> {
    match FileKind::of(name) {
        FileKind::Level if ["level.dat", "world_nether/level.dat", "world_the_end/level.dat"].contains(&name) => {
            Some(Kind::Level)
        }
        FileKind::Player => Some(Kind::Player),
        FileKind::Statistics => Some(Kind::Stats),
        FileKind::Advancements => Some(Kind::Advancements),
        FileKind::Structure if name.starts_with("generated/") || name.starts_with("structures/") => {
            Some(Kind::Structure)
        }
        FileKind::SavedData => saved_data(name),
        _ => None,
    }
}

fn saved_data(name: &str) -> Option<Kind> {
    let within = name.strip_prefix("data/").or_else(|| Some(name.rsplit_once("/data/")?.1))?;
    let map = within.strip_prefix("minecraft/maps/").and_then(|file| file.strip_suffix(".dat"));
    match within.split_once('/') {
        Some((_, "command_storage.dat")) => Some(Kind::OtherSavedData),
        _ if map.is_some_and(|number| number.parse::<i32>().is_ok()) => Some(Kind::Map),
        _ => SAVED_DATA.iter().find(|(path, _)| *path == within).map(|&(_, kind)| kind),
    }
}

/// What an NBT file outside a world holds.
pub(crate) fn by_contents(path: &Path, root: &Compound) -> Option<Kind> {
    let has = |keys: &[&str]| keys.iter().all(|key| root.contains(key));
    let by_file_name = || {
        let file = path.file_name()?.to_str()?.replace("raids_end", "raids");
        saved_data(&modern_name(&format!("data/{file}"))).or_else(|| saved_data(&format!("data/minecraft/maps/{file}")))
    };
    match (root.compound("Data"), root.compound("data")) {
        (Some(data), _) if data.contains("LevelName") => Some(Kind::Level),
        (_, Some(data)) => by_file_name().or_else(|| {
            TELLING_KEYS.iter().find(|(_, keys)| keys.iter().any(|key| data.contains(key))).map(|&(kind, _)| kind)
        }),
        _ if has(&["blocks", "size"]) => Some(Kind::Structure),
        _ if root.compound("Level").unwrap_or(root).contains("xPos") => Some(Kind::Chunk),
        _ if has(&["Position", "Entities"]) => Some(Kind::EntityChunk),
        _ if matches!(root.get("Sections"), Some(Value::Compound(_))) => Some(Kind::PoiChunk),
        _ if has(&["Inventory"]) && !has(&["id"]) || has(&["EnderItems"]) => Some(Kind::Player),
        _ if has(&["map"]) => by_file_name(),
        _ => None,
    }
}

/// What a JSON file outside a world holds.
pub(super) fn by_json(text: &str) -> Option<Kind> {
    let root: Map<String, Json> = serde_json::from_str(text).ok()?;
    if root.keys().any(|key| key == "stats" || key.starts_with("stat.")) {
        return Some(Kind::Stats);
    }
    root.values().any(|value| value.get("criteria").is_some()).then_some(Kind::Advancements)
}
